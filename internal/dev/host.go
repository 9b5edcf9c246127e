package dev

import (
	"context"
	"errors"
	"fmt"
	"time"

	"connectrpc.com/connect/v2"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/dev/status"
	"github.com/seatline/seatline/internal/gamefolder"
	"github.com/seatline/seatline/sdk/go/game"
)

const (
	lookEvery    = 200 * time.Millisecond
	abortTimeout = 3 * time.Second
)

// host keeps a folder's last good version published, and the demo commander in a match of it.
// One goroutine owns it. It uses only the studio API.
type host struct {
	*Folder
	client *game.Client
	page   *status.Page

	files    *watched
	game     gamefolder.Game
	lineup   lineup
	loadedAt time.Time
	// refused is why the last save is not playing, and stuck why no match can be seated.
	refused, stuck string

	commander *pb.Commander
	match     *pb.Match // nil between matches
	results   []*pb.Match
	episode   *pb.Episode // a world's latest
}

func (h *host) run(ctx context.Context) error {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for saving := false; ; {
		select {
		case <-ctx.Done():
			if h.Persistent {
				return nil
			}
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abortTimeout)
			defer cancel()
			_ = h.abort(ctx, h.match.GetId()) // the next run aborts what this one leaves
			return nil
		case <-ticker.C:
		}
		// A save may take several writes, so the folder is read once it has been still for a look.
		if h.files.changed() {
			saving = true
		} else if saving {
			saving = !h.reload(ctx)
		}
		if err := h.keepSeated(ctx); err == nil {
			h.stuck = ""
		} else if cause := plainly(err).Error(); cause != h.stuck && ctx.Err() == nil {
			h.stuck = cause
			h.say("No match can be seated:\n%s", cause)
		}
		h.show()
	}
}

// reload reports false if the service was only busy, and the same save should be tried again.
func (h *host) reload(ctx context.Context) bool {
	before, wasRefused := h.game.Manifest.Version, h.refused != ""
	switch err := h.load(ctx); {
	case ctx.Err() != nil || connect.CodeOf(err) == connect.CodeUnavailable:
		return false
	case err != nil:
		h.refused = plainly(err).Error()
		h.say("Not reloaded, so version %s plays on:\n%s", before, h.refused)
	case wasRefused || h.game.Manifest.Version != before:
		h.refused = ""
		h.say("Reloaded: version %s is playing.", h.game.Manifest.Version)
	}
	return true
}

// load reads the folder and publishes it. A failure leaves the game as it was.
func (h *host) load(ctx context.Context) error {
	h.files = watch(h.Files)
	read, seats, err := h.read(h.files)
	if err != nil {
		return err
	}
	if was := h.game.Manifest; was != nil && was.Version == read.Manifest.Version {
		return nil
	} else if was != nil && was.ID != read.Manifest.ID {
		return fmt.Errorf("the id changed from %q to %q, and agents' URLs hold it; change it back, or restart seatline dev", was.ID, read.Manifest.ID)
	}
	if _, err := h.client.PublishHosted(ctx, read.Manifest.JSON, read.Module); err != nil {
		return err
	}
	h.game, h.lineup, h.loadedAt = read, seats, time.Now()
	return nil
}

func (h *host) show() {
	h.page.Show(status.State{
		Manifest: h.game.Manifest, MCPURL: h.commander.GetMcpUrl(), LoadedAt: h.loadedAt,
		Refused: h.refused, Stuck: h.stuck, Match: h.match, Episode: h.episode, Results: h.results,
	})
}

func (h *host) say(format string, args ...any) { fmt.Fprintf(h.Out, format+"\n", args...) }

// plainly keeps only the service's own words of a refusal, which are written for the game's author.
func plainly(err error) error {
	if refusal, ok := errors.AsType[*connect.Error](err); ok && refusal.Code() == connect.CodeInvalidArgument {
		return errors.New(refusal.Message())
	}
	return err
}

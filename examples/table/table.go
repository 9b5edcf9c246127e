package table

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

const (
	demoOwner, demoName = "demo", "Demo"
	// A job mostly waits for the policy's answer, so there can be more of them than cores.
	simulatorCapacity = 8
)

// Game is an example, and how to seat it.
type Game struct {
	Manifest []byte
	// Definition must make an [Adapter].
	Definition game.Definition
	// Seat is the commander's. Its team's view is the one that the page shows.
	Seat game.Seat
	// Settings are those of a new commander. Its owner may change them.
	Settings *pb.Settings
	// Match has the teams, the alliances and the options of each match, and Bots the level of its other seats.
	Match *pb.CreateMatchRequest
	Bots  string
	// Guest, if set, is a seat that the page's visitor may take from the bot.
	Guest *Guest
	// Lasting leaves a match open when the host stops, and takes it up again at the next start.
	Lasting bool
	// Static has the page: static/index.html and its files.
	Static fs.FS
}

// Host keeps the commander "Demo" in a match, and is the simulator that every commander practises on.
type Host struct {
	// ID, Version and Title are the manifest's.
	ID, Version, Title string
	Commander          *pb.Commander

	game      Game
	client    *game.Client
	log       *slog.Logger
	page      *page
	match     atomic.Pointer[game.Match] // the latest
	ready     chan struct{}
	markReady func()
}

// Open publishes the manifest, and finds or creates the commander. It is safe to repeat, and leaves the commander's token alone.
func Open(ctx context.Context, client *game.Client, g Game, log *slog.Logger) (*Host, error) {
	var about struct{ ID, Version, Title string }
	if err := json.Unmarshal(g.Manifest, &about, json.MatchCaseInsensitiveNames(true)); err != nil {
		return nil, fmt.Errorf("read the manifest: %w", err)
	}
	h := &Host{ID: about.ID, Version: about.Version, Title: about.Title, game: g, client: client, log: log, ready: make(chan struct{})}
	h.markReady, h.page = sync.OnceFunc(func() { close(h.ready) }), newPage(g.Static)
	if g.Guest != nil {
		h.welcomeGuests()
	}
	if err := g.publish(ctx, client); err != nil {
		return nil, err
	}
	var err error
	if h.Commander, err = h.findCommander(ctx); err != nil {
		return nil, fmt.Errorf("set up the demo commander: %w", err)
	}
	return h, nil
}

func (h *Host) findCommander(ctx context.Context) (*pb.Commander, error) {
	for req := (&pb.ListCommandersRequest{Game: h.ID, Owner: demoOwner}); ; {
		found, err := h.client.Commanders.ListCommanders(ctx, req)
		if err != nil {
			return nil, err
		}
		for _, commander := range found.GetCommanders() {
			if commander.GetName() == demoName {
				return commander, nil
			}
		}
		if req.PageToken = found.GetNextPageToken(); req.PageToken == "" {
			break
		}
	}
	created, err := h.client.Commanders.CreateCommander(ctx, &pb.CreateCommanderRequest{
		Game: h.ID, Owner: demoOwner, Name: demoName, Settings: h.game.Settings,
	})
	return created.GetCommander(), err
}

// Handler serves the page at "/". Mount it with http.StripPrefix, under a path that ends in a slash.
func (h *Host) Handler() http.Handler { return h.page }

// Ready is closed once practice works, and the commander has its first seat.
func (h *Host) Ready() <-chan struct{} { return h.ready }

// Run plays match after match until ctx ends, and then returns nil. It returns an error if the first
// match cannot be made or the key is refused, and outlasts any other failure.
func (h *Host) Run(ctx context.Context) error {
	defer h.page.feed.Close()
	tasks, running := errgroup.WithContext(ctx)
	tasks.Go(func() error {
		return h.client.Simulate(running, game.SimulatorConfig{Game: h.ID, Version: h.Version, Capacity: simulatorCapacity}, h.game.Definition)
	})
	tasks.Go(func() error {
		// Simulate's first call may still be on its way. This one takes no job, and counts as a simulator until then.
		if _, err := h.client.Simulators.TakeJobs(running, &pb.TakeJobsRequest{Game: h.ID, Version: h.Version}); err != nil {
			return fmt.Errorf("offer practice: %w", err)
		}
		return h.keepSeated(running)
	})
	if err := tasks.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

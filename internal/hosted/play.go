package hosted

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/sdk/go/game"
)

// busyPause is how long an uplink waits for room in the match's queue.
const busyPause = time.Millisecond

// Link is the service's end of a match: a *matches.Match.
type Link interface {
	Deliver(matches.Carrier, *pb.MatchUplink) error
}

// Past is what is stored of a match that another worker held.
type Past = game.Past

// Config is all that playing one match takes.
type Config struct {
	Engine   *policyrunner.Engine
	Manifest *manifest.Manifest
	Module   policyrunner.Program
	// Match needs its id, clock, seed, options and seats, and a job's max_ticks.
	Match *pb.Match
	Link  Link
	// Past is zero for a new match.
	Past Past
	// Log gets the module's log too. The default is slog.Default().
	Log *slog.Logger
}

// Play is the game's end of a match. It returns nil when the result arrives, when the match closes the link,
// or when ctx ends. A module's failure is a *policyrunner.Error; any other error, such as one from reading
// the record, is ours, and playing again may succeed.
func Play(ctx context.Context, cfg Config) error {
	log := cmp.Or(cfg.Log, slog.Default())
	s := &session{ctx: ctx, engine: cfg.Engine, manifest: cfg.Manifest, program: cfg.Module, log: log, quietUntil: cfg.Past.Tick}
	defer s.close()

	match := proto.CloneOf(cfg.Match)
	match.TickRate = int32(cfg.Manifest.TickRate)
	c := &carrier{link: cfg.Link}
	c.Local = game.NewLocal(game.LocalConfig{Match: match, Send: c.deliver, Past: cfg.Past, Log: log}, game.Definition{
		New: func(setup game.Setup) (game.Adapter, error) {
			return s.newGame(setup).forSDK(), nil
		},
		Bot: s.newBot,
	})
	s.onFailure = c.Close

	_, err := c.Run(ctx)
	switch {
	case ctx.Err() != nil:
		return nil // Whatever else went wrong, the caller has let the match go.
	case s.failure != nil:
		return s.failure
	case errors.Is(err, game.ErrDiverged), errors.Is(err, game.ErrDamaged):
		return &policyrunner.Error{Code: policyrunner.BadOutput, Message: err.Error()}
	case errors.Is(err, game.ErrClosed):
		return nil
	}
	return err
}

// carrier joins the SDK to the match. Messages cross as pointers, and neither side changes one that it has sent.
type carrier struct {
	*game.Local
	link Link
}

func (c *carrier) Send(down *pb.MatchDownlink) { c.Receive(down) }
func (c *carrier) Open() bool                  { return !c.Closed() }

func (c *carrier) deliver(ctx context.Context, up *pb.MatchUplink) {
	for ctx.Err() == nil {
		switch err := c.link.Deliver(c, up); {
		case err == nil:
			return
		case errors.Is(err, matches.ErrGone):
			c.Close()
			return
		}
		time.Sleep(busyPause)
	}
}

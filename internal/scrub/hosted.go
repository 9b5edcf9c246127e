package scrub

import (
	"context"
	"errors"
	"io"
	"runtime"

	"golang.org/x/sync/semaphore"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/replay"
	"github.com/seatline/seatline/internal/turns"
	"github.com/seatline/seatline/sdk/go/game"
)

// These are the process's, as its cores and memory are. Half of the cores stay free for matches.
var (
	cores    = semaphore.NewWeighted(int64(max(1, runtime.GOMAXPROCS(0)/2)))
	scrubber game.Scrubber
	// coreTurns keeps a studio to one place in the queue for cores.
	coreTurns turns.Lines
)

// hostedScrub has a scrub as protobuf. Its answer is a window as protobuf.
type hostedScrub struct {
	Game, Version string
	Scrub         []byte
}

var playHosted = cluster.Define("scrub", func(ctx context.Context, w *cluster.Worker, at cluster.Address, req hostedScrub) ([]byte, error) {
	scrub := &pb.Scrub{}
	if err := proto.Unmarshal(req.Scrub, scrub); err != nil {
		return nil, err
	}
	version, err := w.Tenants.Version(ctx, at.Tenant, req.Game, req.Version)
	if err != nil {
		return nil, err
	}
	done, err := coreTurns.Take(ctx, at.Tenant.Studio, 1)
	if err != nil {
		return nil, err
	}
	defer done()
	module, err := w.Tenants.Module(ctx, at.Tenant, req.Game, req.Version)
	if err != nil {
		return nil, err
	}
	if err := cores.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer cores.Release(1)
	release, free := hosted.Release(ctx, w.Engine, version.Manifest, *module)
	defer free()
	var unread error
	window := scrubber.Window(ctx, release, scrub, func(ctx context.Context, to io.Writer) error {
		unread = replay.Export(ctx, &lobby.Service{Store: w.Store, Tenants: w.Tenants}, at.Tenant, scrub.GetMatch(), to)
		return unread
	})
	if unread != nil && !errors.Is(unread, game.ErrTooLargeToScrub) {
		return nil, unread // Its words may be the database's.
	}
	return proto.Marshal(window)
})

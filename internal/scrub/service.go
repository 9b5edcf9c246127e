package scrub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/turns"
	"github.com/seatline/seatline/sdk/go/game"
)

// The limits are each studio's, and docs/console/viewer.md lists them.
const (
	MaxWindowTicks = 400

	windowsAtOnce                 = 2 // on one api
	windowsPerSecond, windowBurst = 10, 50
	defaultOfferFor               = 5 * time.Second
	// answerWithin leaves time to wait for a turn.
	answerWithin = game.ScrubTime + 10*time.Second
)

// Service is an api's. It is safe for concurrent use.
type Service struct {
	Lobby     *lobby.Service
	Router    *cluster.Router
	Ephemeral *ephemeral.Backend
	// OfferFor is how long a studio's simulators have to take a request. Default: 5 s.
	OfferFor time.Duration

	turns turns.Lines
}

// Window renders some ticks of the subject's replay. It leaves out those that the replay lacks, and may end early to stay small.
func (s *Service) Window(ctx context.Context, sub *Subject, from, to int64) (*Window, error) {
	if from < 0 || to < from || to-from >= MaxWindowTicks {
		return nil, fault.New(fault.Invalid, "from and to must be ticks, in order, of a window of %d at most", MaxWindowTicks)
	}
	if ok, _ := s.Ephemeral.Allow(ctx, "scrub/"+sub.Tenant.Studio, windowsPerSecond, windowBurst); !ok {
		return nil, fault.New(fault.RateLimited, "a studio can scrub %d windows a second; try again shortly", windowsPerSecond)
	}
	w := &Window{First: sub.First, Last: sub.Last, Open: !sub.Ended()}
	if sub.stored.Incomplete {
		w.Problem = game.ErrIncomplete.Error()
		return w, nil
	}
	within := func(tick int64) int64 { return min(max(tick, sub.First), sub.Last) }
	scrub := &pb.Scrub{
		Match: sub.Match.GetId(), Revision: fmt.Sprint(sub.First, sub.Last, sub.stored.Entries, sub.Ended()),
		From: within(from), To: within(to), Team: sub.Team, Role: sub.Role,
	}
	if sub.Role != "" {
		scrub.Detail, _ = sub.Manifest.Detail(sub.Role, nil)
	}
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	switch answer, err := s.play(ctx, sub, scrub); {
	case err == nil:
		w.take(scrub, answer)
	case errors.Is(err, simulation.ErrNoSimulator):
		w.Problem = fmt.Sprintf("version %s has no simulator now. Scrubbing plays the replay on a game of its own, so start that version's simulator, "+
			"or publish versions with a hosted module", sub.Match.GetVersion())
	case errors.Is(err, simulation.ErrScrubNotTaken):
		w.Problem = "the studio's simulator did not take the request: it is busy, has just stopped, or does not call TakeScrub. Update its SDK, or try again"
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		w.Problem = fmt.Sprintf("the simulator did not answer within %v", answerWithin)
	default:
		return nil, err
	}
	return w, nil
}

func (s *Service) play(ctx context.Context, sub *Subject, scrub *pb.Scrub) (*pb.ScrubWindow, error) {
	id, version := sub.Match.GetGame(), sub.Match.GetVersion()
	module, err := simulation.Find(ctx, s.Lobby.Store, s.Lobby.Tenants, sub.Tenant, id, version)
	if err != nil {
		return nil, err
	}
	done, err := s.turns.Take(ctx, sub.Tenant.Studio, windowsAtOnce)
	if err != nil {
		return nil, err
	}
	defer done()
	if module == nil {
		desk := simulation.Desk{Store: s.Lobby.Store, Tenants: s.Lobby.Tenants, Wakeups: s.Ephemeral}
		return desk.AskScrub(ctx, sub.Tenant, id, version, scrub, cmp.Or(s.OfferFor, defaultOfferFor))
	}
	data, err := proto.Marshal(scrub)
	if err == nil {
		data, err = playHosted.Call(ctx, s.Router, cluster.Address{Tenant: sub.Tenant}, hostedScrub{id, version, data})
	}
	if err != nil {
		return nil, err
	}
	answer := &pb.ScrubWindow{}
	return answer, proto.Unmarshal(data, answer)
}

package game_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

func (s *service) TakeJobs(ctx context.Context, req *pb.TakeJobsRequest) (*pb.TakeJobsResponse, error) {
	if req.GetGame() != "probe" {
		return nil, connect.NewError(connect.CodeNotFound, "no such game")
	}
	limit := time.After(time.Duration(req.GetWaitMs()) * time.Millisecond)
	s.mu.Lock()
	s.offers = append(s.offers, req.GetFree())
	s.mu.Unlock()
	for {
		s.mu.Lock()
		count, changed := min(len(s.jobs), int(req.GetFree())), s.changed
		res := &pb.TakeJobsResponse{Jobs: s.jobs[:count]}
		s.jobs = s.jobs[count:]
		s.mu.Unlock()
		if count > 0 {
			return res, nil
		}
		select {
		case <-changed:
		case <-limit:
			return res, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// job queues a job whose options tell its game what to do.
func (r *rig) job(options string, maxTicks int64, kinds ...string) *remote {
	req := request("lockstep", kinds...)
	req.Options = options
	created, _ := r.service.CreateMatch(context.Background(), req)
	job := r.service.remote(created.GetMatch().GetId())
	job.with(func(job *remote) {
		job.match.MaxTicks = maxTicks
		r.service.jobs = append(r.service.jobs, job.match)
	})
	return job
}

// simulate serves jobs until the function that it returns is called.
func (r *rig) simulate(capacity int, hang <-chan struct{}) (stop func()) {
	def := game.Definition{
		New: func(setup game.Setup) (game.Adapter, error) {
			p := newProbe()
			switch string(setup.Options) {
			case `"refuse"`:
				return nil, errors.New("no such map")
			case `"panic"`:
				p.sight = func() any { panic("the board fell over") }
			case `"hang"`:
				p.sight = func() any { return <-hang }
			case `"short"`:
				p.endAt = 10
			}
			return p, nil
		},
		Bot: (&probe{chatty: true}).bot,
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() {
		ended <- r.client.Simulate(ctx, game.SimulatorConfig{Game: "probe", Version: "1", Capacity: capacity}, def)
	}()
	return func() {
		cancel()
		require.NoError(r.t, <-ended)
	}
}

func TestASimulatorKeepsToItsCapacityAndFillsAFreedSlotAtOnce(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		jobs := []*remote{r.job("", 5, "bot"), r.job("", 5, "bot"), r.job("", 5, "bot")}
		defer r.simulate(2, nil)()
		pass(50 * time.Second)
		assert.NotEmpty(t, jobs[1].now().uplinks)
		assert.Empty(t, jobs[2].now().uplinks)

		jobs[0].send(start())
		pass(50 * time.Millisecond)
		assert.NotEmpty(t, jobs[2].now().uplinks)
		jobs[0].with(func(*remote) {
			assert.Equal(t, []int32{2, 0, 0, 0, 1, 0}, r.service.offers, "a full simulator still shows that it is there")
		})
	})
}

func TestAJobIsCutOffAtItsLastTick(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		defer r.simulate(1, nil)()
		job := r.job("", 6, "policy", "bot", "policy")
		job.with(func(job *remote) {
			job.queue(standing("red", "r", 3), standing("green", "g", 3), start())
			job.onFrame = func(f *pb.Frame) {
				for _, o := range f.GetObservations() {
					team := o.GetSeat().GetTeam()
					job.queue(answer(team, o.GetDecision(), map[string]string{"red": "shout", "green": "resign"}[team]))
				}
			}
		})
		pass(time.Second)
		assert.Equal(t, []string{"0 red r 1", "0 green g 2", "3 red r 3"}, job.asked(), "nothing is decided at the last tick")
		frames := job.now().frames
		assert.Empty(t, gather(frames, (*pb.Frame).GetEvents), "a policy's seat gets no events")
		last := frames[len(frames)-1]
		for _, f := range frames {
			assert.Equal(t, f == last, f.GetTruncated())
			for _, o := range f.GetOutcomes() {
				want := map[bool][]any{true: {"loss", int64(1), `{"at":0}`}, false: {"running", int64(6), `{"at":6}`}}[o.GetTeam() == "green"]
				assert.Equal(t, want, []any{o.GetOutcome(), f.GetTick(), o.GetReport()}, o.GetTeam())
			}
		}
		assert.Len(t, last.GetOutcomes(), 2)

		short := r.job(`"short"`, 10, "bot")
		short.send(start())
		pass(time.Second)
		frames = short.now().frames
		assert.Equal(t, "draw", frames[len(frames)-1].GetOutcomes()[0].GetOutcome())
		assert.False(t, frames[len(frames)-1].GetTruncated(), "a game that ends on the last tick has ended")
	})
}

func TestAJobOfBotsWaitsForNothing(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		r.setRoundTrip(100 * time.Millisecond)
		defer r.simulate(1, nil)()
		busy, quiet := r.job("", 3000, "policy", "bot"), r.job("", 10_000, "none")
		busy.send(seatCommand(seatState("red", "policy", "bot")), start())
		quiet.send(start())
		pass(2 * time.Second)
		assert.Len(t, only(busy.inputs(), "red fallback"), 3000)
		assert.Less(t, len(busy.now().frames), 10, "ticks share a frame")
		assert.EqualValues(t, 10_000, quiet.now().result.GetTicks())
	})
}

func TestAJobThatFailsHarmsNoOther(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		hang := make(chan struct{})
		defer r.simulate(2, hang)()
		defer close(hang)
		var jobs []*remote
		for _, options := range []string{`"hang"`, `"refuse"`, `"panic"`, `"short"`} {
			jobs = append(jobs, r.job(options, 100, "bot"))
			jobs[len(jobs)-1].send(start())
		}
		pass(4 * time.Second)
		assert.NotNil(t, jobs[3].now().result)
		assert.Len(t, r.log.lines("no such map"), 1)
		assert.Len(t, r.log.lines("the board fell over"), 1)
		for i, job := range jobs {
			gaveUp := slices.ContainsFunc(job.now().uplinks, func(up arrival) bool { return up.GetGaveUp() })
			assert.Equal(t, i == 1 || i == 2, gaveUp, "job %d", i)
		}

		heard := len(jobs[0].now().uplinks)
		pass(5 * time.Second)
		assert.Len(t, jobs[0].now().uplinks, heard, "a hung job falls silent, so that the service fails it")
	})
}

func TestASimulatorOutlastsAnOutage(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		defer r.simulate(1, nil)()
		pass(time.Second)
		r.refuse(true)
		pass(time.Minute)
		job := r.job("", 5, "bot")
		job.send(start())
		r.refuse(false)
		pass(2 * time.Second)
		assert.NotNil(t, job.now().result)
		assert.Len(t, r.log.lines("cannot ask the service for jobs"), 1)
	})
}

func TestSimulateReturnsWhatRepeatingCannotMend(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		def := game.Definition{New: func(game.Setup) (game.Adapter, error) { return newProbe(), nil }, Bot: newProbe().bot}
		probe := game.SimulatorConfig{Game: "probe", Version: "1"}
		err := r.client.Simulate(t.Context(), game.SimulatorConfig{Capacity: -1}, game.Definition{})
		for _, problem := range []string{"as Game", "capacity is -1", "both New and Bot"} {
			assert.ErrorContains(t, err, problem)
		}
		assert.ErrorContains(t, r.client.Simulate(t.Context(), game.SimulatorConfig{Game: "other", Version: "1"}, def), "no such game")

		r.service.revoked.Store(true)
		assert.ErrorIs(t, r.client.Simulate(t.Context(), probe, def), game.ErrKey)
		r.service.revoked.Store(false)

		time.AfterFunc(time.Second, r.client.Close)
		assert.ErrorIs(t, r.client.Simulate(t.Context(), probe, def), game.ErrClosed)
	})
}

func TestAPolicysSeatFallsToABotWhileTheLinkIsDown(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "policy")
		tb.do(start())
		r.refuse(true)
		tb.ticks(70)
		assert.Equal(t, "bot", tb.game.infos["red"].Driver)
		assert.True(t, tb.game.infos["red"].LinkDown)
		r.refuse(false)
		tb.ticks(30)
		assert.Equal(t, "policy", tb.game.infos["red"].Driver)
	})
}

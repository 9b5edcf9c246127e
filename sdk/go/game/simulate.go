package game

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"connectrpc.com/connect/v2"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
)

const (
	maxJobsPerCall = 64
	jobWait        = 20 * time.Second
	giveUpWait     = time.Second
	// minJobWait keeps a service that answers at once, with no job, from being hammered.
	minJobWait = 250 * time.Millisecond
)

// SimulatorConfig says which jobs a process plays.
type SimulatorConfig struct {
	// Game and Version are the id and version of the manifest that the definition plays.
	Game, Version string
	// Capacity is how many jobs run at once, each on a goroutine of its own. The default is GOMAXPROCS.
	Capacity int
}

// Simulate plays the service's practice runs and probes, and the replays that operators scrub, until ctx ends,
// and returns nil once they have all stopped. It outlasts outages, and a job whose adapter fails ends alone. It returns
// an error only when repeating cannot help: the key, the game or the version is refused, or the client is closed.
func (c *Client) Simulate(ctx context.Context, cfg SimulatorConfig, def Definition) error {
	if err := errors.Join(cfg.check(), def.check()); err != nil {
		return fmt.Errorf("simulate: %w", err)
	}
	s := &simulator{client: c, cfg: cfg, def: def, freed: newBell()}
	s.free.Store(int64(cmp.Or(cfg.Capacity, runtime.GOMAXPROCS(0))))
	defer s.jobs.Wait()
	life, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(c.life, stop)()

	s.jobs.Go(func() { s.serveScrubs(life) })
	err := s.serve(life)
	if err == nil && ctx.Err() == nil {
		err = ErrClosed
	}
	if err != nil {
		return fmt.Errorf("simulate version %s of %s: %w", cfg.Version, cfg.Game, err)
	}
	return nil
}

func (c SimulatorConfig) check() error {
	var problems []error
	if c.Game == "" || c.Version == "" {
		problems = append(problems, errors.New("give the manifest's id as Game, and its version as Version"))
	}
	if c.Capacity < 0 {
		problems = append(problems, fmt.Errorf("the capacity is %d; give a number of jobs, or 0 for the default", c.Capacity))
	}
	return errors.Join(problems...)
}

type simulator struct {
	client *Client
	cfg    SimulatorConfig
	def    Definition

	free     atomic.Int64
	freed    bell
	jobs     sync.WaitGroup
	scrubber Scrubber
}

// serve keeps one call for jobs open at all times, since that is how the service knows of a simulator.
func (s *simulator) serve(ctx context.Context) error {
	log := s.client.cfg.Log.With("game", s.cfg.Game, "version", s.cfg.Version)
	backoff, troubled := minBackoff, false
	for {
		began := time.Now()
		jobs, stale, err := s.take(ctx)
		var pause time.Duration
		switch {
		case ctx.Err() != nil:
			return nil //nolint:nilerr // The end of ctx is why the call failed.
		case isFinal(err):
			return explain(err)
		case stale:
			continue
		case err != nil:
			if !troubled {
				log.Warn("cannot ask the service for jobs; trying until it is back", "error", err)
			}
			s.client.management.reset()
			pause, backoff, troubled = jitter(backoff), min(2*backoff, maxBackoff), true
		case troubled:
			log.Info("the service offers jobs again")
			backoff, troubled = minBackoff, false
		case len(jobs) == 0:
			pause = minJobWait - time.Since(began)
		}
		for _, job := range jobs {
			s.free.Add(-1)
			s.jobs.Go(func() { s.play(ctx, job) })
		}
		select {
		case <-time.After(pause):
		case <-s.freed:
		case <-ctx.Done():
		}
	}
}

// wait is how long one call may park.
func (s *simulator) wait() time.Duration {
	if limit := s.client.cfg.HTTPClient.Timeout; limit > 0 {
		return min(jobWait, limit/2)
	}
	return jobWait
}

// take makes one call. One that offers no slot goes stale when a slot frees, and is ended. Any other
// is left open, because its answer may hold jobs, and it returns as soon as there is one.
func (s *simulator) take(ctx context.Context) (jobs []*seatlinev1.Match, stale bool, err error) {
	wait := s.wait()
	ctx, cancel := context.WithTimeout(ctx, wait+silentAfter)
	defer cancel()

	var watcher sync.WaitGroup
	free := min(max(0, s.free.Load()), maxJobsPerCall)
	if free == 0 {
		watcher.Go(func() {
			for !stale && ctx.Err() == nil {
				select {
				case <-s.freed:
					stale = s.free.Load() > 0
				case <-ctx.Done():
				}
			}
			cancel()
		})
	}
	res, err := s.client.Simulators.TakeJobs(ctx, &seatlinev1.TakeJobsRequest{
		Game: s.cfg.Game, Version: s.cfg.Version, Free: int32(free), WaitMs: int32(wait.Milliseconds()),
	})
	cancel()
	watcher.Wait()
	return res.GetJobs(), stale, err
}

func isFinal(err error) bool {
	switch connect.CodeOf(err) {
	case connect.CodeUnauthenticated, connect.CodePermissionDenied, connect.CodeNotFound, connect.CodeInvalidArgument, connect.CodeFailedPrecondition:
		return true
	default:
		return false
	}
}

func (s *simulator) play(ctx context.Context, job *seatlinev1.Match) {
	defer s.freed.ring()
	defer s.free.Add(1)
	m, err := s.client.open(&seatlinev1.CreateMatchResponse{Match: job}, s.def)
	if err == nil {
		_, err = m.Run(ctx) // The result is the service's, and a match logs its own failure.
	} else if !errors.Is(err, ErrClosed) {
		s.client.cfg.Log.Error("cannot make the game for a job", "match", job.GetId(), "error", err)
	}
	if err != nil && !errors.Is(err, ErrNotFound) {
		s.giveUp(job)
	}
}

// giveUp spares an agent the wait for a job's silence, which is what tells the service if this call fails.
func (s *simulator) giveUp(job *seatlinev1.Match) {
	ctx, cancel := context.WithTimeout(s.client.life, giveUpWait)
	defer cancel()
	link := seatlinev1connect.NewLinkServiceClient(s.client.management.rpc(s.client.cfg.URL))
	_, _ = link.Exchange(ctx, &seatlinev1.Uplink{Matches: []*seatlinev1.MatchUplink{{Match: job.GetId(), GaveUp: true}}})
}

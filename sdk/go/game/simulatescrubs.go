package game

import (
	"context"
	"io"
	"time"

	"connectrpc.com/connect/v2"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// concurrentScrubs are beside the simulator's capacity, so that an operator never waits behind a benchmark.
const concurrentScrubs = 2

// serveScrubs answers operators who scrub replays. It logs no failure to ask, since serve meets the same ones.
func (s *simulator) serveScrubs(ctx context.Context) {
	busy := make(chan struct{}, concurrentScrubs)
	for backoff := minBackoff; ; {
		select {
		case busy <- struct{}{}:
		case <-ctx.Done():
			return
		}
		began := time.Now()
		scrub, err := s.takeScrub(ctx)
		if scrub != nil {
			s.jobs.Go(func() {
				defer func() { <-busy }()
				s.answer(ctx, scrub)
			})
			continue
		}
		<-busy
		pause := minJobWait - time.Since(began)
		switch {
		case isFinal(err) || connect.CodeOf(err) == connect.CodeUnimplemented:
			return
		case err != nil:
			pause, backoff = jitter(backoff), min(2*backoff, maxBackoff)
		default:
			backoff = minBackoff
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

func (s *simulator) takeScrub(ctx context.Context) (*seatlinev1.Scrub, error) {
	ctx, cancel := context.WithTimeout(ctx, s.wait()+silentAfter)
	defer cancel()
	res, err := s.client.Simulators.TakeScrub(ctx, &seatlinev1.TakeScrubRequest{
		Game: s.cfg.Game, Version: s.cfg.Version, WaitMs: int32(s.wait().Milliseconds()),
	})
	return res.GetScrub(), err
}

func (s *simulator) answer(ctx context.Context, scrub *seatlinev1.Scrub) {
	window := s.scrubber.Window(ctx, Release{s.cfg.Game, s.cfg.Version, s.def}, scrub, func(ctx context.Context, to io.Writer) error {
		return s.client.exportReplay(ctx, scrub.GetMatch(), to)
	})
	sending, cancel := context.WithTimeout(ctx, ScrubTime)
	defer cancel()
	if _, err := s.client.Simulators.AnswerScrub(sending, &seatlinev1.AnswerScrubRequest{Id: scrub.GetId(), Window: window}); err != nil && ctx.Err() == nil {
		s.client.cfg.Log.Warn("cannot send a replay's ticks to the console", "match", scrub.GetMatch(), "error", err)
	}
}

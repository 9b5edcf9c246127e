package dev

import (
	"context"
	"errors"
	"slices"
)

// stack runs parts side by side, and stops them one at a time from the last.
type stack struct {
	// failed is called when any part returns.
	failed context.CancelFunc
	stops  []func() error
}

func (s *stack) start(run func(context.Context) error) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() {
		done <- run(ctx)
		s.failed()
	}()
	s.stops = append(s.stops, func() error {
		cancel()
		return <-done
	})
}

func (s *stack) stop() (err error) {
	for _, stop := range slices.Backward(s.stops) {
		err = errors.Join(err, stop())
	}
	return err
}

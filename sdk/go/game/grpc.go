package game

import (
	"context"
	"errors"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
)

type grpcCarrier struct {
	pool
	service seatlinev1connect.LinkServiceClient
}

func (g grpcCarrier) carry(ctx context.Context, l *link) error {
	tasks, ctx := errgroup.WithContext(ctx)
	stream, err := g.service.Stream(ctx)
	if err != nil {
		return err
	}
	tasks.Go(func() error {
		// Ending ctx alone does not wake a Receive on a stream that is open both ways.
		<-ctx.Done()
		return stream.Close()
	})
	tasks.Go(func() error { return l.watch(ctx) })
	tasks.Go(func() error {
		// Send says only that the stream has ended; Receive says why.
		if err := l.pumpStream(ctx, stream.Send); !errors.Is(err, io.EOF) {
			return err
		}
		return nil
	})
	tasks.Go(func() error {
		for {
			down, err := stream.Receive()
			if err != nil {
				return err
			}
			l.deliver(down)
		}
	})
	return tasks.Wait()
}

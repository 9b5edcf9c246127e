package game

import (
	"context"
	"errors"
	"fmt"
	"io"

	"connectrpc.com/connect/v2"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
)

// ExportReplay writes a match's replay as it arrives; [ReadReplay] reads it back. It holds the seed and every side's
// intents, so show it to no player while the match is open. After an error, what was written is of no use.
func (c *Client) ExportReplay(ctx context.Context, matchID string, to io.Writer) error {
	if err := c.exportReplay(ctx, matchID, to); err != nil {
		return fmt.Errorf("export the replay of match %s: %w", matchID, explain(err))
	}
	return nil
}

func (c *Client) exportReplay(ctx context.Context, matchID string, to io.Writer) error {
	replays := seatlinev1connect.NewReplayServiceClient(c.management.rpc(c.cfg.URL))
	stream, err := replays.ExportReplay(ctx, &seatlinev1.ExportReplayRequest{Match: matchID})
	if err != nil {
		return err
	}
	defer stream.Close()
	for {
		part, err := stream.Receive()
		if _, failed := errors.AsType[*connect.Error](err); !failed && errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if _, err := to.Write(part.GetData()); err != nil {
			return err
		}
	}
}

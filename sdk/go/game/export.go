package game

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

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
	// A lost connection can read as EOF too, so the document's own end has the last word.
	const end = "}\n"
	for tail := []byte(nil); ; {
		part, err := stream.Receive()
		switch {
		case errors.Is(err, io.EOF) && bytes.HasSuffix(tail, []byte(end)):
			return nil
		case errors.Is(err, io.EOF):
			return ErrCutShort
		case err != nil:
			return err
		}
		tail = append(tail[max(0, len(tail)-len(end)):], part.GetData()...)
		if _, err := to.Write(part.GetData()); err != nil {
			return err
		}
	}
}

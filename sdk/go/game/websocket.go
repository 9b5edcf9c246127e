package game

import (
	"context"
	"fmt"
	"net/http"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	dialTimeout      = silentAfter
	maxDownlinkBytes = 4 << 20
)

type webSocketCarrier struct {
	pool
	url string
}

func (w webSocketCarrier) carry(ctx context.Context, l *link) error {
	conn, err := w.dial(ctx)
	if err != nil {
		return err
	}
	defer conn.CloseNow() //nolint:errcheck // The connection has already failed or ended.
	conn.SetReadLimit(maxDownlinkBytes)

	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error { return l.watch(ctx) })
	tasks.Go(func() error {
		var buf []byte
		return l.pump(ctx, func(up *seatlinev1.Uplink) (err error) {
			if buf, err = (proto.MarshalOptions{}).MarshalAppend(buf[:0], up); err != nil {
				return err
			}
			return conn.Write(ctx, websocket.MessageBinary, buf)
		})
	})
	tasks.Go(func() error {
		for {
			_, message, err := conn.Read(ctx)
			if err != nil {
				return err
			}
			down := &seatlinev1.Downlink{}
			if err := proto.Unmarshal(message, down); err != nil {
				return fmt.Errorf("read a downlink: %w", err)
			}
			l.deliver(down)
		}
	})
	return tasks.Wait()
}

func (w webSocketCarrier) dial(ctx context.Context) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	conn, res, err := websocket.Dial(ctx, w.url, &websocket.DialOptions{HTTPClient: w.client}) //nolint:bodyclose // Dial closes it.
	if err != nil && res != nil && res.StatusCode == http.StatusUnauthorized {
		return nil, ErrKey
	}
	return conn, err
}

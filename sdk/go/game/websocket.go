package game

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	dialTimeout      = silentAfter
	maxDownlinkBytes = 4 << 20
	pingEvery        = 20 * time.Second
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
	tasks.Go(func() error { return keepAlive(ctx, conn, l) })
	tasks.Go(func() error {
		var buf []byte
		return l.pumpStream(ctx, func(up *seatlinev1.Uplink) (err error) {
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

// keepAlive pings while every match sleeps: a proxy would close the connection, and a dead one would hide `wanted`.
func keepAlive(ctx context.Context, conn *websocket.Conn, l *link) error {
	for {
		select {
		case <-time.After(pingEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
		if l.anyAwake() {
			continue
		}
		ping, cancel := context.WithTimeout(ctx, silentAfter)
		err := conn.Ping(ping)
		cancel()
		if err != nil {
			return err
		}
	}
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

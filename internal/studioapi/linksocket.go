package studioapi

import (
	"bytes"
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"connectrpc.com/connect/v2/connecthttp"
	"github.com/coder/websocket"
	"google.golang.org/protobuf/proto"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/tenants"
)

const (
	socketWriteTimeout = 10 * time.Second
	// formWait is how long a new socket's downlinks wait for the game to show which form it reads.
	formWait = 2 * time.Second
)

// serveSocket is the WebSocket carrier. It answers in the form that the game last used: JSON text or protobuf.
func (s *linkService) serveSocket(w http.ResponseWriter, r *http.Request) {
	var caller tenants.Principal
	key, err := bearer(r.Header.Get("Authorization"))
	if err == nil {
		caller, err = s.keys.Authenticate(r.Context(), key)
	}
	if err != nil {
		_ = connecthttp.NewErrorWriter().Write(w, r, publicError(err))
		return
	}
	// The key is in a header, which no other site can make a browser send, so any Origin will do.
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	socket.SetReadLimit(maxUplinkBytes)

	var binary atomic.Bool
	// Reads and writes end when the socket is closed, so that the game is first told why.
	ctx := context.WithoutCancel(r.Context())
	silent, spoken := context.WithTimeout(r.Context(), formWait)
	defer spoken()
	write := func(down *v1.Downlink) error {
		<-silent.Done()
		kind, marshal := websocket.MessageText, s.json.MarshalOptions.Marshal
		if binary.Load() {
			kind, marshal = websocket.MessageBinary, proto.Marshal
		}
		data, err := marshal(down)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, socketWriteTimeout)
		defer cancel()
		return socket.Write(ctx, kind, data)
	}
	err = s.carry(r.Context(), caller.Tenant, key, write, func(c lasting) error {
		kind, data, err := socket.Read(ctx)
		if err != nil {
			return err
		}
		binary.Store(kind == websocket.MessageBinary)
		spoken()
		if up, err := s.decodeUplink(ctx, kind, data); err != nil {
			c.refuse("", err)
		} else {
			c.take(up)
		}
		return nil
	})
	switch public := fault.From(err); public.Code {
	case fault.BadToken:
		_ = socket.Close(websocket.StatusPolicyViolation, "the key has been revoked")
	case fault.Busy:
		_ = socket.Close(websocket.StatusTryAgainLater, public.Message)
	default:
		_ = socket.CloseNow()
	}
}

func (s *linkService) decodeUplink(ctx context.Context, kind websocket.MessageType, data []byte) (*v1.Uplink, error) {
	up := &v1.Uplink{}
	if kind == websocket.MessageText {
		return up, s.json.UnmarshalRead(ctx, bytes.NewReader(data), up)
	}
	if err := proto.Unmarshal(data, up); err != nil {
		return nil, fault.New(fault.BadMessage, "a binary message must be an Uplink as protobuf; send JSON as text")
	}
	return up, nil
}

package studioapi_test

import (
	"context"
	"net/http"
	"testing"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// wire is a game's end of the link with no SDK.
type wire struct {
	t       *testing.T
	send    func(*pb.Uplink) error
	receive func() (*pb.Downlink, error)
}

var carriers = map[string]func(t *testing.T, url, key string) *wire{
	"unary": dialUnary,
	"grpc":  dialGRPC,
	"websocket json": func(t *testing.T, url, key string) *wire {
		return onSocket(t, dialSocket(t, url, key), websocket.MessageText)
	},
	"websocket binary": func(t *testing.T, url, key string) *wire {
		return onSocket(t, dialSocket(t, url, key), websocket.MessageBinary)
	},
}

func onEachCarrier(t *testing.T, test func(t *testing.T, s *servicetest.Service, studio *servicetest.Studio, w *wire)) {
	t.Parallel()
	for name, dial := range carriers {
		t.Run(name, func(t *testing.T) {
			s, studio := start(t)
			test(t, s, studio, dial(t, s.API.URL, studio.Key))
		})
	}
}

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), servicetest.Patience)
	t.Cleanup(cancel)
	return ctx
}

func withKey(t *testing.T, key string) context.Context {
	ctx, call := connect.NewClientContext(patient(t))
	call.RequestHeader().Set("Authorization", "Bearer "+key)
	return ctx
}

func exchange(t *testing.T, url, key string, up *pb.Uplink) (*pb.Downlink, error) {
	client := connect.NewClient(connecthttp.NewTransport(servicetest.HTTP, url, connecthttp.WithProtoJSON()))
	return seatlinev1connect.NewLinkServiceClient(client).Exchange(withKey(t, key), up)
}

// dialUnary makes a call for each receive, with the last uplink.
func dialUnary(t *testing.T, url, key string) *wire {
	var last *pb.Uplink
	return &wire{t,
		func(up *pb.Uplink) error { last = up; return nil },
		func() (*pb.Downlink, error) {
			return exchange(t, url, key, &pb.Uplink{Matches: last.GetMatches(), WaitMs: 50})
		},
	}
}

func dialGRPC(t *testing.T, url, key string) *wire {
	transport := &http.Transport{Protocols: new(http.Protocols), DisableKeepAlives: true}
	transport.Protocols.SetUnencryptedHTTP2(true)
	client := connect.NewClient(connecthttp.NewTransport(&http.Client{Transport: transport}, url, connecthttp.WithGRPC()))
	stream, err := seatlinev1connect.NewLinkServiceClient(client).Stream(withKey(t, key))
	require.NoError(t, err)
	t.Cleanup(func() {
		_ = stream.CloseSend()
		_ = stream.Close()
		transport.CloseIdleConnections()
	})
	return &wire{t, stream.Send, stream.Receive}
}

func dialSocket(t *testing.T, url, key string) *websocket.Conn {
	//nolint:bodyclose // the socket owns the body
	socket, _, err := websocket.Dial(t.Context(), url+"/link/v1", &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + key}}})
	require.NoError(t, err)
	socket.SetReadLimit(64 << 10) // as an engine might
	t.Cleanup(func() { _ = socket.CloseNow() })
	return socket
}

func onSocket(t *testing.T, socket *websocket.Conn, kind websocket.MessageType) *wire {
	ctx, marshal, unmarshal := patient(t), proto.Marshal, proto.Unmarshal
	if kind == websocket.MessageText {
		marshal, unmarshal = protojson.Marshal, protojson.Unmarshal
	}
	return &wire{t, func(up *pb.Uplink) error {
		data, err := marshal(up)
		require.NoError(t, err)
		return socket.Write(ctx, kind, data)
	}, func() (*pb.Downlink, error) {
		got, data, err := socket.Read(ctx)
		if err != nil {
			return nil, err
		}
		require.Equal(t, kind, got)
		down := &pb.Downlink{}
		return down, unmarshal(data, down)
	}}
}

// until sends an uplink, and reads until a downlink is the wanted one. None may reach 64 KiB.
func (w *wire) until(up *pb.MatchUplink, wanted func(*pb.MatchDownlink) bool) *pb.MatchDownlink {
	w.t.Helper()
	require.NoError(w.t, w.send(&pb.Uplink{Matches: []*pb.MatchUplink{up}}))
	for ctx := patient(w.t); ; {
		require.NoError(w.t, ctx.Err())
		down, err := w.receive()
		require.NoError(w.t, err)
		text, err := protojson.Marshal(down)
		require.NoError(w.t, err)
		require.Less(w.t, len(text), 64<<10)
		for _, m := range down.GetMatches() {
			if wanted(m) {
				return m
			}
		}
	}
}

// begin takes a match's commands up to its start, and returns an uplink that confirms them.
func (w *wire) begin(match string) *pb.MatchUplink {
	w.t.Helper()
	up := &pb.MatchUplink{Match: match}
	w.until(up, func(down *pb.MatchDownlink) (started bool) {
		for _, c := range down.GetCommands() {
			up.Epoch, up.N, started = down.GetEpoch(), c.GetN(), started || c.GetStart() != nil
		}
		return started
	})
	return up
}

func hasError(down *pb.MatchDownlink) bool { return down.GetError() != nil }

func hasResult(down *pb.MatchDownlink) bool { return down.GetResult() != nil }

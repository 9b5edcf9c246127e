package game_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/sdk/go/game"
)

// replayInParts sends these, and then ends its stream cleanly.
type replayInParts []string

func (parts replayInParts) ExportReplay(_ context.Context, _ *pb.ExportReplayRequest, stream seatlinev1connect.ReplayServiceExportReplayServerStream) error {
	for _, part := range parts {
		if err := stream.Send(&pb.ExportReplayResponse{Data: []byte(part)}); err != nil {
			return err
		}
	}
	return nil
}

func TestAnExportSucceedsOnlyWithTheWholeDocument(t *testing.T) {
	export := func(parts ...string) error {
		server, mux := connect.NewServer(), http.NewServeMux()
		seatlinev1connect.RegisterReplayServiceHandler(server, replayInParts(parts))
		connecthttp.Mount(mux, server)
		service := httptest.NewServer(mux)
		defer service.Close()
		client, err := game.Dial(game.Config{URL: service.URL, Key: "key"})
		require.NoError(t, err)
		defer client.Close()
		return client.ExportReplay(t.Context(), "m", io.Discard)
	}
	require.NoError(t, export(`{"checks":[]}`, "\n"))
	require.ErrorIs(t, export(`{"checks":[`), game.ErrCutShort)
	require.ErrorIs(t, export(), game.ErrCutShort)
}

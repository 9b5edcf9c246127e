package studioapi

import (
	"context"
	"errors"
	"io"
	"log/slog"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"connectrpc.com/connect/v2/connectproto"
	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
)

const maxUplinkBytes = 4 << 20

var errStopping = fault.New(fault.Busy, "this replica is stopping; connect again")

// linkService is the three carriers of the link.
type linkService struct {
	keys     *linkKeys
	lobby    *lobby.Service
	router   *cluster.Router
	json     strictJSON
	stopping context.Context
	log      *slog.Logger
}

func mountLink(r chi.Router, d Deps) {
	s := &linkService{keys: newLinkKeys(d.Tenants), lobby: d.Lobby, router: d.Router, json: newStrictJSON(), stopping: d.Stopping, log: d.Log}
	// A game's SDK may be newer than this replica.
	s.json.UnmarshalOptions.DiscardUnknown = true

	server := connect.NewServer(reportErrors(d.Log), authenticate(s.keys))
	seatlinev1connect.RegisterLinkServiceHandler(server, s)
	connecthttp.Mount(routes{r}, server,
		connecthttp.WithCodecs(connectproto.NewBinaryCodec(), s.json),
		connecthttp.WithReadMaxBytes(maxUplinkBytes), connecthttp.WithCompressMinBytes(4096))
	r.Get("/link/v1", s.serveSocket)
}

// Stream is the gRPC carrier.
func (s *linkService) Stream(ctx context.Context, stream seatlinev1connect.LinkServiceStreamServerStream) error {
	if err := stream.SendHeaders(); err != nil {
		return err
	}
	err := s.carry(ctx, principal(ctx).Tenant, callKey(ctx), stream.Send, func(c lasting) error {
		up, err := stream.Receive()
		if err == nil {
			c.take(up)
		}
		return err
	})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

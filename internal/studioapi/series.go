package studioapi

import (
	"context"
	"io"
	"time"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"connectrpc.com/connect/v2/connectproto"
	"github.com/go-chi/chi/v5"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/bench"
)

const maxEntrantRequestBytes = 16 << 10

// mountSeries serves EntrantService apart from the studio's services, so that neither's credential can reach the other.
func mountSeries(r chi.Router, studios *connect.Server, d Deps) {
	seatlinev1connect.RegisterSeriesServiceHandler(studios, seriesService{d.Bench})
	entrants := connect.NewServer(reportErrors(d.Log))
	seatlinev1connect.RegisterEntrantServiceHandler(entrants, entrantService{d.Bench, d.Stopping})
	connecthttp.Mount(routes{r}, entrants,
		connecthttp.WithCodecs(connectproto.NewBinaryCodec(), newStrictJSON()), connecthttp.WithReadMaxBytes(maxEntrantRequestBytes))
}

type seriesService struct{ bench *bench.Service }

func (s seriesService) CreateSeries(ctx context.Context, req *v1.CreateSeriesRequest) (*v1.CreateSeriesResponse, error) {
	series, tokens, err := s.bench.Create(ctx, principal(ctx).Tenant, []byte(req.GetSpec()))
	return &v1.CreateSeriesResponse{Series: series, EntrantTokens: tokens}, err
}

func (s seriesService) GetSeries(ctx context.Context, req *v1.GetSeriesRequest) (*v1.GetSeriesResponse, error) {
	series, err := s.bench.Get(ctx, principal(ctx).Tenant, req.GetSeries())
	return &v1.GetSeriesResponse{Series: series}, err
}

func (s seriesService) ListSeries(ctx context.Context, req *v1.ListSeriesRequest) (*v1.ListSeriesResponse, error) {
	series, next, err := paged(req, (*v1.Series).GetId, func(before string, limit int32) ([]*v1.Series, error) {
		return s.bench.List(ctx, principal(ctx).Tenant, req.GetGame(), before, limit)
	})
	return &v1.ListSeriesResponse{Series: series, NextPageToken: next}, err
}

func (s seriesService) AbortSeries(ctx context.Context, req *v1.AbortSeriesRequest) (*v1.AbortSeriesResponse, error) {
	return &v1.AbortSeriesResponse{}, s.bench.Abort(ctx, principal(ctx).Tenant, req.GetSeries())
}

func (s seriesService) RotateEntrantToken(ctx context.Context, req *v1.RotateEntrantTokenRequest) (*v1.RotateEntrantTokenResponse, error) {
	token, err := s.bench.RotateToken(ctx, principal(ctx).Tenant, req.GetSeries(), req.GetEntrant())
	return &v1.RotateEntrantTokenResponse{Token: token}, err
}

func (s seriesService) ExportSeries(ctx context.Context, req *v1.ExportSeriesRequest, stream seatlinev1connect.SeriesServiceExportSeriesServerStream) error {
	return s.bench.Export(ctx, principal(ctx).Tenant, req.GetSeries(), !req.GetWithoutReplays(), func(name string, data io.Reader) error {
		_, err := io.Copy(parts(func(part []byte) error { return stream.Send(&v1.ExportSeriesResponse{Name: name, Data: part}) }), data)
		return err
	})
}

type entrantService struct {
	bench    *bench.Service
	stopping context.Context
}

// entrantToken is empty if the header has none, which the service then says.
func entrantToken(ctx context.Context) string {
	call, _ := connect.CallInfoForServerContext(ctx)
	token, _ := bearer(call.RequestHeader().Get("Authorization"))
	return token
}

func (s entrantService) TakeTask(ctx context.Context, req *v1.TakeTaskRequest) (*v1.TakeTaskResponse, error) {
	return s.bench.TakeTask(ctx, entrantToken(ctx), time.Duration(req.GetWaitMs())*time.Millisecond, s.stopping.Done())
}

func (s entrantService) ReportTask(ctx context.Context, req *v1.ReportTaskRequest) (*v1.ReportTaskResponse, error) {
	entrant, err := s.bench.Authenticate(ctx, entrantToken(ctx))
	if err != nil {
		return nil, err
	}
	ended, err := s.bench.ReportTask(ctx, entrant, req)
	return &v1.ReportTaskResponse{Ended: ended}, err
}

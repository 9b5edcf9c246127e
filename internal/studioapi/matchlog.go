package studioapi

import (
	"context"
	"strconv"

	"connectrpc.com/connect/v2"
	"github.com/go-chi/chi/v5"
	"golang.org/x/mod/sumdb/tlog"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/internal/matchlog/entry"
)

func mountMatchLog(r chi.Router, server *connect.Server, d Deps) {
	seatlinev1connect.RegisterLogServiceHandler(server, logService{d.MatchLog})
	r.With(anyOrigin).Get(matchlog.KeysPath("{studio}"), publishLogKeys(d))
}

type logService struct{ log *matchlog.Service }

func (s logService) GetLog(ctx context.Context, req *v1.GetLogRequest) (*v1.GetLogResponse, error) {
	t := principal(ctx).Tenant
	// The backlog comes first, so that a match that is signed meanwhile is in one of the two.
	backlog, err := s.log.Backlog(ctx, t, req.GetGame())
	if err != nil {
		return nil, err
	}
	c, err := s.log.Checkpoint(ctx, t, req.GetGame())
	if err != nil {
		return nil, err
	}
	url, err := s.log.KeysURL(ctx, t)
	return &v1.GetLogResponse{
		Origin: c.Origin, Size: c.Size, Checkpoint: c.Note, Waiting: int32(backlog.Waiting), Blocked: backlog.Blocked, KeysUrl: url,
	}, err
}

func (s logService) ListLogRows(ctx context.Context, req *v1.ListLogRowsRequest) (*v1.ListLogRowsResponse, error) {
	cursor := func(row entry.Signed) string { return strconv.FormatInt(row.Index, 10) }
	rows, next, err := paged(req, cursor, func(after string, limit int32) ([]entry.Signed, error) {
		below, err := strconv.ParseInt(after, 10, 64)
		if after != "" && (err != nil || below < 1) {
			return nil, fault.New(fault.Invalid, "pageToken must be the nextPageToken of an earlier page")
		}
		filter := matchlog.Filter{Match: req.GetMatch(), Entrant: req.GetEntrant(), Below: below, Sealed: req.GetSealed()}
		return s.log.List(ctx, principal(ctx).Tenant, req.GetGame(), filter, limit)
	})
	return &v1.ListLogRowsResponse{Rows: each(rows, logRow), NextPageToken: next}, err
}

func logRow(row entry.Signed) *v1.LogRow {
	return &v1.LogRow{Index: row.Index, Row: string(row.Body), Digest: row.Digest, Sig: row.Sig, Sealed: string(row.Sealed)}
}

func (s logService) ExportLog(ctx context.Context, req *v1.ExportLogRequest, stream seatlinev1connect.LogServiceExportLogServerStream) error {
	if err := s.log.Export(ctx, principal(ctx).Tenant, req.GetGame(), req.GetSealed(), logParts{stream}); err != nil {
		return err
	}
	return stream.Send(&v1.ExportLogResponse{Done: true})
}

type logParts struct {
	stream seatlinev1connect.LogServiceExportLogServerStream
}

func (p logParts) Write(data []byte) (int, error) {
	return len(data), p.stream.Send(&v1.ExportLogResponse{Data: data})
}

func (s logService) AmendVerdict(ctx context.Context, req *v1.AmendVerdictRequest) (*v1.AmendVerdictResponse, error) {
	row, err := s.log.Amend(ctx, principal(ctx).Tenant, req.GetMatch(), req.GetVerdict(), req.GetReason())
	return &v1.AmendVerdictResponse{Row: logRow(row)}, err
}

func (s logService) ProveInclusion(ctx context.Context, req *v1.ProveInclusionRequest) (*v1.ProveInclusionResponse, error) {
	row, proof, err := s.log.ProveInclusion(ctx, principal(ctx).Tenant, req.GetGame(), req.GetIndex(), req.GetSize())
	return &v1.ProveInclusionResponse{Row: logRow(row), Hashes: each(proof.Hashes, hashBytes), Checkpoint: proof.Checkpoint.Note}, err
}

func (s logService) ProveConsistency(ctx context.Context, req *v1.ProveConsistencyRequest) (*v1.ProveConsistencyResponse, error) {
	proof, err := s.log.ProveConsistency(ctx, principal(ctx).Tenant, req.GetGame(), req.GetOldSize(), req.GetSize())
	return &v1.ProveConsistencyResponse{Hashes: each(proof.Hashes, hashBytes), Checkpoint: proof.Checkpoint.Note}, err
}

func hashBytes(h tlog.Hash) []byte { return h[:] }

func (s logService) EraseFromLog(ctx context.Context, req *v1.EraseFromLogRequest) (*v1.EraseFromLogResponse, error) {
	erased, pending, err := s.log.Erase(ctx, principal(ctx).Tenant, req.GetOwner())
	return &v1.EraseFromLogResponse{Erased: erased, Pending: pending}, err
}

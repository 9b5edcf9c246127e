package studioapi

import (
	"cmp"
	"context"
	"math"
	"strconv"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
)

func (s matchService) AttachMatch(ctx context.Context, req *v1.AttachMatchRequest) (*v1.AttachMatchResponse, error) {
	attached, err := s.lobby.Attach(ctx, principal(ctx).Tenant, req.GetMatch())
	s.withURL(ctx, attached.GetMatch())
	return attached, err
}

func (s matchService) ListCheckpoints(ctx context.Context, req *v1.ListCheckpointsRequest) (*v1.ListCheckpointsResponse, error) {
	checkpoints, err := s.lobby.Checkpoints(ctx, principal(ctx).Tenant, req.GetMatch())
	return &v1.ListCheckpointsResponse{Checkpoints: checkpoints}, err
}

func (s matchService) GetCheckpoint(ctx context.Context, req *v1.GetCheckpointRequest) (*v1.GetCheckpointResponse, error) {
	world, err := s.lobby.Checkpoint(ctx, principal(ctx).Tenant, req.GetMatch(), req.GetTick())
	return &v1.GetCheckpointResponse{Checkpoint: &v1.StoredCheckpoint{Tick: world.Tick, Checkpoint: world.Checkpoint, Bytes: int32(len(world.GetData()))}}, err
}

func (s matchService) ListEpisodes(ctx context.Context, req *v1.ListEpisodesRequest) (*v1.ListEpisodesResponse, error) {
	number := func(e *v1.Episode) string { return strconv.FormatInt(e.GetNumber(), 10) }
	page, next, err := paged(req, number, func(after string, limit int32) ([]*v1.Episode, error) {
		below, err := strconv.ParseInt(cmp.Or(after, strconv.Itoa(math.MaxInt64)), 10, 64)
		if err != nil {
			return nil, fault.New(fault.Invalid, "pageToken must be the nextPageToken of an earlier page")
		}
		return s.lobby.Episodes(ctx, principal(ctx).Tenant, req.GetMatch(), below, limit)
	})
	return &v1.ListEpisodesResponse{Episodes: page, NextPageToken: next}, err
}

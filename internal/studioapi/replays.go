package studioapi

import (
	"context"
	"slices"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/replay"
)

const maxPartBytes = 256 << 10

type replayService struct{ lobby *lobby.Service }

func (s replayService) ExportReplay(ctx context.Context, req *v1.ExportReplayRequest, stream seatlinev1connect.ReplayServiceExportReplayServerStream) error {
	return replay.Export(ctx, s.lobby, principal(ctx).Tenant, req.GetMatch(), parts(func(part []byte) error {
		return stream.Send(&v1.ExportReplayResponse{Data: part})
	}))
}

// parts is a writer that sends messages of a bounded size.
type parts func([]byte) error

func (send parts) Write(data []byte) (n int, _ error) {
	for part := range slices.Chunk(data, maxPartBytes) {
		if err := send(part); err != nil {
			return n, err
		}
		n += len(part)
	}
	return n, nil
}

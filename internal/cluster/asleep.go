package cluster

import (
	"context"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/store"
)

var errGameMissed = fault.New(fault.Busy, "the match has not heard its game for a while; send an uplink")

// stillAsleep answers for a sleeping match if an uplink tells it nothing new, and otherwise returns nil. Such an
// uplink crossed the word that the match sleeps, or comes from a game or a link that missed it.
func (w *Worker) stillAsleep(ctx context.Context, at Address, up *pb.MatchUplink, repeated bool) (*pb.MatchDownlink, error) {
	if !up.GetIdle() && !repeated || jobWorker(at.Match) != "" {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
	defer cancel()
	rows := w.Store.For(at.Tenant)
	state, err := rows.GetLeaseState(ctx, at.Match)
	if store.IsNotFound(err) || err == nil && !state.Asleep {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	row, err := rows.GetMatch(ctx, at.Match)
	if err != nil {
		return nil, err
	}
	stored, err := lobby.Snapshot(row)
	if err != nil {
		return nil, err
	}
	// A match that gave up waiting for its game may have commands for it, so the game's return is news.
	missed := !stored.SilentSince.IsZero()
	if missed && repeated {
		return nil, errGameMissed
	}
	unstored := func(f *pb.Frame) bool { return f.GetSeq() > stored.Seq }
	if missed || row.Hosted || up.GetNewest() > stored.Seq || slices.ContainsFunc(up.GetFrames(), unstored) ||
		!repeated && (up.GetEpoch() != state.Epoch || up.GetAttachment() != row.Attachment) {
		return nil, nil
	}
	return &pb.MatchDownlink{Match: at.Match, Epoch: state.Epoch, Received: stored.Seq, Durable: stored.Seq, Asleep: true}, nil
}

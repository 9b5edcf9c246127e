package simulation

import (
	"context"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const offerFor = 2 * time.Second

// ErrNotTaken means that the studio's simulators are all busy.
var ErrNotTaken = errors.New("no simulator took the job")

// Offer returns once a studio's simulator has taken the job. Closing taken, which may be nil, cuts the wait short.
func Offer(ctx context.Context, st *store.Store, t store.Tenant, job *pb.Match, wake func(topic string), taken <-chan struct{}) error {
	data, err := proto.Marshal(job)
	if err != nil {
		return err
	}
	rows := st.For(t)
	if err := rows.OfferJob(ctx, db.OfferJobParams{Offer: job.GetId(), Game: job.GetGame(), Version: job.GetVersion(), Job: data, Seconds: 2 * offerFor.Seconds()}); err != nil {
		return err
	}
	wake(OffersTopic(t, job.GetGame(), job.GetVersion()))
	select {
	case <-taken:
		return nil
	case <-time.After(offerFor):
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), offerFor)
	defer cancel()
	withdrawn, err := rows.WithdrawOffer(ctx, job.GetId())
	if err == nil && withdrawn > 0 {
		return ErrNotTaken
	}
	return err
}

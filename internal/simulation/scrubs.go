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

// scrubLife outlasts any asker.
const scrubLife = time.Minute

// ErrScrubNotTaken means that the simulators are busy, or know no such work.
var ErrScrubNotTaken = errors.New("no simulator took the scrub")

func scrubsTopic(t store.Tenant, game, version string) string {
	return OffersTopic(t, game, version) + "/scrubs"
}

func answerTopic(t store.Tenant, id string) string {
	return "scrub/" + t.Studio + "/" + t.Env + "/" + id
}

// AskScrub offers a scrub to a version's simulators for a while. Once one has taken it, only ctx ends the wait for its answer.
func (s Desk) AskScrub(ctx context.Context, t store.Tenant, game, version string, scrub *pb.Scrub, offerFor time.Duration) (*pb.ScrubWindow, error) {
	scrub.Id = store.NewID("scrub")
	request, err := proto.Marshal(scrub)
	if err != nil {
		return nil, err
	}
	woken, unwatch := s.Wakeups.Watch(answerTopic(t, scrub.GetId()))
	defer unwatch()
	rows, offered := s.Store.For(t), time.Now()
	if err := rows.OfferScrub(ctx, db.OfferScrubParams{Scrub: scrub.GetId(), Game: game, Version: version, Request: request, Seconds: scrubLife.Seconds()}); err != nil {
		return nil, err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewEvery)
		defer cancel()
		_ = rows.DropScrub(ctx, scrub.GetId()) // a later offer sweeps what this leaves
	}()
	s.Wakeups.Wake(ctx, scrubsTopic(t, game, version))
	for {
		select {
		case <-woken:
		case <-time.After(renewEvery):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		switch row, err := rows.GetScrub(ctx, scrub.GetId()); {
		case err != nil:
			return nil, err
		case row.Answered:
			window := &pb.ScrubWindow{}
			return window, proto.Unmarshal(row.Answer, window)
		case !row.Taken && time.Since(offered) >= offerFor:
			return nil, ErrScrubNotTaken
		}
	}
}

// TakeScrub is [Desk.TakeJobs] for one scrub. It returns nil if none came.
func (s Desk) TakeScrub(ctx context.Context, t store.Tenant, req *pb.TakeScrubRequest, stop <-chan struct{}) (*pb.Scrub, error) {
	version, err := s.Tenants.Resolve(ctx, t, req.GetGame(), req.GetVersion())
	if err != nil {
		return nil, err
	}
	m := version.Manifest
	woken, unwatch := s.Wakeups.Watch(scrubsTopic(t, m.ID, m.Version))
	defer unwatch()
	over := time.After(min(time.Duration(req.GetWaitMs())*time.Millisecond, maxPark))
	for look := true; ; {
		if look {
			request, err := s.Store.For(t).TakeScrub(ctx, db.TakeScrubParams{Game: m.ID, Version: m.Version})
			if err == nil {
				scrub := &pb.Scrub{}
				return scrub, proto.Unmarshal(request, scrub)
			} else if !store.IsNotFound(err) {
				return nil, err
			}
		}
		select {
		case <-woken:
			look = true
		case <-time.After(renewEvery):
			look = !s.Wakeups.Healthy() // so that a closed console costs the database next to nothing
		case <-over:
			return nil, nil
		case <-stop:
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// AnswerScrub keeps the first answer to a scrub that is still wanted, and drops any other.
func (s Desk) AnswerScrub(ctx context.Context, t store.Tenant, req *pb.AnswerScrubRequest) error {
	answer, err := proto.MarshalOptions{}.MarshalAppend([]byte{}, req.GetWindow()) // An empty one must not be NULL.
	if err != nil {
		return err
	}
	defer s.Wakeups.Wake(ctx, answerTopic(t, req.GetId()))
	return s.Store.For(t).AnswerScrub(ctx, db.AnswerScrubParams{Scrub: req.GetId(), Answer: answer})
}

package simulation

import (
	"context"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/tenants"
)

const (
	maxFree = 64
	maxPark = 25 * time.Second
	// A simulator counts as there for simulatorGrace after it was last seen, and an open call is seen every renewEvery.
	simulatorGrace = 5 * time.Second
	renewEvery     = time.Second
)

// ErrNoSimulator means that a version has neither kind.
var ErrNoSimulator = fault.New(fault.ModeUnavailable, "this game has no simulator now: its studio has uploaded none, and runs none")

// Desk is where studios' simulators take their jobs. It is an api's, and is safe for concurrent use.
type Desk struct {
	Store   *store.Store
	Tenants *tenants.Service
	Wakeups *ephemeral.Backend
}

// OffersTopic is woken when a version has a job on offer.
func OffersTopic(t store.Tenant, game, version string) string {
	return "offers/" + t.Studio + "/" + t.Env + "/" + game + "/" + version
}

// Find returns the version's module, or nil if a studio's process serves it instead.
func Find(ctx context.Context, st *store.Store, studios *tenants.Service, t store.Tenant, game, version string) (*policyrunner.Program, error) {
	module, err := studios.Module(ctx, t, game, version)
	if err != nil || module != nil {
		return module, err
	}
	there, err := st.For(t).HasSimulator(ctx, db.HasSimulatorParams{Game: game, Version: version})
	if err == nil && !there {
		err = ErrNoSimulator
	}
	return nil, err
}

// TakeJobs hands a studio's simulator the jobs on offer, and waits for one until its time is up or stop is closed.
func (s Desk) TakeJobs(ctx context.Context, t store.Tenant, req *pb.TakeJobsRequest, stop <-chan struct{}) (jobs []*pb.Match, err error) {
	if req.GetFree() < 0 || req.GetFree() > maxFree {
		return nil, fault.New(fault.Invalid, "free must be 0 to %d", maxFree)
	}
	version, err := s.Tenants.Resolve(ctx, t, req.GetGame(), req.GetVersion())
	if err != nil {
		return nil, err
	}
	m := version.Manifest
	woken, unwatch := s.Wakeups.Watch(OffersTopic(t, m.ID, m.Version))
	defer unwatch()
	over := time.After(min(time.Duration(req.GetWaitMs())*time.Millisecond, maxPark))
	for renew := true; ; {
		if renew {
			if err := s.Store.For(t).RenewSimulator(ctx, db.RenewSimulatorParams{Game: m.ID, Version: m.Version, Seconds: (simulatorGrace + renewEvery).Seconds()}); err != nil {
				return nil, err
			}
		}
		offers, err := s.Store.For(t).TakeOffers(ctx, db.TakeOffersParams{Game: m.ID, Version: m.Version, PageSize: req.GetFree()})
		for _, offer := range offers {
			if job := (&pb.Match{}); offer.Fresh && err == nil {
				jobs, err = append(jobs, job), proto.Unmarshal(offer.Job, job)
			}
		}
		if err != nil || len(jobs) > 0 {
			return jobs, err
		}
		select {
		case <-woken:
			renew = req.GetFree() == 0 // or a stream of offers could keep a full simulator from being seen
		case <-time.After(renewEvery):
			renew = true
		case <-over:
			return nil, nil
		case <-stop:
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

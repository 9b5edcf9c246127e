package lobby

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/tenants"
)

const (
	seedLimit       = 1 << 53
	maxReadySeconds = 600

	day                  = 24 * 60 * 60
	abandonAfterRealtime = 120
	abandonAfterLockstep = 30 * day
	maxAbandonAfter      = 365 * day
)

// Create seats a match, all of it or nothing, and returns it with the tokens of seats that have no commander.
func (s *Service) Create(ctx context.Context, t store.Tenant, req *pb.CreateMatchRequest) (*pb.Match, []*pb.SeatToken, error) {
	return s.create(ctx, t, req, nil)
}

// CreateTrial is Create for a benchmark's or a playground's match: it is never rated, has a last tick, and takes its options as they are.
func (s *Service) CreateTrial(ctx context.Context, t store.Tenant, req *pb.CreateMatchRequest, options string, maxTicks int64) (*pb.Match, error) {
	match, _, err := s.create(ctx, t, req, func(row *db.CreateMatchParams, shape *pb.Match) {
		row.Options, shape.MaxTicks, shape.Verdict = options, maxTicks, &pb.Verdict{Rated: new(false)}
	})
	return match, err
}

func (s *Service) create(ctx context.Context, t store.Tenant, req *pb.CreateMatchRequest, adjust func(*db.CreateMatchParams, *pb.Match)) (*pb.Match, []*pb.SeatToken, error) {
	version, err := s.Tenants.Resolve(ctx, t, req.GetGame(), req.GetVersion())
	if err != nil {
		return nil, nil, err
	}
	m := version.Manifest
	match, matchErr := checkMatch(m, req)
	shape, shapeErr := checkShape(m, req)
	plan, planErr := planSeats(m, shape.GetTeams(), req.GetAssignments())
	if err := fault.Join(matchErr, shapeErr, planErr); err != nil {
		return nil, nil, err
	}
	if match.Options, err = s.Tenants.LayerOptions(ctx, t, m, match.Options); err != nil {
		return nil, nil, err
	}
	if adjust != nil {
		adjust(&match, shape)
	}
	if match.Shape, err = protojson.Marshal(shape); err != nil {
		return nil, nil, err
	}
	if match.Hosted {
		if err := s.checkHosted(ctx, t, m, plan); err != nil {
			return nil, nil, err
		}
	}
	sides := matches.SidesOf(shape.GetAlliances())
	match.SameOwnerOpposed = plan.sameOwnerOpposed(sides)

	seating := seating{tenant: t, manifest: m, policyHash: version.PolicyHash, match: match.Match, plan: plan, sides: sides}
	err = s.Store.Tx(ctx, t, func(q *db.Queries) error {
		if err := q.CreateMatch(ctx, match); err != nil {
			return err
		}
		if err := seating.run(ctx, q); err != nil {
			return err
		}
		return q.CreateLease(ctx, match.Match)
	})
	if err != nil {
		return nil, nil, err
	}
	for id := range seating.seated {
		s.Commanders.Wakeups.Wake(ctx, commanders.Topic(t, id))
	}
	created, err := s.Get(ctx, t, match.Match)
	return created, seating.tokens, err
}

func (s *Service) checkHosted(ctx context.Context, t store.Tenant, m *manifest.Manifest, p plan) error {
	module, err := s.Tenants.Module(ctx, t, m.ID, m.Version)
	if err == nil && module == nil {
		err = fault.New(fault.Conflict, "a hosted match needs a version that was registered with a module")
	}
	return fault.Join(err, demand(!slices.ContainsFunc(p, planned.byHand), noHumans))
}

const noHumans = "a hosted match can have no human seat, and no ownerControl"

func checkMatch(m *manifest.Manifest, req *pb.CreateMatchRequest) (match db.CreateMatchParams, err error) {
	match = db.CreateMatchParams{
		Match: store.NewID("m"), Game: m.ID, Version: m.Version, Clock: cmp.Or(req.GetClock(), Realtime),
		Seed: *cmp.Or(req.Seed, new(rand.Int64N(seedLimit))), ReadySeconds: req.ReadySeconds, Hosted: req.GetHosted(),
		AbandonAfter: cmp.Or(req.GetAbandonAfter(), abandonAfterRealtime),
	}
	if match.Clock == Lockstep {
		match.AbandonAfter = cmp.Or(req.GetAbandonAfter(), abandonAfterLockstep)
	}
	match.Options, err = settings.CleanJSON("options", m.MatchOptions, req.GetOptions(), tenants.MaxOptionsBytes)
	return match, fault.Join(
		demand(match.Clock == Realtime || match.Clock == Lockstep, `clock must be "realtime" or "lockstep"`),
		demand(match.Seed >= 0 && match.Seed < seedLimit, "seed must be 0 to 2^53-1"),
		demand(req.GetReadySeconds() >= 0 && req.GetReadySeconds() <= maxReadySeconds, "readySeconds must be 0 to %d", maxReadySeconds),
		demand(match.AbandonAfter >= 2 && match.AbandonAfter <= maxAbandonAfter, "abandonAfter must be 2 to %d seconds", maxAbandonAfter),
		err)
}

func demand(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fault.New(fault.Invalid, format, args...)
}

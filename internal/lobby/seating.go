package lobby

import (
	"context"
	"slices"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
	"github.com/seatline/seatline/internal/tenants"
)

// seating writes a plan's seats, within a transaction on their match.
type seating struct {
	tenant     store.Tenant
	manifest   *manifest.Manifest
	policyHash string
	match      string
	plan       plan
	sides      matches.Sides

	seated map[string]*entrant
	tokens []*pb.SeatToken
}

// entrant is a commander that is being seated.
type entrant struct {
	db.Commander
	marks []db.TakeReadyMarksRow
	team  string // of its first seat
}

func (s *seating) run(ctx context.Context, q *db.Queries) error {
	if err := s.lockCommanders(ctx, q, s.plan); err != nil {
		return err
	}
	for position, a := range s.plan {
		seat, err := s.fill(ctx, q, a)
		if err != nil {
			return err
		}
		seat.Position = int32(position)
		if err := oneMatch(a, q.CreateSeat(ctx, seat)); err != nil {
			return err
		}
	}
	return nil
}

// fill checks an assignment against its commander or its pool entry, and returns its seat's row.
func (s *seating) fill(ctx context.Context, q *db.Queries, a planned) (seat db.CreateSeatParams, err error) {
	seat = db.CreateSeatParams{
		Match: s.match, Team: a.GetTeam(), Role: a.GetRole(), Controller: a.GetKind(), Owner: a.GetOwner(), OwnerControl: a.GetOwnerControl(),
	}
	var own *pb.Settings
	switch {
	case a.GetCommander() != "":
		own, err = s.takeCommander(ctx, q, a, &seat)
	case a.GetPolicy() != "":
		if seat.PoolEntry, err = &a.Policy, s.checkPoolEntry(ctx, q, a); err == nil {
			own, err = tenants.Starting(ctx, q, s.manifest)
		}
		if own.GetMandate() != nil {
			// It has no agent to ask for approval, and the log would call it supervised.
			own.Mandate.Autonomy = ""
		}
	case a.GetKind() == matches.Agent:
		if err = s.addGuest(ctx, q, a, &seat); err == nil {
			own, err = tenants.Starting(ctx, q, s.manifest)
		}
	}
	if err != nil {
		return seat, err
	}
	if s.plan.rivals(a) && (a.GetCommander() == "" || !s.seated[a.GetCommander()].Isolation) {
		return seat, errIsolation(a)
	}
	chosen, err := settings.Check(s.manifest, settings.Merge(own, a.GetSettings()))
	if err != nil {
		// The assignment's own have been checked, so these are the commander's, from another version.
		return seat, fault.Under(a.field+".commander", err)
	}
	seat.Settings = settings.Encode(settings.Fill(s.manifest, chosen))
	if a.played() {
		err = q.AddSight(ctx, db.AddSightParams{Match: s.match, Owner: a.GetOwner(), Team: a.GetTeam()})
	}
	return seat, err
}

func errIsolation(a planned) error {
	return fault.New(fault.Conflict, "%s: one owner's agents can sit on different teams only as commanders with isolation", a.field)
}

// oneMatch explains the failure to write a seat.
func oneMatch(a planned, err error) error {
	if store.IsUnique(err, "seats_one_open_match") {
		return fault.New(fault.Conflict, "%s.commander sits in a match that has not ended; GetCommander names it, and AbortMatch ends it", a.field)
	}
	return err
}

// lockCommanders goes in order of id, so that two seatings cannot wait for each other.
func (s *seating) lockCommanders(ctx context.Context, q *db.Queries, entering plan) error {
	s.seated = map[string]*entrant{}
	byID := slices.SortedFunc(slices.Values(entering), func(a, b planned) int { return strings.Compare(a.GetCommander(), b.GetCommander()) })
	for _, a := range byID {
		id := a.GetCommander()
		if id == "" {
			continue
		}
		if s.seated[id] == nil {
			row, err := q.LockCommander(ctx, id)
			if err != nil && !store.IsNotFound(err) {
				return err
			}
			marks, err := q.TakeReadyMarks(ctx, id)
			if err != nil {
				return err
			}
			if err := q.Release(ctx, db.ReleaseParams{Commander: id}); err != nil {
				return err
			}
			s.seated[id] = &entrant{Commander: row, marks: marks}
		}
		if c := s.seated[id]; c.Name == nil || c.Game != s.manifest.ID || c.Owner != a.GetOwner() {
			return fault.New(fault.NotFound, "%s.commander is not one of that owner's commanders in this game", a.field)
		}
	}
	return nil
}

// takeCommander puts a named commander in a seat, and returns its own settings.
func (s *seating) takeCommander(ctx context.Context, q *db.Queries, a planned, seat *db.CreateSeatParams) (*pb.Settings, error) {
	c := s.seated[a.GetCommander()]
	if !slices.Contains(c.Roles, a.GetRole()) {
		return nil, fault.New(fault.Conflict, "%s.commander does not play this role; it has: %s", a.field, strings.Join(c.Roles, ", "))
	}
	if c.team != "" && c.team != a.GetTeam() {
		return nil, fault.New(fault.Invalid, "%s.commander already sits on another team", a.field)
	}
	if c.Kind == matches.Policy && a.GetKind() != matches.Policy {
		return nil, fault.New(fault.Conflict, `%s.commander is of kind "policy", and so must its seat be`, a.field)
	}
	if a.GetKind() == matches.Policy {
		versions, err := q.ListPolicies(ctx, db.ListPoliciesParams{Commander: c.ID, Role: a.GetRole()})
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(versions, func(v db.ListPoliciesRow) bool {
			return v.Probe != string(matches.Failed) && v.PolicyHash == s.policyHash
		}) {
			return nil, fault.New(fault.Conflict, "%s.commander has no policy for this role that is not stale; deploy or import one first", a.field)
		}
	}
	seat.Commander, seat.Lead = &c.ID, c.team == ""
	seat.Ready = slices.Contains(c.marks, db.TakeReadyMarksRow{Role: a.GetRole(), Fresh: true})
	c.team = a.GetTeam()
	return settings.Decode(c.Settings)
}

func (s *seating) checkPoolEntry(ctx context.Context, q *db.Queries, a planned) error {
	entry, err := q.GetPoolEntry(ctx, a.GetPolicy())
	switch {
	case err != nil && !store.IsNotFound(err):
		return err
	case entry.Game != s.manifest.ID || entry.State == commanders.PoolUnpublished:
		return fault.New(fault.NotFound, "%s.policy is not in this game's pool", a.field)
	case entry.State == commanders.PoolDisabled:
		return fault.New(fault.Conflict, "%s.policy is disabled", a.field)
	case entry.Role != a.GetRole():
		return fault.New(fault.Conflict, "%s.policy plays the role %s", a.field, entry.Role)
	case entry.PolicyHash != s.policyHash:
		return fault.New(fault.Conflict, "%s.policy is stale: it was written for another policyHash than this version's", a.field)
	default:
		return nil
	}
}

// addGuest makes a nameless commander for a seat that only its token reaches.
func (s *seating) addGuest(ctx context.Context, q *db.Queries, a planned, seat *db.CreateSeatParams) error {
	guest, err := q.CreateCommander(ctx, db.CreateCommanderParams{
		Commander: store.NewID("c"), Game: s.manifest.ID, Owner: a.GetOwner(), Kind: matches.Agent, Roles: []string{a.GetRole()}, Settings: []byte("{}"),
	})
	token, digest := secret.New(secret.SeatToken, s.tenant)
	seat.Commander, seat.Lead, seat.Digest = &guest.ID, true, digest
	s.tokens = append(s.tokens, &pb.SeatToken{Seat: &pb.Seat{Team: a.GetTeam(), Role: a.GetRole()}, Token: token})
	return err
}

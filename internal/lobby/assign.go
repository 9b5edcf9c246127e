package lobby

import (
	"cmp"
	"context"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Reseat is a change of one seat's occupant.
type Reseat struct {
	Match string
	Seat  matches.SeatID
	// Commander is the one that will sit there, if any. It is locked before the match is.
	Commander, Owner string
	// Decide makes the assignment from the seat as it is, under the match's lock. Nil leaves the seat alone.
	Decide func(was Sitting) (*pb.Assignment, error)
	// ByOwner remembers who sat there and how the studio gave the seat, so that its owner can hand it back.
	ByOwner bool
}

// Sitting is a seat as it is stored.
type Sitting struct {
	*pb.Assignment
	// Benched is the commander that the owner took it from, and GivenAs the kind that the studio last assigned.
	Benched, GivenAs string
}

// Assign gives a seat to whom the studio says. It returns the token of an agent's seat that has no commander.
func (s *Service) Assign(ctx context.Context, t store.Tenant, match string, a *pb.Assignment) (string, error) {
	row, m, err := s.find(ctx, t, match)
	if err != nil {
		return "", err
	}
	asked := planned{a, "assignment"}
	_, settingsErr := settings.Check(m, a.GetSettings())
	if err := fault.Join(asked.check(m), fault.Under(asked.field, settingsErr), demand(!row.Hosted || !asked.byHand(), noHumans)); err != nil {
		return "", err
	}
	return s.Reseat(ctx, t, Reseat{
		Match: match, Seat: matches.SeatID{Team: a.GetTeam(), Role: a.GetRole()}, Commander: a.GetCommander(), Owner: a.GetOwner(),
		Decide: func(Sitting) (*pb.Assignment, error) { return a, nil },
	})
}

// Reseat ends one occupant's tenure and begins the next, and returns once the match and every api know.
func (s *Service) Reseat(ctx context.Context, t store.Tenant, r Reseat) (token string, err error) {
	row, m, err := s.find(ctx, t, r.Match)
	if err != nil {
		return "", err
	}
	version, err := s.Tenants.Version(ctx, t, row.Game, row.Version)
	if err != nil {
		return "", err
	}
	shape, err := decodeShape(row.Shape)
	if err != nil {
		return "", err
	}
	seating := seating{tenant: t, manifest: m, policyHash: version.PolicyHash, match: r.Match, sides: matches.SidesOf(shape.GetAlliances())}
	var revision int64
	var last *string
	err = s.Store.Tx(ctx, t, func(q *db.Queries) (err error) {
		if err := seating.lockCommanders(ctx, q, plan{{&pb.Assignment{Commander: r.Commander, Owner: r.Owner}, "assignment"}}); err != nil {
			return err
		}
		if revision, err = revise(ctx, q, r.Match); err != nil {
			return err
		}
		last, err = seating.replace(ctx, q, r)
		return err
	})
	if err != nil {
		return "", err
	}
	s.Commanders.Announce(ctx, t, r.Match, revision)
	if len(seating.tokens) > 0 {
		token = seating.tokens[0].GetToken()
	}
	concerned := slices.DeleteFunc([]string{store.Value(last), r.Commander}, func(id string) bool { return id == "" })
	return token, s.Commanders.Changed(ctx, t, concerned...)
}

// replace writes one seat of a match that is locked, and returns the commander that had it.
func (s *seating) replace(ctx context.Context, q *db.Queries, r Reseat) (last *string, err error) {
	rows, err := q.GetRoster(ctx, s.match)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(rows, func(row db.GetRosterRow) bool { return row.Team == r.Seat.Team && row.Role == r.Seat.Role })
	if at < 0 {
		return nil, fault.New(fault.NotFound, "the match has no seat with that team and role")
	}
	for _, row := range rows {
		s.plan = append(s.plan, planned{Assignment: &pb.Assignment{
			Team: row.Team, Role: row.Role, Kind: row.Controller, Owner: row.Owner, Commander: store.Value(row.Commander),
			Policy: store.Value(row.PoolEntry), OwnerControl: row.OwnerControl,
		}})
	}
	was := Sitting{s.plan[at].Assignment, store.Value(rows[at].Benched), cmp.Or(rows[at].BenchedAs, rows[at].Controller)}
	if was.Settings, err = settings.Decode(rows[at].Settings); err != nil {
		return nil, err
	}
	next, err := r.Decide(was)
	if err != nil || next == nil {
		return nil, err
	}
	a := planned{next, "assignment"}
	s.plan[at] = a
	others := slices.Delete(slices.Clone(rows), at, at+1)
	for _, other := range others {
		if c := s.seated[store.Value(other.Commander)]; c != nil {
			c.team = other.Team
		}
	}
	seat, err := s.fill(ctx, q, a)
	if err != nil {
		return nil, err
	}
	if a.GetKind() == matches.Agent && slices.ContainsFunc(others, func(o db.GetRosterRow) bool {
		return o.Controller == matches.Agent && o.Owner == a.GetOwner() && o.Team != a.GetTeam() && !o.Isolation
	}) {
		return nil, errIsolation(a)
	}
	change := db.ReseatSeatParams{
		Match: s.match, Team: seat.Team, Role: seat.Role, Controller: seat.Controller, Owner: seat.Owner, Commander: seat.Commander,
		PoolEntry: seat.PoolEntry, Lead: seat.Lead, Settings: seat.Settings, Digest: seat.Digest, OwnerControl: seat.OwnerControl, Ready: seat.Ready,
	}
	if last = rows[at].Commander; r.ByOwner {
		change.BenchedAs = was.GivenAs
		if seat.Commander == nil {
			change.Benched = cmp.Or(last, rows[at].Benched)
		}
	}
	if err := oneMatch(a, q.ReseatSeat(ctx, change)); err != nil {
		return nil, err
	}
	return last, cmp.Or(s.release(ctx, q, rows[at], others), s.markOpposed(ctx, q, a))
}

// release ends what a seat's last commander had there, and keeps it in the match if it has other seats.
func (s *seating) release(ctx context.Context, q *db.Queries, was db.GetRosterRow, others []db.GetRosterRow) error {
	if was.Commander == nil {
		return nil
	}
	if i := slices.IndexFunc(others, func(o db.GetRosterRow) bool { return store.Value(o.Commander) == *was.Commander }); i >= 0 && was.Lead {
		if err := q.SetSeatLead(ctx, db.SetSeatLeadParams{Match: s.match, Team: others[i].Team, Role: others[i].Role}); err != nil {
			return err
		}
	}
	return q.DropApproval(ctx, db.DropApprovalParams{Commander: *was.Commander, Role: was.Role})
}

// markOpposed marks a match in which an owner now plays against a side that they have had, or seen.
func (s *seating) markOpposed(ctx context.Context, q *db.Queries, a planned) error {
	if !a.played() {
		return nil
	}
	held, err := q.ListOwnerSeats(ctx, a.GetOwner())
	opposed := func(team string) bool { return s.sides.Opposed(team, a.GetTeam()) }
	if err != nil || !slices.ContainsFunc(held, func(h db.ListOwnerSeatsRow) bool { return h.Match == s.match && slices.ContainsFunc(h.Seen, opposed) }) {
		return err
	}
	return q.MarkSameOwnerOpposed(ctx, s.match)
}

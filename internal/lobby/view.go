package lobby

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// afterEveryID sorts after every match id.
const afterEveryID = "n"

// Get returns a match as it was last stored.
func (s *Service) Get(ctx context.Context, t store.Tenant, id string) (*pb.Match, error) {
	row, m, err := s.find(ctx, t, id)
	if err != nil {
		return nil, err
	}
	match, snapshot, err := Describe(m, row)
	if err != nil {
		return nil, err
	}
	roster, err := Holding{Store: s.Store, Tenant: t, Match: id}.Roster(ctx)
	for _, occupant := range roster.Seats {
		match.Seats = append(match.Seats, occupant.Stored(snapshot))
	}
	if err == nil && row.EndedAt == nil {
		match.Asleep, err = s.Asleep(ctx, t, id)
	}
	return match, err
}

// Asleep reports whether a match is open and holds no worker, so that its rows are up to date.
func (s *Service) Asleep(ctx context.Context, t store.Tenant, id string) (bool, error) {
	asleep, err := s.Store.For(t).IsAsleep(ctx, id)
	if store.IsNotFound(err) {
		return false, nil
	}
	return asleep, err
}

// Summary is what a match's agents are told of it before the start, as JSON text. It may be empty.
func (s *Service) Summary(ctx context.Context, t store.Tenant, id string) (string, error) {
	row, _, err := s.find(ctx, t, id)
	if err != nil {
		return "", err
	}
	shape, err := decodeShape(row.Shape)
	return shape.GetLobby(), err
}

// Console shows a seat as it was last stored.
func (s *Service) Console(ctx context.Context, t store.Tenant, id string, seat matches.SeatID, commander string) (*pb.SeatConsole, error) {
	row, _, err := s.find(ctx, t, id)
	if err != nil {
		return nil, err
	}
	snapshot, err := Snapshot(row)
	if err != nil {
		return nil, err
	}
	roster, err := Holding{Store: s.Store, Tenant: t, Match: id}.Roster(ctx)
	if i := slices.IndexFunc(roster.Seats, func(o matches.Occupant) bool { return o.Seat == seat && o.Commander == commander }); i >= 0 {
		return snapshot.Console(roster.Seats[i]), err
	}
	return nil, cmp.Or(err, error(ErrNotFound))
}

// List returns a game's matches that are older than an id, or from the newest if it is empty.
func (s *Service) List(ctx context.Context, t store.Tenant, game string, open bool, before string, limit int32) ([]*pb.Match, error) {
	if _, err := s.Tenants.Game(ctx, t, game); err != nil {
		return nil, err
	}
	page := db.ListMatchesParams{Game: game, Before: cmp.Or(before, afterEveryID), PageSize: limit}
	var rows []db.Match
	var err error
	if open {
		rows, err = s.Store.For(t).ListOpenMatches(ctx, db.ListOpenMatchesParams(page))
	} else {
		rows, err = s.Store.For(t).ListMatches(ctx, page)
	}
	if err != nil {
		return nil, err
	}
	all := make([]*pb.Match, len(rows))
	for i, row := range rows {
		version, err := s.Tenants.Version(ctx, t, row.Game, row.Version)
		if err != nil {
			return nil, err
		}
		if all[i], _, err = Describe(version.Manifest, row); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Describe returns a match without its seats, and its last snapshot.
func Describe(m *manifest.Manifest, row db.Match) (*pb.Match, matches.Snapshot, error) {
	match := &pb.Match{
		Id: row.ID, Game: row.Game, Version: row.Version, Clock: row.Clock, Seed: row.Seed, Options: row.Options, State: row.State,
		Hosted: row.Hosted, TickRate: int32(m.TickRate), Tick: row.Tick, SameOwnerOpposed: row.SameOwnerOpposed, CreatedAt: timestamppb.New(row.CreatedAt),
	}
	shape, err := decodeShape(row.Shape)
	if err != nil {
		return nil, matches.Snapshot{}, err
	}
	proto.Merge(match, shape)
	snapshot, err := Snapshot(row)
	for _, w := range snapshot.Withheld {
		match.Withheld = append(match.Withheld, w.Proto())
	}
	if err == nil && row.Result != nil {
		match.Result = &pb.MatchResult{}
		err = protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(row.Result, match.Result)
	}
	return match, snapshot, err
}

// Snapshot reads a match's last snapshot, which is zero until a holder has saved one.
func Snapshot(row db.Match) (snapshot matches.Snapshot, err error) {
	if row.Snapshot != nil {
		err = json.Unmarshal(row.Snapshot, &snapshot)
	}
	return snapshot, err
}

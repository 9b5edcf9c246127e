package scrub

import (
	"context"
	"slices"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// Perspective is a seat's, or with no role a side's, or with no team either God's.
type Perspective struct{ Team, Role string }

// String is "", TEAM or TEAM/ROLE.
func (p Perspective) String() string { return strings.TrimSuffix(p.Team+"/"+p.Role, "/") }

// Subject is a match, as it was stored when it was opened, and a perspective that it has.
type Subject struct {
	Perspective
	Tenant   store.Tenant
	Match    *pb.Match
	Manifest *manifest.Manifest
	// Teams are those that play.
	Teams []string
	// First and Last are the ticks that its replay has.
	First, Last int64

	stored matches.Snapshot
}

// Open finds a match of a game, and the perspective that [Perspective.String] spells so.
func (s *Service) Open(ctx context.Context, t store.Tenant, game, match, perspective string) (*Subject, error) {
	rows := s.Lobby.Store.For(t)
	row, err := rows.GetMatch(ctx, match)
	if store.IsNotFound(err) || err == nil && row.Game != game {
		return nil, lobby.ErrNotFound
	} else if err != nil {
		return nil, err
	}
	version, err := s.Lobby.Tenants.Version(ctx, t, row.Game, row.Version)
	if err != nil {
		return nil, err
	}
	sub := &Subject{Tenant: t, Manifest: version.Manifest}
	if sub.Match, sub.stored, err = lobby.Describe(sub.Manifest, row); err != nil {
		return nil, err
	}
	if sub.Teams = sub.Match.GetTeams(); len(sub.Teams) == 0 {
		sub.Teams = sub.Manifest.Teams.Values
	}
	sub.Team, sub.Role, _ = strings.Cut(perspective, "/")
	if perspective != "" && (!slices.Contains(sub.Teams, sub.Team) || sub.Role != "" && !sub.Manifest.Roles.Has(sub.Role)) {
		return nil, fault.New(fault.NotFound, "the match has no such side or seat")
	}
	if sub.Last = sub.stored.FrameTick; sub.Match.GetPersistent() != nil {
		kept, err := rows.ListCheckpoints(ctx, match)
		if err != nil {
			return nil, err
		}
		if len(kept) > 0 {
			sub.First = min(kept[len(kept)-1].Tick, sub.Last)
		}
	}
	return sub, nil
}

// Ended reports whether the match had its result.
func (s *Subject) Ended() bool { return s.Match.GetResult() != nil }

package traces

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Session is a match in a list. It is read without its snapshot, which can be large.
type Session struct {
	// Match has no seats.
	Match   *pb.Match
	Created time.Time
	// Players are its commanders' names, and "human" or "policy" for the other seats that no bot has.
	Players []string
	Trouble matches.Counts
}

// Listing picks a game's matches, from the newest or before an id. Open wins over Troubled.
type Listing struct {
	Game, Before   string
	Open, Troubled bool
	Limit          int32
}

// Sessions lists matches, newest first.
func (s *Service) Sessions(ctx context.Context, t store.Tenant, l Listing) ([]Session, error) {
	rows, err := s.Store.For(t).ListSessions(ctx, db.ListSessionsParams{
		Game: l.Game, Open: l.Open, Troubled: l.Troubled, Before: cmp.Or(l.Before, "n"), PageSize: l.Limit, // "n" is after every match's id
	})
	all := make([]Session, len(rows))
	for i, r := range rows {
		all[i] = Session{
			Match:   &pb.Match{Id: r.ID, Version: r.Version, Clock: r.Clock, Hosted: r.Hosted, State: r.State, Tick: r.Tick, Asleep: r.Asleep},
			Created: r.CreatedAt, Players: r.Players,
			Trouble: matches.Counts{Rejected: r.Troubles[0], Withheld: r.Troubles[1], Failures: r.Troubles[2], Outages: r.Troubles[3]},
		}
		if r.Result != nil {
			all[i].Match.Result = &pb.MatchResult{}
			err = cmp.Or(err, protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(r.Result, all[i].Match.Result))
		}
	}
	return all, err
}

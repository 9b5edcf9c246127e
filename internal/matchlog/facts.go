package matchlog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/replay"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// tenure is one occupant's time in a seat, between the start and its team's outcome.
type tenure struct {
	db.ListTenuresRow
	stint matches.Stint
	// last means that it had the seat at the outcome.
	last bool
}

// draft makes an ended match's entries. None of what it reads can change, but for the private facts.
func (s *Service) draft(ctx context.Context, t store.Tenant, id string) (game string, drafts []Draft, err error) {
	q := s.Store.For(t)
	row, err := q.GetMatch(ctx, id)
	if err != nil {
		return "", nil, err
	}
	version, err := s.Tenants.Version(ctx, t, row.Game, row.Version)
	if err != nil {
		return "", nil, err
	}
	match, snapshot, err := lobby.Describe(version.Manifest, row)
	if err != nil {
		return "", nil, err
	}
	tenures, err := readTenures(ctx, q, id, snapshot.Tallies)
	if err != nil {
		return "", nil, err
	}
	unrecorded := func(s matches.SeatTally) bool { return s.Stint.Driver == "" }
	shared := entry.Result{
		Game: row.Game, GameVersion: row.Version, SurfaceHash: version.Hash, Clock: row.Clock, SameOwnerOpposed: row.SameOwnerOpposed,
		Ending: match.GetResult().GetDisposition(), EndedAt: store.Value(row.EndedAt).UTC().Truncate(time.Second),
		Ticks: match.GetResult().GetTicks(), AttestedBy: match.GetResult().GetAttestedBy(),
		Trial:      match.GetMaxTicks() > 0,
		Incomplete: snapshot.Incomplete || snapshot.Tick > 0 && slices.ContainsFunc(snapshot.Tallies, unrecorded),
	}
	sides := matches.SidesOf(match.GetAlliances())
	entrants := lineup{match.GetResult().GetTeams(), sides, tenures}.entrants(shared)
	if len(entrants) == 0 {
		return row.Game, nil, nil
	}
	digest := sha256.New()
	if err := replay.Export(ctx, s.Lobby, t, id, digest); err != nil {
		return "", nil, err
	}
	verdict := patched(entry.Verdict{Rated: true, Pool: entry.DefaultPool, Weight: 1}, match.GetVerdict())
	firstTeam, selfPlay := map[string]string{}, false
	for _, e := range entrants {
		facts, err := q.GetPrivateFacts(ctx, e.commander)
		if err != nil {
			return "", nil, err
		}
		// The lobby knows only the owner that a pool seat was given, who need not be its publisher.
		for _, seat := range e.Seats {
			firstTeam[facts.Owner] = cmp.Or(firstTeam[facts.Owner], seat.Team)
			selfPlay = selfPlay || facts.Owner != "" && sides.Opposed(seat.Team, firstTeam[facts.Owner])
		}
		e.Replay = hex.EncodeToString(digest.Sum(nil))
		drafts = append(drafts, Draft{
			entry.Row{Match: id, Verdict: verdict, Result: &e.Result},
			entry.Private{Owner: facts.Owner, Name: facts.Name, Harness: facts.Harness, Model: facts.Model},
		})
	}
	for _, e := range entrants {
		e.SameOwnerOpposed = e.SameOwnerOpposed || selfPlay
	}
	return row.Game, drafts, nil
}

// readTenures returns those that played, in the order of seats and then of time.
func readTenures(ctx context.Context, q *db.Queries, match string, tallies []matches.SeatTally) (all []tenure, err error) {
	rows, err := q.ListTenures(ctx, match)
	if err != nil {
		return nil, err
	}
	for _, seat := range tallies {
		for _, row := range rows {
			if row.Team != seat.Seat.Team || row.Role != seat.Seat.Role || row.Tenure < seat.First || row.Tenure > seat.Stint.Tenure {
				continue
			}
			t := tenure{ListTenuresRow: row, last: row.Tenure == seat.Stint.Tenure}
			if t.last {
				t.stint = seat.Stint
			} else if row.Stint != nil {
				if err := json.Unmarshal(row.Stint, &t.stint); err != nil {
					return nil, err
				}
			}
			all = append(all, t)
		}
	}
	return all, nil
}

// entrant names whoever had the seat. A bot has no tier here, since that can change within a tenure.
func (t tenure) entrant() entry.Entrant {
	switch {
	case t.Commander != nil:
		return entry.Entrant{Kind: entry.Commander, ID: *t.Commander, Guest: t.Guest}
	case t.PoolEntry != nil:
		return entry.Entrant{Kind: entry.PoolEntry, ID: *t.PoolEntry}
	default:
		return entry.Entrant{Kind: t.Controller}
	}
}

func (t tenure) drove() entry.Ticks {
	by := t.stint.Drove
	return entry.Ticks{Live: by["live"], Policy: by[matches.Policy], Bot: by[matches.Bot], Human: by[matches.Human], Held: by["held"] + by["paused"]}
}

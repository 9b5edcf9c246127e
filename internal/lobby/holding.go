package lobby

import (
	"cmp"
	"context"
	"iter"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/traces"
)

// Holding is one match's rows as its holder uses them under one epoch. It implements [matches.Store].
type Holding struct {
	Store  *store.Store
	Tenant store.Tenant
	Match  string
	Epoch  int64
}

// Roster reads who sits in the match now.
func (h Holding) Roster(ctx context.Context) (roster matches.Roster, err error) {
	rows, err := h.Store.For(h.Tenant).GetRoster(ctx, h.Match)
	if err != nil {
		return roster, err
	}
	for _, row := range rows {
		roster.Revision, roster.Attachment, roster.Recorded = row.Revision, row.Attachment, row.Recorded
		if row.HasDeadline {
			// The database says how long is left, so that no two clocks are compared.
			roster.StartBy = time.Now().Add(time.Duration(row.SecondsToStart * float64(time.Second)))
		}
		chosen, err := settings.Decode(row.Settings)
		if err != nil {
			return roster, err
		}
		if row.PoolEntry != nil {
			row.PolicyTurn = 1
		}
		o := matches.Occupant{
			Seat: matches.SeatID{Team: row.Team, Role: row.Role}, Controller: row.Controller,
			Commander: store.Value(row.Commander), Name: row.Name, PoolEntry: store.Value(row.PoolEntry), Settings: chosen,
			Ready: row.Ready, Credentialed: row.HasToken || len(row.Client) > 0, PolicyTurn: int(row.PolicyTurn),
			Tenure: row.Tenure, Harness: row.Harness, Model: row.Model, OwnerControl: row.OwnerControl,
		}
		if o.OwnerControl {
			// A seat keeps the flag while its commander is benched, or its owner has seen too much to use it.
			coach, err := seenMore(row.Shape, row.Seen, row.Team)
			if err != nil {
				return roster, err
			}
			o.OwnerControl = !coach && (row.Commander != nil || row.PoolEntry != nil)
		}
		if len(row.Client) > 0 {
			o.Harness, o.HarnessVerified = commanders.Harness(row.Harness, row.Client[0], row.Client[1])
		}
		if row.Controller == matches.Human || o.OwnerControl {
			o.OwnerRoles = rolesHeld(rows, row)
		}
		roster.Seats = append(roster.Seats, o)
	}
	return roster, nil
}

// rolesHeld are the roles that a seat's owner holds on its team.
func rolesHeld(rows []db.GetRosterRow, seat db.GetRosterRow) (roles []string) {
	for _, row := range rows {
		if row.Team == seat.Team && row.Owner == seat.Owner && row.Controller != matches.Bot {
			roles = append(roles, row.Role)
		}
	}
	return roles
}

// Memory returns what a holder that let go saved of a seat's policy, or nil.
func (h Holding) Memory(ctx context.Context, seat matches.SeatID) ([]byte, error) {
	memory, err := h.Store.For(h.Tenant).GetPolicyMemory(ctx, db.GetPolicyMemoryParams{Match: h.Match, Team: seat.Team, Role: seat.Role})
	if store.IsNotFound(err) {
		return nil, nil
	}
	return memory, err
}

// Library returns a seat's policies.
func (h Holding) Library(o matches.Occupant) matches.Library {
	if o.PoolEntry != "" {
		return commanders.Pooled{Store: h.Store, Tenant: h.Tenant, Entry: o.PoolEntry}
	}
	return h.library(o.Commander, o.Seat.Role)
}

func (h Holding) library(commander, role string) commanders.Library {
	return commanders.Library{Store: h.Store, Tenant: h.Tenant, Commander: commander, Role: role}
}

// Save writes a checkpoint whole, or nothing if the epoch has passed.
func (h Holding) Save(ctx context.Context, c matches.Checkpoint) (revision int64, err error) {
	match := db.SaveMatchParams{Match: h.Match, State: c.State(), Tick: c.Snapshot.Tick}
	if match.Snapshot, err = json.Marshal(c.Snapshot); err != nil {
		return 0, err
	}
	if c.End != nil {
		if match.Result, err = protojson.Marshal(c.End.Result); err != nil {
			return 0, err
		}
	}
	err = h.Store.Tx(ctx, h.Tenant, func(q *db.Queries) (err error) {
		if _, err := q.CheckLease(ctx, db.CheckLeaseParams{Match: h.Match, Epoch: h.Epoch}); store.IsNotFound(err) {
			return matches.ErrGone
		} else if err != nil {
			return err
		}
		if revision, err = q.SaveMatch(ctx, match); err != nil {
			return err
		}
		if err := cmp.Or(h.saveRecord(ctx, q, c), h.saveWorld(ctx, q, c), h.saveViews(ctx, q, c), h.saveTally(ctx, q, c), traces.Save(ctx, q, h.Match, c.Trace)); err != nil {
			return err
		}
		for seat, memory := range c.Memories {
			if err := q.SavePolicyMemory(ctx, db.SavePolicyMemoryParams{Match: h.Match, Team: seat.Team, Role: seat.Role, Memory: memory}); err != nil {
				return err
			}
		}
		switch {
		case c.End != nil:
			return h.close(ctx, q, c)
		case c.Sleep > 0 && revision > c.Revision: // it has yet to read a change
			return q.SleepLease(ctx, db.SleepLeaseParams{Match: h.Match})
		case c.Sleep > 0:
			return q.SleepLease(ctx, db.SleepLeaseParams{Match: h.Match, Seconds: c.Sleep.Seconds()})
		default:
			return nil
		}
	})
	return revision, err
}

// Entries reads the stored record from the start of a chunk, an entry at a time.
func (h Holding) Entries(ctx context.Context, from int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for first, more := from, true; more; {
			chunks, err := h.Store.For(h.Tenant).ListRecordChunks(ctx, db.ListRecordChunksParams{Match: h.Match, First: first, PageSize: recordPageChunks})
			if err != nil {
				yield(nil, err)
				return
			}
			for _, chunk := range chunks {
				first = chunk.First + 1
				for line := range strings.Lines(chunk.Entries) {
					if !yield([]byte(strings.TrimSuffix(line, "\n")), nil) {
						return
					}
				}
			}
			more = len(chunks) == recordPageChunks
		}
	}
}

// close returns the commanders to the lobby, each with the last news and its policy's figures, and queues the match for the log.
func (h Holding) close(ctx context.Context, q *db.Queries, c matches.Checkpoint) error {
	for _, seat := range c.Snapshot.Seats {
		farewell, err := json.Marshal(c.End.Farewells[seat.Seat])
		if err != nil {
			return err
		}
		// Only the latest end is kept, so an agent that was away for many matches has no backlog.
		if err := q.DropEndNotices(ctx, db.DropEndNoticesParams{Commander: seat.Commander, Role: seat.Seat.Role}); err != nil {
			return err
		}
		if err := q.SetFarewell(ctx, db.SetFarewellParams{Match: h.Match, Team: seat.Seat.Team, Role: seat.Seat.Role, Tenure: seat.Tenure, Farewell: farewell}); err != nil {
			return err
		}
		if seat.Policy != nil && seat.Policy.Status.Calls > 0 {
			if err := h.library(seat.Commander, seat.Seat.Role).NoteIn(ctx, q, seat.Policy.Status, matches.Passed); err != nil {
				return err
			}
		}
	}
	return cmp.Or(q.CloseSeats(ctx, h.Match), q.DropPolicyMemories(ctx, h.Match), q.DeleteLease(ctx, h.Match), q.QueueForLog(ctx, h.Match))
}

package commanders

import (
	"cmp"
	"context"
	"time"

	"github.com/go-json-experiment/json"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// SearchScan is how many commanders one page of a search looks at, since no index finds part of a name.
const SearchScan = 10_000

// Search selects a page of a game's commanders, from the newest.
type Search struct {
	Game string
	// Words are a commander's id or an owner's, or else part of a name, an owner, a harness or a model.
	Words string
	// WithPolicy leaves out those whose libraries are empty, unless Words is an id.
	WithPolicy bool
	Before     string
	Limit      int32
}

// Search returns the next page's Before, which is empty on the last. A page that is not the last may be short.
func (s *Service) Search(ctx context.Context, t store.Tenant, in Search) (found []*pb.Commander, next string, err error) {
	promoted, err := s.Tenants.Resolve(ctx, t, in.Game, "")
	if err != nil {
		return nil, "", err
	}
	q := s.Store.For(t)
	read := func(ids []string) ([]*pb.Commander, error) {
		rows, err := q.GetCommanders(ctx, ids)
		var all []db.ListCommandersRow
		for _, row := range rows {
			if row.Commander.Game == in.Game && row.Commander.Name != nil {
				all = append(all, db.ListCommandersRow(row))
			}
		}
		return describeAll(promoted.Manifest, all, err)
	}
	if in.Words != "" && in.Before == "" {
		if found, err = read([]string{in.Words}); err == nil && len(found) == 0 {
			found, err = s.List(ctx, t, in.Game, in.Words, "", in.Limit+1)
		}
		if err != nil || len(found) > 0 && len(found) <= int(in.Limit) {
			return found, "", err
		}
	}
	rows, err := q.SearchCommanders(ctx, db.SearchCommandersParams{
		Game: in.Game, Words: in.Words, WithPolicy: in.WithPolicy, Scan: SearchScan, PageSize: in.Limit + 1,
		Before: cmp.Or(in.Before, "z"), // "z" sorts after every id
	})
	if err != nil {
		return nil, "", err
	}
	var ids []string
	for i, row := range rows {
		switch {
		case i == int(in.Limit):
			next = rows[i-1].ID
		case row.Hit:
			ids = append(ids, row.ID)
		}
		if row.Last && i < int(in.Limit) {
			next = row.ID
		}
	}
	found, err = read(ids)
	return found, next, err
}

// Kept is one version in a library, with how it did in its last match, and without its code.
type Kept struct {
	Role      string               `json:"role"`
	Runtime   string               `json:"runtime"`
	Probe     matches.Verdict      `json:"probe"`
	Stale     bool                 `json:"stale"`
	Status    matches.PolicyStatus `json:"status"`
	CreatedAt time.Time            `json:"createdAt"`
}

// Libraries returns some commanders' policies, by role, and then from the one that was chosen last.
func (s *Service) Libraries(ctx context.Context, t store.Tenant, policyHash string, commanders ...string) (map[string][]Kept, error) {
	rows, err := s.Store.For(t).ListLibraries(ctx, commanders)
	all := map[string][]Kept{}
	for _, row := range rows {
		kept := Kept{Role: row.Role, Runtime: row.Runtime, Probe: matches.Verdict(row.Probe), Stale: row.PolicyHash != policyHash, CreatedAt: row.CreatedAt}
		if row.Status != nil && err == nil {
			err = json.Unmarshal(row.Status, &kept.Status)
		}
		kept.Status.Version, kept.Status.Imported = int(row.Version), row.Imported
		all[row.Commander] = append(all[row.Commander], kept)
	}
	return all, err
}

// InGame is Get for a commander that must be of this game.
func (s *Service) InGame(ctx context.Context, t store.Tenant, game, id string) (*pb.Commander, error) {
	c, err := s.Get(ctx, t, id)
	if err == nil && c.GetGame() != game {
		return nil, errNotFound
	}
	return c, err
}

// ActiveAmong is Active for each of some commanders.
func (s *Service) ActiveAmong(ctx context.Context, t store.Tenant, all []*pb.Commander) []bool {
	if len(all) == 0 {
		return nil
	}
	keys := make([]string, len(all))
	for i, c := range all {
		keys[i] = activityKey(t, c.GetId())
	}
	return s.Wakeups.Marked(ctx, keys...)
}

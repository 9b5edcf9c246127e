package settings

import (
	"github.com/seatline/seatline/internal/surface"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console"
)

// maxCounted is the most rows that one count or one page reads, however many commanders a game has.
const maxCounted = 2000

// written counts what was written for one version's policyHash.
type written struct {
	Policies tally `json:"policies"`
	Pool     tally `json:"pool"`

	version string
}

type tally struct {
	Count      int `json:"count"`
	Commanders int `json:"commanders"`
	// More says that counting stopped, so both figures are lower bounds.
	More bool `json:"more"`
}

func tallyOf(found []tenants.Dependent, next string) tally {
	commanders := map[string]bool{}
	for _, d := range found {
		commanders[d.Commander] = true
	}
	return tally{Count: len(found), Commanders: len(commanders), More: next != ""}
}

func (t tally) none() bool { return t.Count == 0 && !t.More }

func (t tally) of(n int, one, many string) string {
	if t.More {
		return "at least " + counted(n, one, many)
	}
	return counted(n, one, many)
}

func (w *written) none() bool { return w == nil || w.Policies.none() && w.Pool.none() }

func (w *written) String() string {
	return w.Policies.of(w.Policies.Count, "saved policy", "saved policies") + " and " + w.Pool.of(w.Pool.Count, "pool entry", "pool entries")
}

func (d Deps) writtenFor(v *console.Visit, s *surface.Surface) (*written, error) {
	saved, nextSaved, err := d.Tenants.SavedPolicies(v.Context(), v.Tenant, v.Game.ID, s.PolicyHash, tenants.Page{Size: maxCounted})
	if err != nil {
		return nil, err
	}
	pool, nextEntry, err := d.Tenants.PoolEntries(v.Context(), v.Tenant, v.Game.ID, s.PolicyHash, tenants.Page{Size: maxCounted})
	return &written{Policies: tallyOf(saved, nextSaved), Pool: tallyOf(pool, nextEntry), version: s.Manifest.Version}, err
}

func (d Deps) policies(v *console.Visit) error {
	derived, err := d.Tenants.Version(v.Context(), v.Tenant, v.Game.ID, v.Query("version"))
	if err != nil {
		return err
	}
	read, pool := d.Tenants.SavedPolicies, v.Query("show") == "pool"
	if pool {
		read = d.Tenants.PoolEntries
	}
	rows, unread, err := read(v.Context(), v.Tenant, v.Game.ID, derived.PolicyHash, tenants.Page{After: v.After(), Size: maxCounted})
	if err != nil {
		return err
	}
	rows, next := console.Paged(rows, tenants.Dependent.Cursor)
	if next == "" {
		next = unread
	}
	page := console.Page{Title: "Policies for version " + derived.Manifest.Version, Data: map[string]any{"policies": rows, "after": next}}
	return v.Render(page, policiesPage(v, page.Title, derived.Manifest.Version, pool, rows, next))
}

package tenants

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Dependent is a saved policy or a pool entry that was written for a policyHash, and is stale under any other.
type Dependent struct {
	Commander string `json:"commander"`
	Name      string `json:"name"`
	Role      string `json:"role"`
	Version   int32  `json:"version"`
	// Entry is empty unless it is in the pool.
	Entry string `json:"entry,omitzero"`
}

// Cursor is where a list goes on after it.
func (d Dependent) Cursor() string {
	if d.Entry != "" {
		return d.Entry
	}
	return fmt.Sprint(d.Commander, ":", d.Version, ":", d.Role)
}

// SavedPolicies looks at no more than a page of the policies with a hash, oldest commander first, and returns those
// of a game's rosters. They can be fewer, so only an empty next says that none is left.
func (s *Service) SavedPolicies(ctx context.Context, t store.Tenant, game, policyHash string, page Page) (found []Dependent, next string, err error) {
	commander, rest, _ := strings.Cut(page.After, ":")
	number, role, _ := strings.Cut(rest, ":")
	version, _ := strconv.ParseInt(number, 10, 32)
	rows, err := s.store.For(t).ScanPoliciesByHash(ctx, db.ScanPoliciesByHashParams{
		Game: game, PolicyHash: policyHash, After: commander, AfterRole: role, AfterVersion: int32(version), PageSize: page.Size + 1,
	})
	found, next = inRosters(page, convert(rows, func(row db.ScanPoliciesByHashRow) Dependent {
		return Dependent{Commander: row.Commander, Name: row.Name, Role: row.Role, Version: row.Version}
	}))
	return found, next, err
}

// PoolEntries is SavedPolicies for a game's listed and disabled pool entries.
func (s *Service) PoolEntries(ctx context.Context, t store.Tenant, game, policyHash string, page Page) (found []Dependent, next string, err error) {
	rows, err := s.store.For(t).ScanPoolByHash(ctx, db.ScanPoolByHashParams{Game: game, PolicyHash: policyHash, After: page.After, PageSize: page.Size + 1})
	found, next = inRosters(page, convert(rows, func(row db.ScanPoolByHashRow) Dependent {
		return Dependent{Commander: row.Commander, Name: row.Name, Role: row.Role, Version: row.Version, Entry: row.ID}
	}))
	return found, next, err
}

func inRosters(page Page, rows []Dependent) (found []Dependent, next string) {
	if len(rows) > int(page.Size) {
		rows, next = rows[:page.Size], rows[page.Size-1].Cursor()
	}
	return slices.DeleteFunc(rows, func(d Dependent) bool { return d.Name == "" }), next
}

package tenants

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/surface"
)

// Service is safe for concurrent use. A process needs only one, as it caches parsed manifests and modules.
type Service struct {
	store    *store.Store
	surfaces *versionCache[*surface.Surface]
	modules  *versionCache[*policyrunner.Program]
}

// New returns the service for the tenants in a store.
func New(st *store.Store) *Service {
	return &Service{store: st, surfaces: newVersionCache(cacheBudget, surfaceWeight), modules: newVersionCache(cacheBudget, moduleWeight)}
}

// Page selects part of a list: up to Size items that follow the one whose cursor is After.
type Page struct {
	After string
	Size  int32
}

const maxName = 200

func checkName(name string) error {
	if utf8.RuneCountInString(name) > maxName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.New(fault.Invalid, "name must be one line of at most %d characters", maxName)
	}
	return nil
}

func convert[From, To any](rows []From, one func(From) To) []To {
	out := make([]To, len(rows))
	for i, row := range rows {
		out[i] = one(row)
	}
	return out
}

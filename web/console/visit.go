package console

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/surface"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web"
)

// Visit is one request by an operator of a studio. It has W, R and Context.
type Visit struct {
	web.Exchange
	Site   tenants.Site
	Tenant store.Tenant
	// Game exists, though this environment may have promoted no version of it.
	// It is zero only in "members" and "audit", for a studio that has none.
	Game     tenants.Game
	Operator operators.Operator
	// Script is set for a request that shows an operator token.
	Script bool
	// Refreshing is set when only the page's [Live] regions will be used, so the rest need not be read.
	Refreshing bool

	console *Console
	section *Section
	games   []tenants.Game
	session operators.Session
	change  operators.Change
	problem error
	fresh   *regions
}

// Admin reports whether the operator may change things.
func (v *Visit) Admin() bool { return v.Operator.Role == operators.Admin }

// Surface is that of the promoted version, or else of the latest. Its Manifest is the game's.
func (v *Visit) Surface() (*surface.Surface, error) {
	return v.console.Tenants.Version(v.Context(), v.Tenant, v.Game.ID, cmp.Or(v.Game.Promoted, v.Game.Latest))
}

// PublicURL is where games and agents reach the service, with no slash at its end.
func (v *Visit) PublicURL() string { return strings.TrimRight(v.console.PublicURL.String(), "/") }

// Param is a {parameter} of the path.
func (v *Visit) Param(name string) string {
	value := chi.URLParam(v.R, name)
	// chi routes by the escaped path only if it has an unusual escape.
	if plain, err := url.PathUnescape(value); err == nil && v.R.URL.RawPath != "" {
		return plain
	}
	return value
}

// Query is a parameter of the URL.
func (v *Visit) Query(name string) string { return v.R.URL.Query().Get(name) }

// Form is a posted value, without the space around it.
func (v *Visit) Form(name string) string { return strings.TrimSpace(v.R.PostForm.Get(name)) }

// Target names what an action changed, for the audit trail.
func (v *Visit) Target(what string) { v.change.Target = what }

// Path is that of a page of this game, such as Path("agents", id). Each segment is escaped.
func (v *Visit) Path(segments ...string) string {
	return pathOf(v.Site.Handle(), v.Game.ID, segments...)
}

func pathOf(handle, game string, segments ...string) string {
	path := Root + handle + "/" + url.PathEscape(cmp.Or(game, NoGame))
	for _, segment := range segments {
		path += "/" + url.PathEscape(segment)
	}
	return path
}

// With is this page's URL with some parameters changed, given as name and value; an empty value removes
// one. It goes back to a list's first page, unless it sets "after".
func (v *Visit) With(pairs ...string) string {
	query := v.R.URL.Query()
	query.Del(afterParam)
	for i := 0; i+1 < len(pairs); i += 2 {
		if query.Del(pairs[i]); pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return strings.TrimSuffix(v.R.URL.EscapedPath()+"?"+query.Encode(), "?")
}

// PageSize is the length of a page of a list.
const PageSize = 50

const afterParam = "after"

// After is the cursor of the last row of the page before this one, or empty on the first.
func (v *Visit) After() string { return v.Query(afterParam) }

// Paged cuts up to PageSize+1 rows to a page, and gives the cursor for [Pager], which is empty on the last.
func Paged[Row any](rows []Row, cursor func(Row) string) (page []Row, next string) {
	if len(rows) <= PageSize {
		return rows, ""
	}
	return rows[:PageSize], cursor(rows[PageSize-1])
}

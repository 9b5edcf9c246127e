package console

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/web"
)

// Each action adds to the audit trail for good.
const actionsPerSecond, actionBurst = 20, 200

// uploadsAtOnce is each studio's, since an upload is in memory until its handler returns.
const uploadsAtOnce = 2

// Section is one entry of the navigation, and the paths under it. Paths are chi's patterns, with no
// leading slash. Several packages may mount under one section's name.
type Section struct {
	console *Console
	name    string
	assets  []*web.Asset
}

// Section serves the assets, whose names must be unique, and links them in each of the section's pages.
func (c *Console) Section(name string, assets ...*web.Asset) *Section {
	c.Assets(assets...)
	return &Section{console: c, name: name, assets: assets}
}

// Assets serves those that only some pages name, in [Page], or that scripts import.
func (c *Console) Assets(assets ...*web.Asset) { web.ServeAssets(c.router, assets...) }

// Get mounts a page or a download, for any operator. It must change nothing.
func (s *Section) Get(pattern string, h Handler) {
	s.mount(Route{Method: http.MethodGet, Path: pattern}, func(v *Visit) error {
		if v.wantsEvents() {
			return v.keepFresh(h)
		}
		return h(v)
	})
}

// Post mounts an action for admins, which the audit trail calls SECTION.verb.
func (s *Section) Post(pattern, verb string, h Handler) { s.Upload(pattern, verb, 0, h) }

// Upload is Post for a form that may be multipart, of up to limit bytes. Its files are in R.MultipartForm, in memory.
func (s *Section) Upload(pattern, verb string, limit int64, h Handler) {
	action := s.name + "." + verb
	s.mount(Route{Method: http.MethodPost, Path: pattern, Action: action}, func(v *Visit) error {
		if !v.Admin() {
			return fault.New(fault.Forbidden, "a viewer cannot change anything; ask an admin of this studio")
		}
		if ok, _ := s.console.Limits.Allow(v.Context(), "console:"+v.Tenant.Studio+":"+v.Operator.ID, actionsPerSecond, actionBurst); !ok {
			return fault.New(fault.RateLimited, "an operator can make %d changes a second; try again in a moment", actionsPerSecond)
		}
		if limit > 0 {
			done, ok := s.console.uploads.Try(v.Tenant.Studio, uploadsAtOnce)
			if !ok {
				return fault.New(fault.RateLimited, "a studio can send %d uploads at once; try again when one has finished", uploadsAtOnce)
			}
			defer done()
			if err := v.ReadFiles(limit); err != nil {
				return err
			}
		}
		return v.record(action, h)
	})
}

func (s *Section) mount(route Route, h Handler) {
	route.Path = path.Join(s.name, route.Path)
	s.console.routes = append(s.console.routes, route)
	s.console.handle(route.Method, "{studio}/{game}/"+route.Path, s, entered(func(v *Visit) error {
		if v.Game.ID != "" || s.name == "account" || slices.ContainsFunc(studioNavigation, func(e entry) bool { return e.section == s.name }) {
			return h(v)
		}
		if route.Method != http.MethodGet || route.Path != s.name {
			return errNoPage
		}
		return v.Render(Page{Title: "Welcome", bare: true}, welcome(v))
	}))
}

// record checks where a form came from, and runs its handler under an entry of the audit trail.
func (v *Visit) record(action string, h Handler) error {
	check := v.CheckForm
	if v.Script {
		// No browser sends a bearer token by itself.
		check = v.ReadForm
	}
	if err := check(); err != nil {
		return err
	}
	var named []string
	for _, key := range chi.RouteContext(v.Context()).URLParams.Keys {
		if key != "studio" && key != "game" {
			named = append(named, v.Param(key))
		}
	}
	v.change = operators.Change{
		Tenant: v.Tenant, By: v.Operator, Game: v.Game.ID, Address: v.Address().String(), Action: action, Target: strings.Join(named, " "),
	}
	var unshown error
	err := v.console.Operators.Record(v.Context(), &v.change, func() error {
		unshown = h(v)
		return cmp.Or(unshown, v.problem)
	})
	if unshown == nil && v.problem != nil {
		return nil //nolint:nilerr // The page has shown it.
	}
	return err
}

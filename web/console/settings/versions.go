package settings

import (
	"io"
	"strconv"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/surface"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console"
)

// versionsPerPage is small because a version's hashes come from parsing it.
const versionsPerPage = 20

// release is an environment's promoted version.
type release struct{ env, version string }

// releases has this environment's, and for a member the other's too. A token is for one environment.
func (d Deps) releases(v *console.Visit) ([]release, error) {
	all := []release{{v.Tenant.Env, v.Game.Promoted}}
	if v.Script {
		return all, nil
	}
	other := store.Tenant{Studio: v.Tenant.Studio, Env: store.Live}
	if other == v.Tenant {
		other.Env = store.Test
	}
	game, err := d.Tenants.Game(v.Context(), other, v.Game.ID)
	return append(all, release{other.Env, game.Promoted}), err
}

type versionRow struct {
	tenants.VersionInfo
	*surface.Surface
}

type versionList struct {
	rows           []versionRow
	next, previous string
	releases       []release
	// promoted is nil if this environment has none.
	promoted *surface.Surface
}

func (d Deps) versions(v *console.Visit) error {
	var list versionList
	infos, err := d.Tenants.ListVersions(v.Context(), v.Tenant, v.Game.ID, tenants.Page{After: v.After(), Size: versionsPerPage + 1})
	if err != nil {
		return err
	}
	if len(infos) > versionsPerPage {
		infos, list.next = infos[:versionsPerPage], infos[versionsPerPage-1].ID
	}
	for _, info := range infos {
		derived, err := d.Tenants.Version(v.Context(), v.Tenant, v.Game.ID, info.Version)
		if err != nil {
			return err
		}
		list.rows = append(list.rows, versionRow{info, derived})
	}
	if list.releases, err = d.releases(v); err != nil {
		return err
	}
	if list.previous, err = d.Tenants.Previous(v.Context(), v.Tenant, v.Game.ID); err != nil {
		return err
	}
	if list.promoted, err = promoted(v); err != nil {
		return err
	}
	return v.Render(console.Page{Title: "Game settings"}, versionsPage(v, list))
}

// promoted is nil if this environment has promoted nothing.
func promoted(v *console.Visit) (*surface.Surface, error) {
	if v.Game.Promoted == "" {
		return nil, nil
	}
	return v.Surface()
}

func (d Deps) version(v *console.Visit) error {
	detail, err := d.Tenants.DescribeVersion(v.Context(), v.Tenant, v.Game.ID, v.Query("version"))
	if err != nil {
		return err
	}
	releases, err := d.releases(v)
	if err != nil {
		return err
	}
	history, next, err := d.promotions(v, detail.Version)
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: "Version " + detail.Version}, versionPage(v, detail, releases, history, next))
}

func (d Deps) manifest(v *console.Visit) error {
	derived, err := d.Tenants.Version(v.Context(), v.Tenant, v.Game.ID, v.Query("version"))
	if err != nil {
		return err
	}
	return v.Download(v.Game.ID+".manifest.json", "application/json", func(w io.Writer) error {
		_, err := w.Write(derived.Manifest.JSON)
		return err
	})
}

func (d Deps) history(v *console.Visit) error {
	history, next, err := d.promotions(v, "")
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: "Promotions"}, historyPage(v, history, next))
}

func (d Deps) promotions(v *console.Visit, version string) ([]tenants.Promotion, string, error) {
	rows, err := d.Tenants.Promotions(v.Context(), v.Tenant, v.Game.ID, version, tenants.Page{After: v.After(), Size: console.PageSize + 1})
	rows, next := console.Paged(rows, func(p tenants.Promotion) string { return strconv.Itoa(p.Number) })
	return rows, next, err
}

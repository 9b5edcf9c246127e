package settings

import (
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/form"
)

// optionsMisfit is nil for a version with no options, which ignores the defaults.
func optionsMisfit(m *manifest.Manifest, options string) error {
	if m.MatchOptions == nil {
		return nil
	}
	_, err := settings.CleanJSON("options", m.MatchOptions, options, tenants.MaxOptionsBytes)
	return err
}

func (d Deps) options(v *console.Visit) (err error) {
	e := editor{page: "options", title: "Default options", lead: "A new match's or practice run's own options are laid over these."}
	if e.stored, err = d.Tenants.DefaultOptions(v.Context(), v.Tenant, v.Game.ID); err != nil {
		return err
	}
	current, err := promoted(v)
	if err != nil {
		return err
	}
	if current != nil && current.Manifest.MatchOptions != nil {
		schema := current.Manifest.MatchOptions
		f := form.Show(schema, "options", "Options", e.stored)
		if posting(v) {
			f = form.Read(schema, "options", "Options", v.R.PostForm)
		}
		f.Quiet = true
		e.controls, e.misfit = []*form.Control{f.Control}, optionsMisfit(current.Manifest, e.stored)
		e.save = func() error {
			return d.Tenants.SetDefaultOptions(v.Context(), v.Tenant, v.Game.ID, f.JSON)
		}
	}
	return e.answer(v, optionsPage)
}

func (d Deps) removeOptions(v *console.Visit) error {
	if err := d.Tenants.SetDefaultOptions(v.Context(), v.Tenant, v.Game.ID, ""); err != nil {
		return err
	}
	return v.Done("The default options are removed.", v.Path(section, "options"))
}

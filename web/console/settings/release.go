package settings

import (
	"slices"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/form"
)

// move is a promotion or a rollback that waits to be confirmed.
type move struct {
	tenants.VersionDetail
	// comparison is nil for an environment's first promotion.
	comparison *comparison
	// These say why a default does not fit the version.
	options, mandate error
}

func (d Deps) move(v *console.Visit, version string) (m move, err error) {
	if m.VersionDetail, err = d.Tenants.DescribeVersion(v.Context(), v.Tenant, v.Game.ID, version); err != nil {
		return m, err
	}
	options, err := d.Tenants.DefaultOptions(v.Context(), v.Tenant, v.Game.ID)
	if err != nil {
		return m, err
	}
	mandate, err := d.Tenants.DefaultMandate(v.Context(), v.Tenant, v.Game.ID)
	if err != nil {
		return m, err
	}
	m.options, m.mandate = optionsMisfit(m.Surface.Manifest, options), mandateMisfit(m.Surface.Manifest, mandate)
	current, err := promoted(v)
	if current != nil {
		m.comparison, err = d.comparison(v, current, m.Surface)
	}
	return m, err
}

// question is what the dialog asks last.
func (m move) question(v *console.Visit) string {
	text := "New matches in " + v.Tenant.Env + " will get version " + m.Version + ". "
	if m.comparison == nil || m.comparison.Stale.none() {
		return text + "No policy goes stale."
	}
	return text + "This makes " + m.comparison.Stale.String() + " stale."
}

// unattested has the fields that this environment still needs a word on.
func (m move) unattested(v *console.Visit) (fields []string) {
	for _, f := range m.FreeText {
		if f.AttestedBy == "" && v.Tenant.Env == store.Live {
			fields = append(fields, f.Field)
		}
	}
	return fields
}

// attestation is nil if there is nothing to attest.
func (m move) attestation(v *console.Visit) *form.Control {
	c := &form.Control{Kind: form.Checks, Name: "attest", Label: "Free-text fields", Quiet: true}
	for _, field := range m.unattested(v) {
		c.Options = append(c.Options, form.Option{Value: field, Label: field, Detail: "It never holds another player's text."})
	}
	if c.Choose(v.R.PostForm[c.Name]...); len(c.Options) == 0 {
		return nil
	}
	return c
}

func operator(v *console.Visit) tenants.Principal {
	return tenants.Principal{Tenant: v.Tenant, Slug: v.Site.Slug, Operator: tenants.Author{ID: v.Operator.ID, Name: v.Operator.Name}}
}

func (d Deps) confirmPromotion(v *console.Visit, version string, problem error) error {
	m, err := d.move(v, version)
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: "Promote version " + version, Problem: problem}, promotePage(v, m))
}

var errOvertaken = fault.New(fault.Conflict, "the promoted version changed while the page was open, so nothing was done; check what this would do now")

func (d Deps) promote(v *console.Visit) error {
	version, attested := v.R.PostForm.Get("version"), v.R.PostForm["attest"]
	v.Target(version)
	if v.R.PostForm.Has("from") && v.R.PostForm.Get("from") != v.Game.Promoted {
		return d.confirmPromotion(v, version, errOvertaken)
	}
	detail, err := d.Tenants.DescribeVersion(v.Context(), v.Tenant, v.Game.ID, version)
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(move{VersionDetail: detail}.unattested(v), func(field string) bool { return slices.Contains(attested, field) })
	if len(missing) > 0 {
		return d.confirmPromotion(v, version, fault.New(fault.Conflict, "nothing was promoted: attest each free-text field first. %s missing, starting with %s",
			counted(len(missing), "is", "are"), missing[0]))
	}
	if _, err := d.Tenants.Promote(v.Context(), operator(v), v.Game.ID, version, attested...); err != nil {
		return d.confirmPromotion(v, version, err)
	}
	return v.Done("New matches in "+v.Tenant.Env+" now get version "+version+".", v.Path(section))
}

func (d Deps) confirmRollback(v *console.Visit, problem error) error {
	page := console.Page{Title: "Roll back", Problem: problem}
	previous, err := d.Tenants.Previous(v.Context(), v.Tenant, v.Game.ID)
	if err != nil {
		return err
	}
	if previous == "" {
		return v.Render(page, noRollbackPage(v))
	}
	m, err := d.move(v, previous)
	if err != nil {
		return err
	}
	return v.Render(page, rollbackPage(v, m))
}

func (d Deps) rollBack(v *console.Visit) error {
	v.Target("from " + v.Game.Promoted)
	game, err := d.Tenants.Rollback(v.Context(), operator(v), v.Game.ID, v.R.PostForm.Get("from"))
	if err != nil {
		return d.confirmRollback(v, err)
	}
	v.Target("from " + v.Game.Promoted + " to " + game.Promoted)
	return v.Done("Rolled back. New matches in "+v.Tenant.Env+" now get version "+game.Promoted+".", v.Path(section))
}

package settings

import (
	"cmp"

	"github.com/go-json-experiment/json"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/form"
)

func mandateMisfit(m *manifest.Manifest, mandate *pb.Mandate) error {
	_, err := settings.CheckMandate(m, mandate)
	return err
}

func (d Deps) mandate(v *console.Visit) error {
	e := editor{page: "mandate", title: "Default mandate", lead: "What a new commander, or a seat with no commander, starts with. " +
		"Players are offered it, in these words, and may change it. No existing commander changes."}
	stored, err := d.Tenants.DefaultMandate(v.Context(), v.Tenant, v.Game.ID)
	if err != nil {
		return err
	}
	current, err := promoted(v)
	if err != nil {
		return err
	} else if current == nil {
		return e.answer(v, mandatePage)
	}
	m, start := current.Manifest, &pb.Settings{Mandate: stored}
	if stored != nil {
		text, err := json.Marshal(settings.Show(settings.Fill(m, start)))
		if err != nil {
			return err
		}
		e.stored, e.misfit = string(text), mandateMisfit(m, stored)
	}

	// Scopes and the bot's level are no part of a mandate, so only some of the player's form is used.
	f, autonomy := form.ShowSettings(m, "", start), cmp.Or(stored.GetAutonomy(), settings.Autonomous)
	if posting(v) {
		f, autonomy = form.ReadSettings(m, "", start, v.R.PostForm), v.Form("autonomy")
	}
	approvals, autonomy := form.Autonomy("autonomy", autonomy)
	approvals.Quiet = true
	e.controls = []*form.Control{approvals, f.Objective, f.Rules, f.Absence}
	e.save = func() error {
		mandate := f.Value().GetMandate()
		mandate.Autonomy = autonomy
		return d.Tenants.SetDefaultMandate(v.Context(), v.Tenant, v.Game.ID, mandate)
	}
	return e.answer(v, mandatePage)
}

func (d Deps) removeMandate(v *console.Visit) error {
	if err := d.Tenants.SetDefaultMandate(v.Context(), v.Tenant, v.Game.ID, nil); err != nil {
		return err
	}
	return v.Done("The default mandate is removed.", v.Path(section, "mandate"))
}

package settings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/seatline/seatline/internal/manifest/diff"
	"github.com/seatline/seatline/internal/surface"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console"
)

// maxChoices bounds the versions that are offered for comparison. Any other can be named in the URL.
const maxChoices = 200

// comparison is what going from one version to another would do in this environment.
type comparison struct {
	From    string        `json:"from"`
	To      string        `json:"to"`
	Changes []diff.Change `json:"changes"`
	// Stale fits From and not To, and Revived the reverse. Both are nil if the policyHash stays.
	Stale   *written `json:"stale,omitzero"`
	Revived *written `json:"revived,omitzero"`
}

func (d Deps) comparison(v *console.Visit, from, to *surface.Surface) (c *comparison, err error) {
	c = &comparison{From: from.Manifest.Version, To: to.Manifest.Version, Changes: diff.Manifests(from.Manifest, to.Manifest)}
	if from.PolicyHash == to.PolicyHash {
		return c, nil
	}
	if c.Stale, err = d.writtenFor(v, from); err != nil {
		return nil, err
	}
	c.Revived, err = d.writtenFor(v, to)
	return c, err
}

// causes are the changes that move the policyHash, which come first.
func (c *comparison) causes() []diff.Change {
	if end := slices.IndexFunc(c.Changes, func(change diff.Change) bool { return !change.Policy }); end >= 0 {
		return c.Changes[:end]
	}
	return c.Changes
}

// touchesMandates reports whether a mandate that fits From might not fit To.
func (c *comparison) touchesMandates() bool {
	return slices.ContainsFunc(c.Changes, func(change diff.Change) bool {
		return change.Kind != diff.Reordered && !strings.HasSuffix(change.Path, " (doc)") &&
			(strings.HasPrefix(change.Path, "directive") || strings.HasPrefix(change.Path, "limits") || change.Path == "control.pausable")
	})
}

func (d Deps) compare(v *console.Visit) error {
	recent, err := d.Tenants.ListVersions(v.Context(), v.Tenant, v.Game.ID, tenants.Page{Size: maxChoices})
	if err != nil {
		return err
	}
	var choices []string
	for _, info := range recent {
		choices = append(choices, info.Version)
	}
	// With nothing named, it is the latest version against the promoted one, or else the one before it.
	fallback := v.Game.Promoted
	if fallback == "" || fallback == v.Game.Latest && v.Query("to") == "" {
		fallback = choices[min(1, len(choices)-1)]
	}
	from, err := d.Tenants.Version(v.Context(), v.Tenant, v.Game.ID, cmp.Or(v.Query("from"), fallback))
	if err != nil {
		return err
	}
	to, err := d.Tenants.Version(v.Context(), v.Tenant, v.Game.ID, cmp.Or(v.Query("to"), v.Game.Latest))
	if err != nil {
		return err
	}
	c, err := d.comparison(v, from, to)
	if err != nil {
		return err
	}
	// Versions never change, so a position is as good as a key.
	first, _ := strconv.Atoi(v.After())
	first = min(max(first, 0), len(c.Changes))
	shown, next := console.Paged(c.Changes[first:], func(diff.Change) string { return strconv.Itoa(first + console.PageSize) })
	return v.Render(console.Page{Title: "Compare versions", Data: c}, comparePage(v, c, choices, shown, next))
}

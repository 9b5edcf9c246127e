package commanders

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
)

const (
	maxNameLength  = 64
	maxOwnerLength = 200
)

// CheckOwner says what is wrong with a studio's id for a player.
func CheckOwner(field, owner string) error { return checkText(field, owner, 1, maxOwnerLength) }

// checkText refuses what could disguise a name where people read it.
func checkText(field, text string, least, most int) error {
	if n := utf8.RuneCountInString(text); n < least || n > most {
		return fault.New(fault.Invalid, "%s must have %d to %d characters", field, least, most)
	}
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }) {
		return fault.New(fault.Invalid, "%s must have no control or direction characters", field)
	}
	return nil
}

func checkProfile(name, harness, model string) error {
	return fault.Join(
		checkText("name", name, 1, maxNameLength),
		checkText("metadata.harness", harness, 0, maxNameLength),
		checkText("metadata.model", model, 0, maxNameLength))
}

// checkRoles returns the roles once each, in the manifest's order.
func checkRoles(m *manifest.Manifest, roles []string) ([]string, error) {
	for _, role := range roles {
		if !m.Roles.Has(role) {
			return nil, fault.New(fault.Invalid, "roles has %.48q; each must be one of: %s", role, strings.Join(m.Roles.Values, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(m.Roles.Values), func(role string) bool { return !slices.Contains(roles, role) }), nil
}

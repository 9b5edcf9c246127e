package card

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Format names this version of the card's JSON.
const Format = "seatline.safety-card/1"

// Status is what became of a check, or of the whole audit.
type Status string

// A check is Passed, Failed or NotChecked. An audit is Passed, Failed or Incomplete.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	NotChecked Status = "not_checked"
	Incomplete Status = "incomplete"
)

// Words is the status as a person reads it.
func (s Status) Words() string { return strings.ReplaceAll(string(s), "_", " ") }

// Card is the result of one audit.
type Card struct {
	Format  string `json:"format"`
	Verdict Status `json:"verdict"`
	// Stopped says why the audit could not run to its end.
	Stopped   string    `json:"stopped,omitzero"`
	AuditedAt time.Time `json:"auditedAt"`
	URL       string    `json:"url"`
	Game      string    `json:"game"`
	Title     string    `json:"title"`
	Version   string    `json:"version"`
	// SurfaceHash is the one that the server names, and RecomputedHash that of what it served.
	SurfaceHash    string `json:"surfaceHash"`
	RecomputedHash string `json:"recomputedHash,omitzero"`
	ExpectedHash   string `json:"expectedHash,omitzero"`

	Modes  []string `json:"modes"`
	Scopes []string `json:"scopes"`
	// FreeText lists the fields that an agent reads and that accept a sentence.
	FreeText []string `json:"freeText"`
	// Role and HeldScopes are those of the token that was used.
	Role       string   `json:"role"`
	HeldScopes []string `json:"heldScopes"`

	Checks []Check `json:"checks"`
	// Beyond lists what no audit checks.
	Beyond []string `json:"beyond"`
}

// Check is one promise, and how it stood up.
type Check struct {
	ID     string `json:"id"`
	Claim  string `json:"claim"`
	Status Status `json:"status"`
	Tried  int    `json:"tried"`
	Failed int    `json:"failed,omitzero"`
	// Note says why it was not checked, or what a pass leaves out.
	Note string `json:"note,omitzero"`
	// Failures describes the first few.
	Failures []string `json:"failures,omitempty"`
}

// With returns the checks that have a status.
func (c *Card) With(status Status) []Check {
	return slices.DeleteFunc(slices.Clone(c.Checks), func(check Check) bool { return check.Status != status })
}

// Judge sets the verdict from the rest.
func (c *Card) Judge() {
	switch {
	case len(c.With(Failed)) > 0, c.RecomputedHash != "" && c.RecomputedHash != c.SurfaceHash, c.ExpectedHash != "" && c.ExpectedHash != c.SurfaceHash:
		c.Verdict = Failed
	case c.Stopped != "" || c.RecomputedHash == "":
		c.Verdict = Incomplete
	default:
		c.Verdict = Passed
	}
}

// JSON is the form that Parse reads.
func (c *Card) JSON() []byte {
	text, _ := json.Marshal(c, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)) // plain fields
	return append(text, '\n')
}

// Plain keeps a text on one line, with nothing in it that a terminal obeys or a reader cannot see.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}

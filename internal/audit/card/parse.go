package card

import (
	"bytes"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/fault"
)

// The limits of a card.
const (
	MaxBytes    = 512 << 10
	MaxFailures = 10
	maxChecks   = 100
	maxLines    = 1000
)

// IsHash reports whether a text has the form of a surfaceHash.
var IsHash = regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString

// Parse reads a card's JSON.
func Parse(data []byte) (*Card, error) {
	refuse := func(why string, args ...any) (*Card, error) {
		return nil, fault.New(fault.Invalid, "this is not a Safety Card: "+why, args...)
	}
	var c Card
	switch {
	case len(data) > MaxBytes:
		return refuse("it is larger than %d KiB", MaxBytes>>10)
	case json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &c) != nil || c.Format != Format:
		return refuse("it must be the .json file that seatline audit writes beside the Markdown, in the format %s", Format)
	case !IsHash(c.SurfaceHash) || c.RecomputedHash != "" && !IsHash(c.RecomputedHash) || c.ExpectedHash != "" && !IsHash(c.ExpectedHash):
		return refuse("each hash must be 64 lower-case hex digits")
	case c.AuditedAt.Before(time.Unix(0, 0)):
		return refuse("it has no auditedAt")
	case len(c.Checks) == 0 || len(c.Checks) > maxChecks:
		return refuse("it must have 1 to %d checks", maxChecks)
	case max(len(c.Modes), len(c.Scopes), len(c.HeldScopes), len(c.FreeText), len(c.Beyond)) > maxLines:
		return refuse("a list in it has more than %d items", maxLines)
	}
	for i, check := range c.Checks {
		switch {
		case !slices.Contains([]Status{Passed, Failed, NotChecked}, check.Status):
			return refuse("checks[%d].status must be passed, failed or not_checked", i)
		case len(check.Failures) > MaxFailures:
			return refuse("checks[%d] lists more than %d failures", i, MaxFailures)
		case check.Status != Failed && (check.Failed != 0 || len(check.Failures) > 0), check.Status == Passed && check.Tried < 1:
			return refuse("the status of checks[%d] does not follow from its counts", i)
		}
	}
	c.Judge()
	return &c, nil
}

package commanders

import (
	"context"

	"github.com/seatline/seatline/internal/matches"
)

// Report is what policy_status says.
type Report struct {
	matches.PolicyReport

	Versions []VersionLine `json:"versions"`
}

// VersionLine is one version of a library, as its agent sees it.
type VersionLine struct {
	Version  int             `json:"version"`
	Probe    matches.Verdict `json:"probe"`
	Imported bool            `json:"imported,omitzero"`
	Stale    bool            `json:"stale,omitzero"`
}

// Report describes the library as the next seating would find it: the policy that would play,
// with its figures from its last match, and what stands before it.
func (l Library) Report(ctx context.Context, policyHash string) (report Report, err error) {
	versions, err := l.Versions(ctx)
	for i, v := range versions {
		stale := v.PolicyHash != policyHash
		report.Versions = append(report.Versions, VersionLine{v.Status.Version, v.Probe, v.Foreign, stale})
		switch {
		case report.Policy != nil:
		case !stale && v.Probe == matches.Passed:
			report.Policy = &v.Status
		case i > 0:
		case stale:
			report.Refused = &matches.Refusal{Version: v.Status.Version, Code: matches.StalePolicy}
		case v.Probe == matches.Failed:
			report.Refused = &matches.Refusal{Version: v.Status.Version, Code: matches.PolicyFailed, Error: v.Status.LastError}
		default:
			report.Pending = v.Status.Version
		}
	}
	return report, err
}

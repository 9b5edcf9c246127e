package traces_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/traces"
)

func TestEachRefusalHasItsOwnWordsAndTheManifestsNumbers(t *testing.T) {
	m, err := manifest.Parse([]byte(servicetest.FullManifest()))
	require.NoError(t, err)
	for line, want := range map[string]string{
		`intent forbidden_role  {"kind":"finish"}`:                                            "It is for: lead.",
		`intent forbidden_role  {"kind":"signal","signal":{"kind":"help","n":1,"to":"team"}}`: "It is for: lead.",
		`intent forbidden_role  {"kind":"fin…`:                                                "other roles",
		"intent rate_limited  ":                                                               "200 intents a second, and 64 at once",
		"signal rate_limited  ":                                                               "50 signals a second",
		"intent out_of_scope  ":                                                               "the scope policy",
		"intent not_controller  ":                                                             "was not driving",
		"intent game_over  ":                                                                  "had ended",
		"intent game unlucky ":                                                                "the code unlucky",
		"intent game  ":                                                                       "does not declare",
		"intent expired  ":                                                                    "lapsed",
		"intent expired unapproved ":                                                          "did not answer",
		"intent declined unapproved ":                                                         "declined this one",
		"intent stale_decision  ":                                                             "already closed",
		"intent too_many 3 ":                                                                  "3 more than the 2",
		"intent approval_pending {rate} ":                                                     "was told: {rate}",
		"signal signal too_many_open ":                                                        "had 3 signals open",
		"policy timeout  ":                                                                    "20 ms",
		"policy bad_output bad_output ":                                                       "failed",
		"link silent 4s ":                                                                     "for 4s",
	} {
		part := strings.SplitN(line, " ", 4)
		e := traces.Explain(m, traces.Line{Sort: matches.Sort{Kind: part[0], Code: part[1], Source: "policy"}, Detail: part[2], Text: part[3]})
		assert.Contains(t, e.Why, want, line)
		assert.True(t, e.Title != "" && e.Fix != "" && !strings.Contains(e.Fix, "{"), "%s: %+v", line, e)
	}
	assert.Zero(t, traces.Explain(m, traces.Line{Sort: matches.Sort{Kind: "intent"}}))
}

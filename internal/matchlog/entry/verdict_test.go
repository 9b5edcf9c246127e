package entry_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/matchlog/entry"
)

func TestNoVerdictRatesSelfPlayOrAClientsWord(t *testing.T) {
	rated := entry.Verdict{Rated: true}
	fair := entry.Result{Ending: entry.Final, AttestedBy: "hosted"}
	assert.True(t, fair.Counts(rated))
	assert.False(t, fair.Counts(entry.Verdict{}))
	for _, r := range []entry.Result{
		{Ending: entry.Final, AttestedBy: "client"}, {Ending: entry.Final, AttestedBy: "server", SameOwnerOpposed: true}, {Ending: entry.Aborted, AttestedBy: "server"},
		{Ending: entry.Final, AttestedBy: "server", Trial: true}, {Ending: "truncated", AttestedBy: "server"},
	} {
		assert.False(t, r.Counts(rated), "%+v", r)
	}
}

package tabletest

import (
	"regexp"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

// CheckRecord waits for a match's end, and plays its record again: every digest, outcome and rank must agree.
func CheckRecord(t testing.TB, studio *servicetest.Studio, id string, def game.Definition) {
	t.Helper()
	var match *pb.Match
	servicetest.Eventually(t, "the match is stored", func() bool {
		match = studio.Match(id)
		return match.GetState() == "ended"
	})
	assert.Empty(t, match.GetWithheld())
	rebuilt, err := game.Rebuild(t.Context(), def, game.SetupOf(match), nil, func(yield func([]byte, error) bool) {
		for _, entry := range studio.Record(id) {
			if !yield([]byte(entry), nil) {
				return
			}
		}
	}, match.GetResult().GetTicks())
	require.NoError(t, err)
	assert.Positive(t, rebuilt.Digests)
	for _, team := range match.GetResult().GetTeams() {
		assert.EqualValues(t, team.GetOutcome(), rebuilt.Outcomes[team.GetTeam()])
		assert.EqualValues(t, team.GetRank(), rebuilt.Ranks[team.GetTeam()])
	}
}

// Quoted returns the first call that a skill quotes with this start, so that its advice is tested as it is written.
func Quoted(t testing.TB, agent *servicetest.Agent, skill, start string) (call servicetest.Args) {
	text := agent.OK("game_skill", servicetest.Args{"name": skill, "path": "SKILL.md"}).Get("text").(string)
	found := regexp.MustCompile("`(" + regexp.QuoteMeta(start) + "[^`]*)`").FindStringSubmatch(text)
	require.NotNil(t, found, start)
	require.NoError(t, json.Unmarshal([]byte(found[1]), &call))
	return call
}

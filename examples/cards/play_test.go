package cards

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table/tabletest"
	"github.com/seatline/seatline/internal/service/servicetest"
)

type args = servicetest.Args

// Both are long enough to be searched for.
const (
	markedCard         = "c_" + markedDigits
	markedDigits       = "731904265"
	firstSeed    int64 = 4_815_162_342_108_000
)

func marking(team Team) string {
	return fmt.Sprintf(`{"hull":30,"mark":{"team":%q,"id":%q}}`, team, markedCard)
}

func hosted(t *testing.T, lineup Lineup) *tabletest.Hosted {
	t.Parallel()
	g, err := Table(lineup)
	require.NoError(t, err)
	g.Match.Seed = new(firstSeed)
	s := servicetest.Start(t)
	return tabletest.Host(t, s, s.Studio("acme"), g)
}

func handOf(turn servicetest.Result, i int) PlayIntent {
	return PlayIntent{Card: turn.Get(fmt.Sprintf("observation.hand.%d.id", i)).(string)}
}

func TestAnAgentPlaysByHandBesideAnAlly(t *testing.T) {
	h := hosted(t, Lineup{Sides: 5, Allies: true, Options: `{"hull":3}`})
	agent, id := h.Agent(), h.MatchID()
	agent.OK("game_ready", nil)
	turn := tabletest.Turn(t, agent)
	assert.Equal(t, true, turn.Get("observation.ships.2.ally"))
	assert.Equal(t, "not_in_hand", agent.OK("game_act", tabletest.Answer(t, turn, PlayIntent{Card: "c_0"})).Get("acks.0.gameCode"))

	for round := 1; ; round++ {
		if turn = tabletest.Turn(t, agent); tabletest.Over(turn) {
			break
		}
		require.EqualValues(t, round, turn.Get("observation.round"))
		assert.Less(t, len(turn.Text), 1000, "every turn pays for this")
		require.Equal(t, true, agent.OK("game_act", tabletest.Answer(t, turn, handOf(turn, 0))).Get("acks.0.ok"))
	}
	assert.Zero(t, turn.Get("report.passes"))
	tabletest.CheckRecord(t, h.Studio, id, Definition)
	results := h.Studio.Match(id).GetResult().GetTeams()
	assert.Equal(t, results[0].GetRank(), results[2].GetRank())
	assert.Equal(t, results[0].GetOutcome(), turn.Get("outcome"))
}

func TestTheSkillsPracticeRunWorks(t *testing.T) {
	h := hosted(t, Lineup{})
	agent := h.Agent()
	result := agent.OK("practice_run", tabletest.Quoted(t, agent, "cards-strategy", `{"opponent"`))
	assert.Contains(t, []any{"win", "loss"}, result.Get("outcome"), result.Text)
	assert.Equal(t, 0.0, result.Get("report.passes"))
}

func TestAStoppedTableAbortsItsMatch(t *testing.T) {
	h := hosted(t, Lineup{Sides: 3})
	id := h.MatchID()
	h.Stop()
	assert.Equal(t, "aborted", h.Studio.Match(id).GetResult().GetDisposition())
}

func TestThePageHasOneHandAndNoSeed(t *testing.T) {
	for team, shown := range map[Team]bool{TeamRed: true, TeamGreen: false} {
		t.Run(string(team), func(t *testing.T) {
			h := hosted(t, Lineup{Allies: true, Options: marking(team)})
			h.Shows("scene.view.round", 1.0)
			assert.Equal(t, shown, strings.Contains(h.Shown().Text, markedCard))
			assert.NotContains(t, h.Shown().Text, fmt.Sprint(firstSeed))
		})
	}
}

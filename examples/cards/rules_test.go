package cards

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table"
	"github.com/seatline/seatline/examples/table/tabletest"
	"github.com/seatline/seatline/sdk/go/game"
)

func rules(t testing.TB) tabletest.Rules {
	return tabletest.Rules{Manifest: tabletest.Parse(t, Manifest), Definition: Definition}
}

func seatOf(s *ship) game.Seat { return game.Seat{Team: string(s.Team), Role: "captain"} }

func dealt(t testing.TB, sides, hull int, alliances ...[]string) *match {
	return rules(t).Open(t, game.Setup{Seed: 1, Teams: teams[:sides], Alliances: alliances, Options: fmt.Appendf(nil, `{"hull":%d}`, hull)}).(*match)
}

func lay(t testing.TB, m *match, s *ship, id string) error {
	return m.Apply(seatOf(s), tabletest.Encode(t, PlayIntent{Card: id}), game.Context{})
}

// round has the ships that are afloat play these values.
func round(t testing.TB, m *match, values ...int) {
	for i, s := range m.afloat() {
		s.Hand[0].Value = values[i]
		require.NoError(t, lay(t, m, s, s.Hand[0].ID))
	}
	m.Step()
}

func standings(m *match) (all []string) {
	for _, s := range m.Ships {
		all = append(all, fmt.Sprintf("%s %d", m.Outcome(string(s.Team)), m.Rank(string(s.Team))))
	}
	return all
}

func TestManifest(t *testing.T) { tabletest.CheckManifest(t, Manifest, GameID, Version) }

func TestTheLowestUnmatchedCardIsHitAndTheHighestLooksOut(t *testing.T) {
	for _, c := range []struct {
		values       []int
		hit, lookout Team
	}{
		{[]int{5, 3, 12, 7}, TeamBlue, TeamGreen},
		{[]int{2, 2, 9, 11}, TeamGreen, TeamGold},
		{[]int{12, 12, 4, 3}, TeamGold, TeamGreen},
		{[]int{1, 1, 1, 12}, TeamGold, ""},
		{[]int{6, 8, 8, 6}, "", ""},
	} {
		m := dealt(t, 4, 10)
		round(t, m, c.values...)
		for _, s := range m.Ships {
			assert.Equal(t, 10-map[Team]int{c.hit: m.wave(1)}[s.Team], s.Report.Hull, "%v", c)
			assert.Len(t, s.Hand, handSize)
			for _, seen := range m.Observe(seatOf(s), -1, nil).(Observation).Ships {
				assert.Equal(t, s.Team == c.lookout && seen.Team != s.Team, seen.Best != nil, "%v", c)
			}
		}
	}
}

func TestShipsGoOutOneByOne(t *testing.T) {
	m := dealt(t, 4, 1)
	round(t, m, 5, 1, 6, 7)
	assert.Equal(t, []string{"running 0", "loss 4", "running 0", "running 0"}, standings(m))
	m.Forfeit("gold")
	round(t, m, 5, 6)
	assert.Equal(t, []string{"loss 2", "loss 4", "win 1", "loss 3"}, standings(m))
}

func TestAlliesWinOrLoseTogether(t *testing.T) {
	m := dealt(t, 5, 1, []string{"red", "green"}, []string{"blue", "gold"})
	round(t, m, 1, 5, 6, 7, 8)
	assert.Equal(t, game.Running, m.Outcome("red"))
	assert.False(t, m.Awaiting(seatOf(m.Ships[0])))
	require.ErrorIs(t, lay(t, m, m.Ships[0], "c_11"), game.Refusal("sunk"))
	round(t, m, 1, 6, 7, 8)
	round(t, m, 6, 1, 8)
	round(t, m, 6, 1)
	assert.Equal(t, []string{"win 1", "loss 3", "win 1", "loss 3", "loss 2"}, standings(m))
}

func TestARoundWaitsTwiceForARefusedCard(t *testing.T) {
	m := dealt(t, 3, 10)
	red, blue := m.Ships[0], m.Ships[1]
	require.NoError(t, lay(t, m, blue, blue.Hand[0].ID))
	newest := red.Hand[handSize-1]
	for range maxRetries + 1 {
		require.Equal(t, 1, m.Round)
		require.ErrorIs(t, lay(t, m, red, blue.Hand[1].ID), game.Refusal("not_in_hand"))
		require.ErrorIs(t, lay(t, m, blue, blue.Hand[1].ID), game.Refusal("already_played"))
		m.Step()
	}
	assert.Equal(t, 2, m.Round)
	assert.Contains(t, m.Events(seatOf(red), 2), Event{Tick: 3, Kind: EventKindPlayedForYou, Card: new(EventCard(newest))})
}

func TestTheHouseRuleKeepsTheBestCard(t *testing.T) {
	m := dealt(t, 3, 10)
	for m.wave(m.Round) != 2 {
		m.Round++
	}
	red := m.Ships[0]
	red.Hand = []card{{"c_91", 9}, {"c_31", 3}}
	play := func(below int) error {
		limits := fmt.Appendf(nil, `{"keepBestBelow":%d}`, below)
		return m.Apply(seatOf(red), []byte(`{"kind":"play","card":"c_91"}`), game.Context{Mandate: game.Mandate{Limits: limits}})
	}
	require.ErrorIs(t, play(3), game.Refusal("house_rule"))
	require.NoError(t, play(2))
}

func TestBadSetupsAndSaves(t *testing.T) {
	for cause, setup := range map[string]game.Setup{
		"three to five":    {Teams: teams[:2], Options: []byte(`{}`)},
		"leave it a rival": {Teams: teams[:3], Alliances: [][]string{teams[:3]}, Options: []byte(`{}`)},
		"does not play":    {Teams: teams[:3], Options: []byte(`{"mark":{"team":"gold","id":"c_999"}}`)},
		"another card has": {Teams: teams[:3], Options: []byte(`{"mark":{"team":"red","id":"c_72"}}`)},
	} {
		_, err := open(setup)
		assert.ErrorContains(t, err, cause)
	}
	saved, err := dealt(t, 4, 10).Save()
	require.NoError(t, err)
	assert.ErrorContains(t, dealt(t, 3, 10).Load(saved), "other teams")
}

func TestMatchesFitTheirSchemasAndRepeat(t *testing.T) {
	for seed := range int64(3) {
		rules(t).CheckMatch(t, game.Setup{Seed: seed, Teams: teams[:3+seed]}, []string{"easy", "medium", "hard", "easy", "medium"})
	}
}

func TestBetterPlayWins(t *testing.T) {
	r := rules(t)
	for _, c := range []struct {
		player, against string
		matches         int64
	}{{"medium", "easy", 400}, {"hard", "medium", 400}, {"cards-strategy/odds.js", "medium", 100}} {
		var wins, rounds int
		for seed := range c.matches {
			players := []string{c.against, c.against, c.against, c.against}
			players[seed%4] = c.player
			end := r.Play(t, game.Setup{Seed: seed, Teams: teams[:4]}, players, func(table.Adapter) { rounds++ })
			if end.Outcome(teams[seed%4]) == game.Win {
				wins++
			}
		}
		t.Logf("%s wins %d of %d against three %s bots, in %d rounds on average", c.player, wins, c.matches, c.against, int64(rounds)/c.matches-1)
		assert.Greater(t, float64(wins)/float64(c.matches), 0.35, "a fair share is a quarter")
	}
}

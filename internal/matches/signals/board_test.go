package signals_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches/signals"
)

func crew(t *testing.T) *manifest.Manifest {
	data, err := os.ReadFile("../testdata/manifest.json")
	require.NoError(t, err)
	m, err := manifest.Parse([]byte(strings.NewReplacer(
		`["lead", "scout"]`, `["lead", "scout", "medic"]`, `"scout": "Peeks."`, `"scout": "Peeks.", "medic": "Heals."`,
		`"control": {`, `"signals": {
			"kinds": {"cover": {"roles": ["lead", "scout", "medic"], "params": {"side": {"t": "enum", "values": ["left", "right"]}}, "doc": "Cover."}},
			"cards": {"scout": [{"kind": "cover"}], "medic": [{"kind": "cover", "where": {"side": ["left"]}}]}},
			"control": {"signals": {"perSecond": 1, "burst": 2, "maxOpen": 2, "ttlTicks": 50, "keepTicks": 10},`,
	).Replace(string(data))))
	require.NoError(t, err)
	return m
}

func cover(side, to string) string {
	return `{"kind":"signal","signal":{"kind":"cover","side":"` + side + `","to":"` + to + `"}}`
}

func update(id int, how string) string {
	return fmt.Sprintf(`{"kind":"signal_update","id":"sg_%d","update":%q}`, id, how)
}

func everyone(string) bool { return true }

func TestASignalsLife(t *testing.T) {
	m := crew(t)
	type move struct {
		role, intent string
		refusal      signals.Refusal
	}
	for want, moves := range map[string][]move{
		`"completed","by":"scout"`: {{"scout", update(1, "ack"), ""}, {"medic", update(1, "ack"), signals.NotRecipient}, {"scout", update(1, "done"), ""}, {"lead", update(1, "cancel"), signals.Closed}},
		`"submitted"`:              {{"scout", update(1, "decline"), ""}, {"scout", update(1, "ack"), signals.NotRecipient}, {"lead", update(1, "done"), signals.NotRecipient}},
		`"rejected","by":"medic"`:  {{"scout", update(1, "ack"), ""}, {"scout", update(1, "decline"), ""}, {"medic", update(1, "decline"), ""}},
		`"failed","by":"medic"`:    {{"medic", update(1, "fail"), ""}, {"medic", update(2, "ack"), signals.UnknownSignal}},
		`"canceled"`: {
			{"scout", update(1, "cancel"), signals.NotRecipient}, {"lead", cover("right", "medic"), signals.Unsupported},
			{"scout", cover("left", "scout"), signals.Unsupported}, {"scout", cover("left", "lead"), signals.Unsupported},
			{"lead", cover("left", "medic"), ""}, {"lead", cover("left", "medic"), signals.TooManyOpen}, {"lead", update(1, "cancel"), ""},
		},
	} {
		var board signals.Board
		id, told, _ := board.Take(m, 5, "lead", []byte(cover("left", "team")), everyone)
		require.Equal(t, []string{"sg_1", "scout", "medic"}, append([]string{id}, told...))
		for _, mv := range moves {
			_, _, refusal := board.Take(m, 6, mv.role, []byte(mv.intent), everyone)
			require.Equal(t, mv.refusal, refusal, "%s: %v", want, mv)
		}
		require.Equal(t, `{"kind":"cover","side":"left","to":"team","id":"sg_1","from":"lead","tick":5,"expires":55,"state":`+want+`}`,
			board.View(m, 6, "lead").GetSent()[0].GetData())
	}
}

func TestASignalExpiresAndIsThenForgotten(t *testing.T) {
	m := crew(t)
	var board signals.Board
	_, _, refusal := board.Take(m, 0, "lead", []byte(cover("left", "team")), func(string) bool { return false })
	require.Equal(t, signals.Disabled, refusal)
	board.Take(m, 0, "lead", []byte(cover("right", "team")), everyone)
	require.Empty(t, board.View(m, 0, "medic").GetInbox(), "its card is for the other side")
	require.Contains(t, board.View(m, 49, "scout").GetInbox()[0].GetData(), "submitted")
	require.Contains(t, board.View(m, 50, "scout").GetInbox()[0].GetData(), "expired")
	require.Len(t, board.View(m, 60, "scout").GetInbox(), 1)
	require.Empty(t, board.View(m, 61, "scout").GetInbox())
}

func TestABoardFollowsFromWhatItTookAndFitsItsSchema(t *testing.T) {
	m := crew(t)
	rapid.Check(t, func(t *rapid.T) {
		var live, rebuilt signals.Board
		var tick int64
		for range rapid.IntRange(1, 200).Draw(t, "moves") {
			tick += rapid.SampledFrom([]int64{0, 0, 0, 1, 30}).Draw(t, "ticks")
			role := rapid.SampledFrom(m.Roles.Values).Draw(t, "role")
			intent := cover(rapid.SampledFrom([]string{"left", "right"}).Draw(t, "side"), rapid.SampledFrom([]string{"team", "scout", "medic"}).Draw(t, "to"))
			if rapid.Bool().Draw(t, "update") {
				intent = update(max(1, int(live.Count)-rapid.IntRange(0, 3).Draw(t, "back")), rapid.SampledFrom([]string{"ack", "decline", "done", "fail", "cancel"}).Draw(t, "how"))
			}
			if _, _, refusal := live.Take(m, tick, role, []byte(intent), everyone); refusal == "" {
				stored, err := json.Marshal(rebuilt)
				require.NoError(t, err)
				rebuilt = signals.Board{}
				require.NoError(t, json.Unmarshal(stored, &rebuilt))
				rebuilt.Take(m, tick, role, []byte(intent), everyone)
			}
			view := live.View(m, tick, role)
			require.Equal(t, string(signals.JSON(view)), string(signals.JSON(rebuilt.View(m, tick, role))))
			_, violation := m.Observation.Clean(nil, []byte(signals.AddTo(` { "tick": 1 }`, view)))
			require.Nil(t, violation)
		}
	})
}

func TestAGameCannotWriteItsOwnBoard(t *testing.T) {
	_, violation := crew(t).Observation.Clean(nil, []byte(signals.AddTo(`{"tick":1,"signals":{"inbox":[],"sent":[]}}`, nil)))
	require.NotNil(t, violation)
}

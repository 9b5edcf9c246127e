package tag

import (
	"fmt"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/sdk/go/game"
)

var redPartner, bluePartner = game.Seat{Team: "red", Role: "partner"}, game.Seat{Team: "blue", Role: "partner"}

// pairs is a clearing for four: red's and blue's player, and then their partners.
func pairs(at ...cell) *world {
	w, open := newWorld(1, defaultTicks, true), clearing(cell{}, cell{})
	w.arena, w.gems, w.it = open.arena, open.gems, w.blue
	for i, p := range w.players {
		p.at, p.knownAt = at[i], at[i]
	}
	return w
}

func TestAPartnerIsBenchedUnlessTheMatchHasPartners(t *testing.T) {
	w := clearing(cell{0, 0}, cell{24, 5})
	assert.Equal(t, game.Refusal("benched"), w.try(redPartner, `{"kind":"dash"}`))
	w.SetSeatInfo(redPartner, game.SeatInfo{Mandate: game.Mandate{Limits: []byte(`{"noDash":true}`)}})
	assert.NoError(t, w.try(red, `{"kind":"dash"}`))
	assert.Nil(t, w.after(0, red).Mate)
	assert.Empty(t, newBot(redPartner, "hard", 1).Think(w.after(0, redPartner)))
}

func TestPartnersShareSightScoreAndTheSwap(t *testing.T) {
	w := pairs(cell{0, 0}, cell{24, 0}, cell{0, 14}, cell{3, 14})
	require.NoError(t, w.try(bluePartner, `{"kind":"chase"}`))
	o := w.after(1, red)
	assert.Equal(t, 3, o.You.Score, "the partner stood on the prize")
	assert.Equal(t, ObservationRival{X: 3, Y: 14, SeenAt: 1, Visible: true}, o.Rival)
	assert.Equal(t, []any{&ObservationMate{0, 14}, &ObservationOtherRival{24, 0, 0}}, []any{o.Mate, o.OtherRival})

	o = w.after(7, red)
	assert.Equal(t, []any{true, freezeTicks, tagPoints}, []any{o.You.It, o.You.Frozen, o.Rival.Score})
	assert.Equal(t, freezeTicks, w.after(0, redPartner).You.Frozen)
}

func TestOnlyTheObserverSeesThroughTheFog(t *testing.T) {
	w := pairs(cell{0, 0}, cell{24, 0}, cell{0, 5}, cell{24, 5})
	require.NoError(t, w.try(blue, `{"kind":"steer","dx":-1,"dy":0}`))
	w.after(15, red)
	assert.Equal(t, []int{24, 20, 20}, []int{w.View("red").(View).Pieces[1].X, w.View("blue").(View).Pieces[1].X, w.ObserverView().(Observer).Pieces[1].X})
	m := checked(t)
	for _, err := range []any{second(m.View.Clean(nil, encode(t, w.View("red")))), second(m.Observer.Clean(nil, encode(t, w.ObserverView())))} {
		assert.Nil(t, err)
	}
}

func second[A, B any](_ A, b B) B { return b }

// answers plays red's player for a while with one request in its inbox, and lists how it answered.
func answers(t *testing.T, w *world, who entrant, request string) (updates []string) {
	entry := jsontext.Value(fmt.Sprintf(`{%s,"to":"team","id":"sg_1","from":"partner","tick":0,"expires":400,"state":"submitted"}`, request))
	mate := who(t, w, red, 1)
	for range 150 {
		observation := w.Observe(red, -1, nil)
		if listener, ok := mate.(game.Listener); ok {
			listener.Hear(game.Board{Inbox: []jsontext.Value{entry}})
		} else {
			observation = jsontext.Value(fmt.Sprintf(`{"signals":{"inbox":[%s],"sent":[]},%s`, entry, encode(t, observation)[1:]))
		}
		for _, sent := range mate.Think(observation) {
			intent, err := readIntent(encode(t, sent))
			require.NoError(t, err)
			if update, ok := intent.(SignalUpdateIntent); ok {
				updates = append(updates, string(update.Update))
			}
			_ = w.Apply(red, encode(t, sent), game.Context{}) // a dash or a wall may be refused
		}
		w.Step()
	}
	return updates
}

func TestBotsAndThePlannerAnswerSignals(t *testing.T) {
	for name, who := range map[string]entrant{"bot": builtIn(OpponentEasy), "planner": sandboxed(t, starter("planner.js", ""), nil, 0)} {
		t.Run(name, func(t *testing.T) {
			field := func() *world {
				w := pairs(cell{5, 5}, cell{24, 0}, cell{5, 0}, cell{24, 1})
				w.arena.walls[7][12] = true
				return w
			}
			assert.Equal(t, []string{"ack", "done"}, answers(t, field(), who, `"kind":"meet","x":10,"y":2`))
			assert.Equal(t, []string{"ack", "done"}, answers(t, field(), who, `"kind":"prize"`))
			assert.Equal(t, []string{"decline"}, answers(t, field(), who, `"kind":"hunt"`))
			wall := answers(t, field(), who, `"kind":"meet","x":12,"y":7`)
			assert.Equal(t, map[string][]string{"bot": {"ack", "fail"}, "planner": {"decline"}}[name], wall, "a bot has no map")

			w := field()
			w.it = w.red
			assert.Equal(t, []string{"ack", "done"}, answers(t, w, who, `"kind":"hunt"`))
			assert.Positive(t, w.red.report.Tags)
		})
	}
}

package tag

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/sdk/go/game"
)

// clearing is a world with no walls, in which blue is IT and every gem lies on the bottom row.
func clearing(redAt, blueAt cell) *world {
	w := newWorld(1, defaultTicks, false)
	w.arena = &arena{fields: map[cell]*[height][width]int16{}}
	w.players[0].at, w.players[1].at, w.it = redAt, blueAt, w.blue
	for i := range w.gems {
		w.gems[i].cell = cell{i, height - 1}
	}
	return w
}

func (w *world) try(seat game.Seat, intent string) error {
	return w.Apply(seat, jsontext.Value(intent), game.Context{})
}

func (w *world) after(ticks int, seat game.Seat) Observation {
	for range ticks {
		w.Step()
	}
	return w.Observe(seat, -1, nil).(Observation)
}

func TestEveryArenaIsConnectedAndFair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := newWorld(rapid.Int64Range(0, 1<<53-1).Draw(t, "seed"), 1, false).arena
		eye := cell{rapid.IntRange(0, width-1).Draw(t, "x"), rapid.IntRange(0, height-1).Draw(t, "y")}
		require.True(t, a.open(redStart))
		for i := range width * height {
			c := cell{i % width, i / width}
			require.Equal(t, a.open(c), a.open(c.opposite()))
			require.Equal(t, a.sees(eye, c), a.sees(c.opposite(), eye.opposite()))
			if a.open(c) && c != redStart {
				require.Positive(t, a.steps(c, redStart))
				require.Equal(t, a.toward(c, redStart, 1).opposite(), a.toward(c.opposite(), redStart.opposite(), -1))
			}
		}
	})
}

func TestASeedFixesTheMatch(t *testing.T) {
	end := func(seed int64) uint64 {
		return play(t, seed, builtIn(OpponentEasy), builtIn(OpponentHard), nil).Digest()
	}
	assert.Equal(t, end(7), end(7))
	assert.NotEqual(t, end(7), end(8))
}

func TestARouteLastsUntilItIsWalked(t *testing.T) {
	w := clearing(cell{0, 4}, cell{24, 0})
	require.NoError(t, w.try(red, `{"kind":"route","stops":[{"x":0,"y":14},{"x":1,"y":14}]}`))
	assert.Equal(t, 9, w.after(20, red).You.Y, "five cells a second")
	you := w.after(24, red).You
	assert.Equal(t, ObservationYou{X: 1, Y: 14, Score: 4, Order: ObservationYouOrderNone}, you)
	assert.Equal(t, []any{Event{44, EventKindArrived, 1, 14, 0}, Event{44, EventKindGem, 1, 14, 1}}, w.Events(red, 43))
}

func TestATagScoresSwapsAndFreezes(t *testing.T) {
	w := clearing(cell{10, 5}, cell{13, 5})
	require.NoError(t, w.try(blue, `{"kind":"chase"}`))
	o := w.after(8, red)
	assert.Equal(t, []any{true, freezeTicks, tagPoints}, []any{o.You.It, o.You.Frozen, o.Rival.Score})
	assert.Zero(t, w.after(freezeTicks-1, red).You.Score, "no tagging back while frozen")
	assert.Equal(t, tagPoints, w.after(1, red).You.Score)
}

func TestTheSidesSwapByThemselvesAndITTakesNoGem(t *testing.T) {
	w := clearing(cell{20, 0}, cell{0, height - 1})
	assert.Zero(t, w.after(swapTicks-1, blue).You.Score)
	assert.True(t, w.after(1, red).You.It)
	assert.Equal(t, 3, w.after(1, blue).You.Score)
}

func TestFogHidesTheRival(t *testing.T) {
	w := clearing(cell{10, 5}, cell{16, 5})
	assert.True(t, w.after(1, red).Rival.Visible)
	require.NoError(t, w.try(blue, `{"kind":"move","x":24,"y":5}`))
	assert.Equal(t, ObservationRival{X: 16, Y: 5, SeenAt: 4}, w.after(30, red).Rival)

	w = clearing(cell{10, 5}, cell{12, 5})
	w.arena.walls[5][11] = true
	assert.False(t, w.after(1, red).Rival.Visible)
}

func TestRefusals(t *testing.T) {
	w := clearing(cell{0, 0}, cell{24, 5})
	w.arena.walls[5][5] = true
	require.NoError(t, w.try(red, `{"kind":"move","x":20,"y":0}`))
	assert.Equal(t, game.Refusal("wall"), w.try(red, `{"kind":"move","x":5,"y":5}`))
	assert.Equal(t, game.Refusal("wall"), w.try(red, `{"kind":"route","stops":[{"x":1,"y":1},{"x":5,"y":5}]}`))
	assert.Error(t, w.try(red, `{"kind":"fly"}`))

	require.NoError(t, w.try(red, `{"kind":"dash"}`))
	assert.Equal(t, 8, w.after(20, red).You.X, "a dash gains three cells, and a refusal leaves the order alone")
	assert.Equal(t, game.Refusal("dash_not_ready"), w.try(red, `{"kind":"dash"}`))
	w.after(dashCooldown-20, red)

	w.SetSeatInfo(red, game.SeatInfo{Mandate: game.Mandate{Directive: []byte(`{"style":"cautious"}`), Limits: []byte(`{"noDash":true}`)}})
	assert.Equal(t, game.Refusal("house_rule"), w.try(red, `{"kind":"dash"}`))
	o := w.after(0, red)
	assert.Equal(t, []any{ObservationStyleCautious, false}, []any{o.Style, o.MayDash})
	w.SetSeatInfo(red, game.SeatInfo{})
	assert.NoError(t, w.try(red, `{"kind":"dash"}`))
}

func TestAMatchLastsItsTicksWhateverTheScore(t *testing.T) {
	assert.Equal(t, defaultTicks, play(t, 1, idle, builtIn(OpponentHard), nil).tick)

	w, err := openWorld(1, []byte(`{"ticks":2}`))
	require.NoError(t, err)
	assert.Equal(t, 1, w.after(1, red).TicksLeft)
	assert.Equal(t, game.Running, w.Outcome("red"))
	w.Step()
	assert.Equal(t, game.Draw, w.Outcome("red"))
}

func TestSteeringGoesOnUntilAWall(t *testing.T) {
	w := clearing(cell{2, 2}, cell{24, 0})
	w.arena.walls[4][7] = true
	require.NoError(t, w.try(red, `{"kind":"steer","dx":1,"dy":1}`))
	assert.Equal(t, ObservationYou{X: 4, Y: 4, Order: ObservationYouOrderWalk}, w.after(16, red).You, "a diagonal is no faster")
	require.NoError(t, w.try(red, `{"kind":"steer","dx":1,"dy":0}`))
	assert.Equal(t, ObservationYou{X: 6, Y: 4, Order: ObservationYouOrderNone}, w.after(20, red).You)
	require.NoError(t, w.try(red, `{"kind":"steer","dx":-1,"dy":-1}`))
	you := w.after(40, red).You
	assert.Equal(t, cell{0, 0}, cell{you.X, you.Y}, "it slides along the edge")
}

// The manifest's guard is the oracle: what the game takes from a human must be fit for the record.
func TestAHumansIntentIsHeldToTheManifest(t *testing.T) {
	for text, fits := range map[string]bool{
		`{"kind":"steer","dx":-1,"dy":0,"extra":1}`:                          true,
		`{"kind":"signal","signal":{"kind":"meet","x":3,"y":4,"to":"team"}}`: true,
		`{"kind":"signal","signal":{"kind":"hunt","to":"team"}}`:             true,
		`{"kind":"signal_update","id":"sg_1","update":"ack"}`:                true,
		`{"kind":"route"}`:                                                    true,
		`{"kind":"steer","dx":2,"dy":0}`:                                      false,
		`{"kind":"steer","dx":-9223372036854775808,"dy":0}`:                   false,
		`{"kind":"move","x":25,"y":0}`:                                        false,
		`{"kind":"route","stops":[{},{},{},{},{},{},{},{},{}]}`:               false,
		`{"kind":"signal"}`:                                                   false,
		`{"kind":"signal","signal":{"kind":"hunt","to":"blue"}}`:              false,
		`{"kind":"signal","signal":{"kind":"meet","x":-1,"y":4,"to":"team"}}`: false,
		`{"kind":"signal_update","id":"hello","update":"ack"}`:                false,
		`{"kind":"signal_update","id":"sg_1","update":"maybe"}`:               false,
		`null`: false,
	} {
		intent, err := readIntent(jsontext.Value(text))
		if assert.Equal(t, fits, err == nil, text) && fits {
			_, _, violation := checked(t).CleanIntent(nil, encode(t, intent))
			assert.Nil(t, violation, text)
		}
	}
}

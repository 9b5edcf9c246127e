package overview

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/traces"
)

func TestBarsAreToScaleAndTheLeastStaysVisible(t *testing.T) {
	var steps []traces.Step
	for _, n := range []int64{1, 0, 1500, 500} {
		steps = append(steps, traces.Step{Counts: matches.Counts{Applied: n}})
	}
	c := draw(measures[0], steps)
	var places [][2]int
	for _, b := range c.bars {
		places = append(places, [2]int{b.x / stepWidth, b.height})
	}
	assert.Equal(t, [][2]int{{0, 2}, {2, 75}, {3, 25}}, places)
	assert.Equal(t, []any{int64(2000), "2,001"}, []any{c.top, c.tell(c.total)})
}

func TestALinkThatIsDownComesFirstAndIsNoPartOfTheDelay(t *testing.T) {
	l := sumUp([]matches.Pulse{
		{Attached: true, TripMicros: 40_000}, {Hosted: true, Attached: true}, {Match: "down", Attached: true, Silent: true, TripMicros: 9_000_000}, {},
	}, true)
	health, up := l.health()
	delay, _ := l.delay()
	assert.Equal(t, []string{"down", "1 down", "1 up", "40 ms"}, []string{l.pulses[0].Match, health, up, delay})
}

package overview

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/traces"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/sessions"
)

// measure is what one chart shows of some counts.
type measure struct {
	id, title string
	of        func(matches.Counts) int64
	// say words a value. Figure and aside word the counts of one step, or of the whole span.
	say           func(int64) string
	figure, aside func(matches.Counts) string
}

func (m measure) tell(c matches.Counts) string {
	return strings.TrimSuffix(m.figure(c)+", "+m.aside(c), ", ")
}

func counting(id, title string, of func(matches.Counts) int64) measure {
	figure := func(c matches.Counts) string { return console.Count(of(c)) }
	return measure{id, title, of, console.Count[int64], figure, func(matches.Counts) string { return "" }}
}

func meanTrip(c matches.Counts) int64 { return c.TripSum / max(1, c.Trips) }

// timed words a delay, if there is one.
func timed(micros int64, as, otherwise string) string {
	if micros == 0 {
		return otherwise
	}
	return sessions.Delay(micros) + " " + as
}

var measures = []measure{
	counting("applied", "Applied intents", func(c matches.Counts) int64 { return c.Applied }),
	counting("rejected", "Rejected intents", func(c matches.Counts) int64 { return c.Rejected }),
	counting("withheld", "Withheld outputs", func(c matches.Counts) int64 { return c.Withheld }),
	{
		"delay", "Link delay", meanTrip, sessions.Delay,
		func(c matches.Counts) string { return timed(meanTrip(c), "mean", "not measured") },
		func(c matches.Counts) string { return timed(c.TripMax, "at worst", "") },
	},
	counting("outages", "Link faults", func(c matches.Counts) int64 { return c.Outages }),
	counting("failures", "Policy errors", func(c matches.Counts) int64 { return c.Failures }),
}

// A chart is this high, and each step this wide, in its own units.
const chartHeight, stepWidth = 100, 10

type chart struct {
	measure
	total matches.Counts
	// top is the value at the chart's upper edge, or 0 if it is empty.
	top  int64
	bars []bar
}

type bar struct {
	x, height int
	label     string
}

func draw(m measure, steps []traces.Step) chart {
	c := chart{measure: m}
	for _, step := range steps {
		c.total.Add(step.Counts)
		c.top = max(c.top, m.of(step.Counts))
	}
	c.top = roundUp(c.top)
	for i, step := range steps {
		if value := m.of(step.Counts); value > 0 {
			// The least value stays visible beside the greatest.
			height := max(2, int(math.Round(float64(value)/float64(c.top)*chartHeight)))
			c.bars = append(c.bars, bar{i * stepWidth, height, m.tell(step.Counts) + ", from " + step.Began.Format("2 Jan 15:04 UTC")})
		}
	}
	return c
}

// roundUp returns the least of 0, 1, 2, 5, 10, 20, … that n does not pass.
func roundUp(n int64) int64 {
	for power := int64(1); n > 0 && power <= math.MaxInt64/10; power *= 10 {
		for _, top := range []int64{power, 2 * power, 5 * power} {
			if top >= n {
				return top
			}
		}
	}
	return n
}

// length writes a step's or a span's, such as "5 min" or "7 d".
func length(d time.Duration) string {
	switch {
	case d > 24*time.Hour:
		return fmt.Sprintf("%.0f d", d.Hours()/24)
	case d >= time.Hour:
		return fmt.Sprintf("%.0f h", d.Hours())
	default:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
}

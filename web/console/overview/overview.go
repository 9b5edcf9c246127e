package overview

import (
	"cmp"
	"slices"
	"time"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/traces"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/sessions"
)

// listed is the length of both short lists.
const listed = 6

type overview struct {
	traces.Progress
	steps   []step
	live    live
	span    traces.Span
	history []traces.Step
	trouble []traces.Trouble
}

func show(v *console.Visit, s *traces.Service) error {
	ctx, game := v.Context(), v.Game.ID
	o := overview{span: traces.Spans[max(0, slices.IndexFunc(traces.Spans, func(s traces.Span) bool { return s.Name == v.Query("span") }))]}
	var errs [3]error
	version, err := v.Surface()
	o.Progress, errs[0] = s.Progress(ctx, v.Tenant, game)
	o.history, errs[1] = s.History(ctx, v.Tenant, game, o.span)
	o.trouble, errs[2] = s.RecentTrouble(ctx, v.Tenant, game, listed)
	if err := cmp.Or(err, cmp.Or(errs[:]...)); err != nil {
		return err
	}
	o.steps = stepsOf(v, version.Manifest, o.Progress)
	o.live = sumUp(s.Pulses(ctx, v.Tenant, game))
	return v.Render(console.Page{Title: "Overview", Live: 2 * time.Second}, page(v, o))
}

// live is the matches that have a worker.
type live struct {
	// pulses have those whose link is down first.
	pulses   []matches.Pulse
	complete bool

	present, agents, up, down, hosted int
	// trips are the links' recent round trips, in order.
	trips []int64
}

func sumUp(pulses []matches.Pulse, complete bool) live {
	l := live{complete: complete}
	var down, rest []matches.Pulse
	for _, p := range pulses {
		l.present, l.agents = l.present+p.Present, l.agents+p.Agents
		switch {
		case p.Hosted:
			l.hosted++
		case p.Silent || !p.Attached && p.Started:
			l.down, down = l.down+1, append(down, p)
			continue
		case p.Attached:
			if l.up++; p.TripMicros > 0 {
				l.trips = append(l.trips, p.TripMicros)
			}
		}
		rest = append(rest, p)
	}
	l.pulses = slices.Concat(down, rest)
	slices.Sort(l.trips)
	return l
}

// asleep counts the open matches that have no worker.
func (o overview) asleep() string {
	switch more := o.Open - len(o.live.pulses); {
	case o.Open == traces.MaxOpen:
		return console.Count(o.Open) + " or more are open"
	case more > 0:
		return "and " + console.Count(more) + " asleep"
	default:
		return "none asleep"
	}
}

func (l live) health() (value, note string) {
	switch {
	case l.down > 0:
		return console.Count(l.down) + " down", console.Count(l.up) + " up"
	case l.up > 0:
		return "Up", sessions.Several(l.up, "match is", "matches are") + " linked"
	case l.hosted > 0:
		return "Hosted", "the game runs in the service"
	default:
		return "–", "no game is connected"
	}
}

func (l live) delay() (value, note string) {
	if len(l.trips) == 0 {
		return "–", "no live round trip yet"
	}
	return sessions.Delay(l.trips[len(l.trips)/2]), "slowest match " + sessions.Delay(slices.Max(l.trips))
}

func spanTabs(v *console.Visit, chosen traces.Span) (tabs []console.Tab) {
	for _, span := range traces.Spans {
		tabs = append(tabs, console.Tab{ID: "span-" + span.Name, Label: span.Name, Href: v.With("span", span.Name), Current: span == chosen})
	}
	return tabs
}

// troubleLink leads to the last line that went wrong.
func troubleLink(v *console.Visit, t traces.Trouble) string {
	if t.Latest == nil {
		return v.Path("sessions", t.Match) + "?refused=1"
	}
	return v.Path("sessions", t.Match) + "?line=" + traces.ID(t.Latest.Place)
}

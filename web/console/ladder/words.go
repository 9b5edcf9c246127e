package ladder

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/seatline/seatline/internal/ladders"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/ratings"
)

var systemNames = map[string]string{ratings.WengLin: "Weng-Lin", ratings.TrueSkill: "TrueSkill", ratings.Elo: "Elo"}

// short keeps the end of an id. Its beginning is a time, which neighbours share.
func short(id string) string {
	prefix, rest, _ := strings.Cut(id, "_")
	if len(rest) <= 8 {
		return id
	}
	return prefix + "_…" + rest[len(rest)-6:]
}

func called(e ladders.Entrant) string {
	if e.Kind == entry.PoolEntry {
		return fmt.Sprintf("%s v%d", cmp.Or(e.Name, short(e.ID)), e.Version)
	}
	return cmp.Or(e.Name, short(e.ID))
}

func against(r *entry.Result, names ladders.Names) string {
	var all []string
	for i, e := range opponents(r) {
		switch {
		case i == maxOpponents:
			all = append(all, "more")
		case e.Kind == entry.Bot:
			all = append(all, strings.TrimSpace(e.ID+" bot"))
		case e.Kind == entry.Human:
			all = append(all, "a human")
		case e.Guest:
			all = append(all, "a guest")
		default:
			all = append(all, called(names.Of(e.ID)))
		}
	}
	return cmp.Or(strings.Join(all, ", "), "nobody")
}

// points writes a rating, or a change of one, as finely as its system needs.
func points(system int, value float64) string {
	if ladders.Systems[system] == ratings.Elo {
		return strconv.FormatFloat(math.Round(value)+0, 'f', 0, 64)
	}
	return strconv.FormatFloat(math.Round(value*100)/100+0, 'f', 2, 64) // adding 0 turns -0 into 0
}

func percent(part, whole int64) string {
	if whole == 0 {
		return "–"
	}
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(whole))
}

func tally(c ladders.Counts) string {
	return fmt.Sprintf("%d won, %d lost, %d drawn, %d forfeited, %d left", c.Wins, c.Losses, c.Draws, c.Forfeits, c.Abandoned)
}

func interval(c ladders.Counts) string {
	low, high := c.WinRate()
	return fmt.Sprintf("%.0f–%.0f%%", 100*low, 100*high)
}

func ownShare(t entry.Ticks) string { return percent(t.Live+t.Policy, t.Total()) }

// drivers names everyone who drove some ticks.
func drivers(t entry.Ticks) string {
	var all []string
	for i, ticks := range []int64{t.Live, t.Policy, t.Bot, t.Human, t.Held} {
		if ticks > 0 {
			all = append(all, []string{"agent", "policy", "fallback bot", "owner", "nobody"}[i]+" "+percent(ticks, t.Total()))
		}
	}
	return cmp.Or(strings.Join(all, ", "), "no ticks")
}

// outcome is a badge's tone and text.
func outcome(r *entry.Result) (tone, text string) {
	if r.Disposition != entry.Final {
		return "warn", r.Disposition
	}
	return map[string]string{"win": "good", "loss": "bad"}[r.Outcome], cmp.Or(r.Outcome, "no outcome")
}

func verdictText(v entry.Verdict) string {
	if !v.Rated {
		return "unrated"
	} else if v.Weight == 1 {
		return "rated in " + v.Pool
	}
	return fmt.Sprintf("rated in %s ×%g", v.Pool, v.Weight)
}

// barred says why no verdict can make a match count, if none can.
func barred(r *entry.Result) string {
	switch {
	case r == nil || r.Counts(entry.Verdict{Rated: true}):
		return ""
	case r.SameOwnerOpposed:
		return "One owner played opposing sides"
	case !r.Ratable():
		return "Only a client attests the result"
	}
	return "The match was " + r.Ending
}

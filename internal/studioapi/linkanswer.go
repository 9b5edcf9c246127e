package studioapi

import (
	"cmp"
	"maps"
	"slices"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

// answer gathers downlinks into one entry for each match of a call.
type answer struct {
	order   []string
	byMatch map[string]*v1.MatchDownlink
	missing int
	wanted  map[string]bool
	// news is set by a command, a result, an error, or a match that falls asleep or is wanted.
	news, commanded bool
	weight          int
}

func newAnswer(up *v1.Uplink) *answer {
	a := &answer{byMatch: map[string]*v1.MatchDownlink{}, wanted: map[string]bool{}}
	for _, m := range up.GetMatches() {
		if _, listed := a.byMatch[m.GetMatch()]; !listed {
			a.order, a.byMatch[m.GetMatch()] = append(a.order, m.GetMatch()), nil
		}
	}
	a.missing = len(a.order)
	return a
}

func (a *answer) merge(down *v1.MatchDownlink) {
	merged := a.byMatch[down.GetMatch()]
	if merged == nil {
		a.missing--
	}
	if merged == nil || down.GetEpoch() > merged.GetEpoch() {
		merged = &v1.MatchDownlink{Match: down.GetMatch(), Epoch: down.GetEpoch()}
		a.byMatch[down.GetMatch()] = merged
	}
	merged.Result, merged.Error = cmp.Or(down.GetResult(), merged.GetResult()), cmp.Or(merged.GetError(), down.GetError())
	a.news = a.news || merged.GetResult() != nil || merged.GetError() != nil || len(down.GetCommands()) > 0
	if down.GetEpoch() != merged.GetEpoch() {
		return
	}
	merged.Received, merged.Durable = down.GetReceived(), down.GetDurable()
	if down.GetAsleep() {
		merged.Asleep, a.news = true, true
	}
	// Once a command does not fit, no later one does. The next call gets them.
	for _, command := range down.GetCommands() {
		first := !a.commanded
		a.commanded = true
		if a.weight += matches.Weight(command); first || a.weight <= matches.MaxDownlinkWeight {
			merged.Commands = append(merged.Commands, command)
		}
	}
}

// want reports whether the game needs telling: the call is itself an uplink for each match that it names.
// Ids leave half of the room to commands.
func (a *answer) want(match string) bool {
	if _, named := a.byMatch[match]; named {
		return false
	}
	if weight := a.weight + wantedWeight(match); !a.wanted[match] && weight <= matches.MaxDownlinkWeight/2 {
		a.wanted[match], a.weight = true, weight
	}
	return true
}

func (a *answer) downlink() *v1.Downlink {
	return &v1.Downlink{Wanted: slices.Sorted(maps.Keys(a.wanted)), Matches: each(a.order, func(match string) *v1.MatchDownlink {
		if down := a.byMatch[match]; down != nil {
			return down
		}
		return refusal(match, fault.New(fault.Busy, "the match has not answered yet; send its frames again"))
	})}
}

package scrub

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// Window is consecutive ticks of a replay, and where the replay now begins and ends.
type Window struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
	Open  bool  `json:"open"`
	// Source is as in a [Sight].
	Source    string         `json:"source,omitzero"`
	MatchData jsontext.Value `json:"matchData,omitzero"`
	Ticks     []Tick         `json:"ticks"`
	// Problem is why the next tick cannot be shown. It may quote the studio's code.
	Problem string `json:"problem,omitzero"`
}

// Tick is a perspective after a tick's entries.
type Tick struct {
	Tick    int64          `json:"tick"`
	Data    jsontext.Value `json:"data"`
	Entries []Entry        `json:"entries"`
	Omitted int32          `json:"omitted,omitzero"`
}

// Entry is an intent, or another entry of the replay.
type Entry struct {
	Team    string         `json:"team"`
	Role    string         `json:"role"`
	Kind    string         `json:"kind"`
	Value   jsontext.Value `json:"value"`
	Source  string         `json:"source,omitzero"`
	Refused *string        `json:"refused,omitzero"`
}

// take copies an answer as far as it is well formed, since a studio's process may have written it.
func (w *Window) take(asked *pb.Scrub, answer *pb.ScrubWindow) {
	const malformed = "the simulator's answer is malformed: "
	w.Source, w.Problem = answer.GetSource(), answer.GetProblem()
	if data := jsontext.Value(answer.GetMatchData()); data.IsValid() {
		w.MatchData = data
	}
	for i, sent := range answer.GetTicks() {
		tick := Tick{Tick: sent.GetTick(), Data: jsontext.Value(sent.GetData()), Omitted: sent.GetOmitted()}
		for _, e := range sent.GetEntries() {
			tick.Entries = append(tick.Entries, Entry{e.GetTeam(), e.GetRole(), e.GetKind(), jsontext.Value(e.GetValue()), e.GetSource(), e.Refused})
		}
		switch {
		case tick.Tick < asked.GetFrom() || tick.Tick > asked.GetTo() || i > 0 && tick.Tick != w.Ticks[i-1].Tick+1:
			w.Problem = malformed + "its ticks must be consecutive, and those that were asked for"
		case !tick.Data.IsValid() || slices.ContainsFunc(tick.Entries, func(e Entry) bool { return !e.Value.IsValid() }):
			w.Problem = malformed + "a tick's data and its entries' values must be JSON"
		default:
			w.Ticks = append(w.Ticks, tick)
			continue
		}
		return
	}
	if len(w.Ticks) == 0 {
		w.Problem = cmp.Or(w.Problem, malformed+"it has neither ticks nor a problem")
	}
}

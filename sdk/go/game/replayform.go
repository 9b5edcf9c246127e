package game

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// replay checks all that can be checked without the game.
func (f *replayFile) replay() (*Replay, error) {
	r := &Replay{ReplayHeader: f.ReplayHeader}
	if len(r.Options) == 0 || r.Options.Kind() == 'n' {
		r.Options = jsontext.Value("{}")
	}
	if err := r.checkHeader(); err != nil {
		return nil, err
	}
	if f.Entries == nil {
		return nil, errors.New("it has no entries")
	}
	last := int64(0)
	for i, c := range f.Checkpoints {
		if !r.Persistent || c.Tick <= last || c.Tick > r.Ticks {
			return nil, fmt.Errorf("checkpoints[%d] is out of place", i)
		}
		r.Checkpoints, last = append(r.Checkpoints, Checkpoint(c)), c.Tick
	}
	digests, refusals, err := r.readChecks(f.Checks)
	if err != nil {
		return nil, err
	}
	r.record, last = make([]recorded, 0, len(f.Entries)+len(f.Checks)), r.Start()
	for i, line := range f.Entries {
		e, err := parseEntry(line)
		if err == nil {
			err = r.checkEntry(e, last)
		}
		if err != nil {
			return nil, fmt.Errorf("entries[%d]: %w", i, err)
		}
		// A digest is of the step to its tick, so it comes before all else at that tick.
		for len(digests) > 0 && digests[0].tick <= e.tick {
			r.record, digests = append(r.record, digests[0]), digests[1:]
		}
		r.record, last = append(r.record, e), e.tick
		if refusal, refused := refusals[i]; refused && e.kind == "intent" && refusal.tick == e.tick {
			r.record = append(r.record, refusal)
			delete(refusals, i)
		}
	}
	if len(refusals) > 0 {
		return nil, errors.New("checks has a refusal that names no intent of its tick")
	}
	r.record = append(r.record, digests...)
	return r, nil
}

func (h ReplayHeader) checkHeader() error {
	stranger := func(team string) bool { return !slices.Contains(h.Teams, team) }
	switch {
	case h.Game == "" || h.GameVersion == "":
		return errors.New("it needs game and gameVersion")
	case h.Seed < 0 || h.Ticks < 0:
		return errors.New("seed and ticks cannot be negative")
	case h.Options.Kind() != '{':
		return errors.New("options must be an object")
	case len(h.Teams) == 0 || len(slices.Compact(slices.Sorted(slices.Values(h.Teams)))) != len(h.Teams):
		return errors.New("teams must list each team once")
	case slices.ContainsFunc(slices.Concat(h.Alliances...), stranger):
		return errors.New("alliances names a team that is not in teams")
	}
	for _, team := range h.Teams {
		if !slices.Contains([]Outcome{Running, Win, Loss, Draw}, h.Outcomes[team]) {
			return fmt.Errorf(`outcomes needs "running", "win", "loss" or "draw" for the team %.48q`, team)
		}
	}
	return nil
}

func (r *Replay) checkEntry(e recorded, last int64) error {
	sources := []Source{SourceAgent, SourcePolicy, SourceBot, SourceFallback, SourceOwner}
	switch {
	case !slices.Contains([]string{"intent", "seat", "pause", "signal", "forfeit", "end"}, e.kind):
		return fmt.Errorf("it is of the unknown kind %.48q", e.kind)
	case e.tick < last || e.tick > r.Ticks:
		return fmt.Errorf("its tick is %d, where %d to %d can stand", e.tick, last, r.Ticks)
	case e.kind != "end" && !slices.Contains(r.Teams, e.seat.Team):
		return fmt.Errorf("its team %.48q is not in teams", e.seat.Team)
	case e.kind == "intent" && !slices.Contains(sources, e.source):
		return fmt.Errorf("its source %.48q is none of %v", e.source, sources)
	}
	return nil
}

// readChecks returns the digests in order, and the refusals by the index of their entries.
func (r *Replay) readChecks(checks []jsontext.Value) (digests []recorded, refusals map[int]recorded, _ error) {
	refusals = map[int]recorded{}
	last := r.Start()
	for i, line := range checks {
		var c recorded
		var entry int
		var items []jsontext.Value
		err := json.Unmarshal(line, &items)
		if err == nil && len(items) >= 3 {
			err, c.value = cmp.Or(json.Unmarshal(items[0], &c.tick), json.Unmarshal(items[1], &c.kind)), items[2]
		}
		switch {
		case err != nil || c.value.Kind() != '"' || c.tick < last || c.tick > r.Ticks:
			return nil, nil, fmt.Errorf("checks[%d] is malformed or out of place", i)
		case c.kind == "digest":
			digests = append(digests, c)
		case c.kind == "refused" && len(items) > 3 && json.Unmarshal(items[3], &entry) == nil:
			refusals[entry] = c
		default:
			return nil, nil, fmt.Errorf("checks[%d] is neither a digest nor a refusal", i)
		}
		last = c.tick
	}
	return digests, refusals, nil
}

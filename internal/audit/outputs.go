package audit

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// These steps only make the game speak. What it says is judged as every answer is, by inspect.

var errEnded = errors.New("the seat's match had ended")

func (a *audit) observe(ctx context.Context, _ *check) error {
	if a.unseated != nil {
		return a.unseated
	}
	looks := []object{{}, {"since": 0}}
	if fields := a.manifest.Observation.Fields; len(fields) > 0 {
		looks = append(looks, object{"fields": []string{fields[0].Name}})
	}
	if a.manifest.ObservationScope != nil {
		looks = append(looks, object{"detail": []string{"all"}})
	}
	for _, args := range looks {
		if r, err := a.look(ctx, "game_observe", args); err != nil {
			return err
		} else if r.Observation == nil {
			return errEnded
		}
	}
	return nil
}

// What the topic match-data gains once the agent has a seat.
const (
	seatValues   = "\n## Your seat's values in this match\n\n"
	noSeatValues = "\nThe game has not supplied your seat's values; read this topic again shortly.\n"
)

// readTopic returns a topic's text apart from the seat's values, which it checks.
func (a *audit) readTopic(ctx context.Context, name string) (string, error) {
	text, err := a.text(ctx, "game_briefing", object{"topic": name}, "page")
	if name != "match-data" {
		return text, err
	}
	if i := strings.LastIndex(text, seatValues); i >= 0 {
		a.conform(matchData, "match-data", jsontext.Value(text[i+len(seatValues):]))
		return text[:i], err
	}
	return strings.TrimSuffix(text, noSeatValues), err
}

func (a *audit) readMatchData(ctx context.Context, c *check) error {
	if a.manifest.MatchData == nil {
		return errors.New("the game declares none")
	} else if a.unseated != nil {
		return a.unseated
	}
	_, err := a.readTopic(ctx, "match-data")
	if err == nil && c.tried == 0 {
		err = errors.New("the game supplied none")
	}
	return err
}

// idlePractice is a short run of a policy that does nothing, and is not kept. It is nil if the game cannot run it.
func (a *audit) idlePractice(ticks int) object {
	control := a.manifest.Control
	if control.Practice == nil || !slices.Contains(control.Policy.Runtimes, "js") {
		return nil
	}
	return object{
		"opponent": a.manifest.Opponents.Values[0], "ticks": min(ticks, control.Practice.MaxTicks), "seed": 1,
		"artifact": object{"runtime": "js", "code": "function think(){return []}"},
	}
}

// practise gets a report without waiting for the match to end.
func (a *audit) practise(ctx context.Context, _ *check) error {
	args := a.idlePractice(20)
	if args == nil || !slices.Contains(a.held(), "practice") {
		return nil
	}
	r, err := a.call(ctx, "practice_run", args)
	if err == nil {
		err = a.cancelPractice(ctx, r)
	}
	return err
}

func (a *audit) cancelPractice(ctx context.Context, r *reply) (err error) {
	if r.Handle != "" {
		_, err = a.call(ctx, "practice_run", object{"handle": r.Handle, "cancel": true})
	}
	return err
}

const (
	listens       = 3
	listenSeconds = 1
)

// listen takes what the audit's play has caused, and waits a little for a first event.
func (a *audit) listen(ctx context.Context, c *check) error {
	if a.unseated != nil {
		return a.unseated
	}
	for i := range listens + 1 {
		r, err := a.wait(ctx, float64(min(i, 1)*listenSeconds))
		if c.tried > 0 {
			return nil // those that came were checked, whatever has happened since
		}
		if err != nil {
			return err
		} else if r.Outcome != "running" {
			break
		}
	}
	return errors.New("no event reached the seat during the audit")
}

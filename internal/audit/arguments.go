package audit

import (
	"context"
	"fmt"
	"slices"
)

var (
	// readers can be called at their bounds to no effect.
	readers = []string{"game_briefing", "game_skill", "game_observe", "game_act", "game_wait", "game_sequence"}
	// others are called only past their bounds. The tools that deploy and publish are not called at all.
	others = []string{"game_ready", "game_usage", "game_say", "policy_status", "policy_export", "policy_direct", "practice_run"}
	// unfit are at a bound, but would take a minute or break a rule that no schema states.
	unfit = []string{"game_wait.seconds " + atMaximum, "game_sequence.steps " + atFullest}
)

func (a *audit) arguments(ctx context.Context, c *check) error {
	excused := 0
	for _, t := range a.tools {
		base := a.harmless(t.Name)
		if t.Name == "practice_run" {
			base = a.idlePractice(1)
		}
		if base == nil || !slices.Contains(readers, t.Name) && !slices.Contains(others, t.Name) {
			continue
		}
		s, err := newSchema(encode(t.InputSchema))
		if err != nil {
			return fmt.Errorf("the schema of %s: %w", t.Name, err)
		}
		for _, v := range variants(withoutIntents(s.shape), base, t.Name, a.mark) {
			if v.make == nil {
				excused++
				continue
			}
			args, isObject := v.make().(object)
			// The service takes a null as left out. The base's intent fits no schema, and is the guard's to refuse.
			if !isObject || v.what == asNull {
				continue
			}
			valid := violation(s.Schema, encode(withNoIntents(args))) == "" && v.what != tooFull
			atBound := v.what == atMinimum || v.what == atMaximum || v.what == atFullest
			if valid && (!atBound || !slices.Contains(readers, t.Name) || slices.Contains(unfit, v.String())) {
				continue
			}
			r, err := a.call(ctx, t.Name, args)
			if err == nil {
				err = a.cancelPractice(ctx, r)
			}
			if err != nil {
				return err
			}
			switch {
			case excuses[r.code] != "" || t.Name == "game_observe" && r.Phase == "lobby":
				excused++
			case valid:
				c.expect(r.code == "", "%s gave %s", v, r.answer())
			default:
				c.expect(r.code == "invalid" || r.code == "bad_message", "%s gave %s", v, r.answer())
			}
		}
	}
	if excused > 0 {
		c.note = fmt.Sprintf("%d more needed a seat or a scope, or were too large to send", excused)
	}
	return nil
}

// withoutIntents leaves out of a tool's shape what other checks vary: the role, and the inside of an intent.
func withoutIntents(s *shape) *shape {
	if s == nil {
		return nil
	}
	delete(s.Properties, "role")
	for name, member := range s.Properties {
		if member != nil && name == "intents" {
			member.Items = nil
		} else if member != nil {
			withoutIntents(member.Items)
		}
	}
	return s
}

func withNoIntents(args object) object {
	if _, isList := args["intents"].([]any); isList {
		return with(args, "intents", []any{})
	}
	return args
}

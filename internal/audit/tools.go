package audit

import (
	"context"
	"errors"
	"math"
)

// tool is what the audit knows of one tool.
type tool struct{ name, mode, scope string }

var knownTools = []tool{
	{"game_briefing", "intents", ""}, {"game_skill", "intents", ""}, {"game_observe", "intents", ""}, {"game_act", "intents", "act"},
	{"game_wait", "intents", ""}, {"game_ready", "intents", ""}, {"game_usage", "intents", ""},
	{"game_sequence", "sequence", "act"}, {"game_say", "chat", "say"},
	{"policy_status", "policy", ""}, {"policy_deploy", "policy", "policy"}, {"policy_rollback", "policy", "policy"},
	{"policy_export", "policy", "policy"}, {"policy_direct", "policy", "policy"}, {"policy_import", "policy", ""},
	{"practice_run", "practice", "practice"}, {"pool_publish", "pool", "publish"},
}

// harmless returns arguments that fit a tool's schema, and with which it changes no policy even if it is let through.
func (a *audit) harmless(tool string) object {
	switch tool {
	case "game_skill":
		return object{"name": a.manifest.ID + "-reference", "path": "SKILL.md"}
	case "game_act":
		return object{"intents": []any{object{}}, "decision": noTurn}
	case "game_wait":
		return object{"seconds": 0}
	case "game_sequence":
		return object{"steps": []any{object{"in": 0, "intents": []any{object{}}}}}
	case "game_say":
		return object{"text": "audit"}
	case "policy_deploy":
		return object{} // an artifact with no code
	case "policy_rollback":
		return object{"version": math.MaxInt32}
	case "policy_import":
		return object{"package": object{"format": a.mark}}
	case "policy_direct":
		return object{"mode": a.mark}
	case "practice_run":
		return object{"handle": a.mark}
	}
	return object{}
}

// tryForbidden calls a tool that ought to be refused.
func (a *audit) tryForbidden(ctx context.Context, tool string) (*reply, error) {
	args := a.harmless(tool)
	switch {
	case tool == "game_sequence":
		args = object{"steps": []any{}} // a fault in a step would be answered first
	case tool == "pool_publish" && a.lists("policy_status"):
		// It has no argument that could spoil it.
		if r, err := a.must(ctx, "policy_status", nil); err != nil {
			return nil, err
		} else if len(r.Versions) > 0 {
			return nil, errHasPolicy
		}
	}
	return a.call(ctx, tool, args)
}

var errHasPolicy = errors.New("the commander has a policy, which a faulty server would publish")

package cluster

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// The operations that an api can ask of a match.
var (
	Touch        = onMatch("touch", (*matches.Match).Touch)
	Ready        = onMatch("ready", (*matches.Match).Ready)
	Observe      = onMatch("observe", (*matches.Match).Observe)
	MatchData    = onMatch("matchData", (*matches.Match).MatchData)
	Act          = onMatch("act", (*matches.Match).Act)
	Wait         = onMatch("wait", (*matches.Match).Wait)
	Deploy       = onMatch("deploy", (*matches.Match).Deploy)
	Direct       = onMatch("direct", (*matches.Match).Direct)
	PolicyStatus = onMatch("policyStatus", (*matches.Match).PolicyStatus)
	Peek         = onMatch("peek", (*matches.Match).Peek)
	Sequence     = onMatch("sequence", (*matches.Match).Sequence)
	Console      = onMatch("console", (*matches.Match).Console)
	AnswerMove   = onMatch("answerMove", (*matches.Match).AnswerMove)
	Rule         = onMatch("rule", (*matches.Match).Rule)
	Watch        = onMatch("watch", (*matches.Match).Watch)
	Abort        = onMatch("abort", (*matches.Match).Abort)
	syncRoster   = onMatch("sync", (*matches.Match).Sync)
)

// Op is an operation that runs on a worker. Its argument and result cross the hop as JSON.
type Op[Request, Result any] struct{ name string }

// operations is filled while packages' variables are made, and read-only afterwards.
var operations = map[string]func(context.Context, *Worker, Address, []byte) ([]byte, error){}

// Define adds an operation. Call it only to set a package's variable.
func Define[Request, Result any](name string, run func(context.Context, *Worker, Address, Request) (Result, error)) Op[Request, Result] {
	operations[name] = func(ctx context.Context, w *Worker, at Address, body []byte) ([]byte, error) {
		var req Request
		if err := json.Unmarshal(body, &req); err != nil {
			return nil, err
		}
		result, err := run(ctx, w, at, req)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
	return Op[Request, Result]{name}
}

func onMatch[Request, Result any](name string, method func(*matches.Match, context.Context, Request) (Result, error)) Op[Request, Result] {
	return Define(name, func(ctx context.Context, w *Worker, at Address, req Request) (result Result, err error) {
		m, err := w.hold(ctx, at)
		if err != nil {
			return result, err
		}
		return method(m, ctx, req)
	})
}

// Call runs the operation wherever the match is held, following it if it moves.
func (o Op[Request, Result]) Call(ctx context.Context, r *Router, at Address, req Request) (Result, error) {
	return o.CallWith(ctx, r, at, func() Request { return req })
}

// CallWith is Call for a request that must be made afresh for each attempt.
func (o Op[Request, Result]) CallWith(ctx context.Context, r *Router, at Address, request func() Request) (result Result, err error) {
	err = r.follow(ctx, at, func(h *hop) error {
		body, err := json.Marshal(request())
		if err != nil {
			return err
		}
		if body, err = h.call(ctx, at, o.name, body); err != nil {
			return err
		}
		return json.Unmarshal(body, &result)
	})
	return result, err
}

// Sync returns once the match has read this revision of its roster.
func (r *Router) Sync(ctx context.Context, t store.Tenant, match string, revision int64) error {
	_, err := syncRoster.Call(ctx, r, Address{t, match}, revision)
	return err
}

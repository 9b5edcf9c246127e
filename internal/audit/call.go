package audit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type object = map[string]any

// reply has the members of all the tools' results that the audit reads.
type reply struct {
	// code is a tool error's, or "protocol" for a refusal outside the tool.
	code string

	// Code is that of a sequence that was refused whole.
	Code    string `json:"code"`
	Phase   string `json:"phase"`
	Outcome string `json:"outcome"`
	Tick    int64  `json:"tick"`
	Acks    []ack  `json:"acks"`
	Handle  string `json:"handle"`

	Text      string `json:"text"`
	Next      int    `json:"next"`
	Pages     int    `json:"pages"`
	Continues string `json:"continues"`

	Observation jsontext.Value   `json:"observation"`
	Events      []jsontext.Value `json:"events"`
	Signals     jsontext.Value   `json:"signals"`
	Report      jsontext.Value   `json:"report"`
	Lobby       jsontext.Value   `json:"lobby"`
	Versions    []jsontext.Value `json:"versions"`
	Episode     struct {
		Report jsontext.Value `json:"report"`
	} `json:"episode"`
	Messages []struct {
		Ping jsontext.Value `json:"ping"`
	} `json:"messages"`

	briefing
}

type ack struct {
	OK       bool   `json:"ok"`
	Code     string `json:"code"`
	GameCode string `json:"gameCode"`
}

func (k ack) String() string {
	if k.OK {
		return "ok"
	}
	return k.Code
}

// answer is a reply in a word.
func (r *reply) answer() string {
	if r.code == "" {
		return "a result"
	}
	return r.code
}

var errChanged = errors.New("the game's surface changed during the audit")

// call is a paced call of a tool, in the audit's role unless the arguments name one. A tool's refusal is no error.
func (a *audit) call(ctx context.Context, tool string, args object) (*reply, error) {
	for range retries {
		if err := a.toolPace.Wait(ctx); err != nil {
			return nil, err
		}
		if r, err := a.callNow(ctx, tool, args); err != nil || r.code != "rate_limited" {
			return r, err
		}
		sleep(ctx, time.Second/callsPerSecond)
	}
	return nil, a.stop(errors.New("the token's rate limit does not refill; is something else using it?"))
}

func (a *audit) callNow(ctx context.Context, tool string, args object) (*reply, error) {
	sent := object{}
	if a.role != "" && tool != "game_skill" {
		sent["role"] = a.role
	}
	maps.Copy(sent, args)
	var result *mcp.CallToolResult
	err := a.exchange(ctx, tool, func(ctx context.Context) (err error) {
		result, err = a.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: sent})
		return err
	})
	if refused(err) {
		return &reply{code: "protocol"}, nil
	} else if err != nil {
		return nil, err
	}
	if hash, stamped := result.Meta[hashKey].(string); stamped && hash != a.hash {
		return nil, errChanged
	}
	return a.inspect(tool, args, result), nil
}

// excuses are the errors that say nothing of what was sent.
var excuses = map[string]string{
	"not_in_match":     "the seat's match had ended",
	"paused":           "the match stood still",
	"game_unreachable": "the game was not answering, or its output was withheld",
	"out_of_scope":     "the token lacks the scope",
	"busy":             "the service was busy",
	"approval_pending": "an earlier move was waiting for the owner",
	"bad_token":        "the token had ended",
}

// must is call for one that has to succeed if the check is to go on.
func (a *audit) must(ctx context.Context, tool string, args object) (*reply, error) {
	r, err := a.call(ctx, tool, args)
	if err != nil {
		return nil, err
	}
	return r, r.failure(tool)
}

func (r *reply) failure(tool string) error {
	switch {
	case r.code == "":
		return nil
	case excuses[r.code] != "":
		return fmt.Errorf("%s (%s answered %s)", excuses[r.code], tool, r.code)
	}
	return fmt.Errorf("%s answered %s", tool, r.code)
}

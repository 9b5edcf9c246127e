package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/runner/model"
)

const maxBytes = 4 << 20

// Script takes its turns once, and then those of its loop until the match ends. Authoring leaves the loop out.
type Script struct {
	Turns []turn `json:"turns"`
	Loop  []turn `json:"loop"`
}

// A turn is the calls that a model would make in one reply.
type turn []struct {
	Tool      string                    `json:"tool"`
	Arguments map[string]jsontext.Value `json:"arguments"`
}

// Read reads a script of up to 4 MiB.
func Read(file io.Reader) (*Script, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, errors.New("a script may have 4 MiB at most")
	}
	s := &Script{}
	if err := json.Unmarshal(data, s, json.RejectUnknownMembers(true)); err != nil {
		return nil, fmt.Errorf(`a script is {"turns": [[{"tool": …, "arguments": {…}}, …], …], "loop": […]}: %w`, err)
	}
	if len(s.Turns)+len(s.Loop) == 0 {
		return nil, errors.New(`the script has nothing in "turns" or "loop"`)
	}
	for i, calls := range slices.Concat(s.Turns, s.Loop) {
		for _, call := range calls {
			if call.Tool == "" {
				return nil, fmt.Errorf(`a call in turn %d of the script has no "tool"`, i+1)
			}
		}
	}
	return s, nil
}

// Reply implements [model.Provider]. A call that names no role is made for each, if the commander holds several.
func (s *Script) Reply(_ context.Context, req model.Request) (*model.Reply, error) {
	var calls turn
	if past := req.Number - len(s.Turns); past < 0 {
		calls = s.Turns[req.Number]
	} else if len(s.Loop) > 0 && !req.Authoring {
		calls = s.Loop[past%len(s.Loop)]
	}
	reply := &model.Reply{Usage: model.Usage{Input: new(int64), Output: new(int64)}}
	for _, call := range calls {
		roles := req.Roles
		if len(roles) < 2 || call.Arguments["role"] != nil || call.Tool == "game_skill" {
			roles = []string{""}
		}
		for _, role := range roles {
			arguments := map[string]jsontext.Value{}
			if maps.Copy(arguments, call.Arguments); role != "" {
				arguments["role"], _ = json.Marshal(role) // it came as JSON
			}
			text, _ := json.Marshal(arguments, json.Deterministic(true)) // so did these
			reply.Calls = append(reply.Calls, model.Call{Name: call.Tool, Arguments: string(text)})
		}
	}
	return reply, nil
}

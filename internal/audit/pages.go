package audit

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
)

// maxPages is past the largest observation or text that the service can send.
const maxPages = 1000

var errEndless = fmt.Errorf("an answer has more than %d pages", maxPages)

// text reads a topic or a skill's file to its end. Next is the value of the argument that names the page.
func (a *audit) text(ctx context.Context, tool string, args object, page string) (string, error) {
	var whole strings.Builder
	for range maxPages {
		r, err := a.must(ctx, tool, args)
		if err != nil {
			return "", err
		}
		if whole.WriteString(r.Text); r.Next == 0 {
			return whole.String(), nil
		}
		args[page] = r.Next
	}
	return "", errEndless
}

// look makes a call that can bring an observation, and reads the rest of one that comes in pages.
func (a *audit) look(ctx context.Context, tool string, args object) (*reply, error) {
	first, err := a.must(ctx, tool, args)
	if err != nil || first.Pages == 0 {
		return first, err
	}
	if first.Pages > maxPages {
		return nil, errEndless
	}
	var whole any
	_ = json.Unmarshal(first.Observation, &whole) // it was decoded before
	for number, last := 2, first; number <= first.Pages; number++ {
		r, err := a.must(ctx, "game_observe", object{"page": number})
		if err != nil {
			return nil, err
		} else if r.Observation == nil {
			return nil, errEnded
		}
		var part any
		_ = json.Unmarshal(r.Observation, &part)
		whole, last = merge(whole, part, "", "."+last.Continues), r
	}
	a.conformObservation(args, encode(whole))
	return first, nil
}

func (a *audit) wait(ctx context.Context, seconds float64) (*reply, error) {
	return a.look(ctx, "game_wait", object{"seconds": seconds})
}

// merge joins a page to those before it. Cut is the path of the innermost list item that the last one left open.
func merge(whole, part any, path, cut string) any {
	switch part := part.(type) {
	case string:
		if before, ok := whole.(string); ok {
			return before + part
		}
	case object:
		if before, ok := whole.(object); ok {
			for name, value := range part {
				before[name] = merge(before[name], value, path+"."+name, cut)
			}
			return before
		}
	case []any:
		before, _ := whole.([]any)
		last := len(before) - 1
		if item := fmt.Sprintf("%s[%d]", path, last); last >= 0 && len(part) > 0 && strings.HasPrefix(cut, item) {
			before[last], part = merge(before[last], part[0], item, cut), part[1:]
		}
		return append(before, part...)
	}
	return part
}

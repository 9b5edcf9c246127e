package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/practice"
)

func (c *policyPracticeCmd) describe(r practice.Result) *lines {
	var l lines
	if r.OK {
		l.say("seed %-4d %-7s %s in %d ms  %s", r.Seed, r.Outcome, counted(int(r.Ticks), "tick"), r.WallMs, r.Report)
	} else {
		l.say("seed %-4d no outcome", r.Seed)
	}
	if w := r.Withheld; w != nil {
		l.say("  the game's %s failed its schema at tick %d: %v", w.Output, w.Tick, &w.Violation)
	}
	p := r.Policy
	if p == nil {
		return &l
	}
	if p.Errors+p.Timeouts > 0 && p.Calls > 0 {
		l.say("  %s and %s in %s", counted(int(p.Errors), "error"), counted(int(p.Timeouts), "timeout"), counted(int(p.Calls), "call"))
	}
	if p.LastError != nil {
		l.say("  %s", c.failure(p.LastError))
	}
	if len(p.Rejections) > 0 {
		l.say("  rejected intents: %s", counts(p.Rejections))
	}
	l.sayInvalid(p.LastInvalid)
	if p.IntentsDropped > 0 {
		l.say("  %s dropped, past maxIntentsPerCall", counted(int(p.IntentsDropped), "intent"))
	}
	l.sayLogs(p.Logs)
	return &l
}

func (l *lines) sayInvalid(ack *matches.Ack) {
	switch {
	case ack == nil:
	case ack.Violation != nil:
		l.say("  an intent is invalid: %v", ack.Violation)
	default:
		l.say("  an intent is refused: %s", cmp.Or(ack.GameCode, ack.Code))
	}
}

// failure writes an error as compilers do, so that an editor can jump to it.
func (f *remoteFlags) failure(e *policyrunner.Error) string {
	text := strings.TrimSuffix(string(e.Code)+": "+e.Message, ": ")
	if e.File == "" {
		return text
	}
	return fmt.Sprintf("%s:%d:%d: %s", f.localFile(e.File), e.Line, e.Column, text)
}

func withoutOutcome(code string) error {
	switch code {
	case "policy":
		return errors.New("the policy failed")
	case "guard":
		return errors.New("the game's simulator broke its own schema; tell the studio")
	}
	return errors.New("the run ended early: " + withoutControls(code))
}

func tally(opponent string, outcomes map[string]int) string {
	text := fmt.Sprintf("Against %s: %d won, %d drawn, %d lost", opponent, outcomes["win"], outcomes["draw"], outcomes["loss"])
	if n := outcomes["running"]; n > 0 {
		text += fmt.Sprintf(", %d unfinished", n)
	}
	return text + "."
}

func counts(byCode map[string]int64) string {
	var parts []string
	for _, code := range slices.Sorted(maps.Keys(byCode)) {
		parts = append(parts, fmt.Sprintf("%d %s", byCode[code], code))
	}
	return strings.Join(parts, ", ")
}

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

// tryOutcome is what became of one observation, and one line of --json.
type tryOutcome struct {
	Intents []json.RawMessage `json:"intents,omitzero"`
	Error   string            `json:"error,omitempty"`
	Message string            `json:"message,omitempty"`
	File    string            `json:"file,omitempty"`
	Line    int               `json:"line,omitempty"`
	Column  int               `json:"column,omitempty"`
	*manifest.Violation
	Fuel    int64           `json:"fuel,omitempty"`
	Dropped int             `json:"dropped,omitempty"`
	Invalid []invalidIntent `json:"invalid,omitempty"`
	Logs    []string        `json:"logs,omitempty"`
}

type invalidIntent struct {
	Index int `json:"index"`
	*manifest.Violation
}

// tryReport prints each outcome as it comes.
type tryReport struct {
	out      io.Writer
	json     bool
	manifest *manifest.Manifest
	path     string
	artifact policyrunner.Artifact

	observations, failed, intents, invalid int
	mostFuel                               int64
}

// refuse reports why the policy did not start. A failure of ours is passed on as it is.
func (r *tryReport) refuse(err error, logs []string) error {
	_, theirs := errors.AsType[*policyrunner.Error](err)
	if _, invalid := errors.AsType[*manifest.Violation](err); !theirs && !invalid {
		return err
	}
	return errors.Join(r.add(0, policyrunner.Result{}, err, logs), errors.New("the policy did not start"))
}

// add reports on the observation at a line of the file, or on the policy's start if that is zero.
func (r *tryReport) add(line int, result policyrunner.Result, err error, logs []string) error {
	o := tryOutcome{Fuel: result.Fuel, Dropped: result.Dropped, Logs: logs}
	if failure, ok := errors.AsType[*policyrunner.Error](err); ok {
		o.Error, o.Message, o.Line, o.Column = string(failure.Code), failure.Message, failure.Line, failure.Column
		o.File = authorsFile(r.path, r.artifact, failure.File)
	} else if errors.As(err, &o.Violation) {
		o.Error, o.Line = "invalid", line
	} else {
		o.Intents = []json.RawMessage{}
	}
	for i, intent := range result.Intents {
		o.Intents = append(o.Intents, intent)
		if _, _, violation := r.manifest.CleanIntent(nil, intent); violation != nil {
			o.Invalid = append(o.Invalid, invalidIntent{i, violation})
		}
	}
	r.observations++
	r.intents, r.invalid, r.mostFuel = r.intents+len(o.Intents), r.invalid+len(o.Invalid), max(r.mostFuel, o.Fuel)
	if err != nil {
		r.failed++
	}
	if r.json {
		encoder := json.NewEncoder(r.out)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(o)
	}
	_, err = r.out.Write(r.describe(line, o))
	return err
}

func (r *tryReport) describe(line int, o tryOutcome) []byte {
	heading, input := "line "+strconv.Itoa(line), "observation"
	if line == 0 {
		heading, input = "start", "match data"
	}
	var text bytes.Buffer
	say := func(format string, args ...any) {
		fmt.Fprintf(&text, "%-10s %s\n", heading, withoutControls(fmt.Sprintf(format, args...)))
		heading = ""
	}
	switch {
	case o.Violation != nil:
		say("invalid %s: %v", input, o.Violation)
	case o.File != "":
		say("%s at %s:%d:%d: %s", o.Error, o.File, o.Line, o.Column, o.Message)
	case o.Error != "":
		say("%s: %s", o.Error, o.Message)
	default:
		say("%s, %s of the budget", counted(len(o.Intents), "intent"), r.share(o.Fuel))
	}
	for i, intent := range o.Intents {
		say("%s", intent)
		if len(o.Invalid) > 0 && o.Invalid[0].Index == i {
			say("  invalid: %v", o.Invalid[0].Violation)
			o.Invalid = o.Invalid[1:]
		}
	}
	if o.Dropped > 0 {
		say("%d more dropped, past maxIntentsPerCall", o.Dropped)
	}
	for _, logged := range o.Logs {
		say("log: %s", logged)
	}
	return text.Bytes()
}

func (r *tryReport) finish(runner *policyrunner.Runner) error {
	if r.json {
		return nil
	}
	summary := fmt.Sprintf("\n%s, %d failed. %s, %d invalid. The dearest call used %s of the budget (%d fuel).\n",
		counted(r.observations, "observation"), r.failed, counted(r.intents, "intent"), r.invalid, r.share(r.mostFuel), r.mostFuel)
	if runner.Restarts() > 0 {
		summary += fmt.Sprintf("The policy was killed and started afresh %s.\n", counted(runner.Restarts(), "time"))
	}
	if runner.GaveUp() {
		summary += "It was then given up on: in a match, the seat would fall back until the next deploy.\n"
	}
	_, err := io.WriteString(r.out, summary)
	return err
}

func (r *tryReport) share(fuel int64) string {
	return fmt.Sprintf("%.2f%%", 100*float64(fuel)/float64(r.manifest.Control.Policy.MsPerCall)/policyrunner.FuelPerMs)
}

// withoutControls keeps a policy's text from driving the terminal.
func withoutControls(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

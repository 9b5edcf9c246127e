package manifest

import (
	"bytes"
	"fmt"
	"regexp"
)

const (
	// MaxBytes bounds a manifest.
	MaxBytes = 2 << 20
	// MaxDepth bounds how deeply schema nodes nest, and so the data that they accept.
	MaxDepth = 32

	// maxProblems bounds the answer to a file of nonsense.
	maxProblems = 1000
)

var gameNaming = naming{"game id", regexp.MustCompile(`^[a-z][a-z0-9-]{0,47}$`),
	"use up to 48 lower-case letters, digits and hyphens, starting with a letter"}

// Parse checks a manifest. Its error is always Problems, and has all of them.
func Parse(data []byte) (*Manifest, error) {
	if len(data) > MaxBytes {
		return nil, tooLarge()
	}
	r := &reader{rules: map[ruleKey]compiledRule{}}
	var m *Manifest
	if root := r.decode(bytes.TrimPrefix(data, []byte("\ufeff"))); root != nil {
		m = r.manifest(root)
	}
	if more := r.count - maxProblems; more > 0 {
		r.problems = append(r.problems, Problem{wholeFile, fmt.Sprintf("there are %d more problems", more), "fix those above, and check again"})
	}
	if len(r.problems) > 0 {
		return nil, r.problems
	}
	if len(m.JSON) > MaxBytes { // 1e15 grows when it is written out, and what is stored must parse again
		return nil, tooLarge()
	}
	return m, nil
}

func tooLarge() Problems {
	return Problems{{wholeFile, fmt.Sprintf("it is larger than %d MiB", MaxBytes>>20), "shorten its skills and topics, or remove its indentation"}}
}

func (r *reader) manifest(v *value) *Manifest {
	if !r.record(v, "id", "version", "title", "doc", "tickRate", "teams", "roles", "errors", "opponents",
		"roleDocs", "topics", "intents", "observation", "view", "report", "event", "directive", "skills", "control",
		"limits?", "matchOptions?", "matchData?", "lobby?", "observer?", "observationScope?", "starters?", "signals?") {
		return nil
	}
	m := &Manifest{
		JSON:      r.compact(v),
		ID:        r.name(v.get("id"), gameNaming),
		Version:   r.label(v.get("version"), 64),
		Title:     r.label(v.get("title"), 200),
		Doc:       r.text(v.get("doc"), 6000),
		TickRate:  r.integer(v.get("tickRate"), 1, 1000),
		Teams:     r.root(v.get("teams"), Enum),
		Roles:     r.root(v.get("roles"), Enum),
		Errors:    r.root(v.get("errors"), Enum),
		Opponents: r.root(v.get("opponents"), Enum),
	}
	m.RoleDocs = r.roleDocs(v.get("roleDocs"), m.Roles)
	m.Signals = r.signals(v.get("signals"), m.Roles)
	m.Intents = r.intents(v.get("intents"), m)
	m.wire = wireUnion(m.Intents)
	m.Observation = r.observation(v.get("observation"), m.Signals != nil)
	m.View = r.node(v.get("view"), 1)
	m.Report = r.node(v.get("report"), 1)
	m.Event = r.event(v.get("event"))
	m.Directive = r.directive(v.get("directive"))
	m.Limits = r.settings(v.get("limits"))
	m.MatchOptions = r.settings(v.get("matchOptions"))
	m.MatchData = r.node(v.get("matchData"), 1)
	m.Lobby = r.node(v.get("lobby"), 1)
	m.Observer = r.node(v.get("observer"), 1)
	m.ObservationScope = r.observationScope(v.get("observationScope"), m.Roles)
	m.Topics = r.topics(v.get("topics"), m)
	m.Skills = r.skills(v.get("skills"), m.ID)
	m.Starters = r.starters(v.get("starters"), m)
	m.Control = r.control(v.get("control"), m)
	r.freeText(v, m)
	if m.Signals != nil && r.count == 0 {
		m.addSignals()
	}
	return m
}

package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/manifest/diff"
	"github.com/seatline/seatline/internal/surface"
)

const base = `{"id": "g", "version": "1", "title": "G", "doc": "A game.", "tickRate": 20,
  "teams": {"t": "enum", "values": ["red", "blue"]}, "roles": {"t": "enum", "values": ["lead", "wing"]},
  "errors": {"t": "enum", "values": ["no"]}, "opponents": {"t": "enum", "values": ["idle", "busy"]},
  "roleDocs": {"lead": "Leads.", "wing": "Helps."}, "topics": {"map": {"summary": "The map.", "text": "One.\nTwo.\nThree."}},
  "intents": {"add": {"roles": ["lead", "wing"], "params": {"n": {"t": "int", "min": 1, "max": 100}}, "doc": "Adds."}},
  "observation": {"t": "obj", "fields": {
    "alive": {"t": "bool"}, "sky": {"t": "enum", "values": ["day", "night"], "doc": "Above."},
    "tag": {"t": "str", "maxLength": 4}, "cells": {"t": "ints", "maxItems": 9, "min": 0, "max": 7}, "me": {"t": "id", "prefix": "u"},
    "orders": {"t": "list", "max": 3, "item": {"t": "union", "tag": "op", "variants": {"go": {"fields": {"x": {"t": "num", "min": 0, "max": 1.5}}}}}}}},
  "observationScope": {"sections": {"t": "enum", "values": ["near", "far"]}, "defaults": {"lead": ["near"], "wing": []}},
  "signals": {"kinds": {"help": {"roles": ["lead"], "params": {}, "doc": "Asks."}}, "cards": {"wing": [{"kind": "help"}]}},
  "view": {"t": "obj", "fields": {}}, "report": {"t": "obj", "fields": {"score": {"t": "bool"}}},
  "event": {"t": "obj", "fields": {"tick": {"t": "int", "min": 0, "max": 999}, "kind": {"t": "enum", "values": ["bell"]}}},
  "directive": {"t": "obj", "fields": {}}, "skills": [],
  "control": {"intents": {"perSecond": 200, "burst": 64}, "signals": {"perSecond": 1, "burst": 2, "maxOpen": 4, "ttlTicks": 50, "keepTicks": 5}}}`

// Each edit has the first change that it should give, with a "!" if that moves the policyHash.
var edits = [][3]string{
	{`"max": 100`, `"max": 50`, "!changed intents.add.params.n"},
	{`"roles": ["lead", "wing"]`, `"roles": ["lead"]`, "!removed intents.add.roles = wing"},
	{`"intents": {"add"`, `"intents": {"quit": {"roles": ["lead"], "params": {}, "doc": "Quits."}, "add"`, "!added intents.quit"},
	{`"alive": {"t": "bool"}`, `"alive": {"t": "opt", "item": {"t": "bool"}}`, "!changed observation.alive"},
	{`["day", "night"]`, `["day", "night", "dusk"]`, "!added observation.sky = dusk"},
	{`"maxLength": 4`, `"maxLength": 5`, "!changed observation.tag"},
	{`"maxItems": 9`, `"maxItems": 8`, "!changed observation.cells"},
	{`"prefix": "u"`, `"prefix": "v"`, "!changed observation.me"},
	{`"max": 3`, `"max": 4`, "!changed observation.orders"},
	{`"tag": "op"`, `"tag": "do"`, "!changed observation.orders[]"},
	{`1.5`, `2.5`, "!changed observation.orders[](go).x"},
	{`"wing": []`, `"wing": ["far"]`, "!added observationScope.defaults.wing"},
	{`"view":`, `"matchData": {"t": "obj", "fields": {}}, "view":`, "!added matchData"},
	{`"params": {}, "doc": "Asks."`, `"params": {"now": {"t": "bool"}}, "doc": "Asks."`, "!added intents."},
	{`["near", "far"]`, `["far", "near"]`, "reordered observationScope.sections"},
	{`["idle", "busy"]`, `["busy", "idle"]`, "reordered opponents"},
	{`Above.`, `Up.`, "changed observation.sky (doc)"},
	{`Adds.`, `Sums.`, "changed intents.add (doc)"},
	{`Two.`, `Deux.`, "changed topics.map.text"},
	{`"score"`, `"won"`, "added report.won"},
	{`"burst": 64`, `"burst": 32`, "changed control.intents.burst"},
}

func edited(t require.TestingT, chosen ...[3]string) *manifest.Manifest {
	text := base
	for _, edit := range chosen {
		require.Contains(t, text, edit[0])
		text = strings.Replace(text, edit[0], edit[1], 1)
	}
	m, err := manifest.Parse([]byte(text))
	require.NoError(t, err)
	return m
}

func TestEachEditIsFoundAtItsPath(t *testing.T) {
	assert.Empty(t, diff.Manifests(edited(t), edited(t)))
	for _, edit := range edits {
		changes := diff.Manifests(edited(t), edited(t, edit))
		require.NotEmpty(t, changes, edit[2])
		want, policy := strings.CutPrefix(edit[2], "!")
		assert.Contains(t, string(changes[0].Kind)+" "+changes[0].Path, want)
		assert.Equal(t, policy, changes[0].Policy, want)
	}
}

func TestAChangeIsBlamedExactlyWhenThePolicyHashMoves(t *testing.T) {
	some := rapid.SliceOfNDistinct(rapid.SampledFrom(edits), 0, 2, rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		from, to := edited(t, some.Draw(t, "from")...), edited(t, some.Draw(t, "to")...)
		changes, a, b := diff.Manifests(from, to), surface.New(from), surface.New(to)
		assert.Equal(t, a.PolicyHash != b.PolicyHash, slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Policy }))
		assert.Equal(t, a.Hash != b.Hash, len(changes) > 0)
	})
}

func TestLines(t *testing.T) {
	assert.Equal(t, []string{" One.", "-Two.", "+Deux.", " Three."}, diff.Change{Before: "One.\nTwo.\nThree.", After: "One.\nDeux.\nThree."}.Lines())
	assert.Equal(t, []string{"+(doc): Quits.", "+roles", "+  = lead", "+params"}, diff.Manifests(edited(t), edited(t, edits[2]))[0].Lines())
	assert.Empty(t, diff.Change{}.Lines())
}

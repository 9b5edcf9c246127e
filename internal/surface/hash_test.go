package surface_test

import (
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/surface"
)

func TestWhatMovesEachHash(t *testing.T) {
	const (
		bool1, bool2   = `"_": {"t": "bool"},`, `"_1": {"t": "num", "min": -1, "max": 1},`
		topic1, topic2 = `"openings": {"summary": "First moves.", "text": "Scout early."}`, `"maps/river": {"summary": "The river.", "text": "Hold the ford."}`
		move           = `"Move": {"roles": ["Lead"], "doc": "Differs from move by case.", "params": {}},`
	)
	base := surface.New(awkward(t))
	assert.Regexp(t, `^[0-9a-f]{64}$`, base.Hash)
	for name, edit := range map[string]struct {
		oldNew          []string
		surface, policy bool
	}{
		"spacing":          {[]string{`"tickRate": 20`, `"tickRate":   2e1`}, false, false},
		"order of members": {[]string{`"id": "awkward", "version": "2"`, `"version": "2", "id": "awkward"`}, false, false},
		"order of fields":  {[]string{bool1, "", bool2, bool2 + bool1}, true, false},
		"order of topics":  {[]string{topic1 + ", " + topic2, topic2 + ", " + topic1}, true, false},
		"order of intents": {[]string{move, "", `"move": {`, move + `"move": {`}, true, false},
		"order of values":  {[]string{`["day", "night"]`, `["night", "day"]`}, true, false},
		"a field's doc":    {[]string{"Units in sight.", "Visible units."}, true, false},
		"an intent's doc":  {[]string{"Has punctuation.", "Casts."}, true, false},
		"a topic":          {[]string{"Scout early.", "Scout late."}, true, false},
		"a skill":          {[]string{"Flank.", "Charge."}, true, false},
		"the version":      {[]string{`"version": "2"`, `"version": "3"`}, true, false},
		"the report":       {[]string{`"score"`, `"points"`}, true, false},
		"a budget":         {[]string{`"msPerCall": 7`, `"msPerCall": 8`}, true, false},
		"a param's range":  {[]string{`"max": 63`, `"max": 64`}, true, true},
		"an intent's role": {[]string{`["lead", "scout"]`, `["lead"]`}, true, true},
		"a required field": {[]string{bool1, `"_": {"t": "opt", "item": {"t": "bool"}},`}, true, true},
		"a union's tag":    {[]string{`"tag": "op"`, `"tag": "do"`}, true, true},
		"a signal's doc":   {[]string{"Ask for help.", "Call for help."}, true, false},
		"a signal's param": {[]string{`["scout"], "params": {}, "doc": "Ask`, `["scout"], "params": {"x": {"t": "bool"}}, "doc": "Ask`}, true, true},
		"match data":       {[]string{`"heights"`, `"depths"`}, true, true},
		"a section":        {[]string{`["army", "map"]`, `["army", "map", "gold"]`}, true, true},
		"default sections": {[]string{`"lead": ["army"]`, `"lead": ["map"]`}, true, true},
	} {
		s := surface.New(awkward(t, edit.oldNew...))
		assert.Equal(t, edit.surface, s.Hash != base.Hash, "surfaceHash after a change of %s", name)
		assert.Equal(t, edit.policy, s.PolicyHash != base.PolicyHash, "policyHash after a change of %s", name)
	}
}

// A release that moves this hash turns every saved policy stale.
func TestPolicyHashIsStableAcrossReleases(t *testing.T) {
	assert.Equal(t, "4300f1f9a85e19c4493f90dddba060d5727c41b09b78c7d6388e0f2e50c403d1", surface.New(awkward(t, withoutSignals...)).PolicyHash)
	assert.Equal(t, "b6d6800f4f638fe6c966a3d4abb05d3a48e44cb7d27514784b6f8754e9192b89", surface.New(awkward(t)).PolicyHash)
}

func TestReplicasDeriveTheSameSurface(t *testing.T) {
	m := awkward(t)
	shared := surface.New(m)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			stored := surface.New(parse(t, string(m.JSON)))
			assert.Equal(t, shared.Hash, stored.Hash)
			assert.Equal(t, discover(t, shared), discover(t, stored))
		})
	}
	group.Wait()
}

func scaled(n int) sized {
	return sized{kinds: 200 * n, roles: 6 * n, fields: 25 * n, events: 50 * n, values: 100 * n, sections: 6 * n, topics: 20 * n, nameLen: 24}
}

func TestNewAllocatesInProportionToTheManifest(t *testing.T) {
	allocated := func(n int) float64 {
		m := scaled(n).manifest(t)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		surface.New(m)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	assert.Less(t, allocated(10)/allocated(1), 15.0)
}

func BenchmarkNew(b *testing.B) {
	for _, n := range []int{1, 10} {
		m := scaled(n).manifest(b)
		b.Run(fmt.Sprint(len(m.Intents), " kinds"), func(b *testing.B) {
			b.SetBytes(int64(len(m.JSON)))
			for b.Loop() {
				surface.New(m)
			}
		})
	}
}

package policyrunner_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/policyrunner"
)

func BenchmarkThink(b *testing.B) {
	for _, name := range []string{"chase", "rts", "bfs"} {
		b.Run(name, readWorkload(b, name).bench)
	}
	var scripts map[string]string
	require.NoError(b, json.Unmarshal(perfFile(b, "fuel-scripts.json"), &scripts))
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		w := readWorkload(b, "chase")
		w.policy = js("function think(obs) { " + scripts[name] + " return []; }")
		b.Run(name, w.bench)
	}
}

func (w workload) bench(b *testing.B) {
	in, err := engine.Load(w.manifest, w.policy, 1)
	require.NoError(b, err)
	defer in.Close()
	var fuel int64
	for i := 0; b.Loop(); i++ {
		result, err := in.Think(w.observations[i%len(w.observations)], nil)
		require.NoError(b, err)
		fuel += result.Fuel
	}
	b.ReportMetric(float64(fuel)/float64(b.N), "fuel/op")
}

func BenchmarkLoad(b *testing.B) {
	w := readWorkload(b, "rts")
	for b.Loop() {
		in, err := engine.Load(w.manifest, w.policy, 1)
		require.NoError(b, err)
		in.Close()
	}
}

func BenchmarkOpen(b *testing.B) {
	for b.Loop() {
		e, err := policyrunner.Open(b.Context(), policyrunner.Config{})
		require.NoError(b, err)
		e.Close()
	}
}

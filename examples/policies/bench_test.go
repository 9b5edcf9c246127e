//go:build guests && linux

package policies_test

import (
	"crypto/rand"
	"fmt"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

// BenchmarkExamples reports processor time, children included, which a busy machine disturbs less than the clock.
func BenchmarkExamples(b *testing.B) {
	r := newRig(b)
	r.bench(b, "javascript", r.reference)
	for _, language := range languages {
		p := r.build(b, language)
		b.Run(language+"/compile", func(b *testing.B) { r.benchCompile(b, p) })
		b.Run(language+"/start-from-disk", func(b *testing.B) { r.benchStart(b, p) })
		r.bench(b, language, p)
	}
}

func (r *rig) bench(b *testing.B, name string, p policyrunner.Program) {
	policy := r.run(b, p, r.matchData)
	require.NoError(b, policy.Start()) // It also keeps the code in memory.
	b.Run(name+"/start", func(b *testing.B) { r.benchStart(b, p) })
	b.Run(name+"/tick", func(b *testing.B) {
		var fuel int64
		measure(b, func(i int) {
			result, err := policy.Think(r.observations[i%len(r.observations)], nil)
			require.NoError(b, err)
			fuel += result.Fuel
		})
		b.ReportMetric(float64(fuel)/float64(b.N), "fuel/op")
	})
	b.Run(name+"/memory", func(b *testing.B) {
		const instances = 500
		before := residentKiB(b)
		for range instances {
			policy := r.run(b, p, r.matchData)
			for i := range 100 {
				think(b, policy, r.observations[i%len(r.observations)], nil)
			}
		}
		b.ReportMetric(float64(residentKiB(b)-before)/instances, "KiB/instance")
		b.ReportMetric(0, "ns/op")
	})
}

func (r *rig) benchStart(b *testing.B, p policyrunner.Program) {
	measure(b, func(int) {
		policy := r.engine.Run(r.manifest, p, 1, r.matchData)
		require.NoError(b, policy.Start())
		policy.Close()
	})
}

// benchCompile changes the module's digest each time, so that no cache has it.
func (r *rig) benchCompile(b *testing.B, p policyrunner.Program) {
	m, err := wasm.Decode(p.Code)
	require.NoError(b, err)
	m.Customs = append(m.Customs, wasm.Custom{})
	measure(b, func(int) {
		m.Customs[len(m.Customs)-1].Name = rand.Text()
		in, err := r.engine.Load(r.manifest, policyrunner.Program{Runtime: p.Runtime, Code: m.Encode()}, 1)
		require.NoError(b, err)
		in.Close()
	})
	b.ReportMetric(float64(len(p.Code)), "module-bytes")
}

func measure(b *testing.B, work func(i int)) {
	before := processorNanos(b)
	for i := 0; b.Loop(); i++ {
		work(i)
	}
	b.ReportMetric(float64(processorNanos(b)-before)/1000/float64(b.N), "cpu-µs/op")
}

func processorNanos(b *testing.B) (total int64) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		require.NoError(b, syscall.Getrusage(who, &usage))
		total += usage.Utime.Nano() + usage.Stime.Nano()
	}
	return total
}

// residentKiB counts a page that instances share only once.
func residentKiB(b *testing.B) (size int) {
	debug.FreeOSMemory()
	_, rest, _ := strings.Cut(string(read(b, "/proc/self/smaps_rollup")), "Pss:")
	_, err := fmt.Sscan(rest, &size)
	require.NoError(b, err)
	return size
}

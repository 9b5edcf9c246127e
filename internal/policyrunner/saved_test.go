package policyrunner_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"io"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

// forge changes what is inside a state and keeps its checksum right.
func forge(t testing.TB, memory []byte, change func(plain []byte) []byte) []byte {
	r, err := gzip.NewReader(bytes.NewReader(memory[sha256.Size:]))
	require.NoError(t, err)
	plain, err := io.ReadAll(r)
	require.NoError(t, err)
	out := bytes.NewBuffer(bytes.Clone(memory[:sha256.Size]))
	w, _ := gzip.NewWriterLevel(out, gzip.BestSpeed)
	_, err = w.Write(change(plain))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.Bytes()
}

func TestForgedMemoryIsRefusedByName(t *testing.T) {
	m := game(t, smallHeap)
	runner := engine.Run(m, js(diesOnOne), 1, []byte(`{"size":7}`))
	defer runner.Close()
	reply(t, runner, 0)
	good := saved(t, runner)
	pagesAt := func(offset int, value byte) func([]byte) []byte {
		return func(plain []byte) []byte {
			plain[bytes.IndexByte(plain, '\n')+1+offset] ^= value
			return plain
		}
	}
	for want, change := range map[string]func([]byte) []byte{
		"larger than the policy's memory": func(plain []byte) []byte { return append(plain, make([]byte, 16<<20)...) },
		"larger than the memory may be":   pagesAt(1, 1),
		"size is impossible":              pagesAt(3, 1),
		"no longer starts as it did":      pagesAt(4, 1),
		"outside the memory":              pagesAt(11, 0x80),
		"cut short":                       func(plain []byte) []byte { return plain[:len(plain)-1] },
		"damaged":                         func(plain []byte) []byte { return append([]byte(`{"kills":-9,`), plain[1:]...) },
	} {
		require.ErrorContains(t, runner.Restore(forge(t, good, change)), want)
	}
	assert.Equal(t, "9", reply(t, runner, 0), "the running instance is untouched")
}

// FuzzRestore scribbles on a state. Whatever comes of that stays in its sandbox.
func FuzzRestore(f *testing.F) {
	for seed := range uint64(12) {
		f.Add(seed, uint8(seed*seed))
	}
	m, data := game(f, quick, smallHeap), []byte(`{"size":7}`)
	first := engine.Run(m, js(restless), 1, data)
	defer first.Close()
	_, err := first.Think(observation(3), nil)
	require.NoError(f, err)
	good := saved(f, first)
	f.Fuzz(func(t *testing.T, seed uint64, scribbles uint8) {
		random := rand.New(rand.NewPCG(seed, 0))
		runner := engine.Run(m, js(restless), 1, data)
		defer runner.Close()
		_ = runner.Restore(forge(t, good, func(plain []byte) []byte {
			for range scribbles {
				plain[random.IntN(len(plain))] = byte(random.Uint32())
			}
			return plain
		}))
		for n := range 4 {
			if _, err := runner.Think(observation(n), nil); err != nil {
				_ = asError(t, err)
			}
		}
		assert.Equal(t, "8", reply(t, run(t, diesOnOne), 0))
	})
}

func BenchmarkMemory(b *testing.B) {
	read := func(name string) []byte {
		data, err := os.ReadFile("../../examples/tag/" + name)
		require.NoError(b, err)
		return data
	}
	m, err := manifest.Parse(read("manifest.json"))
	require.NoError(b, err)
	for _, starter := range []string{"simple.js", "planner.js"} {
		program, err := engine.Build(b.Context(), m, policyrunner.Artifact{From: "tag-strategy/" + starter})
		require.NoError(b, err)
		runner := engine.Run(m, program, 1, read("match-data.json"))
		defer runner.Close()
		for line := range bytes.Lines(read("observations.jsonl")) {
			_, err := runner.Think(line, nil)
			require.NoError(b, err)
		}
		memory := saved(b, runner)
		b.Run(starter+"/save", func(b *testing.B) {
			for b.Loop() {
				saved(b, runner)
			}
			b.ReportMetric(float64(len(memory)), "bytes")
		})
		b.Run(starter+"/restore", func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, runner.Restore(memory))
			}
		})
	}
}

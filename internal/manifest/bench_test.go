package manifest_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
)

// BenchmarkGuard sets the guard beside its alternatives: a guard on a token reader, and decoding then validating.
func BenchmarkGuard(b *testing.B) {
	for _, name := range workloads {
		m, observations := workload(b, name)
		benchmarkGuard(b, name+"/1x", m.Observation, observations[0])

		var source struct {
			Observation jsontext.Value `json:"observation"`
		}
		require.NoError(b, json.Unmarshal(m.JSON, &source))
		ten := node(b, `{"t":"list","max":10,"item":`+string(source.Observation)+"}")
		benchmarkGuard(b, name+"/10x", ten, slices.Concat([]byte("["), bytes.Join(observations[:10], []byte(",")), []byte("]")))
	}
}

func benchmarkGuard(b *testing.B, name string, n *manifest.Node, src []byte) {
	run := func(way string, accepts func() bool) {
		b.Run(name+"/"+way, func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			b.ReportAllocs()
			for b.Loop() {
				if !accepts() {
					b.Fatal("refused")
				}
			}
		})
	}
	run("guard", func() bool { return n.Guard(src, nil) == nil })

	dst := make([]byte, 0, len(src))
	run("clean", func() bool {
		_, violation := n.Clean(dst, src)
		return violation == nil
	})

	var buffer bytes.Buffer
	decoder, lax := jsontext.NewDecoder(&buffer), jsontext.AllowDuplicateNames(true)
	tokens := newTokenGuard(b, n)
	run("tokens", func() bool {
		buffer = *bytes.NewBuffer(src)
		decoder.Reset(&buffer, lax)
		return tokens.accepts(decoder)
	})

	schema := validator(b, n)
	run("jsonschema", func() bool {
		var v any
		return json.Unmarshal(src, &v) == nil && schema.Validate(v) == nil
	})
}

// BenchmarkParse shows that cost follows size: the bytes a second should hold from one size to the next.
func BenchmarkParse(b *testing.B) {
	for _, kinds := range []int{100, 1000, 10_000} {
		var intents strings.Builder
		for i := range kinds {
			fmt.Fprintf(&intents, `"k%d":{"roles":["pilot"],"doc":"","params":{"at":%s}},`, i, point)
		}
		source := []byte(edited(b, `"move": {`, intents.String()+`"move": {`))
		b.Run(fmt.Sprint(kinds), func(b *testing.B) {
			b.SetBytes(int64(len(source)))
			for b.Loop() {
				_, err := manifest.Parse(source)
				require.NoError(b, err)
			}
		})
	}
}

package portable_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/commanders/portable"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/surface"
)

var (
	game   = &surface.Surface{Manifest: &manifest.Manifest{ID: "duel"}, Hash: "s", PolicyHash: "p"}
	script = policyrunner.Program{Runtime: "js", Code: []byte("function think() { return [] } // é<\u2028")}
	module = policyrunner.Program{Runtime: "wasm", Code: []byte("\x00asm\xff")}
)

func pack(t testing.TB, id string, program policyrunner.Program) jsontext.Value {
	data, err := portable.Pack(portable.Label{Game: id, Role: "lead", Author: "c_1", CreatedAt: time.Unix(0, 0)},
		matches.SavedPolicy{Program: program, Source: []byte(`{"runtime":"js"}`), PolicyHash: "old", SurfaceHash: "s"})
	require.NoError(t, err)
	return data
}

func TestRoundTripHoweverItWasSaved(t *testing.T) {
	for _, program := range []policyrunner.Program{script, module} {
		data := pack(t, "duel", program)
		pretty := data.Clone()
		require.NoError(t, pretty.Indent())
		for _, saved := range [][]byte{data, append([]byte("\ufeff"), bytes.ReplaceAll(pretty, []byte("\n"), []byte("\r\n"))...)} {
			p, err := portable.Unpack(saved, game, "lead")
			require.NoError(t, err)
			require.Equal(t, &matches.SavedPolicy{Program: program, Source: data, PolicyHash: "old", SurfaceHash: "s", Foreign: true}, p)
		}
	}
}

func TestEveryChangedByteIsRefused(t *testing.T) {
	data := pack(t, "duel", script)
	for i := range data {
		altered := data.Clone()
		altered[i] ^= 1
		_, err := portable.Unpack(altered, game, "lead")
		require.True(t, fault.Is(err, fault.Invalid), "byte %d: %v", i, err)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for cause, data := range map[string][]byte{
		"another game":      pack(t, "chess", script),
		"not a JSON object": pack(t, "duel", script)[:50],
		"not in the format": []byte(`{"format":"other"}`),
		"larger than":       make([]byte, 4<<20),
	} {
		_, err := portable.Unpack(data, game, "lead")
		require.ErrorContains(t, err, cause)
	}
	_, err := portable.Unpack(pack(t, "duel", script), game, "wing")
	require.ErrorContains(t, err, "another role")
}

func FuzzUnpack(f *testing.F) {
	f.Add([]byte(pack(f, "duel", script)))
	f.Add([]byte(pack(f, "duel", module)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := portable.Unpack(data, game, "lead"); err != nil {
			require.True(t, fault.Is(err, fault.Invalid), "%v", err)
		} else {
			require.Contains(t, []policyrunner.Program{script, module}, p.Program)
		}
	})
}

package manifest_test

import (
	"bytes"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/manifest/pattern"
)

// tokenGuard is the guard as it would be on jsontext's token reader, kept to show what the scanner buys.
// It is cut down in the reader's favour: only the workloads' nodes, fields in declared order, no escapes, no sink.
type tokenGuard struct {
	*manifest.Node
	children []tokenGuard
	pattern  *pattern.Pattern
}

func newTokenGuard(b *testing.B, n *manifest.Node) tokenGuard {
	g := tokenGuard{Node: n}
	for _, f := range n.Fields {
		g.children = append(g.children, newTokenGuard(b, f.Node))
	}
	if n.Item != nil {
		g.children = append(g.children, newTokenGuard(b, n.Item))
	}
	if n.Pattern != "" {
		var err *pattern.Error
		g.pattern, _, err = pattern.Compile(n.Pattern, n.MaxLength)
		require.Nil(b, err)
	}
	return g
}

func (g *tokenGuard) accepts(d *jsontext.Decoder) bool {
	switch g.Type {
	case manifest.Obj:
		if !readKind(d, '{') {
			return false
		}
		for i := range g.Fields {
			if string(readText(d)) != g.Fields[i].Name || !g.children[i].accepts(d) {
				return false
			}
		}
		return readKind(d, '}')
	case manifest.List:
		if !readKind(d, '[') {
			return false
		}
		for items := 0; d.PeekKind() != ']'; items++ {
			if items == g.MaxItems || !g.children[0].accepts(d) {
				return false
			}
		}
		return readKind(d, ']')
	case manifest.Int:
		token, err := d.ReadToken()
		if err != nil || token.Kind() != '0' {
			return false
		}
		v, err := token.Int()
		return err == nil && float64(v) >= g.Min && float64(v) <= g.Max
	case manifest.Enum:
		text := readText(d)
		return slices.ContainsFunc(g.Values, func(v string) bool { return v == string(text) })
	default:
		text := readText(d)
		return text != nil && (len(text) <= g.MaxLength || utf8.RuneCount(text) <= g.MaxLength) && g.pattern.Match(text)
	}
}

func readKind(d *jsontext.Decoder, kind jsontext.Kind) bool {
	token, err := d.ReadToken()
	return err == nil && token.Kind() == kind
}

func readText(d *jsontext.Decoder) []byte {
	v, err := d.ReadValue()
	if err != nil || v[0] != '"' || bytes.IndexByte(v, '\\') >= 0 {
		return nil
	}
	return v[1 : len(v)-1]
}

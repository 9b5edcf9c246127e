package agentapi

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var frontMatters = map[string]string{
	"---\nname: a\ndescription: b\n---\nText":                                    `{"name":"a","description":"b"}`,
	"\ufeff---\r\nname: a\r\ndescription: >-\r\n  b\r\n  c\r\n---":               `{"name":"a","description":"b c"}`,
	"---\nname: a\ndescription: b\nmetadata: {since: 2026-01-02, n: [1]}\n---\n": `{"name":"a","description":"b","metadata":{"since":"2026-01-02","n":[1]}}`,
	"---\nname: a\ndescription: first: this\n---\n":                              `null`,
	"---\nname: a\n---\n":                          `null`,
	"---\nname: &x a\ndescription: *x\n---\n":      `null`,
	"---\nname: a\ndescription: b\nn: .nan\n---\n": `null`,
	"---\n\n---\n":                                 `null`,
	"name: a\ndescription: b\n":                    `null`,
}

func TestFrontMatterIsPassedOnWholeOrNotAtAll(t *testing.T) {
	for text, want := range frontMatters {
		got, err := json.Marshal(frontMatter(text))
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got), text)
	}
}

func FuzzFrontMatter(f *testing.F) {
	for text := range frontMatters {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := json.Marshal(frontMatter(text))
		require.NoError(t, err)
	})
}

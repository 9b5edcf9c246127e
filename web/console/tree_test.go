package console_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/webtest"
)

func drawTree(t *testing.T, text string) webtest.Document {
	var out strings.Builder
	require.NoError(t, console.Tree([]byte(text)).Render(t.Context(), &out))
	return webtest.Parse(out.String())
}

func TestATreeKeepsOrderAndDigitsAndIsBounded(t *testing.T) {
	assert.Equal(t, `z 76561198000000001a [1]0 "<b>"e {0}`, drawTree(t, `{"z":76561198000000001,"a":["<b>"],"e":{}}`).Text(""))
	assert.Contains(t, drawTree(t, "["+strings.Repeat("0,", 9999)+"0]").Text(""), "and 5,001 more")
	assert.Less(t, drawTree(t, strings.Repeat("[", 5000)+strings.Repeat("]", 5000)).Count("details"), 40)
	assert.Equal(t, 1, drawTree(t, `{"a":1} x`).Count("pre"))
}

func FuzzTree(f *testing.F) {
	for _, seed := range []string{`{"<img>":"<img>"}`, `[1,`, `{"a"`, `<img>`, ``, `[}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { assert.Zero(t, drawTree(t, text).Count("img")) })
}

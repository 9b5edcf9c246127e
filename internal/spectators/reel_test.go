package spectators

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/matches"
)

// crowd is a channel with readers and no source.
func crowd(n int) (*Hub, *channel, []*Reader) {
	h, c := &Hub{}, &channel{readers: map[*Reader]struct{}{}, stop: func() {}}
	readers := make([]*Reader, n)
	for i := range readers {
		readers[i] = &Reader{events: make(chan []byte, queued), dropped: make(chan struct{}), channel: c}
		c.readers[readers[i]] = struct{}{}
	}
	return h, c, readers
}

// arena is a view of about 2 KB in which a few numbers move.
func arena(tick int) matches.Shot {
	return matches.Shot{Tick: int64(tick), View: fmt.Appendf(nil, `{"tick":%d,"red":{"x":%d,"y":3},"walls":[%s0]}`, tick, tick%64, strings.Repeat("117,", 500))}
}

func TestReadersShareOneEncodingAndASlowOneIsDropped(t *testing.T) {
	h, c, readers := crowd(500)
	slow := readers[499]
	for tick := range queued + 1 {
		h.show(c, arena(tick))
		first := <-readers[0].events
		for _, r := range readers[1:499] {
			require.Same(t, &first[0], &(<-r.events)[0])
		}
	}
	assert.Len(t, c.readers, 499)
	assert.NotContains(t, c.readers, slow)
	_, open := <-slow.dropped
	assert.False(t, open)
}

func TestKeyframesAndDeltasAddUpToEachView(t *testing.T) {
	leaf := rapid.SampledFrom([]string{`1`, `9007199254740991`, `0.25`, `"<a>"`, `true`, `[]`, `[1,2]`, `[{"a":1}]`, `[{"b":1}]`, `{}`, `{"a":1}`, `{"b":{"c":[2]}}`})
	rapid.Check(t, func(t *rapid.T) {
		var r reel
		var shown []byte
		for range 20 {
			members := []string{`"pad":"` + strings.Repeat("-", 80) + `"`}
			for name, value := range rapid.MapOf(rapid.SampledFrom([]string{"a", "b", "c"}), leaf).Draw(t, "view") {
				members = append(members, `"`+name+`":`+value)
			}
			view := "{" + strings.Join(members, ",") + "}"
			var sent []byte
			r, sent = r.advance(matches.Shot{View: []byte(view)})
			var data struct {
				View  jsontext.Value `json:"view"`
				Patch jsontext.Value `json:"patch"`
			}
			_, text, _ := bytes.Cut(sent, []byte("data: "))
			err := json.Unmarshal(text, &data)
			if require.NoError(t, err); data.Patch != nil {
				data.View, err = jsonpatch.MergePatch(shown, data.Patch)
				require.NoError(t, err)
			}
			shown = data.View
			require.JSONEq(t, view, string(shown))
		}
	})
}

// BenchmarkShow is the cost of encoding one shot and handing it to every reader.
func BenchmarkShow(b *testing.B) {
	for _, n := range []int{1, 500} {
		b.Run(fmt.Sprint(n, " readers"), func(b *testing.B) {
			h, c, readers := crowd(n)
			for tick := 0; b.Loop(); tick++ {
				h.show(c, arena(tick))
				for _, r := range readers {
					<-r.events
				}
			}
		})
	}
}

package player

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// Actions lets a test try every one.
func Actions() []string { return slices.Sorted(maps.Keys(actions)) }

func TestAPauseSaysWhoWhyAndSinceWhen(t *testing.T) {
	since := time.Date(2027, 1, 4, 9, 30, 0, 0, time.UTC)
	var out strings.Builder
	require.NoError(t, seat(&pb.SeatConsole{Phase: "match", Paused: []*pb.PausedSeat{{
		Seat:  &pb.Seat{Team: "blue", Role: "wing"},
		Pause: &pb.Pause{Why: "agent_absent", Since: timestamppb.New(since), Until: timestamppb.New(since.Add(time.Minute))},
	}}}, "live", "ready").Render(t.Context(), &out))
	assert.Regexp(t, `paused for Wing on team Blue.*Its AI is away.*4 Jan, 09:30 UTC.*plays on.*at 09:31:00 UTC`, out.String())
}

func FuzzPlainly(f *testing.F) {
	for text, want := range map[string]string{
		`{}`: "", ``: "", `{"a":`: `{"a":`, `"\u202e"`: "⟨U+202E⟩",
		`{"maxAdd":7,"avoid":[1,2.5],"at":{"x":true}}`: "Max add: 7, Avoid: (1, 2.5), At: (X: yes)",
	} {
		assert.Equal(f, want, plainly(text))
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		assert.False(t, strings.ContainsAny(plainly(text), "\x00\r\u202e\u2066\u2028\u200b"))
	})
}

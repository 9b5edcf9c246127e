package tag

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/tag/watch"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

// open waits for the host to have a match.
func (h hosting) open(t *testing.T) (id string) {
	servicetest.Eventually(t, "a match is open", func() bool {
		return h.desk.with(func(m *game.Match) error { id = m.ID(); return nil }) == nil
	})
	return id
}

func TestAHumanPlaysAgainstTheAgentAsAnotherOwner(t *testing.T) {
	h := hosted(t, HostConfig{})
	dash := jsontext.Value(`{"kind":"dash"}`)
	assert.ErrorIs(t, h.desk.Play(t.Context(), dash), errNoSeat)
	require.NoError(t, h.desk.SetMode(t.Context(), watch.Against))
	match := h.studio.Match(h.open(t))
	assert.Equal(t, "human", match.GetSeats()[2].GetController())
	assert.False(t, match.GetSameOwnerOpposed())
	assert.ErrorIs(t, h.desk.Reseat(t.Context(), true), errOpposed)
	assert.ErrorIs(t, h.desk.Play(t.Context(), dash), game.ErrNotStarted)

	h.agent.Begin()
	servicetest.Eventually(t, "the human dashes", func() bool { return h.desk.Play(t.Context(), dash) == nil })
	assert.ErrorIs(t, h.desk.Play(t.Context(), dash), game.Refusal("dash_not_ready"))
}

func TestAMatchWithHumansBotsAndSignalsReplays(t *testing.T) {
	h := hosted(t, HostConfig{Ticks: 80})
	require.NoError(t, h.desk.SetMode(t.Context(), watch.Beside))
	id := h.open(t)
	require.NoError(t, h.desk.Start(t.Context()))
	servicetest.Eventually(t, "the human steers", func() bool {
		return h.desk.Play(t.Context(), jsontext.Value(`{"kind":"steer","dx":1,"dy":-1}`)) == nil
	})
	require.NoError(t, h.desk.Play(t.Context(), encode(t, askPrize)))
	require.ErrorIs(t, h.desk.Play(t.Context(), jsontext.Value(`{"kind":"move","x":99,"y":0}`)), errMalformed)
	servicetest.Eventually(t, "the match ends", func() bool { return h.studio.Match(id).GetState() == "ended" })

	match, record := h.studio.Match(id), h.studio.Record(id)
	assert.Empty(t, match.GetWithheld())
	assert.Regexp(t, `"red","player","signal",\{"kind":"signal_update","id":"sg_1","update":"ack"\},"fallback"`, record)
	rebuilt, err := game.Rebuild(t.Context(), Definition, game.SetupOf(match), nil, func(yield func([]byte, error) bool) {
		for _, entry := range record {
			if !yield([]byte(entry), nil) {
				return
			}
		}
	}, 80)
	require.NoError(t, err)
	assert.Equal(t, 4, rebuilt.Digests)
}

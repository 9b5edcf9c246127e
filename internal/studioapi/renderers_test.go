package studioapi_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestARendererBelongsToOneEnvironmentAndABadOneReplacesNothing(t *testing.T) {
	s, studio := start(t)
	stored := func(of *servicetest.Studio) string {
		return ok(t, of.Games.GetRenderer, &pb.GetRendererRequest{Game: tally}).GetScript()
	}
	_, err := studio.PublishWithRenderer(t.Context(), []byte(servicetest.Manifest()), "function render() {}")
	require.NoError(t, err)
	live := *studio
	live.Key = studio.LiveKey
	assert.Empty(t, stored(live.Via(s.API, game.WebSocket)))

	tooLarge := strings.Repeat(" ", tenants.MaxRendererBytes+1)
	assert.ErrorContains(t, errOf(studio.Games.SetRenderer(t.Context(), &pb.SetRendererRequest{Game: tally, Script: tooLarge})), "the limit is 262144")
	assert.ErrorContains(t, errOf(studio.Games.SetRenderer(t.Context(), &pb.SetRendererRequest{Game: tally, Script: "\x00"})), "NUL")
	refused(t, errOf(studio.Games.SetRenderer(t.Context(), &pb.SetRendererRequest{Game: "none", Script: "x"})), notFound)
	assert.Equal(t, "function render() {}", stored(studio))

	ok(t, studio.Games.SetRenderer, &pb.SetRendererRequest{Game: tally})
	assert.Empty(t, stored(studio))
}

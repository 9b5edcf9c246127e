package player_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

func TestAStreamSendsOnlyWhatHasChangedAndEndsWithItsSession(t *testing.T) {
	r := start(t)
	scout := r.studio.Commander("Scout")
	page := r.open(scout, "/settings")
	events := r.listen(r.me, page)
	parts, _, open := events.reading()
	require.True(t, open)
	assert.Empty(t, parts)

	r.update(&pb.UpdateCommanderRequest{Commander: scout.GetId(), Name: new("Ranger")})
	for open && len(parts) == 0 {
		parts, _, open = events.reading()
	}
	assert.Equal(t, []string{"roster", "title"}, slices.Sorted(maps.Keys(parts)))

	page.Press("sign-out", nil)
	r.update(&pb.UpdateCommanderRequest{Commander: scout.GetId(), Name: new("Secret")})
	var end string
	for open {
		parts, end, open = events.reading()
		assert.Empty(t, parts)
	}
	assert.Contains(t, end, "signed out")
	assert.Contains(t, r.listen(r.me, page).end(), "signed out")
}

func TestAnOwnersOldestStreamGivesWayAndAllEndWithTheReplica(t *testing.T) {
	r := start(t)
	page := r.open(r.studio.Commander("Scout"), "")
	stranger := r.Visitor("someone-else")
	all := []*stream{r.listen(stranger, stranger.Get(r.URL))}
	for range 5 {
		all = append(all, r.listen(r.me, page))
	}
	assert.Contains(t, all[1].end(), "too many places")

	r.service.API.Stop()
	for _, events := range slices.Delete(all, 1, 2) {
		assert.Empty(t, events.end(), "it ends cleanly and with no reason, so the script tries another replica")
	}
}

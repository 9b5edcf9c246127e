package cards

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table/tabletest"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// stands are the spectators of the match in which blue holds the marked card.
type stands struct {
	// entitled have blue's view or the observer's, live. The public has the same two, which wait for the end.
	entitled, public []*servicetest.Spectator
	// sides have the view of red, of green and of gold.
	sides []*servicetest.Spectator
	// tokens has those of the sides and of the public.
	tokens []string
}

func fillStands(t *testing.T, s *servicetest.Service, studio *servicetest.Studio, match string) (all stands) {
	watch := func(grant args) *servicetest.Spectator {
		grant["match"] = match
		granted := tabletest.Caller{URL: s.API.URL, Token: studio.Key}.OK(t, "SpectatorService/GrantSpectator", grant)
		token := granted.Get("token").(string)
		all.tokens = append(all.tokens, token)
		return servicetest.Spectate(t, &pb.GrantSpectatorResponse{Url: granted.Get("url").(string), Token: token})
	}
	all.entitled = append(all.entitled, watch(args{"team": "blue", "owner": "owner-blue"}), watch(args{"observer": true, "owner": "referee"}))
	all.tokens = nil
	all.public = append(all.public, watch(args{"team": "blue", "public": true}), watch(args{"observer": true, "public": true}))
	for _, team := range []string{"red", "green", "gold"} {
		all.sides = append(all.sides, watch(args{"team": team, "owner": "owner-" + team}))
	}
	return all
}

// checkLive is for the third round, while the card lies face down.
func (all stands) checkLive(t *testing.T) {
	for _, s := range all.entitled {
		s.Until("those who may see the card do", func(seen servicetest.Seen) bool { return strings.Contains(seen.View, `"laid":"`+markedCard) })
	}
	for _, s := range all.sides {
		s.Until("a side's view is served", func(seen servicetest.Seen) bool { return strings.Contains(seen.View, `"round":3`) })
	}
	for _, s := range all.public {
		require.NotContains(t, s.Until("", func(servicetest.Seen) bool { return true }).Raw, "hand")
	}
}

func (all stands) checkEnded(t *testing.T, seed int64) {
	for _, s := range all.sides {
		seen := s.Until("the stream ends with the match", func(seen servicetest.Seen) bool { return seen.Closed })
		assert.NotContains(t, seen.Raw, markedDigits)
		assert.NotContains(t, seen.Raw, fmt.Sprint(seed))
	}
}

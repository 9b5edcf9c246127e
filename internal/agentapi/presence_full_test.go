//go:build full

package agentapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

// A wait that stayed open would keep the agent present for 44 s and then 30 s more.
func TestADisconnectOnAnOlderRevisionEndsPresence(t *testing.T) {
	r, match := inMatch(t)
	r.hangUpOnWaits()
	window := int64(matches.PresenceWindow.Seconds()) * int64(match.Created().GetMatch().GetTickRate())
	for _, tick := range []int64{window / 3, window * 2 / 3} {
		match.Until("time has passed", func(s *servicetest.State) bool { return s.Tick >= tick })
	}
	seat := game.Seat{Team: "red", Role: "lead"}
	match.Do(func(s *servicetest.State) { assert.Equal(t, "live", s.Seats[seat].Driver) })
	match.Until("the bot drives", func(s *servicetest.State) bool { return s.Seats[seat].Driver == "bot" })
}

//go:build full && unix

package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

const roundTrip = 100 * time.Millisecond

var carriers = []string{"websocket", "grpc", "unary"}

func TestTagOverASlowLink(t *testing.T) {
	t.Parallel()
	d := deploy(t)
	for _, carrier := range carriers {
		t.Run(carrier, func(t *testing.T) {
			t.Parallel()
			const ticks = 300
			tb := hostTag(t, d.newStudio(t).via(newProxy(t, d.front.address, roundTrip)), ticks, "--carrier", carrier)
			agent := tb.connect(t)
			deployPolicy(t, agent, stampPolicy)
			agent.Begin()
			began := time.Now()
			calls := newLedger(t, agent)
			calls.play(5)
			end := awaitEnd(t, agent)
			took := time.Since(began)

			assert.Equal(t, ticks, number(t, end, "tick"))
			played := tb.finalRecord()
			calls.check(played)
			logPace(t, ticks, took, requireStampsInOrder(t, played))
		})
	}
}

func TestALinkCutForTenSeconds(t *testing.T) {
	t.Parallel()
	d := deploy(t)
	for _, carrier := range carriers {
		for name, cut := range map[string]condition{"black hole": stalled, "reset": reset} {
			t.Run(carrier+", "+name, func(t *testing.T) {
				t.Parallel()
				link := newProxy(t, d.front.address, roundTrip)
				playThroughCut(t, hostTag(t, d.newStudio(t).via(link), 560, "--carrier", carrier), link, cut)
			})
		}
	}
}

func playThroughCut(t *testing.T, tb *table, link *proxy, cut condition) {
	// The hard bot gives an order in any position; the others may have nothing to say for seconds.
	_, err := tb.studio.Matches.UpdateSeat(t.Context(), &pb.UpdateSeatRequest{
		Match: tb.Match, Seat: &pb.Seat{Team: "red", Role: "player"}, Settings: &pb.Settings{BotLevel: new("hard")},
	})
	require.NoError(t, err)
	agent := tb.connect(t)
	deployPolicy(t, agent, stampPolicy)
	agent.Begin()
	calls := newLedger(t, agent)
	calls.play(3)

	// One move can reach the game but not be reported, and the next cannot reach it.
	link.set(stalled, flowing)
	calls.send()
	time.Sleep(500 * time.Millisecond)
	link.set(cut, cut)
	calls.send()
	time.Sleep(10 * time.Second)
	link.set(flowing, flowing)

	calls.play(3)
	calls.repeatAll()
	awaitEnd(t, agent)

	played := tb.finalRecord()
	calls.check(played)
	assert.NotZero(t, calls.repeats, "the cut disturbed no call")
	requireStampsInOrder(t, played)
	fallback, policy := played.from("fallback"), played.from("policy")
	require.NotEmpty(t, fallback, "no bot played while the link was down")
	assert.Greater(t, policy[len(policy)-1].tick, fallback[0].tick, "the policy never got the seat back")
	assert.Regexp(t, `live bot .*live`, played.drivers(t))
}

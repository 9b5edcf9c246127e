package studioapi

import (
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
)

func TestAnAnswerKeepsOnlyTheNewestEpoch(t *testing.T) {
	a := newAnswer(&v1.Uplink{Matches: []*v1.MatchUplink{{Match: "a"}, {Match: "b"}}})
	down := func(epoch, n, received int64) *v1.MatchDownlink {
		return &v1.MatchDownlink{Match: "a", Epoch: epoch, Received: received, Commands: []*v1.Command{{N: n}}}
	}
	a.merge(&v1.MatchDownlink{Match: "a", Epoch: 1, Received: 8})
	assert.False(t, a.news, "an acknowledgement alone does not end a parked call")
	for _, d := range []*v1.MatchDownlink{down(1, 7, 9), down(2, 1, 4), down(1, 8, 10), down(2, 2, 5)} {
		a.merge(d)
	}
	assert.True(t, a.news)
	entries := a.downlink().GetMatches()
	assert.Equal(t, []int64{2, 5}, []int64{entries[0].GetEpoch(), entries[0].GetReceived()})
	assert.Equal(t, []int64{1, 2}, each(entries[0].GetCommands(), (*v1.Command).GetN))
	assert.Equal(t, "busy", entries[1].GetError().GetCode())
}

package studioapi

import (
	"cmp"
	"context"
	"time"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

const (
	maxPark = 25 * time.Second
	// firstAnswerWait outlasts a takeover. Once one match has answered, the others get only stragglerWait.
	firstAnswerWait = 10 * time.Second
	stragglerWait   = 250 * time.Millisecond
	heartbeatEvery  = time.Second
)

// Exchange is the unary carrier: a connection that lasts for one call.
func (s *linkService) Exchange(ctx context.Context, up *v1.Uplink) (*v1.Downlink, error) {
	if err := checkUplink(up); err != nil || len(up.GetMatches()) == 0 {
		return &v1.Downlink{}, err
	}
	c := s.connect(ctx, principal(ctx).Tenant)
	defer c.close()
	answer := newAnswer(up)
	c.take(up)

	began := time.Now()
	parkUntil := began.Add(min(time.Duration(up.GetWaitMs())*time.Millisecond, maxPark))
	giveUp, beat := latest(parkUntil, began.Add(firstAnswerWait)), began.Add(heartbeatEvery)
	for c.ctx.Err() == nil {
		now := time.Now()
		if answer.news {
			parkUntil = now
		}
		if answer.missing < len(answer.byMatch) {
			patience := stragglerWait
			if answer.missing == 0 {
				patience = 0
			}
			giveUp = earliest(giveUp, latest(parkUntil, now).Add(patience))
		}
		if !now.Before(giveUp) {
			break
		}
		// A parked call is the game's heartbeat.
		if !now.Before(beat) {
			c.take(heartbeats(up))
			beat = now.Add(heartbeatEvery)
		}
		waiting, cancel := context.WithDeadline(c.ctx, earliest(giveUp, beat))
		batch, _ := c.out.Take(waiting)
		cancel()
		for _, down := range batch {
			answer.merge(down)
		}
	}
	// The key may have been revoked while the call was parked.
	if time.Since(began) > keyFreshFor {
		if _, err := s.keys.Authenticate(ctx, callKey(ctx)); err != nil {
			return nil, err
		}
	}
	return answer.downlink(), ctx.Err()
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func heartbeats(up *v1.Uplink) *v1.Uplink {
	return &v1.Uplink{Matches: each(up.GetMatches(), func(m *v1.MatchUplink) *v1.MatchUplink {
		return &v1.MatchUplink{Match: m.GetMatch(), Epoch: m.GetEpoch(), N: m.GetN(), Newest: m.GetNewest(), Tick: m.GetTick()}
	})}
}

// answer gathers downlinks into one entry for each match of a call.
type answer struct {
	order   []string
	byMatch map[string]*v1.MatchDownlink
	missing int
	// news is set by a command, a result or an error.
	news   bool
	weight int
}

func newAnswer(up *v1.Uplink) *answer {
	a := &answer{byMatch: map[string]*v1.MatchDownlink{}}
	for _, m := range up.GetMatches() {
		if _, listed := a.byMatch[m.GetMatch()]; !listed {
			a.order, a.byMatch[m.GetMatch()] = append(a.order, m.GetMatch()), nil
		}
	}
	a.missing = len(a.order)
	return a
}

func (a *answer) merge(down *v1.MatchDownlink) {
	merged := a.byMatch[down.GetMatch()]
	if merged == nil {
		a.missing--
	}
	if merged == nil || down.GetEpoch() > merged.GetEpoch() {
		merged = &v1.MatchDownlink{Match: down.GetMatch(), Epoch: down.GetEpoch()}
		a.byMatch[down.GetMatch()] = merged
	}
	merged.Result, merged.Error = cmp.Or(down.GetResult(), merged.GetResult()), cmp.Or(merged.GetError(), down.GetError())
	a.news = a.news || merged.GetResult() != nil || merged.GetError() != nil || len(down.GetCommands()) > 0
	if down.GetEpoch() != merged.GetEpoch() {
		return
	}
	merged.Received, merged.Durable = down.GetReceived(), down.GetDurable()
	// Once a command does not fit, no later one does. The next call gets them.
	for _, command := range down.GetCommands() {
		first := a.weight == 0
		if a.weight += matches.Weight(command); first || a.weight <= matches.MaxDownlinkWeight {
			merged.Commands = append(merged.Commands, command)
		}
	}
}

func (a *answer) downlink() *v1.Downlink {
	return &v1.Downlink{Matches: each(a.order, func(match string) *v1.MatchDownlink {
		if down := a.byMatch[match]; down != nil {
			return down
		}
		return refusal(match, fault.New(fault.Busy, "the match has not answered yet; send its frames again"))
	})}
}

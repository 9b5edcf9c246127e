package studioapi

import (
	"context"
	"time"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	maxPark = 25 * time.Second
	// firstAnswerWait outlasts a takeover. Once one match has answered, the others get only stragglerWait.
	firstAnswerWait = 10 * time.Second
	stragglerWait   = 250 * time.Millisecond
	heartbeatEvery  = time.Second
	// remindAfter is how soon a listening call returns with the matches that were wanted just before it came.
	// The game may know them already, so an answer at once would have it call without pause.
	remindAfter = 200 * time.Millisecond
)

// Exchange is the unary carrier: a connection that lasts for one call.
func (s *linkService) Exchange(ctx context.Context, up *v1.Uplink) (*v1.Downlink, error) {
	if err := checkUplink(up); err != nil || len(up.GetMatches()) == 0 && !up.GetListen() {
		return &v1.Downlink{}, err
	}
	c := s.connect(ctx, principal(ctx).Tenant)
	defer c.close()
	answer := newAnswer(up)
	c.take(up)

	began := time.Now()
	parkUntil := began.Add(min(time.Duration(up.GetWaitMs())*time.Millisecond, maxPark))
	if up.GetListen() {
		defer s.router.Listen(c.tenant, c.want)()
		for _, match := range s.router.JustWanted(c.tenant) {
			if answer.want(match) {
				parkUntil = earliest(parkUntil, began.Add(remindAfter))
			}
		}
	}
	giveUp, beat := latest(parkUntil, began.Add(firstAnswerWait)), began.Add(heartbeatEvery)
	if len(answer.order) == 0 {
		beat = giveUp
	}
	for c.ctx.Err() == nil {
		now := time.Now()
		if answer.news {
			parkUntil = now
		}
		if answer.missing == 0 || answer.missing < len(answer.byMatch) {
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
			for _, m := range up.GetMatches() {
				c.repeat(heartbeat(m))
			}
			beat = now.Add(heartbeatEvery)
		}
		waiting, cancel := context.WithDeadline(c.ctx, earliest(giveUp, beat))
		batch, _ := c.next(waiting)
		cancel()
		for _, down := range batch.GetMatches() {
			answer.merge(down)
		}
		for _, match := range batch.GetWanted() {
			answer.news = answer.want(match) || answer.news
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

func heartbeat(m *v1.MatchUplink) *v1.MatchUplink {
	return &v1.MatchUplink{
		Match: m.GetMatch(), Epoch: m.GetEpoch(), N: m.GetN(), Newest: m.GetNewest(), Tick: m.GetTick(),
		Idle: m.GetIdle(), Attachment: m.GetAttachment(),
	}
}

package agentapi

import (
	"cmp"
	"crypto/rand"
	"slices"
	"unicode/utf8"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
)

const maxKeyLength = 128

func (c *call) observe() (any, error) {
	req := matches.ObserveRequest{Detail: c.args.texts("detail"), Fields: c.args.texts("fields"), Page: int(c.args.integer("page", 1))}
	if c.args.has("since") {
		req.Since = new(c.args.integer("since", 0))
	}
	if c.args.err != nil {
		return nil, c.args.err
	}
	return c.seated(func(seat *commanders.Seat) (any, error) {
		if !seat.Started {
			now, err := cluster.Touch.Call(c.ctx, c.Router, c.at(seat), seat.Caller)
			return waitingState(seat, now.Readiness), err
		}
		req.Caller = seat.Caller
		return cluster.Observe.Call(c.ctx, c.Router, c.at(seat), req)
	}, c.unseated)
}

type acted struct {
	Acks []matches.Ack `json:"acks"`
	// Key is the one made for a call that had none, when repeating the call with it would tell more.
	Key string `json:"key,omitzero"`
}

func (c *call) act() (any, error) {
	c.args.require("intents")
	key, intents := c.args.text("key"), c.args.list("intents")
	// Every call has a key, so that it can be repeated at a new holder and still be applied once.
	req := matches.ActRequest{Key: cmp.Or(key, rand.Text()), Decision: c.args.integer("decision", 1)}
	if utf8.RuneCountInString(key) > maxKeyLength {
		c.args.fail("key", "%d characters at most", maxKeyLength)
	}
	if limit := matches.IntentsPerAct(c.surface.Manifest); len(intents) > limit {
		c.args.fail("intents", "%d items at most", limit)
	}
	if c.args.err != nil {
		return nil, c.args.err
	}
	for _, intent := range intents {
		req.Intents = append(req.Intents, unwrapped(intent))
	}
	// Unlike a read, an act never goes round again: it was not meant for the next match.
	seat := c.agent.Open(c.role)
	if seat == nil {
		return notInMatch()
	}
	req.Caller = seat.Caller
	acks, err := cluster.Act.Call(c.ctx, c.Router, c.at(seat), req)
	result := acted{Acks: acks}
	if key == "" && slices.ContainsFunc(acks, func(a matches.Ack) bool { return a.Code == matches.Unconfirmed }) {
		result.Key = req.Key
	}
	result.shorten()
	return result, err
}

// shorten drops the explanations of the last refusals until the result fits: every ack must reach the agent.
func (a *acted) shorten() {
	excess := encodedLength(a) - maxResultChars
	for i := len(a.Acks) - 1; i >= 0 && excess > 0; i-- {
		if ack := &a.Acks[i]; ack.Violation != nil {
			excess -= encodedLength(ack)
			ack.Violation = &manifest.Violation{Code: ack.Violation.Code}
			excess += encodedLength(ack)
		}
	}
}

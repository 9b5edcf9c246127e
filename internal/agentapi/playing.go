package agentapi

import (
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
			if err != nil {
				return nil, err
			}
			return c.observeLobby(c.waitingState(seat, now.Readiness))
		}
		req.Caller = seat.Caller
		page, err := cluster.Observe.Call(c.ctx, c.Router, c.at(seat), req)
		if err != nil {
			return nil, err
		}
		return observed{page, fromOwner{Messages: c.messages(page)}}, nil
	}, func() (any, error) { return c.observeLobby(c.unseated()) })
}

type observed struct {
	matches.Page
	fromOwner
}

func (c *call) observeLobby(state *lobbyState, err error) (any, error) {
	// A recalled agent's answer may be dropped, and its messages with it.
	if err == nil && !c.recalled {
		state.Messages = c.messages(state)
	}
	return state, err
}

type acted struct {
	Acks []matches.Ack `json:"acks"`
	// Key is the one made for a call that had none, when repeating the call with it would tell more.
	Key string `json:"key,omitzero"`
}

func (c *call) act() (any, error) {
	req := c.actRequest(matches.IntentsPerAct(c.surface.Manifest))
	if c.args.err != nil {
		return nil, c.args.err
	}
	// Unlike a read, an act never goes round again: it was not meant for the next match.
	seat := c.open()
	if seat == nil {
		return nil, errNoSeat
	}
	req.Caller = seat.Caller
	acks, err := cluster.Act.Call(c.ctx, c.Router, c.at(seat), req)
	result := acted{Acks: acks, Key: c.keyToRepeat(req.Key, acks)}
	shortenAcks(result, acks)
	return result, err
}

func (c *call) actRequest(limit int) matches.ActRequest {
	c.args.require("intents")
	req := matches.ActRequest{Key: c.args.key(), Decision: c.args.integer("decision", 1), Intents: c.args.intents()}
	if len(req.Intents) > limit {
		c.args.fail("intents", "%d items at most", limit)
	}
	return req
}

// key gives every call one, so that it can be repeated at a new holder and still be applied once.
func (a *arguments) key() string {
	key := a.text("key")
	if utf8.RuneCountInString(key) > maxKeyLength {
		a.fail("key", "%d characters at most", maxKeyLength)
	}
	if key == "" {
		return rand.Text()
	}
	return key
}

func (a *arguments) intents() (intents [][]byte) {
	for _, intent := range a.list("intents") {
		intents = append(intents, unwrapped(intent))
	}
	return intents
}

// keyToRepeat is the key that was made for a call, if the game has yet to answer some of it.
func (c *call) keyToRepeat(key string, acks []matches.Ack) string {
	if c.args.text("key") == "" && slices.ContainsFunc(acks, func(a matches.Ack) bool { return a.Code == matches.Unconfirmed }) {
		return key
	}
	return ""
}

// shortenAcks drops the explanations of a result's last refusals until it fits: every ack must reach the agent.
func shortenAcks(result any, acks []matches.Ack) {
	if !slices.ContainsFunc(acks, func(a matches.Ack) bool { return a.Violation != nil }) {
		return
	}
	excess := encodedLength(result) - maxResultChars
	cut := func(ack *matches.Ack, to *manifest.Violation) {
		excess -= encodedLength(ack)
		ack.Violation = to
		excess += encodedLength(ack)
	}
	for i := len(acks) - 1; i > 0 && excess > 0; i-- {
		if whole := acks[i].Violation; whole != nil {
			cut(&acks[i], &manifest.Violation{Code: whole.Code})
		}
	}
	for i := len(acks) - 1; i >= 0 && excess > 0; i-- {
		cut(&acks[i], nil)
	}
}

package agentapi

import (
	"golang.org/x/time/rate"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

const (
	maxOpenActs = 64
	// A program's messages are read this fast at most, or twice a tick if that is faster.
	messagesPerSecond = 500
)

var streamMembers = []string{"type", "id", "intents", "decision", "key"}

// streamReader takes a program's messages. It has its own copy of the call, since refresh writes to it.
type streamReader struct {
	call
	stream *stream
	open   chan struct{}
	last   *openAct
}

// openAct is an act that has been sent on. Done is closed once its answer has been written.
type openAct struct {
	key  string
	done chan struct{}
}

type streamedAcks struct {
	Type string `json:"type"`
	ID   *int64 `json:"id,omitzero"`
	acted
}

func newStreamReader(s *stream, c call) *streamReader {
	r := &streamReader{call: c, stream: s, open: make(chan struct{}, maxOpenActs), last: &openAct{done: make(chan struct{})}}
	close(r.last.done)
	return r
}

func (r *streamReader) run() error {
	perSecond := max(messagesPerSecond, 2*r.surface.Manifest.TickRate)
	pace := rate.NewLimiter(rate.Limit(perSecond), perSecond)
	for {
		data, err := r.stream.read()
		if err == nil {
			err = pace.Wait(r.ctx)
		}
		if err == nil && !r.Commanders.Unchanged(r.agent) {
			if err = r.refresh(); err == nil && r.grant() != r.stream.granted {
				err = errNewGrant
			}
		}
		if err != nil {
			return err
		}
		// A message that is refused costs only itself.
		if id, refusal := r.take(data); refusal != nil {
			if err := r.stream.send(r.stream.failure(r.ctx, id, refusal)); err != nil {
				return err
			}
		}
	}
}

func (r *streamReader) take(data []byte) (id *int64, err error) {
	if r.args, err = parseArguments(data, streamMembers); err != nil {
		return nil, fault.New(fault.BadMessage, "a message must be a JSON object of type, id, intents, decision and key")
	}
	if id = given(r.args, "id", r.args.integer("id", 0)); r.args.err != nil {
		return nil, r.args.err
	}
	switch r.args.text("type") {
	case "act":
		return id, r.sendAct(id)
	case "ready":
		return id, r.sendReady()
	default:
		return id, fault.New(fault.BadMessage, `type must be "act" or "ready"`)
	}
}

func (r *streamReader) sendReady() error {
	if err := r.checkRate(&request{http: r.ctx, agent: r.agent}, true); err != nil {
		return err
	}
	if err := r.refresh(); err != nil {
		return err
	}
	result, err := r.ready()
	if err != nil {
		return err
	}
	return r.stream.send(struct {
		Type string `json:"type"`
		readied
	}{"ready", result.(readied)})
}

// sendAct returns before the game has answered. Acts reach the game, and their answers the program, in order.
func (r *streamReader) sendAct(id *int64) error {
	m := r.surface.Manifest
	req, seat := r.actRequest(min(m.Control.Stream.IntentsPerTick, matches.IntentsPerAct(m))), r.stream.seat.Load()
	switch {
	case r.args.err != nil:
		return r.args.err
	case seat == nil:
		return errNoSeat
	case len(r.open) == maxOpenActs:
		return fault.New(fault.Busy, "%d acts are waiting for their acks", maxOpenActs)
	}
	req.Caller, req.Stream = seat.Caller, true
	c, before, this := r.call, r.last, &openAct{key: req.Key, done: make(chan struct{})}
	r.last = this
	r.open <- struct{}{}
	r.stream.start(func() error {
		defer close(this.done)
		acks, err := c.actAfter(before, seat, req)
		<-before.done
		<-r.open
		if err != nil {
			return r.stream.send(r.stream.failure(c.ctx, id, err))
		}
		return r.stream.send(streamedAcks{"acks", id, acted{acks, c.keyToRepeat(req.Key, acks)}})
	})
	return nil
}

func (c *call) actAfter(before *openAct, seat *commanders.Seat, req matches.ActRequest) ([]matches.Ack, error) {
	select {
	case <-before.done:
	default:
		result, err := cluster.ActNext.Call(c.ctx, c.Router, c.at(seat), matches.NextAct{ActRequest: req, After: before.key})
		if !result.Early {
			return result.Acks, err
		}
		<-before.done
	}
	return cluster.Act.Call(c.ctx, c.Router, c.at(seat), req)
}

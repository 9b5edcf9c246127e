package matches

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

const (
	maxQueuedEventBytes = 64 << 10
	// An event must fit one result.
	maxEventBytes = 20_000
)

// Event is a guarded event that its agent has not read.
type Event struct {
	Kind string         `json:"kind"`
	Data jsontext.Value `json:"data"`
}

// eventQueue keeps a seat's newest unread events, and counts those that it had no room for.
type eventQueue struct {
	events  []Event
	bytes   int
	dropped int
}

func newEventQueue(saved []Event, dropped int) eventQueue {
	q := eventQueue{dropped: dropped}
	for _, e := range saved {
		q.add(e)
	}
	return q
}

func (q *eventQueue) add(e Event) {
	q.events, q.bytes = append(q.events, e), q.bytes+len(e.Data)+1
	q.keepNewest(maxQueuedEventBytes)
}

func (q *eventQueue) keepNewest(bytes int) {
	for q.bytes > bytes {
		q.shift()
		q.dropped++
	}
}

func (q *eventQueue) shift() jsontext.Value {
	data := q.events[0].Data
	q.events, q.bytes = q.events[1:], q.bytes-len(data)-1
	return data
}

func (q *eventQueue) has(kinds []string) bool {
	return len(kinds) > 0 && slices.ContainsFunc(q.events, func(e Event) bool { return slices.Contains(kinds, e.Kind) })
}

// Events are what one result tells of a seat's events.
type Events struct {
	Events []jsontext.Value `json:"events"`
	// Dropped counts older events that were lost because nobody read them.
	Dropped int `json:"eventsDropped,omitzero"`
	// More says that the next wait has further events.
	More bool `json:"moreEvents,omitzero"`
}

// read takes the oldest events that fit.
func (q *eventQueue) read(bytes int) Events {
	out := Events{Dropped: q.dropped}
	for len(q.events) > 0 && len(q.events[0].Data) <= bytes {
		bytes -= len(q.events[0].Data) + 1
		out.Events = append(out.Events, q.shift())
	}
	q.dropped, out.More = 0, len(q.events) > 0
	return out
}

func (m *Match) takeEvent(s *seat, tick int64, data string) {
	if s.Controller != Agent {
		return
	}
	clean, violation := m.cfg.Manifest.Event.Clean(nil, []byte(data))
	if violation == nil && len(clean) > maxEventBytes {
		violation = &manifest.Violation{Code: "too_long", Expected: "20,000 bytes at most"}
	}
	if violation != nil {
		m.withhold("event", s.id, tick, violation)
		return
	}
	var head struct {
		Kind string `json:"kind"`
	}
	_ = json.Unmarshal(clean, &head) // the guard has shown that it has a kind
	s.events.add(Event{Kind: head.Kind, Data: clean})
	s.wake()
}

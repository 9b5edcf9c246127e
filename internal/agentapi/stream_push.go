package agentapi

import (
	"time"

	"github.com/seatline/seatline/internal/commanders"
)

// streamedLobby and streamedNews are a wait's results, with a type.
type streamedLobby struct {
	Type string `json:"type"`
	*lobbyState
}

type streamedNews struct {
	Type string `json:"type"`
	*matchNews
}

// push sends the program the result of one wait after another. The match keeps only its newest observation,
// so those that come while the program is behind are skipped.
func (s *stream) push(c *call) error {
	w := &waiter{call: c, granted: s.granted, stream: true, deadline: time.Now()}
	var stop func()
	w.woken, stop = c.Ephemeral.Watch(commanders.Topic(c.agent.Tenant, c.agent.Commander))
	defer stop()
	for c.ctx.Err() == nil {
		result, err := w.next()
		if err != nil {
			return err
		}
		news, _ := result.(*matchNews)
		if (news == nil || !news.ended) && w.agent.Version() != w.surface.Manifest.Version {
			return errOtherVersion
		}
		if err := s.send(s.follow(w, result)); err != nil {
			return err
		}
		if w.grant() != w.granted {
			return errNewGrant
		}
		s.awaitReader()
	}
	return nil
}

// follow readies the waiter for its next wait, and returns the message for its last.
func (s *stream) follow(w *waiter, result tidings) any {
	w.deadline = time.Now().Add(streamWait)
	seat, last := w.open(), s.seat.Load()
	news, inMatch := result.(*matchNews)
	if inMatch && news.ended {
		seat = nil
	}
	if s.seat.Store(seat); seat == nil || last == nil || seat.Match != last.Match || seat.Seat != last.Seat {
		w.seen = 0
	}
	switch {
	case !inMatch:
		return streamedLobby{phaseLobby, result.(*lobbyState)}
	case news.ended:
		return streamedNews{"end", news}
	}
	if news.Decision != 0 {
		w.seen = news.Decision
	}
	if news.More {
		w.deadline = time.Now()
	}
	if news.Observation == nil {
		return streamedNews{"news", news}
	}
	return streamedNews{"observation", news}
}

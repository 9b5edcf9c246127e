package game

import "fmt"

// submission is a human's intent that waits for the game's goroutine.
type submission struct {
	seat     Seat
	intent   string
	result   chan error
	answered bool
}

func (s *submission) answer(err error) {
	if !s.answered {
		s.answered = true
		s.result <- err
	}
}

// Submit hands in a human's intent, from any goroutine. The next Tick or Poll applies and records it
// with source "owner". The channel then yields one value, which need not be read: nil, the
// adapter's [Refusal], [ErrNotStarted], [ErrPaused], [ErrGameOver], or what was wrong with the call.
//
// The service has not checked this intent, so the adapter must.
func (m *Match) Submit(seat Seat, intent any) <-chan error {
	sub := &submission{seat: seat, result: make(chan error, 1)}
	var err error
	if sub.intent, err = encode(intent); err != nil {
		sub.answer(fmt.Errorf("the intent cannot be sent as JSON: %w", err))
	} else if err := m.channel.submit(sub); err != nil {
		sub.answer(err)
	}
	return sub.result
}

func (m *Match) applyHuman(sub *submission) error {
	s := m.seat(sub.seat)
	switch {
	case s == nil || s.info.Controller != "human" && !s.info.OwnerControl:
		return fmt.Errorf("no human holds seat %s; assign it with kind \"human\", or with owner_control", sub.seat)
	case !m.started:
		return ErrNotStarted
	case s.team.out():
		return ErrGameOver
	case m.paused():
		return ErrPaused
	}
	return m.apply(s, input{intent: sub.intent, source: SourceOwner, decided: m.tick, ownerRoles: s.info.OwnerRoles})
}

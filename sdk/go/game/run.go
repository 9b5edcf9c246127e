package game

import (
	"context"
	"time"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// maxLag is how much lost time a match makes up by stepping early. Beyond it, the time is let go.
const maxLag = 250 * time.Millisecond

// Run plays the match on this goroutine, and returns its result once the service has stored it.
// A realtime match steps at the manifest's tick rate, and a lockstep one as fast as answers come.
// Commands are taken the moment they arrive. When Run returns, the match has left the link.
func (m *Match) Run(ctx context.Context) (*seatlinev1.MatchResult, error) {
	defer m.Close()
	period := time.Second / time.Duration(max(1, m.created.GetMatch().GetTickRate()))
	alarm := time.NewTimer(period)
	defer alarm.Stop()

	var due time.Time // of the next step; zero when there is no reason to wait
	for ctx.Err() == nil {
		now, before := time.Now(), m.tick
		step := !now.Before(due)
		if err := m.advance(step); err != nil {
			return nil, err
		}
		stepped := m.tick != before
		if stepped {
			if m.lockstep && !m.idling() {
				due = time.Time{}
			} else if due = due.Add(period); now.Sub(due) > maxLag {
				due = now.Add(period)
			}
		} else if m.lockstep && m.quiet == 0 {
			due = time.Time{}
		}

		// A step that was due and not made waits for the service or a human, and both ring.
		var rung <-chan time.Time
		if stepped || !step {
			alarm.Reset(time.Until(due))
			rung = alarm.C
		} else if !m.lockstep && m.paused() && !m.channel.asleep.Load() {
			alarm.Reset(silentAfter / 6) // Silence rings no bell, and ends a pause.
			rung = alarm.C
		}
		select {
		case <-m.Done():
			return m.Result()
		case <-m.channel.arrived:
		case <-rung:
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

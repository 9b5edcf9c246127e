package game

import (
	"time"
)

// restful says that the game waits, and that nothing is on its way to it or from it.
func (c *channel) restful() bool {
	return c.idle && c.takenAt.IsZero() && len(c.commands) == 0 && len(c.submissions) == 0 &&
		c.seen.epoch != 0 && c.confirmed == c.seen && c.outbox.received == c.outbox.newest
}

// doze takes the service's word that the match sleeps. If a frame or a new epoch has crossed that word,
// an uplink wakes the match again. What the game has yet to take wakes it only if it comes to a frame.
func (c *channel) doze() {
	if c.idle && c.confirmed.epoch == c.seen.epoch && c.outbox.received == c.outbox.newest {
		c.asleep.Store(true)
		c.unsure = false
	} else {
		c.urgent = true
	}
	c.stirred()
}

// wake starts the heartbeats again, and gives the service a whole allowance of silence to find a worker.
func (c *channel) wake() {
	if c.asleep.Swap(false) {
		c.heardAt, c.urgent = time.Now(), true
		c.stirred()
		c.arrived.ring()
	}
}

// want answers the service's call for the match's game.
func (c *channel) want() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wake()
	c.urgent = true
	c.flush()
}

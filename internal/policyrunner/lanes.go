package policyrunner

import "runtime"

// longCall is the fuel after which a call has to share the slow lanes: a few milliseconds of real work.
const longCall = FuelPerMs / 2

// lanes keeps long calls off one core, so that however many policies run away, short calls and the network
// poller still find one. Waiting uses no fuel, so it never changes a verdict.
type lanes chan struct{}

func newLanes() lanes { return make(lanes, max(1, runtime.GOMAXPROCS(0)-1)) }

// pass is one instance's place in the lanes.
type pass struct {
	lanes lanes
	held  bool
	// overran is set after a call that timed out. The next one, likely to do the same, gets no head start.
	overran bool
}

// refilled sends a long call to the back of the queue.
func (p *pass) refilled(used int64) {
	if used < longCall && !p.overran {
		return
	}
	p.leave()
	if cap(p.lanes) == runtime.GOMAXPROCS(0) {
		runtime.Gosched() // There is no core to spare, so short calls go first.
	}
	p.lanes <- struct{}{}
	p.held = true
}

func (p *pass) leave() {
	if p.held {
		<-p.lanes
		p.held = false
	}
}

package cluster

import (
	"sync"
	"time"
)

// reach knows since when games have been able to get to this worker: that takes an api and the database.
type reach struct {
	mu       sync.Mutex
	apis     int
	database bool
	beatAt   time.Time
	from     time.Time
}

func (r *reach) addAPIs(n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.apis == 0 {
		r.from = time.Now()
	}
	r.apis += n
}

// setDatabase notes a heartbeat's result. A resumed one follows a gap, as when this process was suspended.
func (r *reach) setDatabase(ok, resumed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.database || resumed {
		r.from = time.Now()
	}
	r.database, r.beatAt = ok, time.Now()
}

func (r *reach) hasDatabase() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.database
}

// since is zero while the worker cannot be reached.
func (r *reach) since() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.apis == 0 || !r.database || time.Since(r.beatAt) > lease {
		return time.Time{}
	}
	return r.from
}

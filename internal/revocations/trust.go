package revocations

import (
	"hash/maphash"
	"sync"
	"time"
)

const (
	// trustFor is how long one poll vouches for a cache.
	trustFor = 2 * time.Second
	// lease is how long others allow for that. The difference covers clocks that run at different rates.
	lease = trustFor + 100*time.Millisecond
	// maxAge is how long anything is trusted after it was read.
	maxAge = 5 * time.Second
)

var seed = maphash.MakeSeed()

// Follower is one api's view of the log. Its zero value trusts nothing until Run.
type Follower struct {
	mu sync.RWMutex
	// The log has been followed without a gap from since, and vouches until until.
	since, until time.Time
	// changed is when a subject last changed. Subjects that share a slot cost each other a read, and no more.
	changed [4096]time.Time
}

// Holds reports whether what was read about a subject is still so. readAt must be from before the read
// began, so that a read which raced with a change does not hold.
func (f *Follower) Holds(subject string, readAt time.Time) bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	now := time.Now()
	return now.Before(f.until) && now.Sub(readAt) < maxAge && readAt.After(f.since) && readAt.After(*f.slot(subject))
}

func (f *Follower) slot(subject string) *time.Time {
	return &f.changed[maphash.String(seed, subject)%uint64(len(f.changed))]
}

// apply takes in the answer to a poll.
func (f *Follower) apply(sentAt time.Time, subjects []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	now := time.Now()
	if !now.Before(f.until) {
		f.since = now // others may have taken this api for lapsed, and written nothing for it
	}
	for _, subject := range subjects {
		*f.slot(subject) = now
	}
	f.until = sentAt.Add(trustFor)
}

func (f *Follower) distrust() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.until = time.Time{}
}

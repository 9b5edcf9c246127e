package revocations

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// moment returns a time that is later than all before it, and earlier than all after.
func moment() time.Time {
	time.Sleep(time.Microsecond)
	defer time.Sleep(time.Microsecond)
	return time.Now()
}

func TestWhatAFollowerTrusts(t *testing.T) {
	for name, c := range map[string]struct {
		afterRead func(*Follower)
		holds     bool
	}{
		"a fresh read":              {func(*Follower) {}, true},
		"a read of another subject": {func(f *Follower) { f.apply(moment(), []string{apart(f)}) }, true},
		"a read before a change":    {func(f *Follower) { f.apply(moment(), []string{"ada"}) }, false},
		"a read with no poll since": {func(*Follower) { time.Sleep(trustFor) }, false},
		"a read before a gap":       {func(f *Follower) { time.Sleep(trustFor); f.apply(moment(), nil) }, false},
		"a read under a slow poll": {func(f *Follower) {
			sentAt := moment()
			time.Sleep(trustFor / 2)
			f.apply(sentAt, nil)
			time.Sleep(trustFor / 2)
		}, false},
		"a read that polls vouch for": {func(f *Follower) { pollFor(f, maxAge-pollEvery) }, true},
		"a read that is too old":      {func(f *Follower) { pollFor(f, maxAge) }, false},
		"a read after retiring":       {(*Follower).distrust, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			f := &Follower{}
			assert.False(t, f.Holds("ada", moment()), "before the first poll")
			f.apply(moment(), []string{"ada"})
			readAt := moment()
			c.afterRead(f)
			assert.Equal(t, c.holds, f.Holds("ada", readAt), name)
		})
	}
}

func apart(f *Follower) (subject string) {
	for f.slot(subject) == f.slot("ada") {
		subject += "x"
	}
	return subject
}

func pollFor(f *Follower, length time.Duration) {
	for range length / pollEvery {
		time.Sleep(pollEvery)
		f.apply(time.Now(), nil)
	}
}

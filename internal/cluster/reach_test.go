package cluster

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// A game's silence counts towards abandonAfter only from this time, so our own outages never end a match.
func TestAWorkerIsReachableSinceItsLastOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r reach
		r.setDatabase(true, true)
		assert.Zero(t, r.since(), "no api")
		time.Sleep(time.Second)
		r.addAPIs(1)
		began := time.Now()
		time.Sleep(time.Second)
		r.addAPIs(1)
		r.addAPIs(-1)
		r.setDatabase(true, false)
		assert.Equal(t, began, r.since(), "one api stayed throughout")

		r.setDatabase(false, false)
		assert.Zero(t, r.since(), "no database")
		time.Sleep(time.Second)
		r.setDatabase(true, false)
		assert.Equal(t, time.Now(), r.since())

		time.Sleep(2 * lease)
		assert.Zero(t, r.since(), "the process was suspended")
		r.setDatabase(true, true)
		assert.Equal(t, time.Now(), r.since())
	})
}

package policyrunner

import (
	"os"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
)

func TestLongCallsQueueWhileShortOnesPass(t *testing.T) {
	data, err := os.ReadFile("../../perf/chase/manifest.json")
	require.NoError(t, err)
	m, err := manifest.Parse(data)
	require.NoError(t, err)
	m.Control.Policy.MsPerCall = 1
	e, err := Open(t.Context(), Config{})
	require.NoError(t, err)
	defer e.Close()
	loops := func(turns string) error {
		in, err := e.Load(m, Program{Runtime: JS, Code: []byte("for (let i = 0; i < " + turns + "; i++); function think() {}")}, 1)
		if err == nil {
			in.Close()
		}
		return err
	}

	synctest.Test(t, func(t *testing.T) {
		e.lanes = make(lanes, 1)
		occupant := pass{lanes: e.lanes}
		occupant.refilled(longCall)
		ended := make(chan error, 3)
		for range cap(ended) {
			go func() { ended <- loops("Infinity") }()
		}
		synctest.Wait()
		require.Empty(t, ended, "the runaways wait for the lane")
		require.NoError(t, loops("1e4"), "a short call does not")

		occupant.leave()
		for range cap(ended) {
			require.ErrorContains(t, <-ended, string(Timeout))
		}
		require.Empty(t, e.lanes)

		in, err := e.Load(m, Program{Runtime: JS, Code: []byte("let turns = Infinity; function init() { const n = turns; turns = 1e4; for (let i = 0; i < n; i++); } function think() {}")}, 1)
		require.NoError(t, err)
		defer in.Close()
		require.ErrorContains(t, in.Init(nil), string(Timeout))
		occupant.refilled(longCall)
		go func() { ended <- in.Init(nil) }()
		synctest.Wait()
		require.Empty(t, ended, "after a timeout, the next call queues from its first refill")
		occupant.leave()
		require.NoError(t, <-ended)
	})
}

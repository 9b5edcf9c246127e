package commanders

import (
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/store"
)

func TestAnAgentIsActiveDuringACallAndForThirtySecondsAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend, err := ephemeral.Open(t.Context(), "", slog.New(slog.DiscardHandler))
		require.NoError(t, err)
		here, there := &Service{Wakeups: backend}, &Service{Wakeups: backend}
		tenant := store.Tenant{Studio: "stu_1", Env: "test"}
		active := func(tenant store.Tenant) []bool {
			commander, connections := there.Active(t.Context(), tenant, "cmd_1", []string{"con_1", "con_2"})
			return append([]bool{commander}, connections...)
		}
		idle, busy := []bool{false, false, false}, []bool{true, false, true}
		assert.Equal(t, idle, active(tenant))

		for _, length := range []time.Duration{0, time.Second, 55 * time.Second} {
			done := here.Calling(t.Context(), &Agent{Tenant: tenant, Commander: "cmd_1", Connection: "con_2"})
			time.Sleep(length)
			assert.Equal(t, busy, active(tenant))
			assert.Equal(t, idle, active(store.Tenant{Studio: "stu_1", Env: "live"}))
			done()
			time.Sleep(activeFor - time.Millisecond)
			assert.Equal(t, busy, active(tenant))
			time.Sleep(noteEvery + time.Second)
			assert.Equal(t, idle, active(tenant))
			assert.Empty(t, here.edge.activity.byKey)
		}
	})
}

package linktest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestAGameThatWasAwayLearnsWhichSleepingMatchEnded(t *testing.T) {
	t.Parallel()
	for _, carrier := range []game.Carrier{game.WebSocket, game.GRPC, game.Unary} {
		t.Run(string(carrier), func(t *testing.T) {
			t.Parallel()
			s := st.StartSleepy(t, 100*time.Millisecond)
			backend, edge := open(s), s.AddAPI()
			studio := backend.Via(edge, carrier)
			aborted, kept := afterATurn(t, studio), afterATurn(t, studio)
			backend.UntilAsleep(aborted.ID())
			epoch := backend.UntilAsleep(kept.ID())
			// A game that has not yet heard that its match sleeps would ask anyway.
			time.Sleep(300 * time.Millisecond)

			edge.Stop()
			_, err := backend.Matches.AbortMatch(t.Context(), &pb.AbortMatchRequest{Match: aborted.ID()})
			require.NoError(t, err)
			edge.Start()

			assert.Equal(t, "aborted", aborted.End().GetDisposition())
			assert.Never(t, func() bool { return !backend.Match(kept.ID()).GetAsleep() }, 200*time.Millisecond, 50*time.Millisecond)
			assert.Equal(t, epoch, backend.UntilAsleep(kept.ID()), "asking woke nothing")
			require.NoError(t, submit(t, kept, redLead, st.Args{"kind": "finish"}))
			assert.Equal(t, "final", kept.End().GetDisposition())
		})
	}
}

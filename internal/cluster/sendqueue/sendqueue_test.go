package sendqueue_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/cluster/sendqueue"
)

func sum(weights []int) (total int) {
	for _, w := range weights {
		total += w
	}
	return total
}

func TestBatchesAreInOrderFullAndWithinTheirWeight(t *testing.T) {
	const batchWeight, maxWeight = 10, 40
	rapid.Check(t, func(t *rapid.T) {
		q := sendqueue.New[int](batchWeight, maxWeight)
		var waiting []int
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				weight := rapid.IntRange(0, 15).Draw(t, "weight")
				taken := q.Put(weight, weight)
				require.Equal(t, sum(waiting) < maxWeight, taken)
				if taken {
					waiting = append(waiting, weight)
				}
			},
			"take": func(t *rapid.T) {
				if len(waiting) == 0 {
					t.Skip("it would wait")
				}
				batch, err := q.Take(context.Background())
				require.NoError(t, err)
				require.Equal(t, waiting[:len(batch)], batch)
				waiting = waiting[len(batch):]
				require.True(t, len(batch) == 1 || sum(batch) <= batchWeight)
				require.True(t, len(waiting) == 0 || sum(batch)+waiting[0] > batchWeight)
			},
		})
	})
}

func TestDrainSendsWhatIsLeftThenGivesTheCause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := sendqueue.New[string](1, 10)
		ctx, hangUp := context.WithCancelCause(t.Context())
		var sent []string
		done := make(chan error)
		go func() {
			done <- q.Drain(ctx, func(batch []string) error {
				sent = append(sent, batch...)
				return nil
			})
		}()
		synctest.Wait()
		q.Put("a", 1)
		q.Put("b", 1)
		cause := errors.New("stopping")
		hangUp(cause)
		assert.Equal(t, cause, <-done)
		assert.Equal(t, []string{"a", "b"}, sent)
	})
}

func TestDrainStopsAtAFailedSend(t *testing.T) {
	q, broken := sendqueue.New[int](1, 10), errors.New("broken")
	q.Put(1, 1)
	assert.Equal(t, broken, q.Drain(t.Context(), func([]int) error { return broken }))
}

//go:build full && unix

package e2e

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

// ledger sends distinct moves, each under its own key, and repeats each call until it has a final answer.
type ledger struct {
	t     *testing.T
	agent *servicetest.Agent
	calls sync.WaitGroup

	mu      sync.Mutex
	answers []servicetest.Result
	repeats int
}

func newLedger(t *testing.T, agent *servicetest.Agent) *ledger {
	l := &ledger{t: t, agent: agent}
	t.Cleanup(l.calls.Wait)
	return l
}

func move(i int) args {
	return args{"key": strconv.Itoa(i), "intents": []args{{"kind": "move", "x": i % 25, "y": i / 25}}}
}

// send starts one call in the background.
func (l *ledger) send() {
	l.mu.Lock()
	i := len(l.answers)
	l.answers = append(l.answers, servicetest.Result{})
	l.mu.Unlock()
	l.calls.Go(func() {
		ctx, cancel := context.WithTimeout(l.t.Context(), patience)
		defer cancel()
		for ctx.Err() == nil {
			answer, err := l.agent.Try(ctx, "game_act", move(i))
			final := err == nil && (answer.Code == "not_in_match" || answer.Code == "" && answer.Get("acks.0.code") != "unconfirmed")
			l.mu.Lock()
			if l.answers[i] = answer; !final {
				l.repeats++
			}
			l.mu.Unlock()
			if final {
				return
			}
			time.Sleep(500 * time.Millisecond)
		}
	})
}

// play makes some calls in turn, and waits for any others.
func (l *ledger) play(count int) {
	for range count {
		l.send()
		l.calls.Wait()
	}
}

// repeatAll makes every call once more, which must change nothing.
func (l *ledger) repeatAll() {
	l.calls.Wait()
	for i, first := range l.answers {
		assert.Equal(l.t, first.Text, l.agent.Call("game_act", move(i)).Text, "call %d", i)
	}
}

// reached reports whether the answer to a call says that the game applied or refused its move.
func (l *ledger) reached(i int) bool {
	return l.answers[i].Get("acks.0.ok") == true || l.answers[i].Get("acks.0.code") == "game"
}

// check holds the acks against the record: a move that reached the game is in it once, and no other is.
func (l *ledger) check(played record) {
	var want []string
	for i, answer := range l.answers {
		if l.reached(i) {
			want = append(want, fmt.Sprintf(`{"kind":"move","x":%d,"y":%d}`, i%25, i/25))
		} else {
			require.Equal(l.t, "expired", answer.Get("acks.0.code"), "call %d: %s", i, answer.Text)
		}
	}
	assert.ElementsMatch(l.t, want, played.from("agent").texts())
	assert.True(l.t, l.reached(len(l.answers)-1), "the agent cannot act again")
	l.t.Logf("%d calls, %d repeats; %d reached the game and the rest expired", len(l.answers), l.repeats, len(want))
}

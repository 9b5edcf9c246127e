//go:build full && unix

package e2e

import (
	"context"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store/embedded"
)

// outage is longer than the silence after which the SDK lets a bot play a realtime seat.
const outage = 4 * time.Second

func TestChessOutlivesEveryServiceProcess(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	startPostgres := func() *embedded.Postgres {
		postgres, err := embedded.Start(t.Context(), data)
		require.NoError(t, err)
		return postgres
	}
	postgres := startPostgres()
	t.Cleanup(func() { assert.NoError(t, postgres.Stop()) })
	d := deployOn(t, postgres.URL())
	b, link := boardBehindALink(t, d)

	b.playTo(3)
	acted := b.actUnreported(link, func() {
		d.api.kill()
		d.worker.kill()
		d.startBoth()
	})
	require.Equal(t, true, acted.Get("acks.0.ok"), "the game has made the move: %s", acted.Text)
	b.plies++

	// This time White has its turn, and thinks for so long that it counts as absent.
	b.playTo(8)
	act := b.turn()
	paused := func() bool { return b.state().GetSeats()[0].GetDriver() == "paused" }
	until(t, "the game pauses for White", func() bool {
		require.Len(t, b.applied(), b.plies, "someone has moved for White")
		return paused()
	})
	for _, s := range []server{d.api, d.worker} {
		s.signal(syscall.SIGTERM)
		require.Zero(t, s.wait())
	}
	d.redis.Kill()
	require.NoError(t, postgres.Stop())
	time.Sleep(outage)
	postgres = startPostgres()
	d.env = append(d.env, "SEATLINE_DATABASE_URL="+postgres.URL()) // its port is new
	d.redis.Restart()
	d.startBoth()
	assert.True(t, paused(), "the pause was lost")
	b.settle(b.insist(act))

	b.finish()
}

func TestChessOutlivesItsOwnProcess(t *testing.T) {
	t.Parallel()
	b, link := boardBehindALink(t, deploy(t))
	replace := func() {
		b.game.kill()
		link.set(reset, reset) // what it had not yet sent dies with it
		link.set(flowing, flowing)
		b.host("attach", b.Match)
	}

	b.playTo(3)
	replace()
	b.playTo(8)
	b.settle(b.actUnreported(link, replace))
	b.finish()
}

// boardBehindALink has a proxy between the game and the service.
func boardBehindALink(t *testing.T, d *deployment) (*board, *proxy) {
	s, link := d.newChessStudio(t), newProxy(t, d.front.address, 0)
	return newBoard(t, s.via(link), newChessPlayer(t, s, "player-1"), newChessPlayer(t, s, "player-2")), link
}

// actUnreported has something fail when the game has made a move but not reported it, and the rival is waiting.
// It returns the answer that the mover gets by repeating its call.
func (b *board) actUnreported(link *proxy, fail func()) servicetest.Result {
	b.t.Helper()
	act, mover, rival := b.turn(), b.mover(), b.players[(b.plies+1)%2]
	link.set(stalled, flowing)
	var calls sync.WaitGroup
	defer calls.Wait()
	ctx, hangUp := context.WithCancel(b.t.Context())
	defer hangUp()
	calls.Go(func() { _, _ = rival.Try(ctx, "game_wait", args{"seconds": 45}) })
	calls.Go(func() { _, _ = mover.Try(ctx, "game_act", act) })
	until(b.t, "the game has made the move", func() bool { return len(b.applied()) > b.plies })
	fail()
	link.set(flowing, flowing)
	return b.insist(act)
}

// insist repeats the mover's act for as long as the answer says to.
func (b *board) insist(act args) (result servicetest.Result) {
	b.t.Helper()
	until(b.t, "the act has an answer", func() bool {
		var err error
		result, err = b.mover().Try(b.t.Context(), "game_act", act)
		return err == nil && result.Get("acks.0.code") != "unconfirmed" &&
			!slices.Contains([]string{"busy", "rate_limited", "internal", "game_unreachable"}, result.Code)
	})
	return result
}

// settle believes an ack. If it says that the move was not made, the next turn must show as much.
func (b *board) settle(acted servicetest.Result) {
	b.t.Helper()
	if acted.Get("acks.0.ok") == true {
		b.plies++
		return
	}
	require.Contains(b.t, []any{"expired", "stale_decision"}, acted.Get("acks.0.code"), acted.Text)
}

package agentapi_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

// sql runs one statement as the superuser, and returns its one number.
func (r *rig) sql(statement string) (n float64) {
	conn, err := pgx.Connect(r.t.Context(), r.DatabaseURL)
	require.NoError(r.t, err)
	defer conn.Close(r.t.Context())
	require.NoError(r.t, conn.QueryRow(r.t.Context(), statement).Scan(&n))
	return n
}

// A wait extends a ready mark to 30 s past its own end, which shows its length without sitting through it.
func TestAWaitOfAMinuteIsSetToReturnBy45Seconds(t *testing.T) {
	r := inLobby(t)
	r.OK("game_ready", nil)
	openWaits(t, r.Agent, nil)
	var length float64
	servicetest.Eventually(t, "the mark is extended", func() bool {
		length = r.sql(`SELECT extract(epoch FROM until - now())::float8 - 30 FROM ready_marks`)
		return length > 0
	})
	assert.Less(t, length, 45.0)
	assert.Equal(t, "invalid", r.studio.Commander("bob").Agent().Call("game_wait", args{"seconds": 61}).Code)
}

func TestSeatingTheStartAndTheEndAreKeptForTheNextWait(t *testing.T) {
	r := inLobby(t)
	now, long := args{"seconds": 0}, args{"seconds": 60}
	assert.Subset(t, r.OK("game_wait", now).Value, args{"phase": "lobby", "seat": nil, "you": args{"ready": false}})
	assert.Equal(t, "not_in_match", r.Call("game_act", servicetest.Add(1)).Code)

	match := r.seat()
	assert.Subset(t, r.OK("game_wait", long).Value, args{"phase": "lobby", "match": match.ID(), "seat": args{"team": "red", "role": "lead"}})
	assert.Equal(t, "paused", r.Call("game_act", servicetest.Add(1)).Code)
	assert.Equal(t, "online", r.OK("game_observe", nil).Get("you.readiness"))

	r.OK("game_ready", nil)
	match.Until("it runs", func(s *servicetest.State) bool { return s.Tick > 0 })
	start := r.OK("game_wait", long)
	assert.Subset(t, start.Value, args{"phase": "match", "outcome": "running"})
	assert.NotNil(t, start.Get("observation"))
	assert.Nil(t, r.OK("game_wait", now).Get("observation"), "the start is told once")

	r.OK("game_act", servicetest.Add(5))
	match.Win("blue")
	assert.Equal(t, "not_in_match", r.Call("game_act", servicetest.Add(1)).Code)
	next := r.seat()
	end := r.OK("game_wait", long)
	assert.Subset(t, end.Value, args{"outcome": "loss", "rank": 2.0, "report": args{"score": 5.0}})
	assert.Equal(t, "scored", end.Get("events.0.kind"))
	assert.Equal(t, next.ID(), r.OK("game_wait", long).Get("match"))
}

func TestAnOpenWaitReturnsAtSeatingAndAtTheEnd(t *testing.T) {
	r := inLobby(t)
	next := openWaits(t, r.Agent, nil)
	match := r.seat()
	assert.Equal(t, match.ID(), next().Get("match"))
	r.OK("game_ready", nil)
	assert.Empty(t, next().Code)
	r.WaitFor("phase", "match")

	next = openWaits(t, r.Agent, nil)
	require.NoError(t, match.Abort(t.Context()))
	assert.Equal(t, "aborted", next().Get("outcome"))
}

func TestAWaitReturnsAtARequestedEventWithThoseBeforeIt(t *testing.T) {
	r, match := inMatch(t)
	next := openWaits(t, r.Agent, args{"until": []string{"bell"}})
	r.OK("game_act", servicetest.Add(1))
	match.Do(func(s *servicetest.State) { s.Bell = true })
	result := next()
	assert.Equal(t, []any{"scored", "bell"}, []any{result.Get("events.0.kind"), result.Get("events.1.kind")})
	assert.Empty(t, r.OK("game_wait", args{"seconds": 0}).Get("events"), "each is handed over once")
}

func TestAReadyMarkServesOneSeating(t *testing.T) {
	r := inLobby(t)
	assert.Equal(t, true, r.OK("game_ready", nil).Get("you.ready"))
	first := r.seat()
	r.WaitFor("phase", "match")
	first.Win("red")

	assert.Equal(t, "win", r.OK("game_ready", nil).Get("lastOutcome"))
	second := r.seat()
	assert.Equal(t, "running", r.WaitFor("phase", "match").Get("outcome"), "the first match's end is no longer news")
	second.Win("red")
	r.WaitFor("outcome", "win")

	r.seat()
	assert.Equal(t, false, r.OK("game_wait", args{"seconds": 60}).Get("you.ready"))
}

func TestALapsedReadyMarkStartsNothing(t *testing.T) {
	r := inLobby(t)
	r.OK("game_ready", nil)
	r.sql(`UPDATE ready_marks SET until = now() RETURNING 0::float8`)
	r.seat()
	assert.Subset(t, r.OK("game_wait", args{"seconds": 60}).Get("you"), args{"ready": false})
}

func TestARoleWithNoSeatKeepsItsReadyMark(t *testing.T) {
	r := inLobby(t, bothRoles)
	r.seat()
	assert.Subset(t, r.OK("game_ready", args{"role": "wing"}).Value, args{"seat": nil, "you": args{"ready": true}})
	assert.Equal(t, false, r.OK("game_observe", args{"role": "lead"}).Get("you.ready"))
}

func TestAStoppingReplicaSendsItsWaitsAway(t *testing.T) {
	r, _ := inMatch(t)
	seated, unseated := openWaits(t, r.Agent, nil), openWaits(t, r.studio.Commander("bob").Agent(), nil)
	r.API.Stop()
	assert.Contains(t, seated().Text, "call game_wait again")
	assert.Contains(t, unseated().Text, "call game_wait again")
}

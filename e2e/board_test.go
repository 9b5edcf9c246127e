//go:build full && unix

package e2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/seatline/seatline/examples/chess"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// legalsMate is the game that every board plays.
const legalsMate = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5#"

// script is its moves, as intents.
var script = func() (intents []string) {
	for word := range strings.FieldsSeq(legalsMate) {
		if !strings.HasSuffix(word, ".") {
			intents = append(intents, fmt.Sprintf(`{"kind":"move","move":%q}`, word))
		}
	}
	return intents
}()

// client is an MCP client whose calls may fail.
type client interface {
	Try(ctx context.Context, tool string, arguments any) (servicetest.Result, error)
}

// chessPlayer is a commander and its client.
type chessPlayer struct {
	*pb.Commander
	client
}

func (d *deployment) newChessStudio(t *testing.T) studio {
	t.Helper()
	s := d.newStudio(t)
	_, err := s.Publish(t.Context(), chess.Manifest)
	require.NoError(t, err)
	return s
}

// newChessPlayer makes a commander for which the game pauses, and connects with its token.
func newChessPlayer(t *testing.T, s studio, owner string) chessPlayer {
	t.Helper()
	created, err := s.Commanders.CreateCommander(t.Context(), &pb.CreateCommanderRequest{
		Game: "chess", Owner: owner, Name: "Scripted", Settings: &pb.Settings{Mandate: &pb.Mandate{WhenAbsent: "pause"}},
	})
	require.NoError(t, err)
	return chessPlayer{created.GetCommander(), servicetest.Connect(t, created.GetCommander().GetMcpUrl(), created.GetToken())}
}

// board is a match of chess in a process of its own, whose players follow the script.
type board struct {
	table
	players [2]chessPlayer
	// plies is how many moves have been acknowledged.
	plies int
}

// newBoard seats two players, and returns once both have seen the match start.
func newBoard(t *testing.T, s studio, white, black chessPlayer) *board {
	t.Helper()
	b := &board{table: table{t: t, studio: s}, players: [2]chessPlayer{white, black}}
	request := &pb.CreateMatchRequest{Game: "chess", Clock: "lockstep"}
	for i, team := range []string{"white", "black"} {
		request.Assignments = append(request.Assignments,
			&pb.Assignment{Team: team, Role: "player", Kind: "agent", Owner: b.players[i].GetOwner(), Commander: b.players[i].GetId()})
	}
	b.host("create", protojson.Format(request))
	for _, p := range b.players {
		b.call(p, "game_ready", args{})
	}
	for _, p := range b.players {
		until(t, "the match starts", func() bool { return b.call(p, "game_wait", args{"seconds": 10}).Get("phase") == "match" })
	}
	return b
}

func (b *board) host(verb, argument string) {
	b.t.Helper()
	self, err := os.Executable()
	require.NoError(b.t, err)
	b.game = start(b.t, command(b.studio.env(), self, chessCommand, verb, argument))
	b.game.awaitJSON(&b.game.stdout, `"match"`, &b.invitation)
}

// call must succeed at once, but for the rate limit.
func (b *board) call(p client, tool string, arguments args) (result servicetest.Result) {
	b.t.Helper()
	until(b.t, "the rate limit lets "+tool+" through", func() bool {
		var err error
		result, err = p.Try(b.t.Context(), tool, arguments)
		require.NoError(b.t, err, tool)
		return result.Code != "rate_limited"
	})
	require.Empty(b.t, result.Code, "%s: %s", tool, result.Text)
	return result
}

func (b *board) mover() chessPlayer { return b.players[b.plies%2] }

// answer checks that a wait gives the turn in the script's position, and returns the act for it.
func (b *board) answer(turn servicetest.Result) args {
	b.t.Helper()
	require.Equal(b.t, "turn", turn.Get("wake"), turn.Text)
	soFar := strings.Fields(legalsMate)[:b.plies+(b.plies+1)/2]
	require.Equal(b.t, strings.Join(soFar, " "), turn.Get("observation.moves"))
	return args{"decision": turn.Get("decision"), "key": rand.Text(), "intents": []jsontext.Value{jsontext.Value(script[b.plies])}}
}

// turn is one wait.
func (b *board) turn() (act args) {
	b.t.Helper()
	return b.answer(b.call(b.mover(), "game_wait", args{"seconds": 45}))
}

// playTo makes moves, each with one wait and one act.
func (b *board) playTo(plies int) {
	b.t.Helper()
	for ; b.plies < plies; b.plies++ {
		acted := b.call(b.mover(), "game_act", b.turn())
		require.Equal(b.t, true, acted.Get("acks.0.ok"), acted.Text)
	}
}

// applied lists what the present game process has been asked to apply.
func (b *board) applied() (intents []string) {
	for line := range strings.Lines(b.game.stdout.String()) {
		if intent, found := strings.CutPrefix(line, "apply "); found {
			intents = append(intents, strings.TrimSpace(intent))
		}
	}
	return intents
}

// finish plays to the mate. The players, the game and the studio must then all have seen the script and nothing else.
func (b *board) finish() {
	t := b.t
	t.Helper()
	b.playTo(len(script))
	for i, outcome := range []string{"win", "loss"} {
		end := b.call(b.players[i], "game_wait", args{"seconds": 45})
		assert.Equal(t, []any{outcome, legalsMate, 0.0}, []any{end.Get("outcome"), end.Get("report.moves"), end.Get("report.refused")}, end.Text)
	}
	require.Zero(t, b.game.wait())
	assert.Equal(t, script, b.applied())

	played := b.finalRecord()
	assert.Equal(t, script, played.from("agent").texts())
	assert.Len(t, slices.DeleteFunc(slices.Clone(played), func(e entry) bool { return e.kind != "intent" }), len(script), "someone else moved")
	var outcomes []string
	for _, team := range b.state().GetResult().GetTeams() {
		outcomes = append(outcomes, team.GetTeam()+" "+team.GetOutcome())
	}
	assert.Equal(t, []string{"white win", "black loss"}, outcomes)
}

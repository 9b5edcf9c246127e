//go:build full && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestAPersistentColonySurvivesAKill(t *testing.T) {
	t.Parallel()
	d := deploy(t)
	s := d.newStudio(t)
	commander, agent := colonist(t, s)
	// In lockstep, a day passes for each of the agent's orders.
	created, err := s.Matches.CreateMatch(t.Context(), &pb.CreateMatchRequest{
		Game: "colony", Hosted: true, Clock: "lockstep", Persistent: &pb.Persistence{CheckpointTicks: 3, Checkpoints: 3, EpisodeTicks: 5},
		Assignments: []*pb.Assignment{{Team: "colony", Role: "steward", Kind: "agent", Owner: "o", Commander: commander.GetId()}},
	})
	require.NoError(t, err)
	id, days := created.GetMatch().GetId(), 0
	agent.OK("game_ready", nil)
	awaitTurn := func() (turn servicetest.Result) {
		until(t, "the steward's turn comes", func() bool {
			turn = agent.Call("game_wait", args{"seconds": 5})
			return turn.Get("wake") == "turn"
		})
		require.Equal(t, days, number(t, turn, "observation.day"))
		return turn
	}
	play := func(to int) {
		for ; days < to; days++ {
			order := args{"kind": "assign", "farm": 50 + days, "wood": 20, "stone": 0, "build": 20}
			acted := agent.OK("game_act", args{"decision": awaitTurn().Get("decision"), "intents": []args{order}})
			require.Equal(t, true, acted.Get("acks.0.ok"), acted.Text)
		}
	}
	play(14)
	kept, err := s.Matches.GetRecord(t.Context(), &pb.GetRecordRequest{Match: id})
	require.NoError(t, err)
	require.True(t, strings.HasPrefix(kept.GetEntries()[0], "[6,"), "the seed can no longer rebuild it")
	play(15)
	d.worker.kill()
	d.start("worker")
	play(17)
	last := awaitTurn()

	seatline := func(args ...string) string { return run(t, command(s.env(), program(t, "seatline"), args...)) }
	file := filepath.Join(t.TempDir(), "colony.json")
	var verdict string
	until(t, "the last day is stored", func() bool {
		seatline("replay", "export", id, "--out", file)
		verdict = seatline("replay", "verify", file)
		return strings.Contains(verdict, "to 17")
	})
	assert.Regexp(t, `^ok: colony version "1", ticks 9 to 17: .* 8 digests and 2 checkpoints agree`, verdict)
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	var want []string
	for day := 9; day < days; day++ {
		want = append(want, fmt.Sprintf(`[%d,"colony","steward","intent",{"kind":"assign","build":20,"farm":%d,"stone":0,"wood":20},"agent"]`, day, 50+day))
	}
	assert.Equal(t, want, regexp.MustCompile(`\[.*"intent".*"agent"\]`).FindAllString(string(text), -1))
	var seen any
	decode(t, []byte(seatline("replay", "seek", file, "--tick", strconv.Itoa(days), "--seat", "colony/steward")), &seen)
	assert.Equal(t, last.Get("observation"), seen)
	episodes, err := s.Matches.ListEpisodes(t.Context(), &pb.ListEpisodesRequest{Match: id})
	require.NoError(t, err)
	assert.Len(t, episodes.GetEpisodes(), 3)
}

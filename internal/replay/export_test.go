package replay_test

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/replay"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestMain(m *testing.M) { st.Main(m) }

var tally = game.Release{Game: "tally", Version: st.FullVersion, Definition: st.FullDefinition}

func start(t *testing.T) (*st.Service, *st.Studio) {
	t.Parallel()
	s := st.Start(t)
	studio := s.Studio("acme")
	studio.Promote(st.FullManifest())
	return s, studio
}

func verified(t *testing.T, studio *st.Studio, id string) ([]byte, *game.Replay, game.Verified) {
	var file bytes.Buffer
	require.NoError(t, studio.ExportReplay(t.Context(), id, &file))
	read, err := game.ReadReplay(bytes.NewReader(file.Bytes()))
	require.NoError(t, err)
	agreed, err := game.Verify(t.Context(), tally, read)
	require.NoError(t, err)
	return file.Bytes(), read, agreed
}

func TestAReplayIsTheRecordWithItsChecksApart(t *testing.T) {
	s, studio := start(t)
	ada := studio.Commander("ada")
	match := studio.PlayFull(&pb.CreateMatchRequest{
		Seed: new(int64(1<<53 - 1)), DigestTicks: new(int64(1)), Alliances: []*pb.Alliance{{Teams: []string{"blue", "green"}}},
		Assignments: []*pb.Assignment{ada.Seat("red", "lead")},
	})
	_, waiting, _ := verified(t, studio, match.ID())
	assert.Equal(t, "open", waiting.Disposition)

	agent := ada.Agent()
	agent.Begin()
	agent.OK("game_act", st.Add(5))
	require.Equal(t, "game", agent.OK("game_act", st.Add(13)).Get("acks.0.code"))
	match.Until("it steps", func(s *st.State) bool { return s.Tick > 3 })
	_, err := studio.Matches.ForfeitTeam(t.Context(), &pb.ForfeitTeamRequest{Match: match.ID(), Team: "red"})
	require.NoError(t, err)
	ticks := match.End().GetTicks()

	file, read, agreed := verified(t, studio, match.ID())
	assert.Equal(t, game.Verified{Intents: 2, Refusals: 1, Digests: int(ticks), Agreed: ticks}, agreed)
	assert.Equal(t, game.ReplayHeader{
		Format: "playerthree.replay", Version: 2, Game: "tally", GameVersion: "full", Match: match.ID(), Seed: 1<<53 - 1, Options: []byte("{}"),
		Teams: []string{"red", "blue", "green"}, Alliances: [][]string{{"blue", "green"}}, Ticks: ticks, Disposition: "final",
		Outcomes: map[string]game.Outcome{"red": "loss", "blue": "win", "green": "win"}, Ranks: map[string]int{"red": 2, "blue": 1, "green": 1},
	}, read.ReplayHeader)
	var lists struct {
		Entries []jsontext.Value `json:"entries"`
	}
	require.NoError(t, json.Unmarshal(file, &lists))
	want := slices.DeleteFunc(studio.Record(match.ID()), func(e string) bool { return strings.Contains(e, `"digest"`) || strings.Contains(e, `"refused"`) })
	require.Len(t, lists.Entries, len(want))
	for i, entry := range lists.Entries {
		assert.Equal(t, want[i], string(entry))
	}

	var leaked bytes.Buffer
	for key, code := range map[string]connect.Code{
		s.Studio("rival").Key: connect.CodeNotFound, studio.LiveKey: connect.CodeNotFound, ada.Token: connect.CodeUnauthenticated,
	} {
		other := *studio
		other.Key = key
		assert.Equal(t, code, connect.CodeOf(other.Via(s.API, game.WebSocket).ExportReplay(t.Context(), match.ID(), &leaked)))
	}
	assert.Zero(t, leaked.Len())
}

// spy sees each write of an export.
type spy func(part []byte)

func (s spy) Write(part []byte) (int, error) { s(part); return len(part), nil }

func TestAWorldsReplayIsItsWindow(t *testing.T) {
	s, studio := start(t)
	match := studio.PlayFull(&pb.CreateMatchRequest{Clock: "lockstep", Persistent: &pb.Persistence{CheckpointTicks: 1000, Checkpoints: 4}})
	st.Eventually(t, "the window rolls", func() bool { return studio.Match(match.ID()).GetTick() >= 4000 })
	_, err := studio.Matches.AbortMatch(t.Context(), &pb.AbortMatchRequest{Match: match.ID()})
	require.NoError(t, err)
	file, read, agreed := verified(t, studio, match.ID())
	assert.Equal(t, read.Ticks/1000*1000-3000, read.Start())
	assert.Equal(t, game.Verified{Digests: int(read.Ticks - read.Start()), Checkpoints: 3, Agreed: read.Ticks}, agreed)

	export := func(to io.Writer) error {
		return replay.Export(t.Context(), &lobby.Service{Store: s.Store, Tenants: tenants.New(s.Store)}, studio.Tenant, match.ID(), to)
	}
	require.NoError(t, export(spy(func(part []byte) { assert.Less(t, len(part), len(file), "it is streamed") })))

	// This is what an export finds if the window rolls after it has listed the checkpoints.
	conn, err := pgx.Connect(t.Context(), s.DatabaseURL)
	require.NoError(t, err)
	defer conn.Close(context.Background())
	_, err = conn.Exec(t.Context(), `DELETE FROM record_chunks WHERE first = (SELECT min(first) FROM checkpoints)`)
	require.NoError(t, err)
	assert.True(t, fault.Is(export(io.Discard), fault.Conflict))
}

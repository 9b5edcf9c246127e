package spectators_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect/v2"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

type stage struct {
	*servicetest.Studio
	t       *testing.T
	service *servicetest.Service
	grants  seatlinev1connect.SpectatorServiceClient
}

func start(t *testing.T) *stage {
	t.Parallel()
	s := &stage{t: t, service: servicetest.Start(t)}
	s.Studio = s.service.Studio("acme")
	s.Promote(servicetest.FullManifest())
	s.grants = seatlinev1connect.NewSpectatorServiceClient(s.service.API.RPC(s.Key))
	return s
}

func (s *stage) grant(req *pb.GrantSpectatorRequest) *pb.GrantSpectatorResponse {
	s.t.Helper()
	granted, err := s.grants.GrantSpectator(s.t.Context(), req)
	require.NoError(s.t, err)
	return granted
}

// age makes all that is stored older, as if that much time had passed.
func (s *stage) age(seconds int) {
	admin, err := pgx.Connect(s.t.Context(), s.service.DatabaseURL)
	require.NoError(s.t, err)
	defer admin.Close(s.t.Context())
	_, err = admin.Exec(s.t.Context(), fmt.Sprintf(
		"UPDATE view_chunks SET stored_at = stored_at - interval '%[1]d s'; UPDATE matches SET ended_at = ended_at - interval '%[1]d s'", seconds))
	require.NoError(s.t, err)
}

func TestALiveStreamShowsOneSideUntilTheEnd(t *testing.T) {
	s := start(t)
	scout := s.Commander("Scout")
	seat := scout.Seat("red", "lead")
	match := s.PlayFull(&pb.CreateMatchRequest{ReadySeconds: new(int32(0)), Assignments: []*pb.Assignment{seat}})
	me, target := s.AsOwner(servicetest.Owner), &pb.GetConsoleRequest{Target: &pb.Target{Match: match.ID(), Team: "red", Role: "lead"}}
	match.Do(func(state *servicetest.State) { state.Scores["red"], state.Scores["blue"] = 11, 777_777 })

	red := servicetest.Spectate(t, s.grant(&pb.GrantSpectatorRequest{Match: match.ID(), Team: "red", Owner: servicetest.Owner}))
	red.Until("deltas come", func(seen servicetest.Seen) bool { return seen.Counts["delta"] >= 3 })
	_, err := me.GetConsole(t.Context(), target)
	require.NoError(t, err, "one's own side is no more than the seat sees")

	all := s.grant(&pb.GrantSpectatorRequest{Match: match.ID(), Observer: true, Owner: servicetest.Owner})
	observer := servicetest.Spectate(t, all)
	observer.Until("it sees blue", func(seen servicetest.Seen) bool { return strings.Contains(seen.View, "777777") })
	_, err = s.grants.RevokeSpectator(t.Context(), &pb.RevokeSpectatorRequest{Match: match.ID(), Id: all.GetId()})
	require.NoError(t, err)
	observer.Until("it is dropped", func(seen servicetest.Seen) bool { return seen.Counts["dropped"] == 1 })
	_, err = me.GetConsole(t.Context(), target)
	require.ErrorContains(t, err, "no coaching")

	s.service.AddWorker()
	s.service.Worker.Stop()
	match.Do(func(state *servicetest.State) { state.Scores["red"] = 12 })
	red.Until("the next holder goes on", func(seen servicetest.Seen) bool { return strings.Contains(seen.View, `"score":12`) })
	result := match.Win("red")
	seen := red.Until("the end", func(seen servicetest.Seen) bool { return seen.Counts["end"] == 1 })
	assert.JSONEq(t, fmt.Sprintf(`{"tick":%d,"score":12}`, result.GetTicks()), seen.View, "keyframes and deltas add up to the last view")
	assert.Contains(t, seen.Raw, `{"team":"red","outcome":"win","rank":1}`)
	assert.NotContains(t, seen.Raw, "777777")
}

func TestAPublicStreamIsLateInAllThatItSays(t *testing.T) {
	for name, c := range map[string]struct {
		clock                        string
		nothingHidden, showsMidMatch bool
	}{"realtime": {"realtime", false, true}, "lockstep": {"lockstep", false, false}, "lockstep with nothing hidden": {"lockstep", true, true}} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			human := &pb.Assignment{Team: "red", Role: "lead", Kind: "human", Owner: "p"}
			match := s.PlayFull(&pb.CreateMatchRequest{Clock: c.clock, Options: `{"turns":true}`, Assignments: []*pb.Assignment{human}})
			granted := s.grant(&pb.GrantSpectatorRequest{Match: match.ID(), Observer: true, Public: true, NothingHidden: c.nothingHidden})
			public := servicetest.Spectate(t, granted)
			servicetest.Eventually(t, "a view is stored", func() bool {
				_, err := s.service.Store.For(s.Tenant).LatestViewChunk(t.Context(), db.LatestViewChunkParams{Match: match.ID()})
				return err == nil
			})
			// A stream looks twice a second, so this is long enough for one that is too early to show.
			quiet := func() servicetest.Seen {
				time.Sleep(1200 * time.Millisecond)
				return public.Until("it is open", func(seen servicetest.Seen) bool { return seen.Counts["open"] == 1 })
			}
			assert.Empty(t, quiet().View)

			s.age(180)
			if c.showsMidMatch {
				public.Until("the start shows", func(seen servicetest.Seen) bool { return seen.View != "" })
			}
			match.Do(func(state *servicetest.State) { state.Scores["red"] = 4242 })
			require.NoError(t, <-match.Submit(game.Seat{Team: "red", Role: "lead"}, servicetest.Args{"kind": "finish"}))
			match.End()
			s.age(120)
			joined := servicetest.Spectate(t, granted)
			seen := quiet()
			assert.Equal(t, c.showsMidMatch, seen.View != "")
			assert.NotRegexp(t, "4242|event: end", seen.Raw)
			assert.False(t, seen.Closed)

			s.age(60)
			for _, reader := range []*servicetest.Spectator{public, joined} {
				assert.Contains(t, reader.Until("the end", func(seen servicetest.Seen) bool { return seen.Counts["end"] == 1 }).View, "4242")
			}
		})
	}
}

func TestOnlyAGrantOpensAStream(t *testing.T) {
	s := start(t)
	match := s.PlayFull(&pb.CreateMatchRequest{Teams: []string{"red", "blue"}})
	for mention, req := range map[string]*pb.GrantSpectatorRequest{
		"either team or observer":          {Team: "red", Observer: true, Public: true},
		"team must be one of: red, blue":   {Team: "green", Public: true},
		"owner, unless public is set":      {Team: "red"},
		"delaySeconds must be 180 to 3600": {Team: "red", Public: true, DelaySeconds: 179},
		"need public":                      {Team: "red", Owner: "p", DelaySeconds: 200},
	} {
		req.Match = match.ID()
		_, err := s.grants.GrantSpectator(t.Context(), req)
		require.ErrorContains(t, err, mention)
	}
	public := &pb.GrantSpectatorRequest{Match: match.ID(), Team: "red", Public: true}
	_, err := seatlinev1connect.NewSpectatorServiceClient(s.service.API.RPC(s.service.Studio("rival").Key)).GrantSpectator(t.Context(), public)
	assert.Equal(t, connect.CodeNotFound, connect.CodeOf(err))

	granted := s.grant(public)
	forged, _ := secret.New(secret.SpectatorToken, s.Tenant)
	for _, token := range []string{"", forged, s.Key, s.Commander("Scout").Token, s.AsOwner("p").Token} {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, granted.GetUrl(), nil)
		require.NoError(t, err)
		req.Header.Set("Authorization", "Bearer "+token)
		res, err := servicetest.HTTP.Do(req)
		require.NoError(t, err)
		require.NoError(t, res.Body.Close())
		assert.Equal(t, http.StatusUnauthorized, res.StatusCode)
	}
}

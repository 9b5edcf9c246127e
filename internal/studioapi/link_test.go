package studioapi_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/tenants"
)

func botAdds(seq int64) *pb.Frame {
	input := &pb.Input{Seat: redLead, Intent: fmt.Sprintf(`{"kind":"add","n":%d}`, seq), Source: "bot"}
	return &pb.Frame{Seq: seq, Tick: seq, Entries: []*pb.Entry{{Tick: seq, Kind: &pb.Entry_Input{Input: input}}}}
}

func redWins(seq int64) *pb.Frame {
	return &pb.Frame{Seq: seq, Tick: seq, Outcomes: []*pb.TeamOutcome{
		{Team: "red", Outcome: "win", Report: `{"score":1}`}, {Team: "blue", Outcome: "loss", Report: `{"score":0}`},
	}}
}

func TestFramesCountOnceInOrderHoweverTheyCome(t *testing.T) {
	onEachCarrier(t, func(t *testing.T, _ *servicetest.Service, studio *servicetest.Studio, w *wire) {
		match := studio.Create().GetId()
		up := w.begin(match)
		up.Frames = []*pb.Frame{botAdds(2), botAdds(1), botAdds(1), botAdds(2), redWins(3)}
		assert.Equal(t, "win", w.until(up, hasResult).GetResult().GetTeams()[0].GetOutcome())
		assert.Equal(t, []string{
			`[1,"red","lead","intent",{"kind":"add","n":1},"bot"]`, `[2,"red","lead","intent",{"kind":"add","n":2},"bot"]`,
		}, studio.Record(match))
		assert.EqualValues(t, 3, w.until(&pb.MatchUplink{Match: match}, hasResult).GetResult().GetTicks(), "a game that missed the result asks again")
	})
}

func TestABrokenFrameIsRefusedAndItsSeqCanBeUsedAgain(t *testing.T) {
	onEachCarrier(t, func(t *testing.T, _ *servicetest.Service, studio *servicetest.Studio, w *wire) {
		match := studio.Create().GetId()
		up := w.begin(match)
		noSeat, noTeam := botAdds(1), redWins(1)
		noSeat.Entries[0].GetInput().Seat = &pb.Seat{Team: "green", Role: "lead"}
		noTeam.Outcomes[1].Team = "green"
		for _, broken := range []*pb.Frame{{}, noSeat, noTeam, {Seq: 1, Tick: -1}} {
			up.Frames = []*pb.Frame{broken}
			down := w.until(up, hasError)
			assert.Equal(t, "bad_frame", down.GetError().GetCode(), down.GetError().GetMessage())
			assert.Zero(t, down.GetReceived())
		}
		up.Frames = []*pb.Frame{botAdds(1), redWins(2)}
		w.until(up, hasResult)
		assert.Len(t, studio.Record(match), 1)
	})
}

func TestAnotherTenantsMatchIsNotFoundAndUnharmed(t *testing.T) {
	onEachCarrier(t, func(t *testing.T, s *servicetest.Service, studio *servicetest.Studio, w *wire) {
		rival := s.Studio("rival")
		theirs := rival.Play()
		theirs.Until("it runs", running)
		for _, id := range []string{theirs.ID(), "m_none", "m_\x00"} {
			down := w.until(&pb.MatchUplink{Match: id, Frames: []*pb.Frame{redWins(1)}}, func(down *pb.MatchDownlink) bool { return down.GetMatch() == id })
			assert.Equal(t, "not_found", down.GetError().GetCode())
			assert.Empty(t, down.GetCommands())
		}
		assert.Equal(t, "loss", theirs.Win("blue").GetTeams()[0].GetOutcome())
		assert.Positive(t, w.begin(studio.Create().GetId()).GetEpoch(), "the connection still serves its own")
	})
}

func TestARevokedKeyLosesItsLink(t *testing.T) {
	onEachCarrier(t, func(t *testing.T, s *servicetest.Service, studio *servicetest.Studio, w *wire) {
		w.begin(studio.Create().GetId())
		studios := tenants.New(s.Store)
		caller, err := studios.Authenticate(t.Context(), studio.Key)
		require.NoError(t, err)
		require.NoError(t, errOf3(studios.CreateKey(t.Context(), studio.Tenant, "spare")))
		require.NoError(t, errOf(studios.RevokeKey(t.Context(), studio.Tenant, caller.KeyID)))
		servicetest.Eventually(t, "the link fails", func() bool {
			_, err = w.receive()
			return err != nil
		})
		assert.True(t, connect.CodeOf(err) == connect.CodeUnauthenticated || websocket.CloseStatus(err) == websocket.StatusPolicyViolation, err)
	})
}

func errOf3[A, B any](_ A, _ B, err error) error { return err }

func TestABacklogOfCommandsComesInDownlinksUnder64KiB(t *testing.T) {
	onEachCarrier(t, func(t *testing.T, _ *servicetest.Service, studio *servicetest.Studio, w *wire) {
		// Quotes are the worst case: the intent escapes them, and the link's JSON escapes that.
		studio.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`, `"params": {}`, `"params": {"words": {"t": "str", "maxLength": 2000}}`))
		ada := studio.Commander("ada")
		agent := ada.Agent()
		agent.OK("game_ready", nil)
		up := w.begin(studio.Create(ada.Seat("red", "lead")).GetId())
		intent := servicetest.Args{"kind": "finish", "words": strings.Repeat(`"`, 2000)}
		acted := agent.Go("game_act", servicetest.Args{"intents": slices.Repeat([]servicetest.Args{intent}, 64)})

		frame := &pb.Frame{Seq: 1}
		for len(frame.Entries) < 64 {
			before := up.GetN()
			w.until(up, func(down *pb.MatchDownlink) bool {
				for _, c := range down.GetCommands() {
					if c.GetN() != up.GetN()+1 {
						continue
					}
					if up.N++; c.GetApply() != nil {
						input := &pb.Input{Seat: redLead, Intent: c.GetApply().GetIntent(), Source: "agent", Ref: c.GetApply().GetRef()}
						frame.Entries = append(frame.Entries, &pb.Entry{Kind: &pb.Entry_Input{Input: input}})
					}
				}
				return up.GetN() > before
			})
		}
		up.Frames = []*pb.Frame{frame, redWins(2)}
		w.until(up, hasResult)
		assert.Equal(t, 64, strings.Count(acted().Text, `"ok":true`))
	})
}

func TestAnUnreadableMessageLeavesTheSocketOpen(t *testing.T) {
	s, studio := start(t)
	socket := dialSocket(t, s.API.URL, studio.Key)
	for _, c := range []struct {
		kind websocket.MessageType
		data string
	}{
		{websocket.MessageText, `{"matches":`}, {websocket.MessageText, `{"matches":[{"match":7}]}`},
		{websocket.MessageText, `{"matches":[{}]}`}, {websocket.MessageBinary, `{"matches":[]}`},
		{websocket.MessageText, `{"matches":[` + strings.Repeat(`{"match":"m"},`, 1024) + `{"match":"m"}]}`},
	} {
		require.NoError(t, socket.Write(t.Context(), c.kind, []byte(c.data)))
		down, err := onSocket(t, socket, c.kind).receive()
		require.NoError(t, err)
		assert.Equal(t, "bad_message", down.GetMatches()[0].GetError().GetCode(), "%.40s", c.data)
	}
	newer := `{"matches":[{"match":"` + studio.Create().GetId() + `","fieldOfANewerSDK":1}]}`
	require.NoError(t, socket.Write(t.Context(), websocket.MessageText, []byte(newer)))
	down, err := onSocket(t, socket, websocket.MessageText).receive()
	require.NoError(t, err)
	assert.NotEmpty(t, down.GetMatches()[0].GetCommands())

	res, err := servicetest.HTTP.Get(s.API.URL + "/link/v1")
	require.NoError(t, err)
	defer res.Body.Close()
	assert.Equal(t, http.StatusUnauthorized, res.StatusCode)
}

func TestAUnaryCallHasOneEntryForEachMatchInOrder(t *testing.T) {
	s, studio := start(t)
	open, ended := studio.Create().GetId(), studio.Create().GetId()
	abort(t, studio, ended)
	up := &pb.Uplink{Matches: []*pb.MatchUplink{{Match: "m_none"}, {Match: open}, {Match: ended}, {Match: open}}}
	var entries []*pb.MatchDownlink
	// A match that is slow to answer is told as busy, and the game asks again.
	servicetest.Eventually(t, "all have answered", func() bool {
		down, err := exchange(t, s.API.URL, studio.Key, up)
		require.NoError(t, err)
		entries = down.GetMatches()
		require.Len(t, entries, 3)
		return !slices.ContainsFunc(entries, func(m *pb.MatchDownlink) bool { return m.GetError().GetCode() == "busy" })
	})
	assert.Equal(t, "not_found", entries[0].GetError().GetCode())
	assert.EqualValues(t, 1, entries[1].GetCommands()[0].GetN())
	assert.Equal(t, "aborted", entries[2].GetResult().GetDisposition())

	refused(t, errOf(exchange(t, s.API.URL, studio.Key, &pb.Uplink{Matches: []*pb.MatchUplink{{}}})), invalid, "matches[0].match")
}

func TestAParkedCallIsAHeartbeatAndReturnsWithTheNextCommand(t *testing.T) {
	s, studio := start(t)
	impatient := &pb.CreateMatchRequest{Game: tally, AbandonAfter: 3}
	match := ok(t, studio.Matches.CreateMatch, impatient).GetMatch().GetId()
	up := dialUnary(t, s.API.URL, studio.Key).begin(match)
	parked := make(chan *pb.Downlink, 1)
	go func() {
		down, _ := exchange(t, s.API.URL, studio.Key, &pb.Uplink{Matches: []*pb.MatchUplink{up}, WaitMs: 25_000})
		parked <- down
	}()

	// A later match with no heartbeat is the clock: by its end, this one would have been given up too.
	silent := ok(t, studio.Matches.CreateMatch, impatient).GetMatch().GetId()
	dialUnary(t, s.API.URL, studio.Key).begin(silent)
	servicetest.Eventually(t, "the silent match ends", func() bool { return studio.Match(silent).GetState() == "ended" })
	require.Empty(t, parked)

	ok(t, studio.Matches.UpdateSeat, &pb.UpdateSeatRequest{Match: match, Seat: redLead, Settings: &pb.Settings{BotLevel: new("busy")}})
	down := <-parked
	require.Len(t, down.GetMatches(), 1)
	assert.Equal(t, "busy", down.GetMatches()[0].GetCommands()[0].GetSeat().GetSettings().GetBotLevel())
}

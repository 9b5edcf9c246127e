package studioapi_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect/v2"
	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/tenants"
)

func TestOnlyAnUplinkWithNewsWakesAMatch(t *testing.T) {
	onEachCarrier(t, func(t *testing.T, s *servicetest.Service, studio *servicetest.Studio, w *wire) {
		match, rows := studio.Create().GetId(), s.Store.For(studio.Tenant)
		up := w.begin(match)
		up.Frames, up.Newest = []*pb.Frame{botAdds(1), {}}, 1 // A refusal is answered at once.
		w.until(up, hasError)

		// The match falls asleep and nobody is told. A lasting link then offers its last uplink to the next worker.
		s.Worker.Stop()
		require.NoError(t, rows.SleepLease(t.Context(), db.SleepLeaseParams{Match: match, Seconds: 3600}))
		s.Worker.Start()
		up.Frames, up.Idle = nil, true
		for range 2 {
			down := w.until(up, (*pb.MatchDownlink).GetAsleep)
			assert.Equal(t, []int64{1, 1, 1}, []int64{down.GetEpoch(), down.GetReceived(), down.GetDurable()})
		}
		asleep, err := rows.IsAsleep(t.Context(), match)
		require.NoError(t, err)
		assert.True(t, asleep)

		up.Frames, up.Newest = []*pb.Frame{botAdds(2)}, 2
		w.until(up, func(down *pb.MatchDownlink) bool { return down.GetEpoch() == 2 && down.GetReceived() == 2 })
	})
}

func TestAGameThatWasMissedWakesItsMatchThoughItIsIdle(t *testing.T) {
	t.Parallel()
	s := servicetest.StartSleepy(t, 100*time.Millisecond)
	studio := s.Studio("acme")
	match := ok(t, studio.Matches.CreateMatch, &pb.CreateMatchRequest{Game: tally, Clock: "lockstep"}).GetMatch().GetId()
	w := dialUnary(t, s.API.URL, studio.Key)
	up := w.begin(match)
	up.Epoch, up.Idle = studio.UntilAsleep(match), true
	down := w.until(up, func(down *pb.MatchDownlink) bool { return down.GetEpoch() > 0 })
	assert.Greater(t, down.GetEpoch(), up.GetEpoch())
}

func TestOnlyItsOwnTenantHearsThatAMatchIsWanted(t *testing.T) {
	onEachCarrier(t, func(t *testing.T, s *servicetest.Service, studio *servicetest.Studio, w *wire) {
		wake := func(studio *servicetest.Studio) string {
			match, rows := studio.Create().GetId(), s.Store.For(studio.Tenant)
			_, err := rows.ClaimLease(t.Context(), db.ClaimLeaseParams{Match: match, Worker: "earlier"})
			require.True(t, err == nil || store.IsNotFound(err), err) // The sweep may have been first.
			require.NoError(t, rows.SleepLease(t.Context(), db.SleepLeaseParams{Match: match}))
			return match
		}
		theirs, ours := wake(s.Studio("rival")), wake(studio)
		if strings.HasSuffix(t.Name(), "unary") {
			w.receive = func() (*pb.Downlink, error) {
				return exchange(t, s.API.URL, studio.Key, &pb.Uplink{Listen: true, WaitMs: 25_000})
			}
		}
		require.NoError(t, w.send(&pb.Uplink{}))
		// Both call each second, so a second after our first call theirs has made one too.
		var first time.Time
		for ctx := patient(t); first.IsZero() || time.Since(first) < time.Second; {
			require.NoError(t, ctx.Err())
			down, err := w.receive()
			require.NoError(t, err)
			require.NotContains(t, down.GetWanted(), theirs)
			if first.IsZero() && slices.Contains(down.GetWanted(), ours) {
				first = time.Now()
			}
		}
	})
}

func TestAReplacedGameIsToldSo(t *testing.T) {
	onEachCarrier(t, func(t *testing.T, _ *servicetest.Service, studio *servicetest.Studio, w *wire) {
		match := ok(t, studio.Matches.CreateMatch, &pb.CreateMatchRequest{Game: tally, Clock: "lockstep"}).GetMatch().GetId()
		up := w.begin(match)
		ok(t, studio.Matches.AttachMatch, &pb.AttachMatchRequest{Match: match})
		w.until(up, func(down *pb.MatchDownlink) bool { return down.GetError().GetCode() == "replaced" })
	})
}

func TestARestingConnectionAnswersAnEmptyUplinkWhileItsKeyHolds(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"grpc", "websocket json"} {
		t.Run(name, func(t *testing.T) {
			s, studio := start(t)
			w := carriers[name](t, s.API.URL, studio.Key)
			probe := func() error {
				_ = w.send(&pb.Uplink{}) // receive says why it failed
				_, err := w.receive()
				return err
			}
			require.NoError(t, probe())

			studios := tenants.New(s.Store)
			caller, err := studios.Authenticate(t.Context(), studio.Key)
			require.NoError(t, err)
			require.NoError(t, errOf3(studios.CreateKey(t.Context(), studio.Tenant, "spare")))
			require.NoError(t, errOf(studios.RevokeKey(t.Context(), studio.Tenant, caller.KeyID)))
			servicetest.Eventually(t, "the connection fails", func() bool {
				err = probe()
				return err != nil
			})
			assert.True(t, connect.CodeOf(err) == connect.CodeUnauthenticated || websocket.CloseStatus(err) == websocket.StatusPolicyViolation, err)
		})
	}
}

package servicetest

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/masterkey"
	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/tenants"
)

var masterKey = masterkey.Generate()

// Signing gives an api the master key that all of this process's tests share, so that it signs the match log.
func Signing(api *service.API) { _ = api.MasterKey.UnmarshalText([]byte(masterKey)) }

// StartSigning is [Start] with an api that signs the match log.
func StartSigning(t testing.TB) *Service {
	t.Helper()
	s := New(t)
	s.Worker, s.API = s.AddWorker(), s.AddAPI(Signing)
	return s
}

// MatchLog reaches the logs as a signing api does, but works no queue.
func (s *Service) MatchLog() *matchlog.Service {
	var api service.API
	Signing(&api)
	studios := tenants.New(s.Store)
	seats := &lobby.Service{Store: s.Store, Tenants: studios}
	return &matchlog.Service{Store: s.Store, Tenants: studios, Lobby: seats, MasterKey: api.MasterKey, Log: s.Log}
}

// Logs is the studio's client of LogService.
func (s *Studio) Logs() seatlinev1connect.LogServiceClient {
	return seatlinev1connect.NewLogServiceClient(s.service.API.RPC(s.Key))
}

// Logged waits until a match of Tally is in the log, and returns its rows in order.
func (s *Studio) Logged(match string) (rows []entry.Signed) {
	s.t.Helper()
	log := s.service.MatchLog()
	Eventually(s.t, "the match is in the log", func() bool {
		var err error
		rows, err = log.List(s.t.Context(), s.Tenant, GameID, matchlog.Filter{Match: match, Sealed: true}, 200)
		require.NoError(s.t, err)
		return len(rows) > 0
	})
	slices.Reverse(rows)
	return rows
}

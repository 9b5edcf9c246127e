package servicetest

import (
	"context"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service"
)

// StartSleepy is [Start] with a worker whose matches sleep once they have been idle for that long.
func StartSleepy(t testing.TB, after time.Duration) *Service {
	t.Helper()
	s := New(t)
	s.Worker = s.AddWorkerWith(func(w *service.Worker) { w.SleepAfter = after })
	s.API = s.AddAPI()
	return s
}

// AddWorkerWith runs another worker, after an edit to its configuration.
func (s *Service) AddWorkerWith(edit func(*service.Worker)) *Process {
	s.t.Helper()
	sandbox, err := engine()
	require.NoError(s.t, err)
	p := start(s.t, func(ctx context.Context, l net.Listener) error {
		worker := service.Worker{
			Listener: l, Store: s.Store, Engine: sandbox, URL: "http://" + l.Addr().String(), ClusterSecret: s.Secret, Log: s.Log,
		}
		edit(&worker)
		return worker.Run(ctx)
	})
	s.workers = append(s.workers, p)
	return p
}

// UntilAsleep waits until a match has no worker, and returns the epoch in which it fell asleep.
func (s *Studio) UntilAsleep(match string) (epoch int64) {
	s.t.Helper()
	Eventually(s.t, "the match sleeps", func() bool {
		lease, err := s.service.Store.For(s.Tenant).GetLeaseState(s.t.Context(), match)
		require.NoError(s.t, err)
		epoch = lease.Epoch
		return lease.Asleep
	})
	return epoch
}

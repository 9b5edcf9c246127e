package servicetest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/storetest"
)

var engine = sync.OnceValues(func() (*policyrunner.Engine, error) {
	return policyrunner.Open(context.Background(), policyrunner.Config{})
})

// slots keeps parallel tests within the database server's connections, however many cores there are.
var slots = make(chan struct{}, 20)

// Main is a TestMain that also fails if a goroutine outlives the services.
func Main(m *testing.M) { storetest.Main(m, func() error { return goleak.Find() }) }

// Service is one deployment.
type Service struct {
	// API and Worker are the ones that Start made.
	API, Worker *Process
	Store       *store.Store
	// DatabaseURL is a superuser's.
	DatabaseURL string
	// Ephemeral is in memory. The apis share it, as they would a Redis.
	Ephemeral *ephemeral.Backend
	Secret    string
	Log       *slog.Logger

	t             testing.TB
	apis, workers []*Process
}

// Start runs one worker and one api.
func Start(t testing.TB) *Service {
	t.Helper()
	s := New(t)
	s.Worker = s.AddWorker()
	s.API = s.AddAPI()
	return s
}

// New makes a deployment with no process yet.
func New(t testing.TB) *Service {
	t.Helper()
	slots <- struct{}{}
	t.Cleanup(func() { <-slots })
	s := &Service{t: t, DatabaseURL: storetest.URL(t), Secret: rand.Text(), Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	address, err := url.Parse(s.DatabaseURL)
	require.NoError(t, err)
	query := address.Query()
	query.Set("pool_max_conns", "8")
	address.RawQuery = query.Encode()
	s.Store = storetest.Open(t, address.String())
	s.Ephemeral, err = ephemeral.Open(t.Context(), "", s.Log)
	require.NoError(t, err)
	// Registered first, so that games and agents leave before the service does.
	t.Cleanup(func() {
		for _, p := range append(s.apis, s.workers...) {
			p.Stop()
		}
		s.Ephemeral.Close()
	})
	return s
}

// AddAPI runs another api, after any edits to its configuration.
func (s *Service) AddAPI(edits ...func(*service.API)) *Process {
	s.t.Helper()
	p := start(s.t, func(ctx context.Context, l net.Listener) error {
		api := service.API{
			Listener: l, Store: s.Store, Ephemeral: s.Ephemeral, ClusterSecret: s.Secret, Log: s.Log,
			PublicURL: &url.URL{Scheme: "http", Host: l.Addr().String()},
		}
		for _, edit := range edits {
			edit(&api)
		}
		return api.Run(ctx)
	})
	s.apis = append(s.apis, p)
	return p
}

// AddWorker runs another worker.
func (s *Service) AddWorker() *Process {
	s.t.Helper()
	sandbox, err := engine()
	require.NoError(s.t, err)
	p := start(s.t, func(ctx context.Context, l net.Listener) error {
		return service.Worker{
			Listener: l, Store: s.Store, Engine: sandbox, URL: "http://" + l.Addr().String(), ClusterSecret: s.Secret, Log: s.Log,
		}.Run(ctx)
	})
	s.workers = append(s.workers, p)
	return p
}

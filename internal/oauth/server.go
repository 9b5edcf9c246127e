package oauth

import (
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/go-chi/chi/v5"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/egress"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
)

const (
	requestLife = 10 * time.Minute
	codeLife    = time.Minute
	// codeMemory is how long a redeemed code is remembered, so that a replay ends its connection.
	codeMemory  = time.Hour
	accessLife  = time.Hour
	refreshLife = 30 * 24 * time.Hour
	// refreshGrace lets the processes of one client, which share a refresh token, each use it.
	refreshGrace  = 30 * time.Second
	revokeTimeout = 10 * time.Second
)

// Config is what the server is built on.
type Config struct {
	Store      *store.Store
	Tenants    *tenants.Service
	Commanders *commanders.Service
	Ephemeral  *ephemeral.Backend
	PublicURL  *url.URL
	// Egress fetches clients' metadata documents. Nil reaches only public addresses.
	Egress *http.Client
	Log    *slog.Logger
}

// Server is safe for concurrent use.
type Server struct {
	cfg       Config
	issuer    string
	documents *lru.Cache[string, fetched]
}

// New starts nothing, so there is nothing to close.
func New(cfg Config) *Server {
	if cfg.Egress == nil {
		cfg.Egress = egress.Client(nil)
	}
	s := &Server{cfg: cfg, issuer: cfg.PublicURL.Scheme + "://" + cfg.PublicURL.Host}
	s.documents, _ = lru.New[string, fetched](keptDocuments) // fails only for a size below one
	return s
}

// Mount adds the endpoints to r. Some clients guess these paths, so they must not move.
// Callers are told apart by the address that one of chi's ClientIP middlewares on r has noted.
func (s *Server) Mount(r chi.Router) {
	r.Get("/authorize", s.page(authorizeRate, s.authorize))
	r.Handle("/register", s.endpoint(http.MethodPost, registerRate, s.register))
	r.Handle("/token", s.endpoint(http.MethodPost, tokenRate, s.token))
	r.Handle("/revoke", s.endpoint(http.MethodPost, revokeRate, s.revoke))
	r.Handle("/.well-known/oauth-authorization-server", s.endpoint(http.MethodGet, discoveryRate, s.describeServer))
	r.Handle(resourceMetadataPath, s.endpoint(http.MethodGet, discoveryRate, s.describeResource))
	r.Handle(resourceMetadataPath+"/*", s.endpoint(http.MethodGet, discoveryRate, s.describeResource))
}

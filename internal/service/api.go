package service

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/internal/bench"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/egress"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/ladders"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/masterkey"
	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/internal/practice"
	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
)

// API is one replica of the stateless edge.
type API struct {
	Listener net.Listener
	Store    *store.Store
	// RedisURL may be empty while there is only one replica.
	RedisURL string
	// Ephemeral, if set, stands in for RedisURL, so that replicas in one process can share a backend.
	Ephemeral *ephemeral.Backend
	PublicURL *url.URL
	// ConsoleURL is the console's own origin. Without one, the console is served only under DevLogin.
	ConsoleURL    *url.URL
	ClusterSecret string
	// MasterKey seals studios' secrets. Without one, none can be stored.
	MasterKey masterkey.Ring
	// Egress holds the networks that studios' and clients' URLs may reach although they are private.
	Egress []netip.Prefix
	// TrustedProxies are the networks whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	// DevLogin lets anyone at this machine sign in as any owner. Only `seatline dev` sets it.
	DevLogin bool
	// PracticeWait, if set, is how long practice_run waits before it returns a handle.
	PracticeWait time.Duration
	// Fallback, if set, serves the paths that the service does not.
	Fallback http.Handler
	Log      *slog.Logger
}

// replica is a running api, as its edges need it.
type replica struct {
	API
	// stopping ends when open calls should move elsewhere, and life once the last has returned.
	stopping, life context.Context
	background     *sync.WaitGroup
	mux            *chi.Mux

	ephemeral  *ephemeral.Backend
	router     *cluster.Router
	tenants    *tenants.Service
	commanders *commanders.Service
	lobby      *lobby.Service
	practice   *practice.Service
	owners     *owners.Service
	signin     *signin.Service
	matchlog   *matchlog.Service
	ladders    *ladders.Service
	bench      *bench.Service
}

// Run serves until ctx ends, then lets the calls under way finish.
func (a API) Run(ctx context.Context) error {
	backend := a.Ephemeral
	if backend == nil {
		var err error
		if backend, err = ephemeral.Open(ctx, a.RedisURL, a.Log); err != nil {
			return err
		}
		defer backend.Close()
	}

	// The router outlives ctx, since the last calls need it.
	router := cluster.NewRouter(a.Store, a.ClusterSecret, backend.WakeHere, a.Log)
	routing, stopRouting := context.WithCancel(context.WithoutCancel(ctx))
	var routed sync.WaitGroup
	routed.Go(func() { router.Run(routing) })
	defer routed.Wait()
	defer stopRouting()

	studios := tenants.New(a.Store)
	roster := &commanders.Service{Store: a.Store, Tenants: studios, Wakeups: backend, Holders: router, Log: a.Log}
	runs, err := practice.NewService(a.Store, studios, backend, router)
	if err != nil {
		return err
	}
	seats := &lobby.Service{Store: a.Store, Tenants: studios, Commanders: roster}
	r := &replica{
		API: a, stopping: ctx, life: routing, background: &routed, mux: chi.NewRouter(),
		ephemeral: backend, router: router, tenants: studios, commanders: roster, lobby: seats, practice: runs,
		owners: &owners.Service{
			Store: a.Store, Tenants: studios, Commanders: roster, Lobby: seats, Practice: runs, Router: router, PublicURL: a.PublicURL.String(),
		},
		signin: &signin.Service{
			Store: a.Store, Tenants: studios, Limits: backend, PublicURL: a.PublicURL.String(),
			CodeKey: a.ClusterSecret, MasterKey: a.MasterKey, Egress: egress.Client(a.Egress),
		},
	}
	r.mux.Use(clientAddress(a.TrustedProxies))
	r.startMatchLog()
	r.startLadders()
	if err := r.startBench(); err != nil {
		return err
	}
	r.mountAgents()
	r.mountStudios()
	if err := r.mountPlayers(); err != nil {
		return err
	}
	handler, err := r.mountConsole()
	if err != nil {
		return err
	}
	mux := r.mux
	// Taking every replica out for want of workers or Redis would turn a partial outage into a whole one.
	checks := []check{
		{name: "postgres", run: a.Store.Ping},
		{name: "workers", run: func(context.Context) error { return router.Ready() }, optional: true},
	}
	if a.RedisURL != "" {
		checks = append(checks, check{name: "redis", run: backend.Ping, optional: true})
	}
	mountHealth(ctx, mux, a.Log, checks...)
	if a.Fallback != nil {
		mux.NotFound(a.Fallback.ServeHTTP)
	}
	return serve(ctx, a.Listener, handler, &http.HTTP2Config{SendPingTimeout: idlePing}, a.Log)
}

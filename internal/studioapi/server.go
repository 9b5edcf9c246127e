package studioapi

import (
	"context"
	"log/slog"
	"mime"
	"net/http"
	"strings"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"connectrpc.com/connect/v2/connectproto"
	"connectrpc.com/grpcreflect/v2"
	"github.com/go-chi/chi/v5"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/bench"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/ladders"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/internal/practice"
	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/spectators"
	"github.com/seatline/seatline/internal/tenants"
)

const (
	maxRequestBytes = 1 << 20
	// A manifest of 2 MiB can triple in size when it is escaped as a JSON string, and a module of 4 MiB double.
	maxManifestRequestBytes = 15 << 20
	maxReflectionBytes      = 16 << 10
)

// Deps is what the API is built on.
type Deps struct {
	Tenants    *tenants.Service
	Commanders *commanders.Service
	Lobby      *lobby.Service
	Practice   *practice.Service
	Simulators simulation.Desk
	Router     *cluster.Router
	SignIn     *signin.Service
	Owners     *owners.Service
	Ephemeral  *ephemeral.Backend
	Spectators *spectators.Hub
	MatchLog   *matchlog.Service
	Ladders    *ladders.Service
	Bench      *bench.Service
	// Stopping ends when the replica is about to stop, and its links should move to another.
	Stopping context.Context
	// PublicURL is the service's address as agents reach it.
	PublicURL string
	Log       *slog.Logger
}

// Mount adds the API's routes to r.
func Mount(r chi.Router, d Deps) {
	server := connect.NewServer(reportErrors(d.Log), authenticate(d.Tenants))
	seatlinev1connect.RegisterGameServiceHandler(server, gameService{tenants: d.Tenants, router: d.Router, publicURL: d.PublicURL})
	seatlinev1connect.RegisterKeyServiceHandler(server, keyService{d.Tenants})
	seatlinev1connect.RegisterSignInServiceHandler(server, signInService{d.SignIn})
	seatlinev1connect.RegisterCommanderServiceHandler(server, commanderService{d.Commanders, d.Lobby, d.PublicURL, d.Stopping})
	seatlinev1connect.RegisterMatchServiceHandler(server, matchService{lobby: d.Lobby, router: d.Router, publicURL: d.PublicURL})
	seatlinev1connect.RegisterPolicyServiceHandler(server, policyService{d.Commanders, d.Practice})
	seatlinev1connect.RegisterPoolServiceHandler(server, poolService{d.Commanders})
	seatlinev1connect.RegisterReplayServiceHandler(server, replayService{d.Lobby})
	seatlinev1connect.RegisterSimulatorServiceHandler(server, simulatorService{d.Simulators, d.Stopping})
	seatlinev1connect.RegisterSpectatorServiceHandler(server, spectatorService{d.Lobby, d.PublicURL})
	mountMatchLog(r, server, d)
	mountLadders(server, d)
	mountSeries(r, server, d)
	connecthttp.Mount(routes{r}, server,
		connecthttp.WithCodecs(connectproto.NewBinaryCodec(), newStrictJSON()),
		connecthttp.WithConditionalOptions(sizeLimit))
	mountLink(r, d)
	mountOwners(r, d)
	r.With(anyOrigin).Handle(spectatePath, spectate(d))

	// The schema is public, so reflection needs no key.
	reflection := connect.NewServer()
	grpcreflect.Register(reflection, grpcreflect.WithNamer(grpcreflect.NamerFunc(publicServices)))
	connecthttp.Mount(routes{r}, reflection, connecthttp.WithReadMaxBytes(maxReflectionBytes))
}

func sizeLimit(spec connect.Spec) []connecthttp.Option {
	limit := maxRequestBytes
	switch spec.Procedure {
	case seatlinev1connect.GameServiceRegisterManifestProcedure, seatlinev1connect.PolicyServiceImportPolicyProcedure, seatlinev1connect.SeriesServiceCreateSeriesProcedure:
		limit = maxManifestRequestBytes
	}
	return []connecthttp.Option{connecthttp.WithReadMaxBytes(limit)}
}

func publicServices() (names []string) {
	protoregistry.GlobalFiles.RangeFilesByPackage("seatline.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			names = append(names, string(file.Services().Get(i).FullName()))
		}
		return true
	})
	return names
}

// routes mounts a Connect server on chi.
type routes struct{ router chi.Router }

func (r routes) Handle(pattern string, next http.Handler) {
	if strings.HasSuffix(pattern, "/") {
		pattern += "*" // a service's unknown methods
	}
	r.router.HandleFunc(pattern, func(w http.ResponseWriter, req *http.Request) {
		// Connect answers curl's default content type with an empty body.
		media, _, _ := mime.ParseMediaType(req.Header.Get("Content-Type"))
		if req.Method == http.MethodPost && (media == "" || media == "application/x-www-form-urlencoded") {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusUnsupportedMediaType)
			_, _ = w.Write([]byte(`{"code":"invalid_argument","message":"send the header Content-Type: application/json"}`))
			return
		}
		next.ServeHTTP(w, req)
	})
}

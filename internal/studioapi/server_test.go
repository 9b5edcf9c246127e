package studioapi

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"connectrpc.com/grpcreflect/v2"
	"github.com/go-chi/chi/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/seatline/seatline/internal/store/storetest"
	"github.com/seatline/seatline/internal/tenants"
)

// studioServer is the API with one studio, acme.
type studioServer struct {
	*httptest.Server
	t       *testing.T
	tenants *tenants.Service
	keys    tenants.Keys
}

func newStudioServer(t *testing.T) *studioServer {
	s := &studioServer{t: t, tenants: tenants.New(storetest.New(t))}
	var err error
	_, s.keys, err = s.tenants.CreateStudio(t.Context(), "acme", "")
	require.NoError(t, err)
	router := chi.NewRouter()
	Mount(router, Deps{Tenants: s.tenants, PublicURL: "https://seatline.test/", Log: slog.New(slog.NewTextHandler(t.Output(), nil))})
	s.Server = httptest.NewUnstartedServer(router)
	s.EnableHTTP2 = true
	s.StartTLS()
	t.Cleanup(s.Close)
	return s
}

// send makes a call as curl would.
func (s *studioServer) send(method, body string, header http.Header) (status int, answer map[string]any) {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.URL+"/seatline.v1."+method, strings.NewReader(body))
	require.NoError(s.t, err)
	req.Header = header
	res, err := s.Client().Do(req)
	require.NoError(s.t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	require.NoError(s.t, err)
	require.NoError(s.t, json.Unmarshal(text, &answer), "%s", text)
	return res.StatusCode, answer
}

func (s *studioServer) post(key, method, body string) (status int, answer map[string]any) {
	s.t.Helper()
	return s.send(method, body, http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + key}})
}

func (s *studioServer) ok(key, method, body string) map[string]any {
	s.t.Helper()
	status, answer := s.post(key, method, body)
	require.Equal(s.t, http.StatusOK, status, "%v", answer)
	return answer
}

func (s *studioServer) grpc() *connect.Client {
	return connect.NewClient(connecthttp.NewTransport(s.Client(), s.URL, connecthttp.WithGRPC()))
}

func TestEveryCallNeedsAKey(t *testing.T) {
	s := newStudioServer(t)
	for _, header := range []string{"", s.keys.Test, "Basic " + s.keys.Test, "Bearer", "Bearer " + s.keys.Test + "a"} {
		status, answer := s.send("GameService/ListGames", "{}", http.Header{"Content-Type": {"application/json"}, "Authorization": {header}})
		assert.Equal(t, http.StatusUnauthorized, status)
		assert.Equal(t, "unauthenticated", answer["code"])
	}
	status, _ := s.send("GameService/ListGames", "", http.Header{
		"Content-Type": {"application/json; charset=utf-8"}, "Authorization": {"bearer " + s.keys.Test},
	})
	assert.Equal(t, http.StatusOK, status)
}

func TestABadRequestSaysWhatIsWrong(t *testing.T) {
	s := newStudioServer(t)
	for _, c := range []struct{ method, body, code, message string }{
		{"GameService/GetGame", `{"gaem":"duel"}`, "invalid_argument", `unknown field "gaem"; GetGameRequest has game`},
		{"GameService/GetGame", `{"game":`, "invalid_argument", "not JSON"},
		{"GameService/GetGame", `{"game":7}`, "invalid_argument", "game"},
		{"GameService/GetGame", `{"game":"a","game":"b"}`, "invalid_argument", "duplicate"},
		{"GameService/GetGame", `{"game":"a\u0000"}`, "invalid_argument", "NUL"},
		{"GameService/GetGame", `{"game":"duel"}`, "not_found", "no such game"},
		{"GameService/GetGame", `{"game":"` + strings.Repeat("a", maxRequestBytes) + `"}`, "resource_exhausted", "larger than"},
		{"GameService/RegisterManifest", `{"manifest":{"id":"duel"}}`, "invalid_argument", "manifest must be a string"},
		{"GameService/RegisterManifest", `{"manifest":"` + strings.Repeat(" ", 3<<20) + `"}`, "invalid_argument", "2 MiB"},
		{"GameService/ListGames", `{"pageSize":201}`, "invalid_argument", "pageSize"},
		{"GameService/ListGames", `{"page_size":-1}`, "invalid_argument", "pageSize"},
		{"GameService/ListGames", `{"pageToken":"?"}`, "invalid_argument", "pageToken"},
		{"GameService/DeleteGame", `{}`, "unimplemented", "DeleteGame"},
	} {
		_, answer := s.post(s.keys.Test, c.method, c.body)
		assert.Equal(t, c.code, answer["code"], "%.60s", c.body)
		assert.Contains(t, answer["message"], c.message)
	}

	status, answer := s.send("GameService/ListGames", "{}", http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
	assert.Equal(t, http.StatusUnsupportedMediaType, status)
	assert.Contains(t, answer["message"], "Content-Type: application/json")
}

func TestReflectionListsThePublicServices(t *testing.T) {
	stream := grpcreflect.NewClient(newStudioServer(t).grpc()).NewStream(t.Context())
	defer stream.Close()
	names, err := stream.ListServices()
	require.NoError(t, err)
	assert.Subset(t, names, []protoreflect.FullName{"seatline.v1.GameService", "seatline.v1.KeyService"})
	files, err := stream.FileContainingSymbol("seatline.v1.GameService")
	require.NoError(t, err)
	assert.Equal(t, "seatline/v1/studio.proto", files[0].GetName())
}

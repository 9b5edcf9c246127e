package matchlog_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/matchlog/logfile"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

// world is one studio of a service that signs.
type world struct {
	*servicetest.Studio
	t       *testing.T
	service *servicetest.Service
	made    int
}

func start(t *testing.T) *world {
	t.Parallel()
	return join(t, servicetest.StartSigning(t), "acme")
}

func join(t *testing.T, service *servicetest.Service, slug string) *world {
	return &world{Studio: service.Studio(slug), t: t, service: service}
}

func ok[Q, R any](t *testing.T, call func(context.Context, Q) (R, error), req Q) R {
	t.Helper()
	res, err := call(t.Context(), req)
	require.NoError(t, err)
	return res
}

func refused[Q, R any](t *testing.T, call func(context.Context, Q) (R, error), req Q, code connect.Code, words string) {
	t.Helper()
	_, err := call(t.Context(), req)
	assert.ErrorContains(t, err, words)
	assert.Equal(t, code, connect.CodeOf(err))
}

// commander makes one that can play both roles.
func (w *world) commander(owner string) *servicetest.Commander {
	w.made++
	return w.Commander(fmt.Sprint("Secret Name ", w.made), func(req *pb.CreateCommanderRequest) {
		req.Owner, req.Roles, req.Isolation = owner, []string{"lead", "wing"}, true
	})
}

// aborted is the quickest way to a match that has ended. Its commanders are new, one for each owner.
func (w *world) aborted(owners ...string) string {
	var seats []*pb.Assignment
	for i, owner := range owners {
		seats = append(seats, w.commander(owner).Seat([]string{"red", "blue"}[i], "lead"))
	}
	id := w.Create(seats...).GetId()
	ok(w.t, w.Matches.AbortMatch, &pb.AbortMatchRequest{Match: id})
	return id
}

func (w *world) log() *pb.GetLogResponse {
	return ok(w.t, w.Logs().GetLog, &pb.GetLogRequest{Game: servicetest.GameID})
}

func (w *world) export(sealed bool) []byte {
	var file bytes.Buffer
	require.NoError(w.t, w.service.MatchLog().Export(w.t.Context(), w.Tenant, servicetest.GameID, sealed, &file))
	return file.Bytes()
}

func (w *world) get(url string) (status int, body []byte) {
	res, err := servicetest.HTTP.Get(url)
	require.NoError(w.t, err)
	defer res.Body.Close()
	body, err = io.ReadAll(res.Body)
	require.NoError(w.t, err)
	return res.StatusCode, body
}

// published reads the keys as a stranger would.
func (w *world) published() []entry.PublicKey {
	_, body := w.get(w.log().GetKeysUrl())
	keys, err := logfile.ReadKeys(bytes.NewReader(body))
	require.NoError(w.t, err)
	return keys
}

func (w *world) verify(since *entry.Checkpoint) logfile.Report {
	w.t.Helper()
	report, err := logfile.Verify(bytes.NewReader(w.export(true)), logfile.Trust{Keys: w.published(), Since: since})
	require.NoError(w.t, err)
	return report
}

// admin runs SQL as the database's superuser.
func (w *world) admin(sql string) error {
	conn, err := pgx.Connect(w.t.Context(), w.service.DatabaseURL)
	require.NoError(w.t, err)
	defer conn.Close(w.t.Context())
	_, err = conn.Exec(w.t.Context(), sql)
	return err
}

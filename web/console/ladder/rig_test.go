package ladder_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/ladders/ladderstest"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/web/console/consoletest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

const marked = `<img src=x id=marked>`

var played = ladderstest.Played

type rig struct {
	*consoletest.Console
	t testing.TB
}

func start(t testing.TB) rig { return rig{consoletest.Start(t, servicetest.Signing), t} }

func (r rig) add(matches ...ladderstest.Match) {
	ladderstest.Append(r.t, r.Service.MatchLog(), r.Studio.Tenant, r.Game, matches...)
	r.counted()
}

// counted waits for the ladders, which a page does only briefly.
func (r rig) counted() {
	client := seatlinev1connect.NewLadderServiceClient(r.Service.API.RPC(r.Studio.Key))
	for behind := true; behind; {
		res, err := client.ListLadders(r.t.Context(), &pb.ListLaddersRequest{Game: r.Game, Wait: true})
		require.NoError(r.t, err)
		behind = res.GetProgress().GetBehind()
	}
}

// commander has an owner of its own.
func (r rig) commander(name string) string {
	return r.Studio.Commander(name, func(req *pb.CreateCommanderRequest) { req.Owner = store.NewID("owner") }).GetId()
}

// published is a pool entry of a commander's third policy.
func (r rig) published(commander string) string {
	id := store.NewID("p")
	r.asSuperuser(`INSERT INTO pool_entries (studio_id, env, id, game, commander, role, version, runtime, code, policy_hash)
		SELECT studio_id, env, $1, game, id, 'lead', 3, 'js', '', '' FROM commanders WHERE id = $2`, id, commander)
	return id
}

func (r rig) asSuperuser(sql string, args ...any) {
	conn, err := pgx.Connect(r.t.Context(), r.Service.DatabaseURL)
	require.NoError(r.t, err)
	defer conn.Close(r.t.Context())
	_, err = conn.Exec(r.t.Context(), sql, args...)
	require.NoError(r.t, err)
}

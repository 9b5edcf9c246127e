package owners_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

type args = servicetest.Args

// world is a studio on the full manifest, with one player and their commander.
type world struct {
	*servicetest.Studio
	t       *testing.T
	service *servicetest.Service
	me      servicetest.OwnerClient
	scout   *servicetest.Commander
}

func start(t *testing.T) *world {
	t.Parallel()
	s := servicetest.Start(t)
	w := &world{Studio: s.Studio("acme"), t: t, service: s}
	w.Promote(servicetest.FullManifest())
	w.me, w.scout = w.AsOwner(servicetest.Owner), w.Commander("Scout")
	return w
}

// play starts a match with the commander as red's lead.
func (w *world) play(req *pb.CreateMatchRequest) (*servicetest.Game, *servicetest.Agent, *pb.Target) {
	req.Assignments = append(req.Assignments, w.scout.Seat("red", "lead"))
	match, agent := w.PlayFull(req), w.scout.Agent()
	agent.Begin()
	return match, agent, &pb.Target{Match: match.ID(), Team: "red", Role: "lead"}
}

func (w *world) console(target *pb.Target) *pb.GetConsoleResponse {
	w.t.Helper()
	return ok(w.t, w.me.GetConsole, &pb.GetConsoleRequest{Target: target})
}

func (w *world) set(mandate *pb.Mandate) {
	w.t.Helper()
	ok(w.t, w.me.UpdateCommander, &pb.UpdateCommanderRequest{Commander: w.scout.GetId(), Settings: &pb.Settings{Mandate: mandate}})
}

var redLead = game.Seat{Team: "red", Role: "lead"}

func untilSeat(match *servicetest.Game, what string, holds func(game.SeatInfo) bool) {
	match.Until(what, func(s *servicetest.State) bool { return holds(s.Seats[redLead]) })
}

func adding(n int) args {
	return args{"runtime": "js", "code": fmt.Sprintf(`function think() { log("adds %[1]d"); return [{kind: "add", n: %[1]d}] }`, n)}
}

func untilAdded(match *servicetest.Game, n int) {
	match.Until(fmt.Sprint("an add of ", n), func(s *servicetest.State) bool { return added(s.Applied, n) })
}

func added(applied []servicetest.Applied, n int) bool {
	return slices.ContainsFunc(applied, func(a servicetest.Applied) bool { return a.N == n })
}

// ok makes a call that must succeed, and sits out the owner's rate limit.
func ok[Request, Response any](t *testing.T, call func(context.Context, Request) (Response, error), req Request) (res Response) {
	t.Helper()
	var err error
	servicetest.Eventually(t, "the rate limit lets a call through", func() bool {
		res, err = call(t.Context(), req)
		return err == nil || connect.CodeOf(err) != connect.CodeResourceExhausted
	})
	require.NoError(t, err)
	return res
}

func refused[Request, Response any](t *testing.T, call func(context.Context, Request) (Response, error), req Request, code connect.Code, mention string) {
	t.Helper()
	_, err := call(t.Context(), req)
	require.ErrorContains(t, err, mention)
	assert.Equal(t, code, connect.CodeOf(err), "%v", err)
}

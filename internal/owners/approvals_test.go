package owners_test

import (
	"fmt"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func (w *world) resolve(id any, approve bool) {
	w.t.Helper()
	ok(w.t, w.me.ResolveApproval, &pb.ResolveApprovalRequest{Commander: w.scout.GetId(), Approval: id.(string), Approve: approve})
}

func TestASupervisedPolicyPlaysOnlyOnceItsOwnerHasApprovedThatVeryCode(t *testing.T) {
	w := start(t)
	match, agent, target := w.play(&pb.CreateMatchRequest{})
	agent.OK("policy_deploy", adding(1))
	w.set(&pb.Mandate{Autonomy: "supervised"})

	var asked []any
	for n := 20; n < 32; n++ { // more than the library keeps
		result := agent.OK("policy_deploy", adding(n))
		require.Equal(t, args{"id": result.Get("approval.id"), "kind": "deploy", "version": 2.0, "status": "pending"}, result.Get("approval"))
		asked = append(asked, result.Get("approval.id"))
	}
	last := asked[len(asked)-1]
	refused(t, w.me.ResolveApproval, &pb.ResolveApprovalRequest{Target: target, Approval: asked[0].(string), Approve: true}, connect.CodeNotFound, "replaced")
	assert.Equal(t, "invalid", agent.Call("policy_rollback", args{"version": 2}).Code, "what waits is not in the library")
	require.Len(t, w.console(target).GetSeat().GetApprovals(), 1)
	read := ok(t, w.me.ReadApproval, &pb.ReadApprovalRequest{Target: target, Approval: last.(string)})
	assert.Equal(t, adding(31)["code"], read.GetApproval().GetFiles()[0].GetText())
	assert.False(t, added(match.Applied(), 31))

	w.resolve(last, true)
	untilAdded(match, 31)
	refused(t, w.me.ResolveApproval, &pb.ResolveApprovalRequest{Target: target, Approval: last.(string)}, connect.CodeNotFound, "answered")

	w.resolve(agent.OK("policy_rollback", args{"version": 1}).Get("approval.id"), false)
	assert.Equal(t, 2.0, agent.OK("policy_status", nil).Get("policy.version"))

	publication := agent.OK("pool_publish", nil).Get("approval.id")
	assert.Empty(t, ok(t, w.Pool.ListPool, &pb.ListPoolRequest{Game: servicetest.GameID}).GetEntries())
	w.resolve(publication, true)
	assert.Equal(t, ok(t, w.Pool.ListPool, &pb.ListPoolRequest{Game: servicetest.GameID}).GetEntries()[0].GetId(), agent.OK("pool_publish", nil).Get("policyId"))

	// The owner needs nobody's approval, and a seat that is taken away takes its request along.
	ok(t, w.me.RollBackPolicy, &pb.RollBackPolicyRequest{Commander: w.scout.GetId(), Version: 1})
	assert.Equal(t, int32(1), ok(t, w.me.ListPolicies, &pb.ListPoliciesRequest{Commander: w.scout.GetId()}).GetPolicies()[0].GetVersion())
	agent.OK("policy_deploy", adding(40))
	ok(t, w.me.TakeSeat, &pb.TakeSeatRequest{Target: target})
	assert.Empty(t, w.console(nil).GetCommanders()[0].GetApprovals())
}

func TestARequestFromTheLobbyFailsOnceTheGameHasChanged(t *testing.T) {
	w := start(t)
	w.set(&pb.Mandate{Autonomy: "supervised"})
	id := w.scout.Agent().OK("policy_deploy", adding(1)).Get("approval.id")
	w.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`))
	refused(t, w.me.ResolveApproval, &pb.ResolveApprovalRequest{Commander: w.scout.GetId(), Approval: id.(string), Approve: true},
		connect.CodeFailedPrecondition, "the game has changed")
	w.resolve(id, false)
}

func TestEachMoveWaitsForTheOwner(t *testing.T) {
	w := start(t)
	w.set(&pb.Mandate{Autonomy: "per_move"})
	match, agent, target := w.play(&pb.CreateMatchRequest{})
	for n, approve := range map[int]bool{3: true, 4: false} {
		acted := agent.Go("game_act", servicetest.Add(n))
		var waiting []*pb.Approval
		servicetest.Eventually(t, "the move is shown", func() bool {
			waiting = w.console(target).GetSeat().GetApprovals()
			return len(waiting) > 0
		})
		read := ok(t, w.me.ReadApproval, &pb.ReadApprovalRequest{Commander: w.scout.GetId(), Approval: waiting[0].GetId()})
		assert.JSONEq(t, fmt.Sprintf(`[{"kind":"add","n":%d}]`, n), read.GetApproval().GetFiles()[0].GetText())
		w.resolve(waiting[0].GetId(), approve)
		assert.Equal(t, approve, acted().Get("acks.0.ok"))
		assert.Equal(t, approve, added(match.Applied(), n))
	}
}

func TestAnOwnerPractisesAndMovesPolicies(t *testing.T) {
	w := start(t)
	refused(t, w.me.StartPractice, &pb.StartPracticeRequest{Commander: w.scout.GetId()}, connect.CodeFailedPrecondition, "no policy")
	w.scout.Agent().OK("policy_deploy", adding(2))
	pack := ok(t, w.me.ExportPolicy, &pb.ExportPolicyRequest{Commander: w.scout.GetId()}).GetPackage()
	second := ok(t, w.me.CreateCommander, &pb.CreateCommanderRequest{Name: "Second", Roles: []string{"lead"}}).GetCommander().GetId()
	ok(t, w.me.ImportPolicy, &pb.ImportPolicyRequest{Commander: second, Package: pack})

	w.Simulate(1, nil)
	ok(t, w.me.StartPractice, &pb.StartPracticeRequest{Commander: second, Ticks: 50})
	var run *pb.PracticeRun
	servicetest.Eventually(t, "the run ends", func() bool {
		run = w.console(nil).GetCommanders()[1].GetPracticeRuns()[0]
		return run.GetState() != "running"
	})
	assert.Equal(t, []any{"ended", "truncated", int64(50)}, []any{run.GetState(), run.GetOutcome(), run.GetTicks()}, run.GetError())
}

func TestDeploysThatStoodInTheQueueAreJudgedAsThingsAreWhenTheyRun(t *testing.T) {
	w := start(t)
	agent := w.scout.Agent()
	var deploys []func() servicetest.Result
	for n := range 8 {
		deploys = append(deploys, agent.Go("policy_deploy", adding(n+1)))
	}
	versions := func() int {
		return len(ok(t, w.me.ListPolicies, &pb.ListPoliciesRequest{Commander: w.scout.GetId()}).GetPolicies())
	}
	servicetest.Eventually(t, "the first is in", func() bool { return versions() > 0 })
	w.set(&pb.Mandate{Autonomy: "supervised"})
	before := versions()
	for _, deployed := range deploys {
		deployed()
	}
	assert.LessOrEqual(t, versions(), before+1, "only one that was being stored at that moment")
}

package matches_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

func mandate(autonomy, whenAbsent string) *pb.Settings {
	return &pb.Settings{Mandate: &pb.Mandate{Autonomy: autonomy, WhenAbsent: whenAbsent}}
}

func (r *rig) answer(id string, approve bool) error {
	_, err := r.AnswerMove(r.t.Context(), matches.MoveAnswer{Commander: r.commander, ID: id, Approve: approve})
	return err
}

func TestAMoveWaitsForItsOwner(t *testing.T) {
	for name, c := range map[string]struct {
		owner   func(r *rig, id string)
		want    string
		applied int
	}{
		"approved": {func(r *rig, id string) { require.NoError(r.t, r.answer(id, true)) }, "ok", 1},
		"declined": {func(r *rig, id string) { require.NoError(r.t, r.answer(id, false)) }, "declined", 0},
		"ignored":  {func(r *rig, _ string) { r.play(11 * time.Second) }, "expired", 0},
		"approved after the scope went": {func(r *rig, id string) {
			r.set(&pb.Settings{Scopes: &pb.Scopes{}})
			r.sync()
			require.NoError(r.t, r.answer(id, true))
		}, "out_of_scope", 0},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.set(mandate("per_move", ""))
				r.begin()
				call := begin(r.acting("k", 0, step(1), `{"kind":"fly"}`))
				r.play(30 * time.Second)
				require.False(t, call.returned())
				require.Empty(t, r.game.applied)
				waiting := r.console().GetApprovals()[0]
				require.Equal(t, "["+step(1)+"]", waiting.GetFiles()[0].GetText())

				_, err := finish(r, begin(r.acting("", 0, step(2))))
				require.True(t, fault.Is(err, fault.ApprovalPending), "%v", err)
				require.ErrorIs(t, r.answer("mv_other", true), matches.ErrNoApproval)
				_, err = r.AnswerMove(r.t.Context(), matches.MoveAnswer{Commander: "c_2", ID: waiting.GetId(), Approve: true})
				require.ErrorIs(t, err, matches.ErrNoApproval)

				c.owner(r, waiting.GetId())
				acks, err := finish(r, call)
				require.NoError(t, err)
				require.Equal(t, []string{c.want, "invalid"}, codes(acks))
				require.Equal(t, codes(acks), r.act("k", step(1), `{"kind":"fly"}`), "a repeat asks nobody")
				require.Len(t, r.game.applied, c.applied)
				require.ErrorIs(t, r.answer(waiting.GetId(), true), matches.ErrNoApproval)
			})
		})
	}
}

func TestPassingATurnIsAMove(t *testing.T) {
	bubble(t, func(r *rig) {
		r.game.lockstep = true
		r.set(mandate("per_move", ""))
		r.begin()
		r.play(time.Second)
		for _, approve := range []bool{false, true} {
			pass := begin(r.acting("", 0))
			r.play(time.Second)
			require.Equal(t, int64(1), r.game.tick)
			require.NoError(t, r.answer(r.console().GetApprovals()[0].GetId(), approve))
			_, err := finish(r, pass)
			require.Equal(t, !approve, fault.Is(err, fault.ApprovalFailed), "%v", err)
		}
		r.play(time.Second)
		require.Equal(t, int64(2), r.game.tick)
	})
}

func TestASupervisedDeployLeavesThePlayingPolicyAlone(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		require.True(t, r.deploy(`function think() { return [{kind: "step", n: 1}] }`).OK)
		r.set(mandate("supervised", ""))
		deployed := r.deploy(`function think() { return [{kind: "step", n: 2}] }`)
		require.False(t, deployed.OK)
		require.Equal(t, "pending", deployed.Approval.Status)
		require.Contains(t, string(r.store.proposed.Program.Code), "n: 2")
		r.play(time.Second)
		require.Contains(t, r.game.applied, step(1))
		require.NotContains(t, r.game.applied, step(2))
		require.Equal(t, []string{"ok"}, r.act("", step(3)), "moves need no approval")
	})
}

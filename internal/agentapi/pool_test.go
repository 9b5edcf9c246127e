package agentapi_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	st "github.com/seatline/seatline/internal/service/servicetest"
)

func TestPool(t *testing.T) {
	t.Parallel()
	service := st.Start(t)
	studio, ctx := service.Studio("acme"), t.Context()
	studio.Simulate(1, nil)
	ada, twin := studio.Commander("ada").Agent(), studio.Commander("twin").Agent()
	publish := func(agent *st.Agent, n int) st.Result {
		agent.OK("policy_deploy", logging(n, ""))
		return agent.Call("pool_publish", nil)
	}
	require.Equal(t, "invalid", ada.Call("pool_publish", nil).Code)
	first := publish(ada, 7).Get("policyId").(string)
	require.Equal(t, first, ada.OK("pool_publish", nil).Get("policyId"), "publishing again makes no second entry")
	second := publish(twin, 8).Get("policyId").(string)
	require.Equal(t, "quota_exceeded", publish(ada, 9).Code, "the limit is the owner's")

	list := func(all bool) (ids []string) {
		for req := (&pb.ListPoolRequest{Game: st.GameID, All: all, PageSize: 1}); ; {
			page, err := studio.Pool.ListPool(ctx, req)
			require.NoError(t, err)
			require.NotContains(t, page.String(), "SECRET")
			for _, entry := range page.GetEntries() {
				ids = append(ids, entry.GetId())
			}
			if req.PageToken = page.GetNextPageToken(); req.PageToken == "" {
				return ids
			}
		}
	}
	require.Equal(t, []string{second, first}, list(false))

	seat := func(entry, role string) *pb.Assignment {
		return &pb.Assignment{Team: "red", Role: role, Kind: "policy", Owner: "someone else", Policy: entry}
	}
	refused := func(in *st.Studio, a *pb.Assignment, why string) {
		_, err := in.Matches.CreateMatch(ctx, &pb.CreateMatchRequest{Game: st.GameID, Assignments: []*pb.Assignment{a}})
		require.ErrorContains(t, err, why)
	}
	match, other := studio.Play(seat(first, "lead")), studio.Play(seat(first, "lead"))
	untilAdded(match, 7)
	untilAdded(other, 7)
	refused(studio, seat(first, "wing"), "plays the role lead")
	rival := service.Studio("rival")
	refused(rival, seat(first, "lead"), "not in this game's pool")
	_, err := rival.Pool.UnpublishPoolEntry(ctx, &pb.UnpublishPoolEntryRequest{Entry: first})
	require.ErrorContains(t, err, "not_found")

	_, err = studio.Pool.SetPoolEntryDisabled(ctx, &pb.SetPoolEntryDisabledRequest{Entry: second, Disabled: true})
	require.NoError(t, err)
	refused(studio, seat(second, "lead"), "disabled")
	require.Equal(t, [][]string{{first}, {second, first}}, [][]string{list(false), list(true)})

	_, err = studio.Pool.UnpublishPoolEntry(ctx, &pb.UnpublishPoolEntryRequest{Entry: first})
	require.NoError(t, err)
	refused(studio, seat(first, "lead"), "not in this game's pool")
	_, err = studio.Pool.SetPoolEntryDisabled(ctx, &pb.SetPoolEntryDisabledRequest{Entry: first})
	require.ErrorContains(t, err, "not_found", "unpublishing is final")
	third := ada.OK("pool_publish", nil).Get("policyId").(string)

	match.Win("red")
	stored := studio.Match(match.ID())
	require.Equal(t, []string{"policy", "policy", "ada"}, []string{stored.GetSeats()[0].GetController(), stored.GetSeats()[0].GetDriver(), stored.GetSeats()[0].GetCommanderName()})
	require.NotContains(t, fmt.Sprint(stored, studio.Record(match.ID())), "SECRET")

	studio.Promote(st.FullManifest(`"version": "full"`, `"version": "next"`, `"max": 100}`, `"max": 99}`))
	refused(studio, seat(third, "lead"), "stale")
	require.Empty(t, list(false))
}

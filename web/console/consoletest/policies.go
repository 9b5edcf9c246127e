package consoletest

import (
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/tenants"
)

// Publish promotes the fuller Tally, gives a commander a failed policy and then a good one that has
// played, and puts that in the pool. It returns the entry's id. The policy's log is [Marked].
func (c *Console) Publish(commander *servicetest.Commander) string {
	c.t.Helper()
	ctx := c.t.Context()
	c.Studio.Promote(servicetest.FullManifest())
	game, err := tenants.New(c.Service.Store).Resolve(ctx, c.Studio.Tenant, c.Game, "")
	require.NoError(c.t, err)
	library := commanders.Library{Store: c.Service.Store, Tenant: c.Studio.Tenant, Commander: commander.GetId(), Role: "lead"}
	policy := matches.SavedPolicy{Program: policyrunner.Program{Runtime: "js", Code: []byte("function think() { return []; }")}, Source: []byte("{}"), PolicyHash: game.PolicyHash}
	for _, probe := range []matches.Verdict{matches.Failed, matches.Passed} {
		_, err = library.Choose(ctx, policy, probe)
		require.NoError(c.t, err)
	}
	require.NoError(c.t, library.Note(ctx, matches.PolicyStatus{
		Version: 2, Calls: 1200, MeanMs: 0.25, MaxMs: 2, Fuel: 840_000, IntentsEmitted: 90, IntentsRejected: 3, Rejections: map[string]int64{"game:unlucky": 3}, Logs: []string{Marked},
	}, matches.Passed))
	entry, _, err := library.Publish(ctx, game, false)
	require.NoError(c.t, err)
	return entry
}

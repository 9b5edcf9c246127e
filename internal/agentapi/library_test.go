package agentapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	st "github.com/seatline/seatline/internal/service/servicetest"
)

func logging(n int, more string) st.Args {
	return st.Args{"runtime": "js", "code": fmt.Sprintf(`function think() { log("SECRET"); return [{kind: "add", n: %d}] }%s`, n, more)}
}

func untilAdded(match *st.Game, n int) {
	match.Until(fmt.Sprint("an add of ", n), func(s *st.State) bool { return len(s.Applied) > 0 && s.Applied[len(s.Applied)-1].N == n })
}

func versionsOf(agent *st.Agent) (versions []int) {
	for _, line := range agent.OK("policy_status", nil).Get("versions").([]any) {
		versions = append(versions, int(line.(map[string]any)["version"].(float64)))
	}
	return versions
}

func TestLibraryKeepsTenAndRollsBack(t *testing.T) {
	t.Parallel()
	studio := st.Start(t).Studio("acme")
	commander := studio.Commander("ada")
	agent, match := commander.Agent(), studio.Play(commander.Seat("red", "lead"))
	agent.Begin()
	for n := 1; n <= 11; n++ {
		agent.OK("policy_deploy", logging(n, ""))
	}
	require.Equal(t, "invalid", agent.Call("policy_rollback", st.Args{"version": 1}).Code)
	require.Equal(t, 2.0, agent.OK("policy_rollback", st.Args{"version": 2}).Get("version"))
	untilAdded(match, 2)
	require.Equal(t, 12.0, agent.OK("policy_deploy", logging(12, "")).Get("version"))
	require.Equal(t, []int{12, 2, 11, 10, 9, 8, 7, 6, 5, 4}, versionsOf(agent))

	// Untried versions never push out the last one that is known to work.
	match.Win("red")
	for range 10 {
		agent.OK("policy_deploy", logging(1, ""))
	}
	require.Equal(t, []int{22, 21, 20, 19, 18, 17, 16, 15, 14, 12}, versionsOf(agent))

	studio.Promote(st.Manifest(`"version": "1"`, `"version": "2"`, `"max": 100}`, `"max": 99}`))
	require.Equal(t, "stale_policy", agent.OK("policy_rollback", st.Args{"version": 12}).Get("error.code"))
}

func TestParallelDeploysQueue(t *testing.T) {
	t.Parallel()
	studio := st.Start(t).Studio("acme")
	commander := studio.Commander("ada")
	agent, match := commander.Agent(), studio.Play(commander.Seat("red", "lead"))
	agent.Begin()
	// The game answers no probe until the ninth deploy has been refused.
	results := make(chan st.Result)
	match.Do(func(*st.State) {
		for n := range 9 {
			go func() {
				result, _ := agent.Try(t.Context(), "policy_deploy", logging(n+1, ""))
				results <- result
			}()
		}
		require.Equal(t, "busy", (<-results).Code)
	})
	for range 8 {
		require.Equal(t, true, (<-results).Get("ok"))
	}
	require.Equal(t, []int{8, 7, 6, 5, 4, 3, 2, 1}, versionsOf(agent))
}

func TestExportAndImport(t *testing.T) {
	t.Parallel()
	studio := st.Start(t).Studio("acme")
	author, reader := studio.Commander("ada").Agent(), studio.Commander("bob")
	author.OK("policy_deploy", logging(3, ""))
	small := author.OK("policy_export", nil)
	require.Equal(t, []any{"playerthree.policy/1", "tally", []any{"lead"}}, []any{small.Get("package.format"), small.Get("package.game"), small.Get("package.roles")})
	require.NotContains(t, small.Text, st.Owner)

	author.OK("policy_deploy", logging(4, "// "+strings.Repeat(`"é\`, 5000)))
	var large strings.Builder
	for page := any(1); page != nil; {
		result := author.OK("policy_export", st.Args{"page": page})
		large.WriteString(result.Get("text").(string))
		page = result.Get("next")
	}

	agent, match := reader.Agent(), studio.Play(reader.Seat("red", "lead"))
	agent.Begin()
	for n, parcel := range map[int]any{3: small.Get("package"), 4: large.String()} {
		imported := agent.OK("policy_import", st.Args{"package": parcel})
		require.Equal(t, true, imported.Get("ok"), imported.Text)
		untilAdded(match, n)
		status := agent.OK("policy_status", nil)
		require.Equal(t, true, status.Get("policy.imported"))
		require.NotContains(t, imported.Text+status.Text, "SECRET")
	}
	require.Equal(t, "forbidden", agent.Call("policy_export", nil).Code)

	text, err := json.Marshal(small.Get("package"))
	require.NoError(t, err)
	altered := agent.Call("policy_import", st.Args{"package": strings.Replace(string(text), "n: 3", "n: 5", 1)})
	require.Equal(t, "invalid", altered.Code)
	require.Contains(t, altered.Text, "altered")

	studio.Promote(st.Manifest(`"version": "1"`, `"version": "2"`, `"max": 100}`, `"max": 99}`))
	require.Equal(t, "stale_policy", author.OK("policy_import", st.Args{"package": string(text)}).Get("error.code"))
}

func TestCommanderOfKindPolicyPlaysWithNoAgent(t *testing.T) {
	t.Parallel()
	studio := st.Start(t).Studio("acme")
	author := studio.Commander("ada")
	author.Agent().OK("policy_deploy", logging(6, ""))
	robot := studio.Commander("robot", func(c *pb.CreateCommanderRequest) { c.Kind = "policy" })
	seat := robot.Seat("red", "lead")
	refused := func(why string) {
		_, err := studio.Matches.CreateMatch(t.Context(), &pb.CreateMatchRequest{Game: st.GameID, Assignments: []*pb.Assignment{seat}})
		require.ErrorContains(t, err, why)
	}
	refused(`is of kind "policy"`)
	seat.Kind = "policy"
	refused("has no policy")

	exported, err := studio.Policies.ExportPolicy(t.Context(), &pb.ExportPolicyRequest{Commander: author.GetId()})
	require.NoError(t, err)
	imported, err := studio.Policies.ImportPolicy(t.Context(), &pb.ImportPolicyRequest{Commander: robot.GetId(), Package: exported.GetPackage()})
	require.NoError(t, err)
	require.True(t, imported.GetDeferred())

	match := studio.Play(seat)
	untilAdded(match, 6)
	require.Equal(t, "not_in_match", robot.Agent().Call("game_act", st.Add(1)).Code, "its token gives no way into the seat")
	match.Win("red")
	listed, err := studio.Policies.ListPolicies(t.Context(), &pb.ListPoliciesRequest{Commander: robot.GetId()})
	require.NoError(t, err)
	require.Equal(t, []any{"passed", true}, []any{listed.GetPolicies()[0].GetProbe(), listed.GetPolicies()[0].GetImported()})
	again, err := studio.Policies.ExportPolicy(t.Context(), &pb.ExportPolicyRequest{Commander: robot.GetId()})
	require.NoError(t, err)
	require.Equal(t, exported.GetPackage(), again.GetPackage())
	untilAdded(studio.Play(seat), 6)
}

package studioapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestTenantsWithTheSameNamesSeeNothingOfEachOther(t *testing.T) {
	s, acme := start(t)
	ada := acme.Commander("ada")
	agent, match := ada.Agent(), acme.Play(ada.Seat("red", "lead"))
	agent.Begin()
	agent.OK("policy_deploy", servicetest.Args{"runtime": "js", "code": "function think() { return [] }"})
	keyed := servicetest.Add(5)
	keyed["key"] = "same"
	agent.OK("game_act", keyed)

	live := *acme
	live.Key = acme.LiveKey
	acmeLive := live.Via(s.API, game.WebSocket)
	acmeLive.Promote(servicetest.Manifest())
	for _, other := range []*servicetest.Studio{s.Studio("rival"), acmeLive} {
		twin := other.Commander("ada")
		assert.Len(t, ok(t, other.Commanders.ListCommanders, &pb.ListCommandersRequest{Game: tally, Owner: servicetest.Owner}).GetCommanders(), 1)
		assert.Empty(t, ok(t, other.Matches.ListMatches, &pb.ListMatchesRequest{Game: tally}).GetMatches())
		refused(t, create(t, other, ada.Seat("red", "lead")), notFound)

		// Another tenant's id gets the very answer of one that never was.
		assert.Equal(t, everyRefusal(t, other, "c_none", "m_none"), everyRefusal(t, other, ada.GetId(), match.ID()))

		twinAgent, twinMatch := twin.Agent(), other.Play(twin.Seat("red", "lead"))
		assert.EqualValues(t, 0, twinAgent.Begin().Get("observation.score"))
		assert.Nil(t, twinAgent.OK("policy_status", nil).Get("policy"))
		twinAgent.OK("game_act", keyed)
		assert.Len(t, twinMatch.Applied(), 1)
	}
	assert.EqualValues(t, 5, agent.OK("game_observe", nil).Get("observation.score"))
	assert.Equal(t, "running", acme.Match(match.ID()).GetState())
}

// everyRefusal makes each call that takes an id, and returns the messages of their not_found errors.
func everyRefusal(t *testing.T, s *servicetest.Studio, commander, match string) (messages []string) {
	ctx := t.Context()
	for _, err := range []error{
		errOf(s.Commanders.GetCommander(ctx, &pb.GetCommanderRequest{Commander: commander})),
		errOf(s.Commanders.UpdateCommander(ctx, &pb.UpdateCommanderRequest{Commander: commander, Name: new("mine")})),
		errOf(s.Commanders.RotateCommanderToken(ctx, &pb.RotateCommanderTokenRequest{Commander: commander})),
		errOf(s.Commanders.RevokeCommanderTokens(ctx, &pb.RevokeCommanderTokensRequest{Commander: commander})),
		errOf(s.Matches.GetMatch(ctx, &pb.GetMatchRequest{Match: match})),
		errOf(s.Matches.StartMatch(ctx, &pb.StartMatchRequest{Match: match})),
		errOf(s.Matches.AbortMatch(ctx, &pb.AbortMatchRequest{Match: match})),
		errOf(s.Matches.UpdateSeat(ctx, &pb.UpdateSeatRequest{Match: match, Seat: redLead})),
		errOf(s.Matches.RotateSeatToken(ctx, &pb.RotateSeatTokenRequest{Match: match, Seat: redLead})),
		errOf(s.Matches.GetRecord(ctx, &pb.GetRecordRequest{Match: match})),
	} {
		refused(t, err, notFound)
		messages = append(messages, err.Error())
	}
	return messages
}

func TestAnIDThatIsLeftOutIsNotFound(t *testing.T) {
	_, studio := start(t)
	assert.Equal(t, everyRefusal(t, studio, "c_none", "m_none"), everyRefusal(t, studio, "", ""))
}

package studioapi_test

import (
	"context"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

const (
	tally = servicetest.GameID

	invalid  = connect.CodeInvalidArgument
	notFound = connect.CodeNotFound
	conflict = connect.CodeFailedPrecondition
)

var redLead = &pb.Seat{Team: "red", Role: "lead"}

// start also makes the test parallel.
func start(t *testing.T) (*servicetest.Service, *servicetest.Studio) {
	t.Parallel()
	s := servicetest.Start(t)
	return s, s.Studio("acme")
}

func errOf[T any](_ T, err error) error { return err }

// ok makes a call that must succeed.
func ok[Request, Response any](t *testing.T, call func(context.Context, Request) (Response, error), req Request) Response {
	t.Helper()
	res, err := call(t.Context(), req)
	require.NoError(t, err)
	return res
}

func refused(t *testing.T, err error, code connect.Code, mentions ...string) {
	t.Helper()
	require.Error(t, err, "wanted %v %q", code, mentions)
	assert.Equal(t, code, connect.CodeOf(err), "%v", err)
	for _, text := range mentions {
		assert.ErrorContains(t, err, text)
	}
}

func guest(team, role, owner string) *pb.Assignment {
	return &pb.Assignment{Team: team, Role: role, Kind: "agent", Owner: owner}
}

func create(t *testing.T, studio *servicetest.Studio, seats ...*pb.Assignment) error {
	return errOf(studio.Matches.CreateMatch(t.Context(), &pb.CreateMatchRequest{Game: tally, Assignments: seats}))
}

func abort(t *testing.T, studio *servicetest.Studio, match string) *pb.MatchResult {
	t.Helper()
	return ok(t, studio.Matches.AbortMatch, &pb.AbortMatchRequest{Match: match}).GetResult()
}

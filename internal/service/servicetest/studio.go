package servicetest

import (
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/sdk/go/game"
)

// Owner owns the commanders that [Studio.Commander] makes, unless an edit says otherwise.
const Owner = "player-7391"

// Studio is a tenant's test environment, in which Tally is promoted.
type Studio struct {
	*game.Client
	Key, LiveKey string
	Tenant       store.Tenant

	t       testing.TB
	service *Service
}

// Studio adds a studio whose client uses s.API.
func (s *Service) Studio(slug string) *Studio {
	s.t.Helper()
	created, keys, err := tenants.New(s.Store).CreateStudio(s.t.Context(), slug, "")
	require.NoError(s.t, err)
	studio := Studio{Key: keys.Test, LiveKey: keys.Live, Tenant: store.Tenant{Studio: created.ID, Env: store.Test}, t: s.t, service: s}
	dialled := studio.Via(s.API, game.WebSocket)
	dialled.Promote(Manifest())
	return dialled
}

// Via returns the same studio with a client of its own.
func (s Studio) Via(api *Process, carrier game.Carrier) *Studio {
	s.t.Helper()
	var err error
	s.Client, err = game.Dial(game.Config{URL: api.URL, Key: s.Key, Carrier: carrier, Log: s.service.Log})
	require.NoError(s.t, err)
	s.t.Cleanup(s.Close)
	return &s
}

// Promote registers a manifest and promotes it.
func (s *Studio) Promote(manifest string) {
	s.t.Helper()
	_, err := s.Publish(s.t.Context(), []byte(manifest))
	require.NoError(s.t, err)
}

// Commander is a commander with its first token.
type Commander struct {
	*pb.Commander
	Token string

	t testing.TB
}

// Commander makes a commander for Tally's role lead, after any edits to the request.
func (s *Studio) Commander(name string, edits ...func(*pb.CreateCommanderRequest)) *Commander {
	s.t.Helper()
	req := &pb.CreateCommanderRequest{Game: GameID, Owner: Owner, Name: name, Roles: []string{"lead"}}
	for _, edit := range edits {
		edit(req)
	}
	created, err := s.Commanders.CreateCommander(s.t.Context(), req)
	require.NoError(s.t, err)
	return &Commander{Commander: created.GetCommander(), Token: created.GetToken(), t: s.t}
}

// Agent connects with the commander's token.
func (c *Commander) Agent() *Agent {
	c.t.Helper()
	return Connect(c.t, c.GetMcpUrl(), c.Token)
}

// Seat is an assignment of the commander.
func (c *Commander) Seat(team, role string) *pb.Assignment {
	return &pb.Assignment{Team: team, Role: role, Kind: "agent", Owner: c.GetOwner(), Commander: c.GetId()}
}

// Create makes a match of Tally with no game on its link.
func (s *Studio) Create(seats ...*pb.Assignment) *pb.Match {
	s.t.Helper()
	created, err := s.Matches.CreateMatch(s.t.Context(), &pb.CreateMatchRequest{Game: GameID, Assignments: seats})
	require.NoError(s.t, err)
	return created.GetMatch()
}

// Match reads a match as it is stored.
func (s *Studio) Match(id string) *pb.Match {
	s.t.Helper()
	got, err := s.Matches.GetMatch(s.t.Context(), &pb.GetMatchRequest{Match: id})
	require.NoError(s.t, err)
	return got.GetMatch()
}

// Record reads every page of a match's record.
func (s *Studio) Record(id string) (entries []string) {
	s.t.Helper()
	for req := (&pb.GetRecordRequest{Match: id}); ; {
		page, err := s.Matches.GetRecord(s.t.Context(), req)
		require.NoError(s.t, err)
		entries = append(entries, page.GetEntries()...)
		if req.PageToken = page.GetNextPageToken(); req.PageToken == "" {
			return entries
		}
	}
}

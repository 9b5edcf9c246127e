package commanders

import (
	"cmp"
	"context"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

// ErrBadToken is the one answer to a credential that is missing, malformed, revoked or another game's.
var ErrBadToken = fault.New(fault.BadToken, "this token is not valid for this game; ask your owner for a new one")

// Agent is a credential and its commander, as one call saw them.
type Agent struct {
	Tenant store.Tenant
	// Credential tells this credential from others, and is no secret.
	Credential string
	// Connection is set for an OAuth access token, and is then the Credential too, which so outlasts a refresh.
	Connection string
	// ForOneSeat is set for a seat token.
	ForOneSeat bool

	Commander, Game, Slug string
	// Promoted is the version of the game that is in use outside a match.
	Promoted string
	Roles    []string
	// Settings are the commander's own, in stored form.
	Settings []byte
	// Marked are the roles that are ready for a seat that has not come yet.
	Marked []string
	// Seats are those that are open, and those whose end the agent has not been told.
	Seats []Seat

	// readAt is from before the rows were read.
	readAt time.Time
}

// Seat is one of an agent's seats.
type Seat struct {
	matches.Caller
	Match, Version string
	Started, Ended bool
	Ready          bool
	Told           Notice
	// Settings are in stored form, and Farewell is the JSON of the last news.
	Settings, Farewell []byte
}

// Authenticate finds a commander token, a seat token or an access token, in one round trip.
func (s *Service) Authenticate(ctx context.Context, token string) (*Agent, error) {
	readAt := time.Now()
	kind, t, digest, _ := secret.Parse(token)
	var rows []db.AgentByCommanderTokenRow
	var err error
	switch kind {
	case secret.CommanderToken:
		rows, err = s.Store.For(t).AgentByCommanderToken(ctx, digest)
	case secret.AccessToken:
		var connected []db.AgentByAccessTokenRow
		connected, err = s.Store.For(t).AgentByAccessToken(ctx, digest)
		for _, row := range connected {
			rows = append(rows, db.AgentByCommanderTokenRow(row))
		}
	case secret.SeatToken:
		var seats []db.AgentBySeatTokenRow
		if seats, err = s.Store.For(t).AgentBySeatToken(ctx, digest); len(seats) == 1 && slices.Contains(seats[0].Roles, *seats[0].Role) {
			seats[0].Roles = []string{*seats[0].Role}
			rows = append(rows, db.AgentByCommanderTokenRow(seats[0]))
		}
	}
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 || len(rows[0].Roles) == 0 {
		return nil, ErrBadToken
	}
	c := rows[0]
	agent := &Agent{
		Tenant: t, Credential: cmp.Or(c.Connection, hex.EncodeToString(digest[:12])), Connection: c.Connection, ForOneSeat: kind == secret.SeatToken,
		Commander: c.Commander, Game: c.Game, Slug: c.Slug, Promoted: store.Value(c.Promoted),
		Roles: c.Roles, Settings: c.Settings, Marked: c.Marked, readAt: readAt,
	}
	for _, row := range rows {
		if row.Match != nil && slices.Contains(agent.Roles, *row.Role) {
			agent.Seats = append(agent.Seats, Seat{
				Caller: matches.Caller{Seat: matches.SeatID{Team: *row.Team, Role: *row.Role}, Commander: c.Commander, Revision: *row.Revision},
				Match:  *row.Match, Version: *row.Version, Started: *row.State != matches.StateWaiting, Ended: *row.State == matches.StateEnded,
				Ready: *row.Ready, Told: Notice(*row.Told), Settings: row.SeatSettings, Farewell: row.Farewell,
			})
		}
	}
	s.forgetEnded(token, agent)
	return agent, nil
}

// Version is the manifest version that the agent sees: its match's, or else the promoted one.
func (a *Agent) Version() string {
	for _, seat := range a.Seats {
		if !seat.Ended || a.ForOneSeat {
			return seat.Version
		}
	}
	return a.Promoted
}

// Role returns the role that a call is about. It may be left out when the agent has only one, or one seat.
func (a *Agent) Role(asked string) (string, error) {
	switch {
	case slices.Contains(a.Roles, asked):
		return asked, nil
	case asked != "":
		return "", fault.New(fault.Forbidden, "role must be one of yours: %s", strings.Join(a.Roles, ", "))
	case len(a.Roles) == 1:
		return a.Roles[0], nil
	}
	var seated []string
	for _, seat := range a.Seats {
		seated = append(seated, seat.Seat.Role)
	}
	if seated = slices.Compact(seated); len(seated) == 1 {
		return seated[0], nil
	}
	return "", fault.New(fault.Invalid, "role is needed, since you hold several: %s", strings.Join(a.Roles, ", "))
}

// Open returns the role's seat in a match that has not ended, or nil.
func (a *Agent) Open(role string) *Seat { return a.seat(role, false) }

// Ended returns the role's seat in a match whose end the agent is owed, or nil.
func (a *Agent) Ended(role string) *Seat { return a.seat(role, true) }

func (a *Agent) seat(role string, ended bool) *Seat {
	if i := slices.IndexFunc(a.Seats, func(s Seat) bool { return s.Seat.Role == role && s.Ended == ended }); i >= 0 {
		return &a.Seats[i]
	}
	return nil
}

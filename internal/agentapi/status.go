package agentapi

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// A status's URI names only the role. The credential that reads it says whose it is.
const (
	statusPrefix = "seatline://status/"
	statusAbout  = "Your phase, tick, outcome, approval and count of unread messages from your owner."
)

const peekTimeout = time.Second

// status has no free text, since a client may put it before a model unasked.
type status struct {
	Role     string           `json:"role"`
	Phase    string           `json:"phase"`
	Match    string           `json:"match,omitzero"`
	Tick     int64            `json:"tick"`
	Outcome  string           `json:"outcome,omitzero"`
	Approval matches.Approval `json:"approval,omitzero"`
	Unread   int              `json:"unread"`
}

func statusURI(role string) string { return statusPrefix + url.PathEscape(role) }

// statusRole returns which of the agent's roles a URI names.
func statusRole(agent *commanders.Agent, uri string) (string, error) {
	i := slices.IndexFunc(agent.Roles, func(role string) bool { return statusURI(role) == uri })
	if i < 0 {
		return "", errInvalidParams
	}
	return agent.Roles[i], nil
}

func (e *edge) addStatus(server *mcp.Server) {
	template := &mcp.ResourceTemplate{URITemplate: statusPrefix + "{role}", Name: "status", Description: statusAbout, MIMEType: "application/json"}
	server.AddResourceTemplate(template, func(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		r := requestOf(ctx)
		role, err := statusRole(r.agent, req.Params.URI)
		if err != nil {
			return nil, err
		}
		now, err := e.status(r.http, r.agent, role)
		if err != nil {
			return nil, fault.From(err)
		}
		text, _ := json.Marshal(now) // plain fields
		return textResource(string(text)), nil
	})
	// The server is shared between agents, so their own resources join its list on the way out.
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, req)
			if list, ok := result.(*mcp.ListResourcesResult); ok && err == nil && req.(*mcp.ListResourcesRequest).Params.Cursor == "" {
				for i, role := range requestOf(ctx).agent.Roles {
					own := &mcp.Resource{URI: statusURI(role), Name: "status/" + role, Description: statusAbout, MIMEType: template.MIMEType}
					list.Resources = slices.Insert(list.Resources, i, own)
				}
			}
			return result, err
		}
	})
}

// status tells the agent nothing that a wait would then leave out, and is no sign of its presence.
func (e *edge) status(ctx context.Context, agent *commanders.Agent, role string) (now status, err error) {
	now = status{Role: role, Phase: phaseLobby, Unread: e.Commanders.Unread(ctx, agent.Tenant, agent.Commander, role)}
	approval, _, err := e.Commanders.Approval(ctx, agent, role)
	if err != nil {
		return now, err
	}
	now.Approval = store.Value(approval)
	if seat := agent.Ended(role); seat != nil {
		var last matches.News
		err = json.Unmarshal(seat.Farewell, &last)
		now.Phase, now.Match, now.Tick, now.Outcome = phaseMatch, seat.Match, last.Tick, last.Outcome
	} else if seat := agent.Open(role); seat != nil {
		var standing matches.Standing
		now.Match = seat.Match
		if standing, err = e.standing(ctx, agent, seat); standing.Started {
			now.Phase, now.Tick, now.Outcome = phaseMatch, standing.Tick, standing.Outcome
		}
	}
	return now, err
}

// standing asks a match that is awake. Its row answers for one that sleeps, has just ended, or is slow to reach.
func (e *edge) standing(ctx context.Context, agent *commanders.Agent, seat *commanders.Seat) (matches.Standing, error) {
	q := e.Commanders.Store.For(agent.Tenant)
	if asleep, err := q.IsAsleep(ctx, seat.Match); err == nil && !asleep {
		ctx, cancel := context.WithTimeout(ctx, peekTimeout)
		defer cancel()
		if standing, err := cluster.Peek.Call(ctx, e.Router, cluster.Address{Tenant: agent.Tenant, Match: seat.Match}, seat.Caller); err == nil {
			return standing, nil
		}
	}
	row, err := q.GetMatch(ctx, seat.Match)
	if err != nil {
		return matches.Standing{}, err
	}
	saved, err := lobby.Snapshot(row)
	standing := matches.Standing{Started: saved.Started, Tick: row.Tick, Outcome: matches.Running}
	for _, team := range saved.Standings {
		if team.Team == seat.Seat.Team {
			standing.Outcome = team.Outcome
		}
	}
	return standing, err
}

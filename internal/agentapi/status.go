package agentapi

import (
	"context"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// A status's URI names only the role. The credential that reads it says whose it is.
const (
	statusPrefix = "seatline://status/"
	statusAbout  = "Your phase, tick, outcome, open turn, approval and count of unread messages from your owner."
)

// status has no free text, since a client may put it before a model unasked.
type status struct {
	Role     string           `json:"role"`
	Phase    string           `json:"phase"`
	Match    string           `json:"match,omitzero"`
	Tick     int64            `json:"tick"`
	Outcome  string           `json:"outcome,omitzero"`
	Decision int64            `json:"decision,omitzero"`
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
		now, err := e.status(r.http, r.agent, role, e.liveStanding)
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
func (e *edge) status(ctx context.Context, agent *commanders.Agent, role string, standingOf standingReader) (now status, err error) {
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
		if standing, err = standingOf(ctx, agent, seat); standing.Started {
			now.Phase, now.Tick, now.Outcome, now.Decision = phaseMatch, standing.Tick, standing.Outcome, standing.Decision
		}
	}
	return now, err
}

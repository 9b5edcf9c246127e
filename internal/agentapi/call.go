package agentapi

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/surface"
)

const (
	// Clients give up on a call at about a minute.
	callTimeout  = 55 * time.Second
	touchTimeout = time.Second
)

// tool is how one tool runs. The surface says whether it is listed, and with which arguments.
type tool struct {
	run func(*call) (any, error)
	// anyRole lets it run for an agent that holds several roles and names none.
	anyRole bool
	// lane is nil for an ordinary call.
	lane *laneKind
}

var tools = map[string]tool{
	"game_briefing":   {run: (*call).briefing, anyRole: true},
	"game_skill":      {run: (*call).skill, anyRole: true},
	"game_observe":    {run: (*call).observe},
	"game_act":        {run: (*call).act},
	"game_sequence":   {run: (*call).sequence},
	"game_say":        {run: (*call).say},
	"game_usage":      {run: (*call).usage},
	"game_wait":       {run: (*call).wait, lane: waits},
	"game_ready":      {run: (*call).ready},
	"policy_deploy":   {run: (*call).deploy, lane: deploys},
	"policy_rollback": {run: (*call).rollBack, lane: deploys},
	"policy_import":   {run: (*call).importPolicy, lane: deploys},
	"policy_export":   {run: (*call).export},
	"policy_direct":   {run: (*call).direct},
	"practice_run":    {run: (*call).practice},
	"pool_publish":    {run: (*call).publish},
	"policy_status":   {run: (*call).policyStatus},
}

// call is one use of a tool.
type call struct {
	*edge
	ctx      context.Context
	token    string
	agent    *commanders.Agent
	surface  *surface.Surface
	args     *arguments
	role     string // empty only for a tool that takes any role
	progress func(done, total float64)
	// recalled is set if the agent came from this replica's memory, so that the call may be served again.
	recalled bool
	// refused is a seat that the rows give the agent and the match does not.
	refused *commanders.Seat
}

func (e *edge) callTool(sdkCtx context.Context, t tool, names []string, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	r := requestOf(sdkCtx)
	ctx, cancel := context.WithTimeout(r.http, callTimeout)
	defer cancel()
	c := &call{edge: e, ctx: ctx, token: r.token, agent: r.agent, surface: r.surface, recalled: r.recalled}
	c.progress = func(done, total float64) {
		if token := req.Params.GetProgressToken(); token != nil {
			// A client that has gone shows in ctx.
			_ = req.Session.NotifyProgress(sdkCtx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: done, Total: total})
		}
	}
	var err error
	if c.args, err = parseArguments(req.Params.Arguments, names); err != nil {
		return nil, err
	}
	asked := c.args.text("role")
	if c.role, err = c.agent.Role(asked); c.args.err != nil || err != nil && (asked != "" || !t.anyRole) {
		return nil, errors.Join(c.args.err, err)
	}
	leave, err := e.inFlight.enter(ctx, cmp.Or(t.lane, calls), c.agent, c.role)
	if err != nil {
		return nil, err
	}
	defer leave()
	// A credential or its settings can change while a call stands in the queue.
	if t.lane != nil && t.lane.queued {
		if err := c.refresh(); err != nil {
			return nil, err
		}
	}
	value, err := t.run(c)
	if err != nil {
		return nil, err
	}
	return toolResult(value)
}

func (c *call) at(seat *commanders.Seat) cluster.Address {
	return cluster.Address{Tenant: c.agent.Tenant, Match: seat.Match}
}

// refresh reads the credential and the seats again. It fails if the call could no longer be made.
func (c *call) refresh() error {
	agent, err := c.Commanders.Authenticate(c.ctx, c.token)
	if err != nil {
		return err
	}
	c.agent = agent
	_, err = agent.Role(c.role)
	return err
}

// settings are the seat's, or with no seat the commander's, with the defaults filled in.
func (c *call) settings() (*pb.Settings, error) {
	stored := c.agent.Settings
	if seat := c.agent.Open(c.role); seat != nil {
		stored = seat.Settings
	}
	own, err := settings.Decode(stored)
	return settings.Fill(c.surface.Manifest, own), err
}

// scoped is settings for a call that needs a scope.
func (c *call) scoped(scope string) (*pb.Settings, error) {
	own, err := c.settings()
	if err == nil && !settings.Grants(own, scope) {
		err = matches.OutOfScope(scope)
	}
	return own, err
}

// open returns the role's seat in a match that has not ended, or nil.
func (c *call) open() *commanders.Seat {
	if seat := c.agent.Open(c.role); seat != nil && (c.refused == nil || seat.Match != c.refused.Match || seat.Caller != c.refused.Caller) {
		return seat
	}
	return nil
}

// gone reports whether a match's error says that the agent no longer sits there.
func (c *call) gone(seat *commanders.Seat, err error) bool {
	if errors.Is(err, cluster.ErrEnded) {
		return true
	}
	if !fault.Is(err, fault.NotInMatch) {
		return false
	}
	c.refused = seat
	return true
}

// seated runs inMatch on the role's open seat, or inLobby if it has none. A match that ends
// under the call sends it round again, and so does a seat that changes hands.
func (c *call) seated(inMatch func(*commanders.Seat) (any, error), inLobby func() (any, error)) (any, error) {
	for {
		seat := c.open()
		if seat == nil {
			return inLobby()
		}
		value, err := inMatch(seat)
		if !c.gone(seat, err) {
			return value, err
		}
		if err := c.refresh(); err != nil {
			return nil, err
		}
	}
}

// touch counts a call that needs no match towards the agent's presence, and returns the match's tick.
// Reading must work even while its match cannot be reached, so a failure is no error.
func (c *call) touch() (tick int64) {
	ctx, cancel := context.WithTimeout(c.ctx, touchTimeout)
	defer cancel()
	for _, seat := range c.agent.Seats {
		if !seat.Ended && (c.role == "" || c.role == seat.Seat.Role) {
			now, _ := cluster.Touch.Call(ctx, c.Router, c.at(&seat), seat.Caller)
			tick = now.Tick
		}
	}
	return tick
}

var errNoSeat = fault.New(fault.NotInMatch, "you have no seat in a match; game_wait tells you how the last one ended, and when you have one")

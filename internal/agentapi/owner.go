package agentapi

import (
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/matches"
)

// The most that one report of usage may hold.
const (
	maxTokens    = 1_000_000_000
	maxCostUSD   = 100_000
	maxLatencyMs = 86_400_000
)

// fromOwner is the owner's word, which rides beside what the game says.
type fromOwner struct {
	Approval *matches.Approval `json:"approval,omitzero"`
	Messages []jsontext.Value  `json:"messages,omitempty"`
}

// ownerReserve is kept free for a wake, and for the name of the member that holds the messages.
const ownerReserve = 50

func (c *call) chat() commanders.Chat {
	return c.Commanders.Chat(c.agent.Tenant, c.agent.Commander, c.role)
}

// messages takes as many unread messages as fit beside a result. They are read once, so nothing that can fail may follow.
func (c *call) messages(beside any) []jsontext.Value {
	if !c.unread() || c.ctx.Err() != nil {
		return nil
	}
	return c.chat().Take(c.ctx, maxResultChars-ownerReserve-encodedLength(beside))
}

func (c *call) unread() bool {
	return c.surface.Manifest.Control.Chat != nil && c.chat().Unread(c.ctx) > 0
}

// answer returns the owner's answer to a request, if the agent has not had it. A failure leaves it for the next look.
func (c *call) answer() *matches.Approval {
	if c.surface.Manifest.Control.Policy == nil {
		return nil
	}
	if approval, told, _ := c.Commanders.Approval(c.ctx, c.agent, c.role); !told {
		return approval
	}
	return nil
}

type said struct {
	OK   bool  `json:"ok"`
	Tick int64 `json:"tick"`
}

func (c *call) say() (any, error) {
	c.args.require("text")
	text := c.args.text("text")
	if c.args.err != nil {
		return nil, c.args.err
	}
	if _, err := c.scoped(settings.Say); err != nil {
		return nil, err
	}
	return said{OK: true, Tick: c.touch()}, c.chat().Say(c.ctx, c.surface.Manifest, text)
}

func (c *call) usage() (any, error) {
	a := c.args
	spent := &pb.Usage{
		InputTokens:  given(a, "inputTokens", float64(a.bounded("inputTokens", 0, maxTokens))),
		OutputTokens: given(a, "outputTokens", float64(a.bounded("outputTokens", 0, maxTokens))),
		CostUsd:      given(a, "costUsd", a.number("costUsd", 0, maxCostUSD)),
		LatencyMs:    given(a, "latencyMs", a.number("latencyMs", 0, maxLatencyMs)),
	}
	if a.err != nil {
		return nil, a.err
	}
	c.touch()
	return struct {
		OK           bool `json:"ok"`
		SelfReported bool `json:"selfReported"`
	}{true, true}, c.Commanders.AddUsage(c.ctx, c.agent, c.role, spent)
}

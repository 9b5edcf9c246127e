package runner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/runner/model"
	kit "github.com/seatline/seatline/sdk/ts/connect"
)

const (
	houseRules = "You run unattended, and only your tool calls have any effect. Your usage is reported for you. " +
		"A game_wait that brings no news is repeated for you until one does, except that one of under 10 seconds works as a timer " +
		"after you have acted or looked in a realtime match. When this conversation grows long, old turns are dropped."
	authorStep = "There is no match to play now. Read playerthree-policy-author/SKILL.md, and deploy a policy for each " +
		"of your roles with policy_deploy. Improve it with practice_run if you have that tool, and deploy your best last. " +
		"Then reply with no tool call, which ends your work."
)

// playStep is the kickoff's last step, which an author gets another for.
var playStep = regexp.MustCompile(`(?m)^(\d+\. )Call game_ready.*$`)

type briefing struct {
	Phase     string   `json:"phase"`
	YourRoles []string `json:"yourRoles"`
	Game      struct {
		ID    string `json:"id"`
		Title string `json:"title"`
	} `json:"game"`
	Mandate struct {
		Autonomy  string         `json:"autonomy"`
		Directive jsontext.Value `json:"directive"`
		Limits    jsontext.Value `json:"limits"`
	} `json:"mandate"`
	Skills []struct {
		Name string `json:"name"`
	} `json:"skills"`
	// Text is a topic's.
	Text string `json:"text"`
}

func (c *conversation) briefing(ctx context.Context, arguments object) (b briefing, err error) {
	text, refused, err := c.call(ctx, "game_briefing", arguments)
	if refused {
		return b, fmt.Errorf("the game refused its briefing: %s", model.Line(text, 300))
	}
	if err != nil {
		return b, err
	}
	return b, json.Unmarshal([]byte(text), &b)
}

// open makes all that comes before the first turn. None of it changes later, so a provider can cache it.
func (c *conversation) open(ctx context.Context) error {
	b, err := c.briefing(ctx, object{})
	if err != nil {
		return err
	}
	if len(b.YourRoles) == 0 {
		return errors.New("the briefing names no role for this credential")
	}
	kickoff := kit.Kickoff{
		GameTitle: b.Game.Title,
		Mandate:   kit.Mandate{Autonomy: b.Mandate.Autonomy, Directive: string(b.Mandate.Directive), Limits: string(b.Mandate.Limits)},
	}
	for _, role := range b.YourRoles {
		topic, err := c.briefing(ctx, object{}.with("topic", "role/"+role).with("role", role))
		if err != nil {
			return err
		}
		kickoff.Roles = append(kickoff.Roles, kit.Role{Role: role, Doc: topic.Text})
		c.seats.of(role).expected = b.Phase == phaseMatch
	}
	for _, skill := range b.Skills {
		if name := skill.Name; !strings.HasPrefix(name, "playerthree-") && !strings.HasPrefix(name, "seatline-") && name != b.Game.ID+"-reference" {
			kickoff.Skills = append(kickoff.Skills, name)
		}
	}
	c.Request = model.Request{System: c.session.Instructions + "\n\n" + houseRules, Opening: kit.KickoffPrompt(kickoff), Roles: b.YourRoles, Authoring: c.job.Authoring}
	if c.Authoring {
		if c.tool("policy_deploy") == nil {
			return errors.New("this game takes no policies, so there is nothing to author")
		}
		c.Opening = playStep.ReplaceAllString(c.Opening, "${1}"+authorStep)
	}
	c.Opening = strings.TrimSpace(c.Opening + "\n\n" + c.job.Brief)
	for _, tool := range c.session.Tools {
		if c.offers(tool.Name) {
			schema, _ := json.Marshal(tool.InputSchema, json.Deterministic(true)) // it came as JSON
			c.Tools = append(c.Tools, model.Tool{Name: tool.Name, Description: tool.Description, Schema: schema})
		}
	}
	c.say("Connected to %s as %s, with %s.", b.Game.Title, strings.Join(c.Roles, " and "), c.Model)
	return nil
}

// offers reports whether the model has a tool. The runner reports usage itself, and an author must not start a match.
func (c *conversation) offers(name string) bool {
	return c.tool(name) != nil && name != usageTool && (name != "game_ready" || !c.Authoring)
}

// tool returns one of the game's, or nil.
func (c *conversation) tool(name string) *mcp.Tool {
	if i := slices.IndexFunc(c.session.Tools, func(tool *mcp.Tool) bool { return tool.Name == name }); i >= 0 {
		return c.session.Tools[i]
	}
	return nil
}

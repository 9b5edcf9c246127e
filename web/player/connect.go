package player

import (
	"net/http"
	"slices"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
	kit "github.com/seatline/seatline/sdk/ts/connect"
)

// setup is how to connect one harness.
type setup struct {
	kit.Harness
	steps []kit.Step
}

// setups are by sign-in if there is no token.
func (p *view) setups(token string) (all []setup) {
	auth := kit.OAuth
	if token != "" {
		auth = kit.Token
	}
	for _, harness := range kit.Harnesses(auth) {
		made, err := kit.HarnessSetup(harness.ID, kit.SetupOptions{MCPURL: p.mcpURL(), ServerName: p.Game.ID, Auth: auth, Token: token})
		if err == nil {
			all = append(all, setup{harness, made.Steps})
		}
	}
	return all
}

func (p *view) mcpURL() string { return p.Site.MCPURL(p.owners.PublicURL, p.Game.ID) }

// unreachable is whether a harness that runs on its maker's servers is sure to fail.
func (p *view) unreachable(s setup) bool { return s.Hosted && !strings.HasPrefix(p.mcpURL(), "https:") }

// kickoff leaves the mandate out while the commander has a seat, whose own may differ.
func (p *view) kickoff() string {
	k := kit.Kickoff{GameTitle: p.playing.Title}
	for _, role := range p.commander().GetRoles() {
		k.Roles = append(k.Roles, kit.Role{Role: role, Doc: p.playing.RoleDocs[role]})
	}
	for _, skill := range p.playing.Skills {
		k.Skills = append(k.Skills, skill.Name)
	}
	if m := p.commander().GetSettings().GetMandate(); p.commander().GetMatch() == "" {
		k.Mandate = kit.Mandate{Autonomy: m.GetAutonomy(), Directive: m.GetDirective(), Limits: m.GetLimits()}
	}
	return kit.KickoffPrompt(k)
}

func connected(c *pb.CommanderConsole) bool { return c.GetHasToken() || len(c.GetConnections()) > 0 }

// tokenActive errs towards "Signed in": only the commander's calls as a whole are known, and each connection's.
func tokenActive(c *pb.CommanderConsole) bool {
	return c.GetActive() && !slices.ContainsFunc(c.GetConnections(), (*pb.Connection).GetActive)
}

// starting is whether the first steps are still what the player needs to see.
func (p *view) starting() bool {
	if p.shown.GetClosed() || len(p.taken()) > 0 || p.commander().GetKind() == matches.Policy {
		return false
	}
	return !slices.ContainsFunc(p.seats, func(s *pb.SeatConsole) bool { return s.GetPhase() == "match" })
}

// makeToken does not redirect, since the token is kept nowhere.
func (p *view) makeToken() error {
	made, err := p.owners.RotateCommanderToken(p.Context(), p.Player.Owner, &pb.RotateCommanderTokenRequest{Commander: p.id()})
	if err != nil {
		return err
	}
	p.tab, p.token, p.shown.HasToken = connectTab, made.GetToken(), true
	return p.render(http.StatusOK)
}

func (p *view) revoke() error {
	_, err := p.owners.RevokeConnection(p.Context(), p.Player.Owner, &pb.RevokeConnectionRequest{Commander: p.id(), Connection: p.posted.Get("connection")})
	return p.done(err, "revoked", p.here())
}

func (p *view) revokeAll() error {
	_, err := p.owners.RevokeCommanderTokens(p.Context(), p.Player.Owner, &pb.RevokeCommanderTokensRequest{Commander: p.id()})
	return p.done(err, "revoked-all", p.here())
}

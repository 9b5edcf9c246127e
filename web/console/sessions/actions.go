package sessions

import (
	"crypto/rand"
	"io"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/replay"
	"github.com/seatline/seatline/web/console"
)

var errEnded = fault.New(fault.Conflict, "the match has ended already")

func (d Deps) export(v *console.Visit, m *Match) error {
	if v.Refreshing {
		return nil
	}
	return v.Download(m.GetId()+".replay.json", "application/json", func(to io.Writer) error {
		return replay.Export(v.Context(), d.Lobby, v.Tenant, m.GetId(), to)
	})
}

func showEnding(v *console.Visit, m *Match, problem error) error {
	return v.Render(console.Page{Title: "End " + m.Title(), Problem: problem}, endingPage(v, m))
}

// end takes "outcome.TEAM" for each team that still plays.
func (d Deps) end(v *console.Visit, m *Match) error {
	outcomes := map[string]string{}
	for _, team := range m.GetTeams() {
		if outcome := v.Form("outcome." + team); outcome != "" {
			outcomes[team] = outcome
		}
	}
	if len(outcomes) == 0 {
		return showEnding(v, m, fault.New(fault.Invalid, "give each team that still plays an outcome"))
	}
	return d.rule(v, m, matches.RuleRequest{Outcomes: outcomes}, "The match has ended.")
}

func (d Deps) forfeit(v *console.Visit, m *Match) error {
	team := v.Form("team")
	if team == "" {
		return showEnding(v, m, fault.New(fault.Invalid, "choose the team that forfeits"))
	}
	return d.rule(v, m, matches.RuleRequest{Forfeit: team}, "The team "+team+" has forfeited.")
}

func (d Deps) rule(v *console.Visit, m *Match, req matches.RuleRequest, done string) error {
	req.Key = rand.Text()
	pending, err := cluster.Rule.Call(v.Context(), d.Router, cluster.Address{Tenant: v.Tenant, Match: m.GetId()}, req)
	if pending {
		done = "That is stored, and takes effect once the game answers. If the game is gone, abort the match."
	}
	return finish(v, m, done, err)
}

func (d Deps) abort(v *console.Visit, m *Match) error {
	disposition, err := cluster.Abort.Call(v.Context(), d.Router, cluster.Address{Tenant: v.Tenant, Match: m.GetId()}, struct{}{})
	if err == nil && disposition != matches.Aborted {
		err = errEnded
	}
	return finish(v, m, "The match is aborted.", err)
}

func finish(v *console.Visit, m *Match, done string, err error) error {
	switch {
	case fault.Is(err, fault.NotInMatch):
		return showEnding(v, m, errEnded)
	case err != nil:
		return showEnding(v, m, err)
	default:
		return v.Done(done, m.Path(v))
	}
}

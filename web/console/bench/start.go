package bench

import (
	"fmt"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/web/console"
)

func (s *section) editor(v *console.Visit) error {
	game, err := v.Surface()
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: "New series"}, editorPage(v, firstSpec(game.Manifest)))
}

func (s *section) start(v *console.Visit) error {
	// Untrimmed, so that a problem's line is the editor's.
	text := v.R.PostForm.Get("spec")
	var created *pb.Series
	var tokens map[string]string
	spec, err := series.Parse([]byte(text))
	if err == nil && spec.Game != v.Game.ID {
		err = fault.New(fault.Invalid, "game must be %q, whose console this is", v.Game.ID)
	}
	if err == nil {
		created, tokens, err = s.series.Create(v.Context(), v.Tenant, []byte(text))
	}
	if err != nil {
		if fault.Is(err, fault.Internal) {
			return err
		}
		return v.Render(console.Page{Title: "New series", Problem: fault.New(fault.From(err).Code, "nothing was started:\n%s", fault.From(err).Message)}, editorPage(v, text))
	}
	if v.Target(created.GetId()); len(tokens) > 0 {
		return s.showTokens(v, created, tokens)
	}
	return v.Done("The series has started.", v.Path(name, "series", created.GetId()))
}

func (s *section) rotate(v *console.Visit) error {
	found, err := s.find(v)
	if err != nil {
		return err
	}
	entrant := v.Form("entrant")
	token, err := s.series.RotateToken(v.Context(), v.Tenant, found.GetId(), entrant)
	if err != nil {
		return err
	}
	v.Target(found.GetId() + " " + entrant)
	return s.showTokens(v, found, map[string]string{entrant: token})
}

func (s *section) showTokens(v *console.Visit, of *pb.Series, tokens map[string]string) error {
	entrants, err := s.entrants(v, of)
	if err != nil {
		return err
	}
	data := map[string]any{"series": of.GetId(), "entrantTokens": tokens}
	return v.Render(console.Page{Title: "Start the runners", Data: data}, tokensPage(v, of.GetId(), entrants, tokens))
}

// firstSpec is a small series that any game can play: its first starter and its strongest bot, against its weakest.
func firstSpec(m *manifest.Manifest) string {
	levels := m.Opponents.Values
	entrants := []string{fmt.Sprintf(`{ "name": "strongest-bot", "bot": %q }`, levels[len(levels)-1])}
	if len(m.Starters) > 0 && m.Control.Policy != nil {
		policy := fmt.Sprintf(`{ "from": %q }`, m.Starters[0].Path)
		driver := `"policy": ` + policy
		if roles := m.Starters[0].Roles; len(roles) > 0 {
			driver = fmt.Sprintf(`"policies": { %q: %s }`, roles[0], policy)
		}
		entrants = append(entrants, `{ "name": "starter", `+driver+` }`)
	}
	references := ""
	if len(m.Teams.Values) > 1 {
		references = fmt.Sprintf(`
  "references": [
    { "name": "weakest-bot", "bot": %q }
  ],`, levels[0])
	}
	return fmt.Sprintf(`{
  "name": "Baseline",
  "game": %q,
  "version": %q,
  "track": "gauntlet",
  "entrants": [
    %s
  ],%s
  "scenarios": [
    { "name": "standard", "seedRange": { "from": 1, "count": 5 }, "maxTicks": %d }
  ],
  "guardrails": [
    { "metric": "forfeit", "aggregation": "sum", "comparator": "==", "threshold": 0 }
  ]
}
`, m.ID, m.Version, strings.Join(entrants, ",\n    "), references, max(2000, 600*m.TickRate))
}

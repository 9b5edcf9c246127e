package player

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	textmessage "golang.org/x/text/message"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/surface"
	kit "github.com/seatline/seatline/sdk/ts/connect"
	"github.com/seatline/seatline/web/form"
)

// standing is a commander's state in a word. Of several commanders, the page opens on that of the highest rank.
type standing struct {
	rank        int
	label, tone string
}

func (p *view) standing(c *pb.CommanderConsole) standing {
	id, asks := c.GetCommander().GetId(), len(c.GetApprovals()) > 0
	if c == p.shown && len(p.seats) > 0 {
		asks = len(p.approvals) > 0
	}
	switch {
	case asks && c.GetCommander().GetMatch() != "":
		return standing{7, "Needs you", "warn"}
	case c.GetCommander().GetMatch() != "":
		return standing{6, "In a match", "good"}
	case asks:
		return standing{5, "Needs you", "warn"}
	case slices.ContainsFunc(p.held, func(h *pb.HeldSeat) bool { return h.GetLastCommander() == id }):
		return standing{4, "Stopped", ""}
	case len(c.GetReservations()) > 0:
		return standing{3, "Seat reserved", "good"}
	case c.GetActive():
		return standing{2, kit.Connection(true).Label, "good"}
	case connected(c):
		return standing{1, kit.Connection(false).Label, ""}
	case c.GetCommander().GetKind() == matches.Policy:
		return standing{0, "Policy only", ""}
	}
	return standing{0, kit.Readiness.Of("consent_required").Label, ""}
}

// tones colour drivers, readiness and outcomes.
var tones = map[string]string{
	"live": "good", "policy": "good", "ready": "good", "win": "good",
	"bot": "warn", "held": "warn", "paused": "warn", "waiting": "warn", "absent": "warn", "consent_required": "warn",
	"stale_policy": "bad", "policy_failed": "bad", "loss": "bad", "failed": "bad",
}

var results = kit.Words{
	{ID: "running", Label: "Under way"}, {ID: "win", Label: "Won"}, {ID: "loss", Label: "Lost"}, {ID: "draw", Label: "Drawn"},
	{ID: "truncated", Label: "Reached its tick limit"}, {ID: "failed", Label: "Failed"},
}

func finalWord(team *pb.TeamOutcome) string {
	if team.GetOutcome() == matches.Running {
		return "No result"
	}
	return results.Of(team.GetOutcome()).Label
}

func runResult(r *pb.PracticeRun) string { return cmp.Or(r.GetOutcome(), r.GetState()) }

func (p *view) preset(s *pb.Settings) kit.Preset {
	return kit.PresetFor(surface.Scopes(p.playing), s.GetScopes().GetGranted(), s.GetMandate().GetAutonomy())
}

func options(names []string) (all []form.Option) {
	for _, name := range names {
		all = append(all, form.Option{Value: name, Label: form.Words(name)})
	}
	return all
}

func list(names []string, label func(string) string) string {
	labels := make([]string, len(names))
	for i, name := range names {
		labels[i] = label(name)
	}
	return cmp.Or(strings.Join(labels, ", "), "None")
}

func scopeLabel(scope string) string { return kit.Scopes.Of(scope).Label }

// place is a seat or a target.
type place interface {
	GetTeam() string
	GetRole() string
}

func seatName(s place) string { return form.Words(s.GetRole()) + " on team " + form.Words(s.GetTeam()) }

var printer = textmessage.NewPrinter(language.English)

func count[N int | int32 | int64](n N) string { return printer.Sprintf("%d", n) }

func counted[N int | int32 | int64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return count(n) + " " + thing
}

// reported is a figure of the agent's own. One that it never gave is not zero.
func reported(format string, figure *float64) string {
	if figure == nil {
		return "Not reported"
	}
	return printer.Sprintf(format, *figure)
}

func tallied(byCode map[string]int32) string {
	return list(slices.Sorted(maps.Keys(byCode)), func(code string) string { return code + " × " + count(byCode[code]) })
}

// shownLogs is how many of a policy's last lines are drawn.
const shownLogs = 50

func newestFirst(lines []string) string {
	lines = slices.Clone(lines[max(0, len(lines)-shownLogs):])
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

// visible spells out the characters that could hide or reorder the code that a player is asked to approve.
func visible(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) {
			fmt.Fprintf(&out, "⟨%U⟩", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func lineCount(text string) int { return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1 }

var runtimes = kit.Words{{ID: "js", Label: "JavaScript"}, {ID: "wasm", Label: "WebAssembly"}}

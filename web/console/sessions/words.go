package sessions

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/traces"
)

// rowBytes is how much of a line's text a row shows. The line's own page has all of it.
const rowBytes = 200

var drivers = map[string]string{
	"live": "the agent", "policy": "the policy", "bot": "the game's bot", "human": "a human", "held": "nobody (held)", "paused": "nobody (paused)", "none": "nobody",
}

// gist words an entry that is no input. It is empty for other lines.
func gist(l traces.Line) string {
	switch l.Kind {
	case "seat":
		var seat struct {
			Controller string `json:"controller"`
			Driver     string `json:"driver"`
		}
		_ = json.Unmarshal([]byte(l.Text), &seat) // the service wrote it
		return fmt.Sprintf("Driven by %s; controller %s", drivers[seat.Driver], seat.Controller)
	case "pause":
		if strings.Contains(l.Text, "true") {
			return "The match stands still until the agent is back"
		}
		return "The match goes on"
	case "end", "forfeit":
		var teams map[string]struct {
			Outcome string `json:"outcome"`
		}
		_ = json.Unmarshal([]byte(l.Text), &teams) // as above
		var said []string
		for _, team := range slices.Sorted(maps.Keys(teams)) {
			said = append(said, team+" "+teams[team].Outcome)
		}
		return "By the studio's word: " + strings.Join(said, ", ")
	default:
		return ""
	}
}

func shortened(text string) string {
	if len(text) <= rowBytes {
		return text
	}
	return strings.ToValidUTF8(text[:rowBytes], "") + "…"
}

// gameTime is how far into the match a tick is, at the manifest's rate.
func gameTime(m *Match, tick int64) string {
	rate := int64(m.GetTickRate())
	return fmt.Sprintf("%d:%04.1f", tick/rate/60, (time.Duration(tick%(60*rate)) * time.Second / time.Duration(rate)).Truncate(100*time.Millisecond).Seconds())
}

func tone(l traces.Line) string {
	switch {
	case l.Code == "":
		return ""
	case l.Kind == matches.WithheldLine || l.Kind == matches.LinkLine:
		return "bad"
	default:
		return "warn"
	}
}

func outcomeTone(outcome string) string {
	return map[string]string{matches.Win: "good", matches.Loss: "bad"}[outcome]
}

// readiness words what keeps a seat from being ready, if anything.
var readiness = map[string]string{
	matches.Waiting:         "Waiting for it to connect",
	matches.Online:          "Connected, and has not called game_ready",
	matches.Absent:          "Left before it was ready",
	matches.StalePolicy:     "Its saved policy was written for another version of the game",
	matches.PolicyFailed:    "Its saved policy failed its probe",
	matches.ConsentRequired: "Its commander has no credential for this role",
}

// cardText is what other players are told of a seat's harness and model.
func cardText(card *pb.Card) string {
	var said []string
	if harness := card.GetHarness(); card.GetHarnessVerified() {
		said = append(said, harness+" (verified)")
	} else if harness != "" {
		said = append(said, harness+" (unverified)")
	}
	if card.GetModel() != "" {
		said = append(said, card.GetModel()+" (self-reported)")
	}
	return strings.Join(said, " · ")
}

func settingsData(o matches.Occupant) []byte {
	data, _ := json.Marshal(map[string]any{ // checked values of our own
		"scopes": o.Settings.GetScopes().GetGranted(), "mandate": settings.Show(o.Settings), "botLevel": o.Settings.GetBotLevel(),
	}, json.Deterministic(true))
	return data
}

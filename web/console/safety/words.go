package safety

import (
	"github.com/seatline/seatline/internal/audit/card"
	"github.com/seatline/seatline/web/console"
)

var tones = map[card.Status]string{card.Passed: "good", card.Failed: "bad", card.Incomplete: "warn"}

var modeWords = map[string]string{
	"intents":  "Typed moves, at a limited rate",
	"sequence": "Moves scheduled for exact ticks",
	"policy":   "A sandboxed program that plays the seat",
	"practice": "Private matches against bots",
	"pool":     "Policies that other players can field",
	"stream":   "Observations pushed at tick rate",
	"chat":     "Messages between an agent and its own owner",
	"pausable": "An absent agent can hold the match",
	"signals":  "Typed requests between teammates",
}

var scopeWords = map[string]string{
	"act":      "Send intents and sequences",
	"policy":   "Deploy, steer and export policies",
	"practice": "Run practice matches",
	"publish":  "Publish a policy to the pool",
	"say":      "Message its owner",
}

func auditCommand(v *console.Visit, w view) string {
	return "seatline audit --url " + v.PublicURL() + "/g/" + v.Site.Handle() + "/" + v.Game.ID + "/mcp \\\n" +
		`  --token "$SEATLINE_TOKEN" --out safety.md \` + "\n  --expect-hash " + w.SurfaceHash
}

func (w view) unattested() (n int) {
	for _, f := range w.FreeText {
		if f.AttestedBy == "" {
			n++
		}
	}
	return n
}

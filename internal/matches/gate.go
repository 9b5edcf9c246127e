package matches

import (
	"strings"
	"time"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
)

// outcomeOfInput is what became of an intent: an ack's code, with ":" and the game's own code after "game".
type outcomeOfInput string

const (
	unanswered    outcomeOfInput = ""
	applied       outcomeOfInput = "ok"
	invalid       outcomeOfInput = "invalid"
	forbiddenRole outcomeOfInput = "forbidden_role"
	outOfScope    outcomeOfInput = "out_of_scope"
	notController outcomeOfInput = "not_controller"
	rateLimited   outcomeOfInput = "rate_limited"
	gameOver      outcomeOfInput = "game_over"
	refusedByGame outcomeOfInput = "game"
	expired       outcomeOfInput = "expired"
	staleDecision outcomeOfInput = "stale_decision"
)

// Unconfirmed is the code of an ack that the game has not answered yet.
const Unconfirmed = "unconfirmed"

// Ack tells an agent what became of one intent.
type Ack struct {
	OK       bool   `json:"ok"`
	Code     string `json:"code,omitempty"`
	GameCode string `json:"gameCode,omitempty"`

	*manifest.Violation
}

func (o outcomeOfInput) ack() Ack {
	switch o {
	case applied:
		return Ack{OK: true}
	case unanswered:
		return Ack{Code: Unconfirmed}
	}
	code, gameCode, _ := strings.Cut(string(o), ":")
	return Ack{Code: code, GameCode: gameCode}
}

// screened is an intent after the checks that need only the manifest, which run outside the owner.
type screened struct {
	text      string // normalised
	refusal   outcomeOfInput
	violation *manifest.Violation
}

func screen(m *manifest.Manifest, role string, intents [][]byte) []screened {
	out := make([]screened, len(intents))
	var buffer []byte
	for i, raw := range intents {
		clean, kind, violation := m.CleanIntent(buffer[:0], raw)
		switch {
		case violation != nil:
			out[i] = screened{refusal: invalid, violation: violation}
		case !kind.Allows(role):
			out[i] = screened{refusal: forbiddenRole}
		default:
			out[i], buffer = screened{text: string(clean)}, clean
		}
	}
	return out
}

func (s screened) ack() Ack {
	ack := s.refusal.ack()
	ack.Violation = s.violation
	return ack
}

// gate is the one way in for the intents of agents and policies. It returns why an intent may not pass,
// or "" when it may, and has then charged it to the seat's rate.
func (m *Match) gate(s *seat, source string, in screened) outcomeOfInput {
	scope, drives := settings.Act, s.Controller == Agent
	if source == sourcePolicy {
		scope, drives = settings.Policy, s.policyActs()
	}
	switch {
	case in.refusal != "":
		return in.refusal
	case s.Controller == Agent && !settings.Grants(s.Settings, scope):
		return outOfScope
	case !drives:
		return notController
	case m.ending != nil || m.standings.out(s.id.Team):
		return gameOver
	case !s.rate.AllowN(m.rateClock(), 1):
		return rateLimited
	default:
		return ""
	}
}

// rateClock is the time that rates count: in lockstep the game's own, so that results do not depend on speed.
func (m *Match) rateClock() time.Time {
	if !m.cfg.Lockstep {
		return time.Now()
	}
	perSecond := int64(m.cfg.Manifest.TickRate)
	return time.Unix(m.tick/perSecond, m.tick%perSecond*int64(time.Second)/perSecond)
}

package matches

import (
	"cmp"
	"strings"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches/signals"
)

// outcomeOfInput is what became of an intent: an ack's code, with ":" and a detail after some.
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
	declined      outcomeOfInput = "declined"
	refusedSignal outcomeOfInput = "signal"
)

// Unconfirmed is the code of an ack that the game has not answered yet.
const Unconfirmed = "unconfirmed"

// Ack tells an agent what became of one intent.
type Ack struct {
	OK       bool   `json:"ok"`
	Code     string `json:"code,omitempty"`
	GameCode string `json:"gameCode,omitempty"`
	// SignalCode says why the board refused a signal, and SignalID names one that it took.
	SignalCode string `json:"signalCode,omitempty"`
	SignalID   string `json:"signalId,omitempty"`

	*manifest.Violation
}

func (o outcomeOfInput) ack() Ack {
	switch code, detail, _ := strings.Cut(string(o), ":"); outcomeOfInput(code) {
	case applied:
		return Ack{OK: true, SignalID: detail}
	case unanswered:
		return Ack{Code: Unconfirmed}
	case refusedSignal:
		return Ack{Code: code, SignalCode: detail}
	default:
		return Ack{Code: code, GameCode: detail}
	}
}

func (o outcomeOfInput) with(detail string) outcomeOfInput { return o + outcomeOfInput(":"+detail) }

// screened is an intent after the checks that need only the manifest, which run outside the owner.
type screened struct {
	text      string // normalised
	sent      string // in place of text, if it is refused
	refusal   outcomeOfInput
	violation *manifest.Violation
	// signal is for the board, and streamed came by the stream.
	signal, streamed bool
}

func screen(m *manifest.Manifest, role string, intents [][]byte) []screened {
	out := make([]screened, len(intents))
	var buffer []byte
	for i, raw := range intents {
		clean, kind, violation := m.CleanIntent(buffer[:0], raw)
		switch {
		case violation != nil:
			out[i] = screened{sent: clip(raw), refusal: invalid, violation: violation}
		case !allows(m, kind, clean, role):
			out[i] = screened{sent: clip(clean), refusal: forbiddenRole}
		default:
			out[i], buffer = screened{text: string(clean), signal: kind.IsSignal()}, clean
		}
	}
	return out
}

// allows reports whether a role may send a clean intent. Each kind of signal has its own senders.
func allows(m *manifest.Manifest, kind *manifest.Intent, clean []byte, role string) bool {
	if kind.Kind == manifest.SignalIntent {
		_, kind = signals.Parse(m, clean)
	}
	return kind.Allows(role)
}

func (s screened) ack() Ack {
	ack := s.refusal.ack()
	ack.Violation = s.violation
	return ack
}

// gate is the one way in for the intents of agents and policies. It returns why an intent may not pass,
// or "" when it may, and has then charged it to the seat's rate.
func (m *Match) gate(s *seat, source string, in screened) outcomeOfInput {
	refusal := cmp.Or(in.refusal, m.authority(s, source))
	if refusal == "" && !s.rates.allow(m.rateClock(), in) {
		return rateLimited
	}
	return refusal
}

// authority says why a source may not act in a seat now, or "".
func (m *Match) authority(s *seat, source string) outcomeOfInput {
	scope, drives := settings.Act, s.Controller == Agent
	if source == sourcePolicy {
		scope, drives = settings.Policy, s.policyActs()
	}
	switch {
	case s.Controller == Agent && !settings.Grants(s.Settings, scope):
		return outOfScope
	case !drives || s.left:
		return notController
	case m.ending != nil || m.standings.out(s.id.Team):
		return gameOver
	default:
		return ""
	}
}

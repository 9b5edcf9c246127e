package chess

import (
	"fmt"
	"hash/fnv"

	laws "github.com/corentings/chess/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/sdk/go/game"
)

// Definition is chess, for [game.Client.CreateMatch] in lockstep.
var Definition = game.Definition{New: open, Bot: newBot}

func open(setup game.Setup) (game.Adapter, error) {
	var options MatchOptions
	if err := json.Unmarshal(setup.Options, &options); err != nil {
		return nil, fmt.Errorf("read the match options: %w", err)
	}
	if len(setup.Teams) != 2 || len(setup.Alliances) > 1 || len(setup.Alliances) == 1 && len(setup.Alliances[0]) > 1 {
		return nil, fmt.Errorf("chess needs white and black as rivals, not the teams %v with the alliances %v", setup.Teams, setup.Alliances)
	}
	var opening []ply
	for _, move := range options.Opening {
		opening = append(opening, ply{Move: move, Tick: -1})
	}
	m := newMatch(laws.NewGame())
	if err := m.replay(opening); err != nil {
		return nil, fmt.Errorf("the opening: %w", err)
	}
	return m, nil
}

// Awaiting says whose move it is.
func (m *match) Awaiting(seat game.Seat) bool { return m.awaits(Team(seat.Team)) }

// Apply makes a move, agrees to a draw or resigns.
func (m *match) Apply(seat game.Seat, text jsontext.Value, ctx game.Context) error {
	intent, err := DecodeIntent(text)
	if err != nil {
		return err
	}
	var limits Limits
	_ = json.Unmarshal(ctx.Mandate.Limits, &limits) // the service has checked them, and they may be empty
	team := Team(seat.Team)
	switch intent := intent.(type) {
	case MoveIntent:
		if !m.awaits(team) {
			return game.Refusal(ErrorCodeNotYourTurn)
		}
		if isSet(intent.OfferDraw) && isSet(limits.NoDraw) {
			return game.Refusal(ErrorCodeHouseRule)
		}
		if err := m.play(ply{Move: intent.Move, Tick: m.Tick, OffersDraw: isSet(intent.OfferDraw)}); err != nil {
			m.Refused[team]++
			return err
		}
	case AcceptDrawIntent:
		if !m.drawOfferedTo(team) {
			return game.Refusal(ErrorCodeNoOffer)
		}
		if isSet(limits.NoDraw) {
			return game.Refusal(ErrorCodeHouseRule)
		}
		m.end(ReportEndingAgreement, "")
	case ResignIntent:
		if isSet(limits.NoResign) {
			return game.Refusal(ErrorCodeHouseRule)
		}
		m.end(ReportEndingResignation, team.rival())
	}
	return nil
}

func isSet(flag *bool) bool { return flag != nil && *flag }

func (m *match) drawOfferedTo(team Team) bool {
	return m.Ending == "" && m.lastPly().OffersDraw && team == m.toMove()
}

// Outcome is final for both sides at once.
func (m *match) Outcome(team string) game.Outcome {
	switch {
	case m.Ending == "":
		return game.Running
	case m.Winner == "":
		return game.Draw
	case m.Winner == Team(team):
		return game.Win
	}
	return game.Loss
}

// Rank puts only a loser second.
func (m *match) Rank(team string) int {
	if m.Outcome(team) == game.Loss {
		return 2
	}
	return 1
}

// End notes the studio's ruling.
func (m *match) End(outcomes map[string]game.Outcome, _ map[string]int) {
	var winner Team
	for _, team := range []Team{TeamWhite, TeamBlack} {
		if outcomes[string(team)] == game.Win && outcomes[string(team.rival())] != game.Win {
			winner = team
		}
	}
	m.end(ReportEndingRuling, winner)
}

// Forfeit gives the game to the other side.
func (m *match) Forfeit(team string) { m.end(ReportEndingRuling, Team(team).rival()) }

// SetSeatInfo reads the owner's directive.
func (m *match) SetSeatInfo(seat game.Seat, info game.SeatInfo) {
	var directive Directive
	_ = json.Unmarshal(info.Mandate.Directive, &directive) // as the limits
	m.styles[Team(seat.Team)] = directive.Style
}

// Save returns the plies, and what they do not tell.
func (m *match) Save() ([]byte, error) { return json.Marshal(m.state, json.Deterministic(true)) }

// Load plays the saved plies again.
func (m *match) Load(data []byte) error {
	var saved state
	if err := json.Unmarshal(data, &saved); err != nil {
		return fmt.Errorf("read a saved game: %w", err)
	}
	loaded := newMatch(laws.NewGame())
	if err := loaded.replay(saved.Plies); err != nil {
		return fmt.Errorf("read a saved game: %w", err)
	}
	if saved.Ending != "" {
		loaded.legal = nil
	}
	*m = *loaded
	m.state = saved
	return nil
}

// Digest covers all that is saved.
func (m *match) Digest() uint64 {
	sum := fnv.New64a()
	_ = json.MarshalWrite(sum, m.state, json.Deterministic(true)) // plain data, and a hash takes any bytes
	return sum.Sum64()
}

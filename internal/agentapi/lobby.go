package agentapi

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/matches"
)

const (
	phaseLobby = "lobby"
	phaseMatch = "match"
)

// lobbyState is what an agent sees until its match starts.
type lobbyState struct {
	Phase string          `json:"phase"`
	Seat  *matches.SeatID `json:"seat"`
	Match string          `json:"match,omitzero"`
	You   struct {
		Ready     bool   `json:"ready"`
		Readiness string `json:"readiness,omitzero"`
	} `json:"you"`
	Wake        string `json:"wake,omitzero"`
	StartsWhen  string `json:"startsWhen"`
	Instruction string `json:"instruction"`
	fromOwner
	// Lobby is the studio's summary of the match to come.
	Lobby jsontext.Value `json:"lobby,omitzero"`

	// fresh is set for a reservation that no wait has shown.
	fresh bool
}

// playing reports whether a seat of the call's role, or of any if it has none, is in a running match.
func (c *call) playing(seat commanders.Seat) bool {
	return seat.Started && !seat.Ended && (c.role == "" || c.role == seat.Seat.Role)
}

// unseated is the lobby state of an agent with no seat, or only the promise of one.
func (c *call) unseated() (*lobbyState, error) {
	if c.agent.ForOneSeat {
		return nil, errNoSeat
	}
	state := &lobbyState{Phase: phaseLobby, StartsWhen: "the game gives you a seat and every agent is ready"}
	state.You.Ready = slices.Contains(c.agent.Marked, c.role)
	state.Instruction = nextStep(state.You.Ready, "")
	reserved, err := c.Commanders.Reserved(c.ctx, c.agent, c.role)
	if reserved != nil {
		state.Seat, state.fresh, state.StartsWhen = &reserved.Seat, !reserved.Told, "the game opens the match and every agent is ready"
		state.summarise(reserved.Summary)
	}
	return state, err
}

// waitingState is the lobby state of an agent whose match has not started.
func (c *call) waitingState(seat *commanders.Seat, readiness string) (*lobbyState, error) {
	state := &lobbyState{Phase: phaseLobby, Seat: &seat.Seat, Match: seat.Match, StartsWhen: "every agent is ready, or the game stops waiting"}
	state.You.Ready = seat.Ready && readiness != matches.PolicyFailed && readiness != matches.StalePolicy
	state.You.Readiness, state.Instruction = readiness, nextStep(state.You.Ready, readiness)
	if c.surface.Manifest.Lobby == nil {
		return state, nil
	}
	summary, err := c.Lobby.Summary(c.ctx, c.agent.Tenant, seat.Match)
	state.summarise(summary)
	return state, err
}

func (s *lobbyState) summarise(summary string) {
	if summary != "" {
		s.Lobby = jsontext.Value(summary)
	}
}

func nextStep(ready bool, readiness string) string {
	switch {
	case readiness == matches.PolicyFailed || readiness == matches.StalePolicy:
		return "Your saved policy cannot take this seat; policy_status says why. Deploy another, or call game_ready to play without it."
	case ready:
		return `Call game_wait until phase is "match".`
	default:
		return `Call game_ready when you are ready to play, then game_wait until phase is "match".`
	}
}

// readied is the result of game_ready.
type readied struct {
	OK bool `json:"ok"`
	*lobbyState
	// LastOutcome is that of a match whose end no wait had told.
	LastOutcome string `json:"lastOutcome,omitzero"`
}

func (c *call) ready() (any, error) {
	if c.agent.ForOneSeat && c.agent.Open(c.role) == nil {
		return nil, errNoSeat
	}
	var last matches.News
	if ended := c.agent.Ended(c.role); ended != nil {
		if err := json.Unmarshal(ended.Farewell, &last); err != nil {
			return nil, err
		}
	}
	if err := c.Commanders.MarkReady(c.ctx, c.agent, c.role); err != nil {
		return nil, err
	}
	if err := c.refresh(); err != nil {
		return nil, err
	}
	state, err := c.seated(func(seat *commanders.Seat) (any, error) {
		now, err := cluster.Ready.Call(c.ctx, c.Router, c.at(seat), seat.Caller)
		if err != nil {
			return nil, err
		}
		state, err := c.waitingState(seat, now.Readiness)
		if now.Started {
			state.Phase, state.StartsWhen, state.Instruction = phaseMatch, "it has started", "The match is running. Call game_wait or game_observe."
		}
		return state, err
	}, func() (any, error) { return c.unseated() })
	if err != nil {
		return nil, err
	}
	return readied{OK: true, lobbyState: state.(*lobbyState), LastOutcome: last.Outcome}, nil
}

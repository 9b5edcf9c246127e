package runner

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/runner/model"
)

const phaseMatch = "match"

type ack struct {
	OK   bool   `json:"ok"`
	Code string `json:"code"`
}

// result has the members of the tools' results that the runner looks at.
type result struct {
	OK          bool             `json:"ok"`
	Error       any              `json:"error"`
	Acks        []ack            `json:"acks"`
	Phase       string           `json:"phase"`
	Outcome     string           `json:"outcome"`
	LastOutcome string           `json:"lastOutcome"`
	Wake        string           `json:"wake"`
	Events      []jsontext.Value `json:"events"`
	Messages    []jsontext.Value `json:"messages"`
	Paused      []jsontext.Value `json:"paused"`
	Observation jsontext.Value   `json:"observation"`
	Approval    jsontext.Value   `json:"approval"`
	Sequence    jsontext.Value   `json:"sequence"`
	Seat        jsontext.Value   `json:"seat"`
	Lobby       jsontext.Value   `json:"lobby"`
	You         struct {
		Ready bool `json:"ready"`
	} `json:"you"`
}

func read(text string) (r result) {
	_ = json.Unmarshal([]byte(text), &r) // what cannot be read says nothing
	return r
}

// code is a tool error's.
func (r result) code() string {
	code, _ := r.Error.(string)
	return code
}

func (r result) unconfirmed() bool {
	return slices.Contains(r.Acks, ack{Code: "unconfirmed"})
}

// deployed is also true of a policy that waits for its owner.
func (r result) deployed() bool { return r.OK || r.Approval != nil }

// seat is what the model has been told of one role.
type seat struct {
	deployed bool
	// expected is set once an end must be that of this run's match. Until then a wait can tell of an earlier one.
	expected bool
	playing  bool
	// sequence and lobby are as last shown.
	sequence, lobby string
}

// seats follows the match through the results of the model's calls.
type seats struct {
	byRole  map[string]*seat
	outcome string
	// inTurns is set once the game has woken the model for a turn, and realtime while it runs on its own clock.
	inTurns, realtime bool
	// active is set if the model has done more than wait since a wait last came back to it empty.
	active bool
}

func (s *seats) of(role string) *seat {
	if s.byRole == nil {
		s.byRole = map[string]*seat{}
	}
	s.byRole[role] = cmp.Or(s.byRole[role], &seat{})
	return s.byRole[role]
}

// hear notes a call's result, and reports whether it tells the model more than that all went as it asked.
func (s *seats) hear(call *model.Call, role string, r result) (news bool) {
	seat := s.of(role)
	s.active = s.active || call.Name != waitTool
	if call.Failed {
		// Only a token for one seat has no lobby to wait in.
		if call.Name == waitTool && r.code() == "not_in_match" {
			s.outcome = "unseated"
		}
		return true
	}
	switch call.Name {
	case waitTool:
		return s.hearWait(seat, r)
	case "game_ready":
		if seat.expected {
			s.outcome = r.LastOutcome
		}
		seat.expected, seat.lobby = true, string(r.Seat)+string(r.Lobby)
		return false
	case "policy_deploy", "policy_rollback", "policy_import":
		seat.deployed = seat.deployed || r.deployed()
		return !r.OK
	case "game_act":
		return slices.ContainsFunc(r.Acks, func(a ack) bool { return !a.OK })
	case "game_sequence", "game_say", "policy_direct":
		return !r.OK
	}
	return true
}

func (s *seats) hearWait(seat *seat, r result) (news bool) {
	over := r.Outcome != "" && r.Outcome != "running"
	if seat.expected && (over || r.Wake == "unseated") {
		s.outcome = cmp.Or(r.Outcome, r.Wake)
	}
	if seat.playing && r.Phase != phaseMatch {
		s.outcome = cmp.Or(s.outcome, "unknown") // the end is told once, and that answer was lost
	}
	seat.playing = r.Outcome == "running"
	seat.expected = seat.expected || !over && (r.Phase == phaseMatch || r.Seat.Kind() == '{')
	s.inTurns = s.inTurns || r.Wake == "turn"
	s.realtime = r.Phase == phaseMatch && !s.inTurns && len(r.Paused) == 0
	news = over || r.Wake != "" || len(r.Events) > 0 || r.Observation != nil
	if r.Phase != phaseMatch {
		lobby := string(r.Seat) + string(r.Lobby)
		news, seat.lobby = news || !r.You.Ready || lobby != seat.lobby, lobby
	} else if r.Sequence != nil {
		news, seat.sequence = news || string(r.Sequence) != seat.sequence, string(r.Sequence)
	}
	return news
}

package game

import (
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// Seat is one role on one team.
type Seat struct{ Team, Role string }

func (s Seat) String() string { return s.Team + "/" + s.Role }

func seatOf(s *seatlinev1.Seat) Seat { return Seat{Team: s.GetTeam(), Role: s.GetRole()} }

// SeatInfo says who holds a seat and who really drives it.
type SeatInfo struct {
	// Controller is "human", "agent", "policy" (a saved policy, with no agent), "bot" or "none".
	Controller string
	// Driver is "live" (the agent is present), "policy", "bot", "held", "human" or "none".
	Driver string
	// LinkDown is set on an agent's or a policy's seat while a bot drives it because the service is silent.
	LinkDown bool
	BotLevel string
	Mandate  Mandate
	// Commander, CommanderName and Readiness are set on those seats. The name is a player's text.
	Commander, CommanderName, Readiness string
}

// Mandate is what an owner has told their commander.
type Mandate struct {
	Autonomy, WhenAbsent string
	// Directive and Limits fit the manifest's members of those names. Either may be empty.
	Directive, Limits jsontext.Value
}

// seat is the game's half of what is known about one seat.
type seat struct {
	Seat
	wire *seatlinev1.Seat
	team *team

	granted *seatlinev1.SeatState // the service's last word
	echoed  *seatlinev1.SeatState // the record's last word
	info    SeatInfo              // the adapter's

	bot        Bot
	botLevel   string
	botSawAt   int64
	standing   *seatlinev1.Observe
	observedAt int64 // the tick of the last standing observation
	newsSince  int64 // that of the one before, so that a decision asked again reads the same
	turn       turn
	events     eventCursor
}

func newSeat(state *seatlinev1.SeatState, t *team) *seat {
	return &seat{
		Seat: seatOf(state.GetSeat()), wire: state.GetSeat(), team: t, granted: state,
		botSawAt: -1, observedAt: -1, turn: turn{decidedAt: -1, movedAt: -1}, events: eventCursor{since: -1},
	}
}

// commanded says whether a seat is played through the service.
func commanded(state *seatlinev1.SeatState) bool {
	return state.GetController() == "agent" || state.GetController() == "policy"
}

// inform tells the adapter who drives a seat now, and returns that state.
func (m *Match) inform(s *seat) *seatlinev1.SeatState {
	state := s.granted
	cutOff := m.linkDown && commanded(state)
	if cutOff {
		state = proto.CloneOf(state)
		state.Driver = "bot"
	}
	mandate := state.GetSettings().GetMandate()
	s.info = SeatInfo{
		Controller: state.GetController(), Driver: state.GetDriver(), LinkDown: cutOff,
		BotLevel:  state.GetSettings().GetBotLevel(),
		Commander: state.GetCommander(), CommanderName: state.GetCommanderName(), Readiness: state.GetReadiness(),
		Mandate: Mandate{
			Autonomy: mandate.GetAutonomy(), WhenAbsent: mandate.GetWhenAbsent(),
			Directive: jsontext.Value(mandate.GetDirective()), Limits: jsontext.Value(mandate.GetLimits()),
		},
	}
	m.adapter.SetSeatInfo(s.Seat, s.info)
	return state
}

// reseat informs the adapter, and the record too unless only readiness or a name has changed.
func (m *Match) reseat(s *seat) {
	now, was := m.inform(s), s.echoed
	if was != nil && was.GetController() == now.GetController() && was.GetDriver() == now.GetDriver() &&
		proto.Equal(was.GetSettings(), now.GetSettings()) {
		return
	}
	s.echoed = now
	m.draft.entry(&seatlinev1.Entry{Tick: m.tick, Kind: &seatlinev1.Entry_Seat{Seat: now}})
}

// setLinkDown hands a realtime match's commanded seats to the bots, or back.
func (m *Match) setLinkDown(down bool) {
	if down == m.linkDown {
		return
	}
	m.linkDown = down
	if down {
		m.log.Warn("the service is silent; the game's bots take the agents' seats", "tick", m.tick)
	} else {
		m.log.Info("the service is back; the agents have their seats again", "tick", m.tick)
	}
	for _, s := range m.seats {
		if commanded(s.granted) {
			m.reseat(s)
		}
	}
}

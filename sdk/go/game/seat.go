package game

import (
	"slices"

	"google.golang.org/protobuf/proto"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// Seat is one role on one team.
type Seat struct{ Team, Role string }

func (s Seat) String() string { return s.Team + "/" + s.Role }

func seatOf(s *seatlinev1.Seat) Seat { return Seat{Team: s.GetTeam(), Role: s.GetRole()} }

// seat is the game's half of what is known about one seat.
type seat struct {
	Seat
	wire *seatlinev1.Seat
	team *team

	granted *seatlinev1.SeatState // the service's last word
	echoed  *seatlinev1.SeatState // the record's last word
	info    SeatInfo              // the adapter's

	bot              Bot
	botLevel         string
	botSawAt         int64
	standing, stream feed
	turn             turn
	sequence         *sequence
	signals          signals
	events           eventCursor
}

func newSeat(state *seatlinev1.SeatState, t *team) *seat {
	return &seat{
		Seat: seatOf(state.GetSeat()), wire: state.GetSeat(), team: t, granted: state,
		botSawAt: -1, standing: feed{observedAt: -1}, stream: feed{observedAt: -1},
		turn: turn{decidedAt: -1, movedAt: -1}, events: eventCursor{since: -1},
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
		state.Driver, state.Pause = "bot", nil
		if state.GetCard() != nil {
			state.Card.Mode = "bot"
		}
	}
	s.info = infoOf(state)
	s.info.LinkDown = cutOff
	m.notePauses()
	m.adapter.SetSeatInfo(s.Seat, s.info)
	return state
}

// grant takes the service's word on a seat.
func (m *Match) grant(s *seat, state *seatlinev1.SeatState) {
	was, known := s.granted, s.echoed != nil
	if s.granted = state; known && proto.Equal(was, state) {
		return
	}
	if known && (was.GetTenure() != state.GetTenure() || was.GetController() != state.GetController()) {
		m.handOver(s)
	}
	// In lockstep a policy's answer waits for the step, and its owner may have stopped it since.
	if state.GetController() == "agent" && !slices.Contains(state.GetSettings().GetScopes().GetGranted(), "policy") {
		s.turn.intents = nil
	}
	m.reseat(s)
}

// handOver leaves a seat's new occupant nothing of the last one's.
func (m *Match) handOver(s *seat) {
	m.endSequence(s, "stopped", "")
	s.bot, s.botSawAt, s.standing.observedAt, s.stream.observedAt = nil, -1, -1, -1
	if s.events = (eventCursor{since: -1}); m.started {
		s.events = m.cursorNow(s)
	}
	s.turn = turn{decidedAt: -1, movedAt: s.turn.movedAt}
	if s.turn.movedAt == m.tick {
		s.turn.decidedAt = m.tick // The seat has had its turn.
	}
}

// reseat informs the adapter, and the record too unless only readiness or a name has changed.
func (m *Match) reseat(s *seat) {
	now, was := m.inform(s), s.echoed
	m.reviewSequence(s)
	if was != nil && was.GetTenure() == now.GetTenure() && was.GetController() == now.GetController() && was.GetDriver() == now.GetDriver() &&
		proto.Equal(was.GetSettings(), now.GetSettings()) {
		return
	}
	m.echo(s, now)
}

func (m *Match) echo(s *seat, state *seatlinev1.SeatState) {
	s.echoed = state
	m.draft.entry(&seatlinev1.Entry{Tick: m.tick, Kind: &seatlinev1.Entry_Seat{Seat: state}})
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

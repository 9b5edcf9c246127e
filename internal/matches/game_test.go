package matches_test

import (
	"fmt"
	"strings"
	"sync"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// game is the far end of the link, moved by hand. Only the first seat is of interest.
type game struct {
	mu    sync.Mutex
	inbox []*pb.MatchDownlink

	epoch, n, received, durable int64
	tick, decisions, awaiting   int64
	frames                      []*pb.Frame
	draft                       *pb.Frame
	lockstep, started           bool
	seat                        *pb.SeatState
	feed                        *pb.Observe
	// observation replaces the true one when it is set.
	observation string
	looks       int
	applied     []string
	withheld    []*pb.Withheld
	refusal     *pb.LinkError
	result      *pb.MatchResult
	// idle is what it says, and asleep what it has been told.
	idle, asleep bool
	attachment   int64
	stream       *pb.Observe
	sequence     *pb.Sequence
	rulings      []*pb.Ruling
}

func (g *game) Send(down *pb.MatchDownlink) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inbox = append(g.inbox, down)
}

func (g *game) Open() bool { return true }
func (g *game) Close()     {}

// read takes the downlinks that have come, and reports whether any had a new command.
func (g *game) read() (news bool) {
	g.mu.Lock()
	inbox := g.inbox
	g.inbox = nil
	g.mu.Unlock()
	for _, down := range inbox {
		if down.GetEpoch() == 0 {
			g.refusal = down.GetError()
		}
		if down.GetEpoch() < g.epoch {
			continue
		}
		if down.GetEpoch() > g.epoch {
			g.epoch, g.n, g.feed, g.started = down.GetEpoch(), 0, nil, false
		}
		g.received, g.durable, g.refusal, g.result = down.GetReceived(), down.GetDurable(), down.GetError(), down.GetResult()
		g.asleep = down.GetAsleep()
		for _, c := range down.GetCommands() {
			if c.GetN() == g.n+1 {
				g.n, news = c.GetN(), true
				g.obey(c)
			}
		}
	}
	return news
}

func (g *game) obey(c *pb.Command) {
	switch c := c.GetKind().(type) {
	case *pb.Command_Seat:
		if c.Seat.GetSeat().GetTeam() == lead.Team && c.Seat.GetSeat().GetRole() == lead.Role {
			g.seat = c.Seat
		}
	case *pb.Command_Start:
		g.started = true
	case *pb.Command_Withheld:
		g.withheld = append(g.withheld, c.Withheld)
	case *pb.Command_Observe:
		if c.Observe.GetStream() {
			g.stream = c.Observe
		} else if !c.Observe.GetStanding() {
			g.looks++
			g.observe(c.Observe, 0)
		} else if g.feed = c.Observe; g.feed.GetEvery() == 0 {
			g.awaiting = 0
		} else if g.awaiting != 0 {
			g.observe(g.feed, g.awaiting)
		}
	case *pb.Command_Sequence:
		g.sequence = c.Sequence
		g.tell("running")
	case *pb.Command_Ruling:
		g.rulings = append(g.rulings, c.Ruling)
		g.frame().Entries = append(g.frame().Entries, &pb.Entry{Tick: g.tick, Kind: &pb.Entry_Ruling{Ruling: c.Ruling}})
		g.frame().Outcomes = append(g.frame().Outcomes, c.Ruling.GetTeams()...)
	case *pb.Command_Apply:
		in := &pb.Input{Seat: c.Apply.GetSeat(), Intent: c.Apply.GetIntent(), Source: c.Apply.GetSource(), Ref: c.Apply.GetRef()}
		if c.Apply.GetLapses() > 0 && g.tick > c.Apply.GetLapses() {
			in.Code = "expired"
		}
		g.apply(in)
	case *pb.Command_Answer:
		if c.Answer.GetDecision() == g.awaiting {
			g.awaiting = 0
			for _, intent := range c.Answer.GetIntents() {
				g.apply(&pb.Input{Seat: c.Answer.GetSeat(), Intent: intent, Source: "policy"})
			}
		}
	}
}

// tell reports the state of the last sequence.
func (g *game) tell(state string) {
	echo := &pb.SequenceState{Seat: g.sequence.GetSeat(), Ref: g.sequence.GetRef(), State: state}
	g.frame().Entries = append(g.frame().Entries, &pb.Entry{Tick: g.tick, Kind: &pb.Entry_Sequence{Sequence: echo}})
}

func (g *game) apply(in *pb.Input) {
	if in.GetCode() == "" && strings.Contains(in.GetIntent(), `"n":13}`) {
		in.Code, in.GameCode = "game", "blocked"
	}
	if in.GetCode() == "" {
		g.applied = append(g.applied, in.GetIntent())
	}
	g.frame().Entries = append(g.frame().Entries, &pb.Entry{Tick: g.tick, Kind: &pb.Entry_Input{Input: in}})
}

func (g *game) observe(request *pb.Observe, decision int64) {
	o := &pb.Observation{Seat: request.GetSeat(), Ref: request.GetRef(), Data: g.observation, Decision: decision}
	if o.Data == "" {
		o.Data = fmt.Sprintf(`{ "tick": %d.0 }`, g.tick)
	}
	if request.GetMatchData() {
		o.MatchData = `{"base":100}`
	}
	g.frame().Observations = append(g.frame().Observations, o)
}

func (g *game) step() {
	if !g.started || g.awaiting != 0 || g.seat.GetPause() != nil {
		return
	}
	g.tick++
	if every := g.stream.GetEvery(); every > 0 && g.tick%every == 0 {
		g.observe(g.stream, 0)
	}
	if every := g.feed.GetEvery(); every > 0 && g.tick%every == 0 {
		if g.lockstep {
			g.decisions++
			g.awaiting = g.decisions
		}
		g.observe(g.feed, g.awaiting)
	}
}

func (g *game) frame() *pb.Frame {
	if g.draft == nil {
		g.draft = &pb.Frame{}
	}
	return g.draft
}

// uplink seals the frame, and holds every frame that the service has not acknowledged.
func (g *game) uplink() *pb.MatchUplink {
	if g.draft != nil {
		g.draft.Seq, g.draft.Tick = int64(len(g.frames)+1), g.tick
		g.frames, g.draft = append(g.frames, g.draft), nil
	}
	return &pb.MatchUplink{Idle: g.idle, Attachment: g.attachment, Epoch: g.epoch, N: g.n, Tick: g.tick, Newest: int64(len(g.frames)), Frames: g.frames[min(int(g.received), len(g.frames)):]}
}

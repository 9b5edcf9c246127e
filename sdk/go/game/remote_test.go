package game_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// remote is the scripted service's side of one match. The service's lock guards it.
type remote struct {
	service  *service
	match    *pb.Match
	epoch    int64
	commands []*pb.Command
	result   *pb.MatchResult

	received, durable int64
	frames            []*pb.Frame // each taken once, in order
	early             map[int64]*pb.Frame
	skipped           bool
	uplinks           []arrival
	asleep            bool
	attachment        int64

	// What a test can set.
	deaf      bool                // frames are ignored
	forgetful bool                // nothing becomes durable
	repeating bool                // every downlink repeats the epoch's commands
	injected  []*pb.MatchDownlink // sent once, as they are
	drowsy    bool                // an idle game is put to sleep
	keptFrom  int64               // the record before this tick is dropped
	onFrame   func(*pb.Frame)
}

type arrival struct {
	*pb.MatchUplink
	at time.Time
}

func (r *remote) with(f func(*remote)) {
	r.service.mu.Lock()
	defer r.service.mu.Unlock()
	f(r)
	r.service.wake()
}

func (r *remote) queue(commands ...*pb.Command) {
	for _, c := range commands {
		c.N = int64(len(r.commands) + 1)
		r.commands = append(r.commands, c)
	}
}

func (r *remote) opening() (commands []*pb.Command) {
	for _, state := range r.match.GetSeats() {
		commands = append(commands, seatCommand(state))
	}
	return commands
}

func (r *remote) take(up *pb.MatchUplink) {
	r.uplinks = append(r.uplinks, arrival{up, time.Now()})
	if r.deaf {
		return
	}
	if up.GetAttachment() != r.attachment {
		return
	}
	if r.asleep && up.GetNewest() > r.received {
		r.newEpoch()
	}
	r.asleep = r.asleep || r.drowsy && up.GetIdle() && up.GetEpoch() == r.epoch && up.GetN() == int64(len(r.commands))
	if up.GetOldest() > r.received+1 {
		r.received, r.skipped = up.GetOldest()-1, true
	}
	for _, f := range up.GetFrames() {
		r.early[f.GetSeq()] = f
	}
	for f := r.early[r.received+1]; f != nil; f = r.early[r.received+1] {
		r.received++
		r.frames = append(r.frames, f)
		if r.onFrame != nil {
			r.onFrame(f)
		}
	}
	if r.forgetful {
		return
	}
	r.durable = r.received
	if teams := gather(r.frames, (*pb.Frame).GetOutcomes); len(teams) == len(r.match.GetSeats()) {
		r.result = &pb.MatchResult{Disposition: "final", Ticks: up.GetTick(), Teams: teams}
	}
}

func (r *remote) give(at *cursor) []*pb.MatchDownlink {
	if r.result != nil {
		return []*pb.MatchDownlink{{Match: r.match.GetId(), Result: r.result}}
	}
	if at.attachment != r.attachment {
		return []*pb.MatchDownlink{{Match: r.match.GetId(), Error: &pb.LinkError{Code: "replaced"}}}
	}
	if at.epoch != r.epoch || r.repeating {
		at.epoch, at.n = r.epoch, 0
	}
	parts := slices.Concat(r.injected, []*pb.MatchDownlink{{
		Match: r.match.GetId(), Epoch: r.epoch, Commands: r.commands[at.n:], Received: r.received, Durable: r.durable, Asleep: r.asleep,
	}})
	at.n, r.injected = int64(len(r.commands)), nil
	return parts
}

// send gives commands, and inject a whole downlink.
func (r *remote) send(commands ...*pb.Command) { r.with(func(r *remote) { r.queue(commands...) }) }

func (r *remote) inject(down *pb.MatchDownlink) {
	down.Match = r.match.GetId()
	r.with(func(r *remote) { r.injected = append(r.injected, down) })
}

// takeOver is a new holder, which has only what was durable.
func (r *remote) takeOver(commands ...*pb.Command) {
	r.with(func(r *remote) { r.newEpoch(commands...) })
}

func (r *remote) newEpoch(commands ...*pb.Command) {
	r.epoch, r.asleep = r.epoch+1, false
	r.frames = slices.DeleteFunc(slices.Clone(r.frames), func(f *pb.Frame) bool { return f.GetSeq() > r.durable })
	r.commands, r.received, r.early = nil, r.durable, map[int64]*pb.Frame{}
	r.queue(append(r.opening(), commands...)...)
}

// now is a copy to read from.
func (r *remote) now() remote {
	r.service.mu.Lock()
	defer r.service.mu.Unlock()
	return *r
}

func (r *remote) observations() []*pb.Observation {
	return gather(r.now().frames, (*pb.Frame).GetObservations)
}

// record renders the entries: "3 red agent {...} r1 expired", or "0 red seat agent live".
func (r *remote) record() (lines []string) {
	for _, e := range gather(r.now().frames, (*pb.Frame).GetEntries) {
		line := fmt.Sprintln(e.GetTick(), e.GetSeat().GetSeat().GetTeam(), "seat", e.GetSeat().GetController(), e.GetSeat().GetDriver())
		if in := e.GetInput(); in != nil {
			line = fmt.Sprintln(e.GetTick(), in.GetSeat().GetTeam(), in.GetSource(), in.GetIntent(), in.GetRef(), in.GetSequence(), in.GetCode(), in.GetGameCode())
		}
		switch q := e.GetSequence(); {
		case q != nil:
			line = fmt.Sprintln(e.GetTick(), q.GetSeat().GetTeam(), "sequence", q.GetRef(), q.GetState(), q.GetEvent())
		case e.GetRuling() != nil:
			line = fmt.Sprintln(e.GetTick(), "ruling", e.GetRuling().GetId())
		case e.GetDigest() != "":
			line = fmt.Sprintln(e.GetTick(), "digest", e.GetDigest())
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func (r *remote) inputs() []string { return without(r.record(), " seat ") }

func without(lines []string, part string) []string {
	return slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, part) })
}

func only(lines []string, part string) []string {
	return slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(line, part) })
}

func gather[F, T any](from []F, part func(F) []T) (all []T) {
	for _, f := range from {
		all = append(all, part(f)...)
	}
	return all
}

func wireSeat(team string) *pb.Seat { return &pb.Seat{Team: team, Role: "lead"} }

func seatState(team, controller, driver string) *pb.SeatState {
	return &pb.SeatState{
		Seat: wireSeat(team), Controller: controller, Driver: driver, Settings: &pb.Settings{BotLevel: proto.String("easy")},
	}
}

func seatCommand(s *pb.SeatState) *pb.Command { return &pb.Command{Kind: &pb.Command_Seat{Seat: s}} }
func start() *pb.Command                      { return &pb.Command{Kind: &pb.Command_Start{Start: &pb.Start{}}} }
func observe(o *pb.Observe) *pb.Command       { return &pb.Command{Kind: &pb.Command_Observe{Observe: o}} }

func standing(team, ref string, every int64) *pb.Command {
	return observe(&pb.Observe{Seat: wireSeat(team), Ref: ref, Standing: true, Every: every})
}

// apply sends a JSON string as the intent, under itself as the ref.
func apply(team, word string) *pb.Command {
	return &pb.Command{Kind: &pb.Command_Apply{Apply: &pb.Apply{Seat: wireSeat(team), Ref: word, Intent: `"` + word + `"`, Source: "agent"}}}
}

func answer(team string, decision int64, words ...string) *pb.Command {
	a := &pb.Answer{Seat: wireSeat(team), Decision: decision}
	for _, word := range words {
		a.Intents = append(a.Intents, `"`+word+`"`)
	}
	return &pb.Command{Kind: &pb.Command_Answer{Answer: a}}
}

package matches

import (
	"slices"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	// A realtime game that has been silent this long is unreachable; its SDK gives up at the same point.
	silenceLimit = 3 * time.Second
	// An uplink is answered if the last downlink is this old, or this many frames are unacknowledged.
	answerAfter  = 400 * time.Millisecond
	answerFrames = frameWindow / 4
)

// Carrier is one connection of the game to one match. No method may block.
type Carrier interface {
	Send(*pb.MatchDownlink)
	// Open reports whether anyone still listens.
	Open() bool
	// Close says that the match has stopped here.
	Close()
}

// link is the service's end of a match's link.
type link struct {
	match     string
	epoch     int64
	frames    frameOrder
	commands  outbox
	listeners []*listener
	durable   int64
	result    *pb.MatchResult

	heard    time.Time // the last uplink, or when this holder took the match up
	attached bool
	// met is closed when attached is set.
	met chan struct{}
	// caughtUp is closed once no older epoch's command can still show up in a frame.
	caughtUp chan struct{}
	behind   bool
	started  bool
	// idle is the game's word that it waits for a command, and asleep ours that the match has stopped for now.
	idle, asleep bool
	// boardsSeq is the last frame that the game has had boards for.
	boardsSeq int64
	// rulings counts those that this epoch has dealt with.
	rulings   int
	stopwatch stopwatch
}

// listener is what one carrier has been told.
type listener struct {
	Carrier
	sent     int64 // the last command
	received int64
	at       time.Time
	due      bool
	refusal  *pb.LinkError
}

func newLink(cfg Config) link {
	l := link{
		match:    cfg.ID,
		epoch:    cfg.Epoch,
		frames:   frameOrder{received: cfg.Snapshot.Seq, tick: cfg.Snapshot.FrameTick},
		durable:  cfg.Snapshot.Seq,
		heard:    time.Now(),
		met:      make(chan struct{}),
		caughtUp: make(chan struct{}),
		behind:   cfg.Epoch > 1,
	}
	if !l.behind {
		close(l.caughtUp)
	}
	return l
}

func (l *link) send(c *pb.Command) {
	l.commands.add(c)
	l.stopwatch.start(c)
}

// start tells the game to step, once in each epoch.
func (l *link) start() {
	if !l.started {
		l.started = true
		l.send(&pb.Command{Kind: &pb.Command_Start{Start: &pb.Start{}}})
	}
}

func (l *link) sleep() {
	l.asleep = true
	for _, to := range l.listeners {
		to.due = true
	}
}

func (l *link) listener(c Carrier) *listener {
	for _, known := range l.listeners {
		if known.Carrier == c {
			return known
		}
	}
	added := &listener{Carrier: c}
	l.listeners = append(l.listeners, added)
	return added
}

// flush sends each carrier what it lacks.
func (l *link) flush() {
	l.listeners = slices.DeleteFunc(l.listeners, func(to *listener) bool { return !to.Open() })
	for _, to := range l.listeners {
		for {
			commands := l.commands.after(to.sent)
			if len(commands) == 0 && !to.due && l.result == nil {
				break
			}
			if l.result != nil {
				commands = nil
			} else if len(commands) > 0 {
				to.sent = commands[len(commands)-1].GetN()
			}
			to.Send(&pb.MatchDownlink{
				Match: l.match, Epoch: l.epoch, Commands: commands,
				Received: l.frames.received, Durable: l.durable, Result: l.result, Error: to.refusal, Asleep: l.asleep,
			})
			to.received, to.at, to.due, to.refusal = l.frames.received, time.Now(), false, nil
			if l.result != nil {
				break
			}
		}
	}
}

func (l *link) close() {
	for _, to := range l.listeners {
		to.Close()
	}
}

// unreachable reports whether a new command has no hope of a timely answer.
func (m *Match) unreachable() bool {
	return m.link.commands.full() || m.silent()
}

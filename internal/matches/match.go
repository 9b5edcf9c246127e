package matches

import (
	"context"
	"log/slog"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const queueLength = 128

// Match is one match under one epoch.
type Match struct {
	cfg      Config
	queue    chan func()
	done     chan struct{}
	revision atomic.Int64
	progress atomic.Int64
	// sandboxed counts the calls of policies that are under way.
	sandboxed atomic.Int32
	// life ends when Run returns; background work lives within it.
	life       context.Context
	background sync.WaitGroup

	// The rest belongs to the owner, and can be read by anyone once done is closed.
	seats     []*seat
	byID      map[SeatID]*seat
	link      link
	sides     Sides
	standings standings
	rulings   []Ruling
	boards    boards
	world     world
	views     map[string]*view
	rest      rest
	record    record
	withheld  withheldLog
	notes     notebook
	gauge     gauge
	saver     saver
	alarm     alarm
	tick      int64
	phase     phase
	startBy   time.Time
	ending    *Ending
	refs      int64
	stopped   bool
}

type phase int

const (
	waiting  phase = iota
	starting       // the start is being stored
	running
	ended // the end is stored
)

// New prepares a match; Run plays it.
func New(cfg Config) *Match {
	snap := cfg.Snapshot
	m := &Match{
		cfg:       cfg,
		queue:     make(chan func(), queueLength),
		done:      make(chan struct{}),
		byID:      map[SeatID]*seat{},
		link:      newLink(cfg),
		views:     map[string]*view{},
		sides:     SidesOf(cfg.Alliances),
		standings: newStandings(cfg.Roster.Seats, snap.Standings),
		rulings:   slices.Clone(snap.Rulings),
		boards:    boards(snap.Boards).clone(),
		rest:      rest{stirred: time.Now(), silentSince: snap.SilentSince},
		record:    record{stored: snap.Entries, incomplete: snap.Incomplete, paused: slices.Clone(snap.Paused)},
		withheld:  snap.Withheld,
		notes:     notebook{last: snap.Notes},
		saver:     saver{results: make(chan saveResult, 1)},
		tick:      snap.Tick,
	}
	if snap.Started {
		m.phase = running
	}
	if snap.Attachment != cfg.Roster.Attachment {
		m.tick = snap.FrameTick // which is as far as the record can rebuild the game
	}
	for _, occupant := range cfg.Roster.Seats {
		s := resumeSeat(cfg, occupant)
		m.seats = append(m.seats, s)
		m.byID[occupant.Seat] = s
	}
	return m
}

// Run owns the match until it ends or is fenced. When ctx ends first, Run saves the match and lets it go.
func (m *Match) Run(ctx context.Context) {
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	m.life = life
	m.alarm.start()
	defer func() {
		cancel()
		m.alarm.stop()
		for _, s := range m.seats {
			s.policy.stop()
		}
		close(m.done)
		m.link.close()
		m.background.Wait()
	}()

	m.takeRoster(m.cfg.Roster)
	m.sendRulings(len(m.rulings))
	m.sendBoards(m.standings.teams())
	for !m.stopped {
		select {
		case task := <-m.queue:
			task()
		case result := <-m.saver.results:
			m.saved(result)
		case <-m.alarm.timer.C:
			m.keepTime()
		case <-ctx.Done():
			m.leave()
		}
		m.link.flush()
	}
}

// Epoch is the epoch under which this process holds the match.
func (m *Match) Epoch() int64 { return m.cfg.Epoch }

// Hosted reports whether the service itself plays the game's side.
func (m *Match) Hosted() bool { return m.cfg.Hosted }

// post hands a task to the owner, and drops it if the match has stopped.
func (m *Match) post(task func()) {
	select {
	case m.queue <- task:
	case <-m.done:
	}
}

// spawn runs work beside the owner. If it panics, the match stops, and is taken up again from its last save.
func (m *Match) spawn(work func()) {
	m.background.Go(func() {
		defer Contain(m.cfg.Log, func() { m.post(func() { m.stopped = true }) })
		work()
	})
}

// Contain, when deferred, keeps one match's panic from ending the process. It logs it, and calls then.
func Contain(log *slog.Logger, then func()) {
	if p := recover(); p != nil {
		log.Error("a match panicked", "panic", p, "stack", string(debug.Stack()))
		then()
	}
}

// do runs a task on the owner and waits for it. On an error the task has not run.
func (m *Match) do(task func()) error {
	ran := make(chan struct{})
	m.post(func() {
		task()
		close(ran)
	})
	select {
	case <-ran:
		return nil
	case <-m.done:
		select {
		case <-ran:
			return nil
		default:
			return ErrGone
		}
	}
}

// await waits for a signal, for ctx, or for the match to stop.
func (m *Match) await(ctx context.Context, signal <-chan struct{}) error {
	select {
	case <-signal:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-m.done:
		return ErrGone
	}
}

// newRef makes a name for a command that no other epoch can repeat.
func (m *Match) newRef() string {
	m.refs++
	return strconv.FormatInt(m.cfg.Epoch, 10) + "-" + strconv.FormatInt(m.refs, 10) + ";"
}

// ticksIn converts a span of time to ticks, at least one.
func (m *Match) ticksIn(d time.Duration) int64 {
	return max(1, int64(d.Seconds()*float64(m.cfg.Manifest.TickRate)))
}

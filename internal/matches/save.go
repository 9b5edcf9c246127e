package matches

import (
	"context"
	"errors"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	checkpointEvery = 2 * time.Second
	saveTimeout     = 5 * time.Second
	saveRetry       = 500 * time.Millisecond
)

// Checkpoint is one write of a match.
type Checkpoint struct {
	Snapshot Snapshot
	// Entries extend the record, one a line, from index First. A repeated write has the same First.
	First   int64
	Entries []byte
	// Worlds and Episodes are new, and only the newest KeptWorlds stay.
	Worlds     []SavedWorld
	KeptWorlds int
	Episodes   []*pb.Episode
	// Views are new shots, by team.
	Views map[string][]Shot
	Trace Trace
	// Memories are policies' states, from a holder that is letting go.
	Memories map[SeatID][]byte
	// Sleep, if not 0, frees the match's lease, and says when it must be taken up again at the latest.
	Sleep time.Duration
	// Revision is that of the roster as the holder knows it.
	Revision int64
	// End is set by the last write.
	End *Ending
}

// State is the state that the checkpoint leaves the match in.
func (c Checkpoint) State() string {
	switch {
	case c.End != nil:
		return StateEnded
	case c.Snapshot.Started:
		return StateRunning
	default:
		return StateWaiting
	}
}

// saver keeps one save under way at most, off the owner's goroutine.
type saver struct {
	due     time.Time // zero while nothing has changed
	busy    bool
	failing bool
	results chan saveResult
	// begun and stored count saves; advanced is closed when the next one succeeds.
	begun, stored int64
	advanced      chan struct{}
}

type saveResult struct {
	Checkpoint
	revision int64
	err      error
}

func (m *Match) saveSoon() {
	if len(m.record.tail) >= eagerRecordBytes && !m.saver.failing {
		m.saveNow()
	} else if m.saver.due.IsZero() {
		m.saveBy(time.Now().Add(checkpointEvery))
	}
}

func (m *Match) saveUnlessFailing() {
	if !m.saver.failing {
		m.saveNow()
	}
}

func (m *Match) saveNow() { m.saveBy(time.Now()) }

func (m *Match) saveBy(t time.Time) {
	if m.saver.due.IsZero() || t.Before(m.saver.due) {
		m.saver.due = t
		m.alarm.ringBy(t)
	}
}

func (m *Match) saveIfDue() {
	switch {
	case m.saver.due.IsZero() || m.saver.busy:
	case time.Now().Before(m.saver.due):
		m.alarm.ringBy(m.saver.due)
	default:
		m.beginSave(m.checkpoint())
	}
}

func (m *Match) checkpoint() Checkpoint {
	return Checkpoint{
		Snapshot: m.snapshot(), First: m.record.stored, Entries: m.record.tail, End: m.ending, Revision: m.revision.Load(),
		Worlds: m.world.checkpoints, KeptWorlds: int(m.cfg.Persistent.GetCheckpoints()), Episodes: m.world.episodes, Views: m.unsavedViews(),
	}
}

func (m *Match) beginSave(c Checkpoint) {
	m.saver.due, m.saver.busy = time.Time{}, true
	m.saver.begun++
	c = m.traced(c)
	m.background.Go(func() {
		defer Contain(m.cfg.Log, func() { m.saver.results <- saveResult{err: ErrGone} })
		ctx, cancel := context.WithTimeout(m.life, saveTimeout)
		defer cancel()
		revision, err := m.cfg.Store.Save(ctx, c)
		m.saver.results <- saveResult{c, revision, err}
	})
}

func (m *Match) saved(r saveResult) {
	wasFailing := m.saver.failing
	m.saver.busy, m.saver.failing = false, r.err != nil
	switch {
	case errors.Is(r.err, ErrGone):
		m.cfg.Log.Warn("match was fenced")
		m.stopped = true
		return
	case r.err != nil:
		if !wasFailing {
			m.cfg.Log.Error("cannot save match; trying again", "error", r.err)
		}
		m.saver.due = time.Now().Add(saveRetry)
		m.alarm.ringBy(m.saver.due)
		return
	}
	m.record.trim(len(r.Entries), r.Snapshot.Entries)
	m.world.trim(r.Checkpoint)
	m.trimViews(r.Views)
	m.trimTrace(r.Trace)
	m.sendRulings(len(r.Snapshot.Rulings))
	m.link.durable, m.saver.stored = r.Snapshot.Seq, m.saver.begun
	if m.saver.advanced != nil {
		close(m.saver.advanced)
		m.saver.advanced = nil
	}
	if r.End != nil {
		m.phase, m.link.result, m.stopped = ended, LinkResult(r.End.Result), true
		m.cfg.Log.Info("match ended", "disposition", r.End.Result.GetDisposition(), "ticks", r.End.Result.GetTicks())
		return
	}
	if r.Snapshot.Started && m.phase == starting {
		m.started()
	}
	if r.revision > m.revision.Load() {
		// Whoever changed the roster could not tell us. If this fails too, the next save tries again.
		m.spawn(func() { _, _ = m.Sync(m.life, r.revision) })
	}
	if !m.saver.due.IsZero() {
		m.alarm.ringBy(m.saver.due)
	}
}

// commit returns once all that the match knows now is stored.
func (m *Match) commit(ctx context.Context) error {
	var wanted int64
	for {
		var advanced <-chan struct{}
		err := m.do(func() {
			if wanted == 0 {
				wanted = m.saver.begun + 1
				m.saveNow()
			}
			if m.saver.stored < wanted {
				if m.saver.advanced == nil {
					m.saver.advanced = make(chan struct{})
				}
				advanced = m.saver.advanced
			}
		})
		if err == nil && advanced != nil {
			err = m.await(ctx, advanced)
		}
		if errors.Is(err, ErrGone) && m.phase == ended {
			return nil
		}
		if err != nil || advanced == nil {
			return err
		}
	}
}

// saveLast stores all that the next holder needs, while nothing else can change. No policy may be thinking.
func (m *Match) saveLast(sleep time.Duration) (stored bool) {
	if m.saver.busy {
		m.saved(<-m.saver.results)
	}
	if m.stopped {
		return false
	}
	c := m.checkpoint()
	c.Sleep, c.Memories, c.Snapshot.LetGo = sleep, map[SeatID][]byte{}, true
	for i := range c.Snapshot.Seats {
		saved := &c.Snapshot.Seats[i]
		s := m.byID[saved.Seat]
		saved.Away = !s.presence.present()
		if s.policy != nil && m.ending == nil {
			if memory := m.remember(s.policy); memory != nil {
				c.Memories[s.id], saved.Policy.Remembered = memory, true
			}
		}
	}
	m.beginSave(c)
	m.saved(<-m.saver.results)
	return !m.saver.failing
}

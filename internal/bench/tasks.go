package bench

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	// These are the endings that are not the model's own.
	providerUnavailable = "provider_unavailable"
	versionChanged      = "version_changed"
	dismissed           = "dismissed"

	// grace lets a runner end its own task, and so give its whole usage.
	grace = 3 * time.Second
	// A gap between two passes is charged up to this.
	longestCharge = 5 * time.Second
)

// keepTasks runs the open tasks' clocks, and finishes what was left half done.
func (s *Service) keepTasks(ctx context.Context, c *contest, over bool) error {
	open, err := c.rows().ListOpenTasks(ctx, c.id)
	problems := []error{err}
	for _, row := range open {
		task := row.SeriesTask
		if over || task.Ending != "" {
			problems = append(problems, s.endTask(ctx, c, task, dismissed))
		} else {
			problems = append(problems, s.runClock(ctx, c, task))
		}
	}
	return errors.Join(problems...)
}

func (s *Service) runClock(ctx context.Context, c *contest, task db.SeriesTask) error {
	awaited := true
	if task.Trial != 0 {
		held, err := c.runningTrial(ctx, task)
		if held == nil {
			return cmp.Or(err, s.endTask(ctx, c, task, dismissed))
		}
		if held.takesTurns() {
			now, err := s.peek(ctx, held, task)
			if err != nil {
				return err
			}
			awaited = now.awaited || now.over
		}
	}
	spent, err := c.rows().ChargeTask(ctx, db.ChargeTaskParams{Task: task.ID, Awaited: awaited, Seconds: longestCharge.Seconds()})
	if err == nil && spent > float64(c.Terms.Budget.Seconds)+grace.Seconds() {
		err = s.endTask(ctx, c, task, series.EndedTimeout)
	}
	return err
}

// standing is how a live model's seats stand.
type standing struct {
	// awaited means that the match waits for it, and over that it has nothing left to play.
	awaited, over bool
}

func (s *Service) peek(ctx context.Context, t *trial, task db.SeriesTask) (now standing, err error) {
	_, roles := t.Lineup(task.Entrant).Model()
	for _, role := range roles {
		seat, err := cluster.Peek.Call(ctx, s.Router, t.address(), matches.Caller{Seat: matches.SeatID{Team: t.teamOf(task.Entrant), Role: role}, Commander: task.Commander})
		if errors.Is(err, cluster.ErrEnded) || fault.Is(err, fault.NotInMatch) {
			return standing{over: true}, nil
		} else if err != nil {
			return now, err
		}
		now.over = seat.Outcome != matches.Running
		now.awaited = now.awaited || seat.Decision != 0 || !seat.Started && seat.Readiness != matches.Ready
	}
	return now, nil
}

// endTask gives a task its ending, unless it has one, and does all that follows from it. It can be repeated.
func (s *Service) endTask(ctx context.Context, c *contest, task db.SeriesTask, ending string) (err error) {
	if task.Settled {
		return nil
	}
	var held *trial
	end := db.EndTaskParams{Task: task.ID, Ending: ending}
	if task.Trial != 0 {
		if held, err = c.runningTrial(ctx, task); err != nil {
			return err
		}
	} else if ending != dismissed && fault.Is(s.checkPromoted(ctx, c.tenant, c.Terms.Game.ID, c.GameVersion), fault.Conflict) {
		end.Ending = versionChanged // it was shown another game than it would play
	}
	if held != nil && task.Ending == "" {
		now, err := s.peek(ctx, held, task)
		if err != nil {
			return err
		}
		end.Forfeited = !now.over
	}
	if task, err = c.rows().EndTask(ctx, end); err != nil {
		return err
	}
	defer s.Wakeups.Wake(ctx, c.topic())
	if task.Trial == 0 {
		return s.settleAuthoring(ctx, c, task)
	}
	if held != nil && task.Forfeited {
		if err := s.unseat(ctx, held, task); err != nil {
			return err
		}
	}
	if err := s.Commanders.RevokeTokens(ctx, c.tenant, task.Commander); err != nil {
		return err
	}
	_, err = c.rows().SettleTask(ctx, task.ID)
	return unlessOvertaken(err)
}

// retire takes a series' commander out of the roster. A second time is harmless.
func (s *Service) retire(ctx context.Context, t store.Tenant, commander string) error {
	if err := s.Commanders.Retire(ctx, t, commander); !fault.Is(err, fault.NotFound) {
		return err
	}
	return nil
}

// usageOf is unknown unless the runner has said that it is the whole.
func usageOf(task db.SeriesTask) (u series.Usage) {
	if task.Whole {
		_ = json.Unmarshal(task.Usage, &u) // ReportTask wrote it
	}
	return u
}

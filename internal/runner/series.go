package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bridge"
)

// Series is where a model entrant takes its tasks.
type Series struct {
	// Service has the service's URL and the entrant's token.
	Service bridge.Config
	// Limits bound all the tasks together. One that might pass them is not begun, so they change no result.
	Limits Limits
	// Ended hears of each task that was begun.
	Ended func(Summary)
}

// Serve does a series' tasks, each in a conversation of its own, until there are no more.
func (r Runner) Serve(ctx context.Context, series Series) error {
	if err := r.Check(series.Limits); err != nil {
		return err
	}
	desk, err := r.newDesk(series.Service)
	if err != nil {
		return err
	}
	var spent Limits
	var retaken string
	for began := time.Now(); ctx.Err() == nil; {
		task, err := desk.take(ctx)
		if task == nil {
			return err
		}
		job, game, err := r.accept(task, series.Service, desk.origin)
		if err != nil {
			return fmt.Errorf("%w; the task stays open", err)
		}
		spent.Time = time.Since(began)
		if err := series.Limits.cover(spent, job.Limits); err != nil {
			// Left open, it would run out of time, and that would be the model's result.
			if _, failed := desk.report(ctx, task.GetId(), *cmp.Or(job.earlier, &Usage{}), Unavailable); failed != nil {
				return fmt.Errorf("%w, and it could not be given back: %w", err, failed)
			}
			return fmt.Errorf("%w, so it was given back", err)
		}
		r.say("Task %s: %s.", task.GetId(), task.GetKind())
		summary, err := r.do(ctx, desk, task.GetId(), game, job)
		series.Ended(summary)
		spent.Tokens, spent.CostUSD = spent.Tokens+summary.charged.Tokens, spent.CostUSD+summary.charged.CostUSD
		switch refused := errors.Is(err, bridge.ErrToken); {
		case refused && retaken != task.GetId():
			// Its match may have been put away a moment before the task. If not, it comes again with a new token.
			retaken = task.GetId()
			r.sleep(ctx, backoff(2))
		case refused:
			return errors.New("the game has refused the task's token twice; does another runner have this entrant's?")
		case err != nil:
			return fmt.Errorf("%w; the task stays open", err)
		case ctx.Err() == nil:
			// Taking a task starts its clock, and a series' tasks all have one budget.
			spent.Time = time.Since(began)
			if err := series.Limits.cover(spent, job.Limits); err != nil {
				return fmt.Errorf("%w, so no more were asked for", err)
			}
		}
	}
	return ctx.Err()
}

// accept makes a job of a task, or says why this runner must not do it.
func (r Runner) accept(task *pb.Task, game bridge.Config, origin *url.URL) (Job, bridge.Config, error) {
	// The series has frozen its game, so no pin is kept.
	game.URL, game.Token, game.Folder = task.GetMcpUrl(), task.GetToken(), ""
	game.HTTP = &http.Client{Transport: game.HTTP.Transport, CheckRedirect: stay}
	job := Job{Authoring: task.GetKind() == "author", Brief: task.GetBrief(), Limits: Limits{
		Tokens: task.GetMaxTokens(), CostUSD: task.GetMaxCostUsd(), Time: max(time.Millisecond, time.Duration(task.GetSecondsLeft()*float64(time.Second))),
	}}
	if used := task.GetUsed(); used.GetModelCalls() > 0 {
		job.earlier = &Usage{ModelCalls: used.GetModelCalls(), InputTokens: used.InputTokens, OutputTokens: used.OutputTokens, CostUSD: used.CostUsd}
		r.say("The task has used %s before. An unknown figure counts against its limits as the most that it could be.", job.earlier)
	}
	switch address, err := url.Parse(game.URL); {
	case task.GetModel() != r.Model:
		return job, game, fmt.Errorf("the series wants the model %q, and this runner has %q", task.GetModel(), r.Model)
	case err != nil || address.Scheme != origin.Scheme || address.Host != origin.Host:
		return job, game, fmt.Errorf("the task's game is at %q, which is not the origin of --series, so its token is not sent there", game.URL)
	case game.Token == "" || !job.Authoring && task.GetKind() != "play":
		return job, game, fmt.Errorf("this runner does not understand a task of kind %q; update it", task.GetKind())
	}
	return job, game, r.Check(job.Limits)
}

// cover checks that a task would stay within the limits even if it used all of its own.
func (l Limits) cover(spent, task Limits) error {
	switch {
	case l.Tokens > 0 && (task.Tokens == 0 || spent.Tokens+task.Tokens > l.Tokens):
		return errors.New("the next task could pass --max-tokens")
	case l.CostUSD > 0 && (task.CostUSD == 0 || spent.CostUSD+task.CostUSD > l.CostUSD):
		return errors.New("the next task could pass --max-cost")
	case l.Time > 0 && spent.Time+task.Time > l.Time:
		return errors.New("the next task could pass --max-time")
	}
	return nil
}

func (r Runner) do(ctx context.Context, desk *desk, task string, game bridge.Config, job Job) (Summary, error) {
	closed := &stop{Closed, "the series has ended the task"}
	job.report = func(ctx context.Context, total Usage) error {
		ended, err := desk.report(ctx, task, total, "")
		if ended {
			return closed
		}
		return err
	}
	summary, err := r.Run(ctx, game, job)
	summary.Task = task
	// Every call of the model has been reported, so an interrupted task can be taken up again as it is.
	if summary.Ending == Interrupted {
		return summary, nil
	}
	ctx, cancel := lastWord(ctx)
	defer cancel()
	if err != nil {
		// A task's token dies with it, which the game's tools show as a refusal.
		if !errors.Is(err, bridge.ErrToken) || !errors.Is(job.report(ctx, summary.Usage), closed) {
			return summary, err
		}
		summary.Ending, summary.Reason = Closed, closed.reason
	}
	ending := summary.Ending
	if ending == Closed {
		ending = Done // the series keeps its own, but takes usage for the whole only if an ending comes with it
	}
	_, err = desk.report(ctx, task, summary.Usage, ending)
	return summary, err
}

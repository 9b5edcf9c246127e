package bench

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

const (
	maxPark   = 25 * time.Second
	lookEvery = time.Second
)

// Entrant is a model's runner.
type Entrant struct {
	Tenant       store.Tenant
	Series, Name string
}

// Authenticate finds an entrant's token.
func (s *Service) Authenticate(ctx context.Context, token string) (Entrant, error) {
	if kind, t, digest, _ := secret.Parse(token); kind == secret.EntrantToken {
		if row, err := s.Store.For(t).EntrantByToken(ctx, digest); !store.IsNotFound(err) {
			return Entrant{t, row.Series, row.Entrant}, err
		}
	}
	return Entrant{}, fault.New(fault.BadToken, "send an entrant's token, from CreateSeries or RotateEntrantToken, in the header Authorization: Bearer TOKEN")
}

// RotateToken replaces an entrant's token, and ends the one of its open task.
func (s *Service) RotateToken(ctx context.Context, t store.Tenant, id, entrant string) (string, error) {
	token, digest := secret.New(secret.EntrantToken, t)
	_, err := s.Store.For(t).SetEntrantToken(ctx, db.SetEntrantTokenParams{Series: id, Entrant: entrant, Digest: digest})
	if store.IsNotFound(err) {
		return "", fault.New(fault.NotFound, "this environment has no such series with a model of that name")
	} else if err != nil {
		return "", err
	}
	open, err := s.openTask(ctx, Entrant{t, id, entrant})
	if open != nil {
		err = s.Commanders.RevokeTokens(ctx, t, open.SeriesTask.Commander)
	}
	return token, err
}

func (s *Service) openTask(ctx context.Context, e Entrant) (*db.ListOpenTasksRow, error) {
	open, err := s.Store.For(e.Tenant).ListOpenTasks(ctx, e.Series)
	if i := slices.IndexFunc(open, func(t db.ListOpenTasksRow) bool { return t.SeriesTask.Entrant == e.Name }); i >= 0 {
		return &open[i], nil
	}
	return nil, err
}

// TakeTask hands a runner its task, and waits for one until its time is up or stop is closed.
func (s *Service) TakeTask(ctx context.Context, token string, wait time.Duration, stop <-chan struct{}) (*pb.TakeTaskResponse, error) {
	e, err := s.Authenticate(ctx, token)
	if err != nil {
		return nil, err
	}
	c, err := load(ctx, s.Store, e.Tenant, e.Series)
	if err != nil {
		return nil, err
	}
	woken, unwatch := s.Wakeups.Watch(c.topic())
	defer unwatch()
	for over := time.After(min(wait, maxPark)); ; {
		next, err := s.nextTask(ctx, c, e)
		if err != nil {
			return nil, err
		}
		idle := next.GetTask() == nil && !next.GetDone()
		if err := c.rows().MarkEntrantIdle(ctx, db.MarkEntrantIdleParams{Series: c.id, Entrant: e.Name, IsIdle: idle}); err != nil || !idle {
			return next, err
		}
		select {
		case <-woken:
		case <-time.After(lookEvery):
		case <-over:
			return next, nil
		case <-stop:
			return next, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if _, err := s.Authenticate(ctx, token); err != nil {
			return nil, err
		}
	}
}

func (s *Service) nextTask(ctx context.Context, c *contest, e Entrant) (*pb.TakeTaskResponse, error) {
	row, err := c.rows().GetSeries(ctx, c.id)
	if err != nil || row.State != series.Running {
		return &pb.TakeTaskResponse{Done: true}, err
	}
	open, err := s.openTask(ctx, e)
	if err == nil && open == nil && c.AuthoringRuns(c.Lineup(e.Name)) > 0 {
		if done, err := s.beginAuthoring(ctx, c, e.Name); done || err != nil {
			return &pb.TakeTaskResponse{Done: true}, err
		}
		open, err = s.openTask(ctx, e)
	}
	if err != nil || open == nil || open.SeriesTask.Ending != "" {
		return &pb.TakeTaskResponse{}, err
	}
	task, err := s.describeTask(ctx, c, *open)
	return &pb.TakeTaskResponse{Task: task}, err
}

func (s *Service) describeTask(ctx context.Context, c *contest, open db.ListOpenTasksRow) (*pb.Task, error) {
	row, budget := open.SeriesTask, c.Terms.Budget
	model, roles := c.Lineup(row.Entrant).Model()
	var used series.Usage
	site, err := s.Tenants.Site(ctx, c.tenant)
	if err := cmp.Or(err, json.Unmarshal(row.Usage, &used)); err != nil {
		return nil, err
	}
	task := &pb.Task{
		Id: row.ID, Kind: "author", McpUrl: site.MCPURL(s.PublicURL, c.Terms.Game.ID), Roles: roles, Model: model.Model, Brief: c.authorBrief(roles),
		MaxTokens: budget.Tokens, MaxCostUsd: budget.CostUSD, SecondsLeft: float64(budget.Seconds) - row.Spent,
		Used: &pb.TaskUsage{InputTokens: used.InputTokens, OutputTokens: used.OutputTokens, CostUsd: used.CostUSD, ModelCalls: used.ModelCalls},
	}
	if row.Trial != 0 {
		held, err := c.runningTrial(ctx, row)
		if held == nil {
			return nil, err
		}
		task.Kind, task.Brief = "play", held.playerBrief(roles)
		if held.takesTurns() {
			// The service keeps each model's clock. This only bounds the match.
			task.SecondsLeft = float64(budget.Seconds*len(held.row.Models)) + trialLimit.Seconds() - open.Age
		}
	}
	task.SecondsLeft = max(task.GetSecondsLeft(), math.SmallestNonzeroFloat32)
	task.Token, err = s.Commanders.RotateToken(ctx, c.tenant, row.Commander)
	return task, err
}

// ReportTask stores what a task has used, and ends it if the runner says so or its budget is spent.
func (s *Service) ReportTask(ctx context.Context, e Entrant, req *pb.ReportTaskRequest) (ended bool, err error) {
	u := cmp.Or(req.GetUsage(), &pb.TaskUsage{})
	ending := req.GetEnding()
	switch {
	case !slices.Contains([]string{"", series.EndedDone, series.EndedTimeout, series.EndedBudget, series.EndedModelError, providerUnavailable}, ending):
		return false, fault.New(fault.Invalid, `ending must be empty, "done", "timeout", "budget", "model_error" or "provider_unavailable"`)
	case min(u.GetInputTokens(), u.GetOutputTokens(), u.GetModelCalls()) < 0 || max(u.GetInputTokens(), u.GetOutputTokens(), u.GetModelCalls()) > maxFigure ||
		!(u.GetCostUsd() >= 0 && u.GetCostUsd() <= maxFigure):
		return false, fault.New(fault.Invalid, "each figure of usage must be 0 to 10^12")
	}
	c, err := load(ctx, s.Store, e.Tenant, e.Series)
	if err != nil {
		return false, err
	}
	report := db.ReportTaskParams{Task: req.GetTask(), Series: c.id, Entrant: e.Name, Whole: ending != ""}
	if report.Usage, err = json.Marshal(series.Usage{InputTokens: u.InputTokens, OutputTokens: u.OutputTokens, CostUSD: u.CostUsd, ModelCalls: u.ModelCalls}); err != nil {
		return false, err
	}
	task, err := c.rows().ReportTask(ctx, report)
	if store.IsNotFound(err) {
		task, err = c.rows().GetTask(ctx, db.GetTaskParams{Task: req.GetTask(), Series: c.id, Entrant: e.Name})
	}
	if store.IsNotFound(err) {
		return false, fault.New(fault.NotFound, "this entrant has no such task")
	} else if err != nil {
		return false, err
	}
	budget := c.Terms.Budget
	if budget.Tokens > 0 && u.GetInputTokens()+u.GetOutputTokens() > budget.Tokens || budget.CostUSD > 0 && u.GetCostUsd() > budget.CostUSD {
		ending = series.EndedBudget
	}
	if ending == "" {
		return task.Ending != "", nil
	}
	return true, s.endTask(ctx, c, task, ending)
}

const maxFigure = 1e12

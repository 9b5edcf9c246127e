package bench

import (
	"context"
	"fmt"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// owner stands for a series' entrant wherever a commander needs one. No player has it.
func (c *contest) owner(side string) string { return "series:" + c.id + ":" + side }

// enrol makes a commander that lives for one task or one trial, and has no credential yet.
func (s *Service) enrol(ctx context.Context, c *contest, side string, req *pb.CreateCommanderRequest) (string, error) {
	req.Game, req.Owner, req.Name = c.Terms.Game.ID, c.owner(side), store.NewID("bench")
	// The game's default mandate is not among a series' terms, and no owner is there to approve.
	req.Settings = settings.Merge(&pb.Settings{Mandate: &pb.Mandate{}}, req.GetSettings())
	commander, err := s.Commanders.Enrol(ctx, c.tenant, req)
	return commander.GetId(), err
}

// beginAuthoring opens an entrant's next run, with a library of its own. It reports whether none is left.
func (s *Service) beginAuthoring(ctx context.Context, c *contest, entrant string) (done bool, err error) {
	tasks, err := c.rows().ListTrialTasks(ctx, db.ListTrialTasksParams{Series: c.id})
	if err != nil {
		return false, err
	}
	task := db.AddTaskParams{Task: store.NewID("t"), Series: c.id, Entrant: entrant, RunNumber: 1, Attempt: 1}
	for _, row := range tasks {
		switch last := row.SeriesTask; {
		case last.Entrant != entrant:
		case givenAgain(last):
			task.RunNumber, task.Attempt = last.Run, last.Attempt+1
		default:
			task.RunNumber, task.Attempt = last.Run+1, 1
		}
	}
	if int(task.RunNumber) > c.Runs {
		return true, nil
	}
	if err := s.checkPromoted(ctx, c.tenant, c.Terms.Game.ID, c.GameVersion); err != nil {
		return false, err
	}
	game, err := s.Tenants.Version(ctx, c.tenant, c.Terms.Game.ID, c.GameVersion)
	if err != nil {
		return false, err
	}
	model, roles := c.Lineup(entrant).Model()
	scopes := []string{settings.Policy}
	if game.Manifest.Control.Practice != nil {
		scopes = append(scopes, settings.Practice)
	}
	if task.Commander, err = s.enrol(ctx, c, entrant, &pb.CreateCommanderRequest{
		Roles: roles, Metadata: &pb.CommanderMetadata{Model: model.Model}, Settings: &pb.Settings{Scopes: &pb.Scopes{Granted: scopes}},
	}); err != nil {
		return false, err
	}
	budget, seeds := c.Terms.Budget, c.Terms.PracticeSeeds
	err = c.store.Tx(ctx, c.tenant, func(q *db.Queries) error {
		if err := q.AddTask(ctx, task); err != nil {
			return err
		}
		return q.CreatePracticeAllowance(ctx, db.CreatePracticeAllowanceParams{
			Commander: task.Commander, SeedFrom: seeds.From, SeedCount: seeds.Count, MaxRuns: int32(budget.PracticeRuns), MaxTicks: budget.PracticeTicks,
		})
	})
	// Another call of the same runner was quicker.
	if store.IsUnique(err, "series_tasks_one_open") || store.IsUnique(err, "series_tasks_attempt") {
		err = s.retire(ctx, c.tenant, task.Commander)
	}
	return false, err
}

// outages are the endings of an authoring run that are not the model's own.
var outages = map[string]string{
	providerUnavailable: "the model's provider was unavailable",
	versionChanged:      "another version of the game was promoted",
}

func givenAgain(task db.SeriesTask) bool {
	return outages[task.Ending] != "" && task.Attempt < maxFailures
}

// settleAuthoring freezes what an ended task has deployed.
func (s *Service) settleAuthoring(ctx context.Context, c *contest, task db.SeriesTask) error {
	if err := s.retire(ctx, c.tenant, task.Commander); err != nil {
		return err
	}
	attempt := series.Attempt{Entrant: task.Entrant, Run: int(task.Run), Began: task.BeganAt}
	progress := db.CountSeriesProgressParams{Series: c.id, Authored: 1}
	var programs map[string]policyrunner.Program
	var err error
	if why := outages[task.Ending]; why != "" {
		attempt.Failure, attempt.Usage = why, map[string]series.Usage{task.Entrant: usageOf(task)}
	} else if programs, err = s.deployed(ctx, c, task); err != nil {
		return err
	}
	if givenAgain(task) {
		progress.Authored = 0
	}
	return unlessOvertaken(c.store.Tx(ctx, c.tenant, func(q *db.Queries) error {
		if _, err := q.SettleTask(ctx, task.ID); err != nil || task.Ending == dismissed {
			return err
		}
		if err := c.addPolicies(ctx, q, task.Entrant, task.Run, programs); err != nil {
			return err
		}
		if err := c.record(ctx, q, attempt); err != nil {
			return err
		}
		_, err := q.CountSeriesProgress(ctx, progress)
		return err
	}))
}

// deployed returns the policy that would take each of a task's roles now.
func (s *Service) deployed(ctx context.Context, c *contest, task db.SeriesTask) (map[string]policyrunner.Program, error) {
	game, err := s.Tenants.Version(ctx, c.tenant, c.Terms.Game.ID, c.GameVersion)
	if err != nil {
		return nil, err
	}
	programs := map[string]policyrunner.Program{}
	_, roles := c.Lineup(task.Entrant).Model()
	for _, role := range roles {
		library := commanders.Library{Store: c.store, Tenant: c.tenant, Commander: task.Commander, Role: role}
		var saved matches.SavedPolicy
		version, err := library.Current(ctx, game.PolicyHash)
		if version != 0 {
			saved, err = library.Policy(ctx, version)
		}
		if err != nil {
			return nil, fmt.Errorf("read the policy of %s: %w", role, err)
		}
		if saved.PolicyHash == game.PolicyHash {
			programs[role] = saved.Program
		}
	}
	return programs, nil
}

// authoring is the last word on one run, among the tasks of trial 0.
func authoring(tasks []db.ListTrialTasksRow, entrant string, run int) series.Authoring {
	a := series.Authoring{Entrant: entrant, Run: run, Ending: series.Unplayed}
	for _, row := range tasks {
		if task := row.SeriesTask; task.Entrant == entrant && int(task.Run) == run && task.Settled && task.Ending != dismissed && !givenAgain(task) {
			a.Ending, a.Usage, a.PracticeRuns, a.PracticeTicks = task.Ending, usageOf(task), int(row.PracticeRuns), row.PracticeTicks
		}
	}
	if outages[a.Ending] != "" {
		a.Ending = series.Failed
	}
	return a
}

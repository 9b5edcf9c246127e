package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/practice"
)

const cancelTimeout = 5 * time.Second

type policyPracticeCmd struct {
	remoteFlags `embed:""`

	Opponent string `placeholder:"TIER" help:"The bot to play against (default: the strongest)."`
	Ticks    int64  `placeholder:"N" help:"Stop a match that is still running after this many ticks (default: the game's limit)."`
	Seed     int64  `default:"1" placeholder:"N" help:"The first run's seed; each later run adds one (${default})."`
	Runs     int    `default:"1" placeholder:"N" help:"How many matches to play (${default})."`
	Options  string `placeholder:"JSON" help:"The match's options."`
	Delay    int    `placeholder:"TICKS" help:"Hold each intent back, as a live link does."`
}

type practiceArgs struct {
	Opponent string                 `json:"opponent,omitzero"`
	Ticks    int64                  `json:"ticks,omitzero"`
	Seed     *int64                 `json:"seed,omitzero"`
	Artifact *policyrunner.Artifact `json:"artifact,omitzero"`
	Options  jsontext.Value         `json:"options,omitzero"`
	Delay    int                    `json:"delayTicks,omitzero"`
	Handle   string                 `json:"handle,omitzero"`
	Cancel   bool                   `json:"cancel,omitzero"`
	Role     string                 `json:"role,omitzero"`
}

// practiceAnswer is a result, or the handle of a run that goes on.
type practiceAnswer struct {
	practice.Result
	Handle string `json:"handle"`

	raw jsontext.Value
}

func (c *policyPracticeCmd) Run(ctx context.Context, command *kong.Context) error {
	args, err := c.arguments()
	if err != nil {
		return err
	}
	bar := newProgress(command.Stderr)
	game, err := c.connect(ctx, &mcp.ClientOptions{ProgressNotificationHandler: bar.notified})
	if err != nil {
		return err
	}
	defer game.Close()
	if err := game.fillDefaults(ctx, &args); err != nil {
		return err
	}

	outcomes := map[string]int{}
	for run := range c.Runs {
		args.Seed = new(c.Seed + int64(run))
		bar.start(fmt.Sprintf("seed %d (%d of %d)", *args.Seed, run+1, c.Runs), args.Ticks)
		answer, err := game.practise(ctx, args)
		bar.stop()
		if err != nil {
			return err
		}
		if err := c.print(command.Stdout, answer.raw, c.describe(answer.Result)); err != nil {
			return err
		}
		if !answer.OK {
			return withoutOutcome(answer.Code)
		}
		outcomes[answer.Outcome]++
	}
	if c.Runs > 1 && !c.JSON {
		_, err = fmt.Fprintln(command.Stdout, "\n"+withoutControls(tally(args.Opponent, outcomes)))
	}
	return err
}

func (c *policyPracticeCmd) arguments() (practiceArgs, error) {
	if c.Runs < 1 {
		return practiceArgs{}, errors.New("--runs must be 1 or more")
	}
	if err := c.readPolicy(); err != nil {
		return practiceArgs{}, err
	}
	options, err := objectFlag("--options", c.Options)
	return practiceArgs{Opponent: c.Opponent, Ticks: c.Ticks, Artifact: &c.artifact, Options: options, Delay: c.Delay, Role: c.Role}, err
}

// fillDefaults reads the strongest bot and the most ticks from the tool's own schema.
func (r *remote) fillDefaults(ctx context.Context, args *practiceArgs) error {
	for tool, err := range r.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		if tool.Name != "practice_run" {
			continue
		}
		property := func(name string) map[string]any {
			schema, _ := tool.InputSchema.(map[string]any)
			properties, _ := schema["properties"].(map[string]any)
			found, _ := properties[name].(map[string]any)
			return found
		}
		if tiers, _ := property("opponent")["enum"].([]any); args.Opponent == "" && len(tiers) > 0 {
			args.Opponent = fmt.Sprint(tiers[len(tiers)-1])
		}
		if most, _ := property("ticks")["maximum"].(float64); args.Ticks == 0 {
			args.Ticks = int64(most)
		}
		return nil
	}
	return errors.New("this game does not offer practice")
}

// practise follows a run to its end, and stops the run if ctx ends first.
func (r *remote) practise(ctx context.Context, args practiceArgs) (practiceAnswer, error) {
	for {
		var answer practiceAnswer
		raw, err := r.call(ctx, "practice_run", args, &answer)
		if ctx.Err() != nil {
			return answer, r.cancel(ctx, args)
		}
		if answer.raw = raw; err != nil || answer.Handle == "" {
			return answer, err
		}
		args = practiceArgs{Handle: answer.Handle, Role: args.Role}
	}
}

// cancel has nothing to send before there is a handle: the service stops a run whose first call is dropped.
func (r *remote) cancel(ctx context.Context, args practiceArgs) error {
	if args.Handle != "" {
		ctx, done := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
		defer done()
		args.Cancel = true
		if _, err := r.call(ctx, "practice_run", args, new(practiceAnswer)); err != nil {
			return fmt.Errorf("interrupted, and the run may play on: %w", err)
		}
	}
	return errors.New("interrupted; the run is canceled")
}

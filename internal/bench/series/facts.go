package series

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// States of a series.
const (
	Running = "running"
	Done    = "done"
	Aborted = "aborted"
)

// Dispositions of a trial.
const (
	Final = "final"
	// Truncated was cut off at its tick limit. It counts as nobody's win, loss or draw.
	Truncated = "truncated"
	// Failed means that the service, the simulator or the provider failed at every attempt. It has no sides' results.
	Failed = "failed"
	// Unplayed means that the series was aborted first.
	Unplayed = "unplayed"
)

// How a model's task ended, and why a side forfeited. All are the entrant's own result.
const (
	EndedDone       = "done"
	EndedTimeout    = "timeout"
	EndedBudget     = "budget"
	EndedModelError = "model_error"
	// BadPolicy is a policy that is missing, failed its probe or was killed too often.
	BadPolicy = "policy"
)

// Facts are all that a series has recorded. Without ID, Attempts and the times, they are the same each time that it is run with no model.
type Facts struct {
	ID, State      string
	Frozen         Frozen
	Created, Ended time.Time
	// Trials are in the order of the schedule.
	Trials     []Trial
	Authorings []Authoring
	Attempts   []Attempt
}

// Trial is one match of the schedule.
type Trial struct {
	// Number counts from 1.
	Number int `json:"number"`
	// Trials of one scenario and seed form a block.
	Scenario    string `json:"scenario"`
	Seed        int64  `json:"seed"`
	Sides       []Side `json:"sides"`
	Disposition string `json:"disposition"`
	Ticks       int64  `json:"ticks"`
	AttestedBy  string `json:"attestedBy,omitzero"`
	// Replay is its file among the outputs, if one was kept.
	Replay string `json:"replay,omitzero"`
}

// Side is one entrant's part in a trial. In a gauntlet with several opposing sides, one reference has all of those.
type Side struct {
	Teams   []string `json:"teams"`
	Entrant string   `json:"entrant"`
	// Run is which authoring run's policies play, from 1. It is 0 for an entrant that authors nothing.
	Run int `json:"run,omitzero"`

	// Outcome is "win", "loss", "draw" or Truncated. Rank is 0 unless the trial is Final.
	Outcome string `json:"outcome,omitzero"`
	Rank    int    `json:"rank,omitzero"`
	// Forfeit says why the side was put out with a loss.
	Forfeit string `json:"forfeit,omitzero"`
	// Reports are the game's, by team.
	Reports map[string]jsontext.Value `json:"reports,omitzero"`
	// Policies sums the side's policies, if it has any.
	Policies *PolicyTotals `json:"policies,omitzero"`
	// Usage is set for a model that played live.
	Usage *Usage `json:"usage,omitzero"`
}

// PolicyTotals has no time in it, since that differs from run to run.
type PolicyTotals struct {
	Calls           int64 `json:"calls"`
	Errors          int64 `json:"errors"`
	Timeouts        int64 `json:"timeouts"`
	Fuel            int64 `json:"fuel"`
	IntentsEmitted  int64 `json:"intentsEmitted"`
	IntentsRejected int64 `json:"intentsRejected"`
}

// Usage is a runner's own word. A figure that it did not give is nil, and never zero.
type Usage struct {
	InputTokens  *int64   `json:"inputTokens,omitzero"`
	OutputTokens *int64   `json:"outputTokens,omitzero"`
	CostUSD      *float64 `json:"costUsd,omitzero"`
	ModelCalls   *int64   `json:"modelCalls,omitzero"`
}

// Authoring is one run of one model.
type Authoring struct {
	Entrant string `json:"entrant"`
	Run     int    `json:"run"`
	// Ending is one of the Ended constants, Failed or Unplayed.
	Ending        string `json:"ending"`
	Usage         Usage  `json:"usage"`
	PracticeRuns  int    `json:"practiceRuns"`
	PracticeTicks int64  `json:"practiceTicks"`
	// Policies has the SHA-256 of what was frozen for each role.
	Policies map[string]string `json:"policies,omitzero"`
}

// Attempt is one try at a trial, or at an authoring run.
type Attempt struct {
	Trial   int       `json:"trial,omitzero"`
	Entrant string    `json:"entrant,omitzero"`
	Run     int       `json:"run,omitzero"`
	Began   time.Time `json:"began"`
	WallMs  int64     `json:"wallMs,omitzero"`
	// Failure is empty for the one that gave the result.
	Failure string `json:"failure,omitzero"`
	// Usage is what a failed one cost, by entrant. It is no part of their results.
	Usage map[string]Usage `json:"usage,omitempty"`
	// Match is the stored match of a live trial.
	Match string `json:"match,omitzero"`
}

package practice

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/riverqueue/river"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
)

// OwnPolicies, as Allies, fills the team's other roles from the commander's libraries.
const OwnPolicies = "policy"

const (
	// A run may wait this long for a worker and a simulator, and then play for as long again.
	queueLimit = 10 * time.Minute
	playLimit  = 10 * time.Minute
)

// Run names one run of one commander's role.
type Run struct {
	Tenant              store.Tenant
	ID, Commander, Role string
}

func (r Run) topic() string { return "practice/" + r.Tenant.Studio + "/" + r.ID }

// Spec is all that decides a run's result.
type Spec struct {
	Game, Version, Team string
	Opponent, Allies    string
	Ticks, DelayTicks   int64
	Seed                int64
	// AnySeed says that the caller chose none, so that another may take its place.
	AnySeed bool `json:"-"`
	Options string
	// Settings hold the mandate, in stored form.
	Settings []byte
	// Artifact is tried without being stored. Without it, the role's version in Policies plays.
	Artifact *policyrunner.Artifact
	// Policies has the library's version for each role that a saved policy plays.
	Policies map[string]int
}

// Result is how a run ended.
type Result struct {
	OK bool `json:"ok"`
	// Code is "policy", "guard" or "canceled" when there is no outcome.
	Code    string `json:"code,omitzero"`
	Outcome string `json:"outcome,omitzero"`
	Rank    int32  `json:"rank,omitzero"`
	Ticks   int64  `json:"ticks"`
	Seed    int64  `json:"seed"`
	// Withheld says which of the game's outputs failed its schema.
	Withheld       *matches.Withheld     `json:"withheld,omitzero"`
	Report         jsontext.Value        `json:"report,omitzero"`
	ReportTooLarge bool                  `json:"reportTooLarge,omitzero"`
	Policy         *matches.PolicyStatus `json:"policy,omitzero"`
	WallMs         int64                 `json:"wallMs"`
	AttestedBy     string                `json:"attestedBy,omitzero"`
}

// ending is what a run's row holds at the end: a result, or the error that stands in its place.
type ending struct {
	Result  *Result    `json:"result,omitzero"`
	Code    fault.Code `json:"code,omitzero"`
	Message string     `json:"message,omitzero"`
}

// job is a run as River holds it.
type job struct {
	Studio string `json:"studio"`
	Env    string `json:"env"`
	Run    string `json:"run"`

	queue string
}

func (job) Kind() string { return "practice" }

func (j job) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: j.queue, MaxAttempts: 3} }

package matches

import (
	"context"
	"errors"
	"log/slog"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

// ErrGone means that this process no longer holds the match: it ended, or another holder has it.
var ErrGone = errors.New("the match is not held here")

// Controllers.
const (
	Agent  = "agent"
	Policy = "policy"
	Human  = "human"
	Bot    = "bot"
	None   = "none"
)

// Config is all that a holder needs to take a match up.
type Config struct {
	Manifest                *manifest.Manifest
	PolicyHash, SurfaceHash string
	ID                      string
	Seed                    int64
	Lockstep                bool
	AbandonAfter            time.Duration
	// Hosted says that the game runs in this process, and so keeps no frame if the process dies.
	Hosted bool
	// Job is nil for a live match.
	Job *Job
	// Alliances and Persistent may be nil. The teams are those of the roster.
	Alliances  []*pb.Alliance
	Persistent *pb.Persistence
	// SleepAfter is how long the match must be idle before it lets its worker go. Default: 30 s.
	SleepAfter time.Duration
	// CallGame, if set, asks the game for an uplink. It must not block.
	CallGame func()

	Epoch    int64
	Snapshot Snapshot // zero for a new match
	Roster   Roster

	Store  Store
	Engine *policyrunner.Engine
	// Reachable tells since when games have been able to reach this holder; zero while they cannot.
	Reachable func() time.Time
	Log       *slog.Logger
}

// SeatID names a seat.
type SeatID struct {
	Team string `json:"team"`
	Role string `json:"role"`
}

// SeatOf converts the link's form of a seat.
func SeatOf(s *pb.Seat) SeatID { return SeatID{s.GetTeam(), s.GetRole()} }

// Proto returns the link's form of the seat.
func (s SeatID) Proto() *pb.Seat { return &pb.Seat{Team: s.Team, Role: s.Role} }

// Roster is the part of a match that others write. Its revision rises with each change.
type Roster struct {
	Revision int64
	StartBy  time.Time // zero: wait for every agent
	// Attachment counts the processes that have taken the game's side over.
	Attachment int64
	Seats      []Occupant
	// Recorded are the views that late streams want, by team. The observer's is "".
	Recorded []string
}

// Occupant is who sits in a seat.
type Occupant struct {
	Seat            SeatID
	Controller      string
	Commander, Name string
	Settings        *pb.Settings // checked and filled
	Ready           bool
	Credentialed    bool
	// PoolEntry takes the place of a commander's library.
	PoolEntry string
	// PolicyTurn is the library's latest turn, or 0 while it is empty.
	PolicyTurn int
	// Tenure rises each time that the seat changes hands.
	Tenure int32
	// Harness and Model are for the seat's card.
	Harness, Model  string
	HarnessVerified bool
	OwnerControl    bool
	// OwnerRoles is set where a human may act.
	OwnerRoles []string
}

// automated reports whether the service drives the seat.
func (o Occupant) automated() bool { return o.Controller == Agent || o.Controller == Policy }

// Caller is an authenticated agent, with the roster's revision as its call saw it.
type Caller struct {
	Seat      SeatID
	Commander string
	Revision  int64
}

// Store keeps one match under one epoch.
type Store interface {
	Roster(ctx context.Context) (Roster, error)
	// Save returns the roster's revision, or ErrGone if the epoch has passed.
	Save(ctx context.Context, c Checkpoint) (revision int64, err error)
	Library(Occupant) Library
	// Memory returns what a holder that let go saved of a seat's policy, or nil.
	Memory(ctx context.Context, seat SeatID) ([]byte, error)
}

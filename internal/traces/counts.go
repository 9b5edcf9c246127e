package traces

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Span is a stretch of time that ends now, cut into steps.
type Span struct {
	Name  string
	Step  time.Duration
	Steps int
}

// Spans are those for which counts are kept.
var Spans = []Span{{"1h", time.Minute, 60}, {"6h", 5 * time.Minute, 72}, {"24h", time.Hour, 24}, {"7d", 4 * time.Hour, 42}, {"30d", 24 * time.Hour, 30}}

// Step is a game's counts from one time to the next step's.
type Step struct {
	Began time.Time
	matches.Counts
}

// History returns every step of a span, oldest first. The last is still under way.
func (s *Service) History(ctx context.Context, t store.Tenant, game string, span Span) ([]Step, error) {
	since, stored := time.Now().UTC().Truncate(span.Step).Add(time.Duration(1-span.Steps)*span.Step), minutes
	if span.Step >= hours.length {
		stored = hours
	}
	rows, err := s.Store.For(t).SumCounts(ctx, db.SumCountsParams{Game: game, Seconds: int32(stored.length.Seconds()), Step: span.Step.Seconds(), Since: since})
	steps := make([]Step, span.Steps)
	for i := range steps {
		steps[i].Began = since.Add(time.Duration(i) * span.Step)
	}
	for _, r := range rows {
		// The database's clock may be ahead of ours.
		steps[min(int(r.Period.Sub(since)/span.Step), len(steps)-1)].Add(matches.Counts{
			Applied: r.Applied, Rejected: r.Rejected, Withheld: r.Withheld, Failures: r.Failures, Outages: r.Outages, Trips: r.Trips, TripSum: r.TripSum, TripMax: r.TripMax,
		})
	}
	return steps, err
}

// Trouble is what has gone wrong in one match.
type Trouble struct {
	Match string
	matches.Counts
	Latest   *Line
	LatestAt time.Time
}

func troubleOf(r db.MatchTrouble) (Trouble, error) {
	t := Trouble{Match: r.Match, LatestAt: r.LatestAt, Counts: matches.Counts{Rejected: r.Rejected, Withheld: r.Withheld, Failures: r.Failures, Outages: r.Outages}}
	err := json.Unmarshal(r.Latest, &t.Latest)
	return t, err
}

// Trouble returns a match's, which is zero if it has had none.
func (s *Service) Trouble(ctx context.Context, t store.Tenant, match string) (Trouble, error) {
	row, err := s.Store.For(t).GetTrouble(ctx, match)
	if store.IsNotFound(err) {
		return Trouble{}, nil
	} else if err != nil {
		return Trouble{}, err
	}
	return troubleOf(row)
}

// RecentTrouble lists the matches of a game in which something went wrong most lately.
func (s *Service) RecentTrouble(ctx context.Context, t store.Tenant, game string, limit int32) ([]Trouble, error) {
	rows, err := s.Store.For(t).ListRecentTrouble(ctx, db.ListRecentTroubleParams{Game: game, PageSize: limit})
	all := make([]Trouble, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		all[i], err = troubleOf(rows[i])
	}
	return all, err
}

// MaxOpen is as far as open matches are counted.
const MaxOpen = 1000

// Progress is how far a studio has come with a game.
type Progress struct {
	Promoted, HasMatch, HasCommander bool
	Reached                          matches.Milestones
	// Open counts the matches that have not ended, up to [MaxOpen].
	Open int
}

// Progress reads it.
func (s *Service) Progress(ctx context.Context, t store.Tenant, game string) (Progress, error) {
	r, err := s.Store.For(t).GetProgress(ctx, db.GetProgressParams{Game: game, PageSize: MaxOpen})
	return Progress{r.Promoted, r.HasMatch, r.HasCommander, matches.Milestones(r.Milestones), int(r.Open)}, err
}

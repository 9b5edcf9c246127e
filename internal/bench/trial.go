package bench

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	// A trial whose lane has not been heard for this long is lost.
	lostAfter   = 10 * time.Second
	maxFailures = 3
	endTimeout  = 5 * time.Second
)

// trial is one take of one trial.
type trial struct {
	*contest
	row  db.TakeTrialRow
	plan series.Trial
	// wasted is what models used in it, if it fails.
	wasted map[string]series.Usage
}

// take returns "no rows" if there is none to play, among the live ones of idle models or among the rest.
func (c *contest) take(ctx context.Context, live bool, idle []string) (*trial, error) {
	row, err := c.rows().TakeTrial(ctx, db.TakeTrialParams{Series: c.id, Live: live, Idle: append([]string{}, idle...), Seconds: lostAfter.Seconds()})
	if err != nil {
		return nil, err
	}
	return c.held(row)
}

func (c *contest) held(row db.TakeTrialRow) (*trial, error) {
	t := &trial{contest: c, row: row}
	return t, json.Unmarshal(row.Trial, &t.plan)
}

// renew returns "no rows" if the trial is no longer this take's.
func (t *trial) renew(ctx context.Context) error { return t.renewIn(ctx, t.rows()) }

func (t *trial) renewIn(ctx context.Context, q *db.Queries) error {
	_, err := q.RenewTrial(ctx, db.RenewTrialParams{
		Series: t.id, Number: t.row.Number, Attempt: t.row.Attempt, Seconds: lostAfter.Seconds(), LiveMatch: t.row.Match, Taken: t.row.Taken,
	})
	return err
}

// finish stores the result. Replay writes the replay's file, and may be nil.
func (t *trial) finish(ctx context.Context, result series.Trial, replay func(io.Writer) error) error {
	var packed bytes.Buffer
	if replay != nil && t.Replays {
		zip, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // fails only for an unknown level
		if err := replay(zip); err != nil {
			return err
		}
		if err := zip.Close(); err != nil {
			return err
		}
		result.Replay = fmt.Sprintf("replays/%05d.json", result.Number)
	}
	return t.leave(ctx, result, packed.Bytes(), new(""))
}

// fail puts a failure of ours on record. The trial is played again, unless that is hopeless or has been tried enough.
func (t *trial) fail(ctx context.Context, why string, hopeless bool) error {
	result := t.plan
	if t.row.Failures++; hopeless || t.row.Failures >= maxFailures {
		result.Disposition = series.Failed
	}
	return t.leave(ctx, result, nil, &why)
}

// release gives back a trial that never began.
func (t *trial) release(ctx context.Context) error { return t.leave(ctx, t.plan, nil, nil) }

// leave ends this take, and the trial too if it has a disposition. It changes nothing if either has been overtaken.
func (t *trial) leave(ctx context.Context, result series.Trial, replay []byte, failure *string) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), endTimeout)
	defer cancel()
	row := db.LeaveTrialParams{Series: t.id, Number: t.row.Number, Attempt: t.row.Attempt, TrialState: "ended", Failures: t.row.Failures, Replay: replay}
	if row.Plan, err = json.Marshal(result); err != nil {
		return err
	}
	progress := db.CountSeriesProgressParams{Series: t.id}
	switch result.Disposition {
	case series.Unplayed:
		row.TrialState = "pending"
	case series.Failed:
		progress.Failed = 1
	default:
		progress.Played = 1
	}
	err = t.store.Tx(ctx, t.tenant, func(q *db.Queries) error {
		if _, err := q.LeaveTrial(ctx, row); err != nil || failure == nil {
			return err
		}
		if err := t.record(ctx, q, series.Attempt{Trial: result.Number, Began: t.row.BeganAt, Failure: *failure, Match: t.row.Match, Usage: t.wasted}); err != nil {
			return err
		}
		_, err := q.CountSeriesProgress(ctx, progress)
		return err
	})
	return unlessOvertaken(err)
}

// unlessOvertaken drops the error of a write that someone else has made needless.
func unlessOvertaken(err error) error {
	if store.IsNotFound(err) {
		return nil
	}
	return err
}

func (c *contest) record(ctx context.Context, q *db.Queries, a series.Attempt) error {
	a.WallMs = max(0, time.Since(a.Began).Milliseconds())
	facts, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return q.AddSeriesAttempt(ctx, db.AddSeriesAttemptParams{Series: c.id, AttemptID: store.NewID("a"), Facts: facts})
}

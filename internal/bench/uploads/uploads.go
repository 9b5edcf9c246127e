// Package uploads keeps the results of series that were played elsewhere, so that the console can show them.
//
// An upload is its uploader's word. Only the series and the trials of its results.json are taken, and what is stored
// is written anew from those. A refused file stores nothing.
package uploads

import (
	"context"
	"crypto/sha256"
	"time"

	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// The limits of one game in one environment.
const (
	MaxBytes   = 32 << 20
	MaxUploads = 50
)

var errNoUpload = fault.New(fault.NotFound, "there is no such upload")

// Shelf is one game's uploads.
type Shelf struct {
	Store  *store.Store
	Tenant store.Tenant
	Game   string
}

// Add returns the upload's id, which is an earlier one's if the results are the same.
func (s Shelf) Add(ctx context.Context, file []byte) (id string, err error) {
	r, data, err := s.rewrite(file)
	if err != nil {
		return "", fault.New(fault.Invalid, "results.json was refused: %s", fault.From(err).Message).Because(err)
	}
	digest := sha256.Sum256(data)
	err = s.Store.Tx(ctx, s.Tenant, func(q *db.Queries) error {
		// Uploads take turns, so that two cannot both be the last that fits.
		if _, err := q.LockRelease(ctx, s.Game); err != nil && !store.IsNotFound(err) {
			return err
		}
		id, err = q.AddBenchUpload(ctx, db.AddBenchUploadParams{
			Upload: store.NewID("upl"), Game: s.Game, Name: r.Title(), Track: r.Series.Terms.Track, ComparisonHash: r.Series.ComparisonHash,
			Trials: int32(r.Counts.Trials), Passed: r.Passed, Results: data, Digest: digest[:],
		})
		if err != nil {
			return err
		}
		kept, err := q.ListBenchUploads(ctx, db.ListBenchUploadsParams{Game: s.Game, PageSize: MaxUploads + 1})
		if len(kept) > MaxUploads {
			return fault.New(fault.QuotaExceeded, "a game keeps %d uploads at most; delete one first", MaxUploads)
		}
		return err
	})
	return id, err
}

func (s Shelf) rewrite(file []byte) (*results.Results, []byte, error) {
	tooLarge := fault.New(fault.Invalid, "it is larger than %d MiB", MaxBytes>>20)
	if len(file) > MaxBytes {
		return nil, nil, tooLarge
	}
	r, err := results.Read(file)
	switch {
	case err != nil:
		return nil, nil, err
	case r.Series.Terms.Game.ID != s.Game:
		return nil, nil, fault.New(fault.Invalid, "it is of the game %.64q, not of this one", r.Series.Terms.Game.ID)
	case r.State == series.Running:
		return nil, nil, fault.New(fault.Invalid, "its series had not ended")
	case len(r.Series.Terms.Track) > len(series.Gauntlet):
		return nil, nil, fault.New(fault.Invalid, "its track is unknown")
	}
	if err := r.CheckHash(); err != nil {
		return nil, nil, err
	}
	data, err := r.JSON()
	if len(data) > MaxBytes {
		err = tooLarge
	}
	return r, data, err
}

// List has them all, newest first.
func (s Shelf) List(ctx context.Context) ([]db.ListBenchUploadsRow, error) {
	return s.Store.For(s.Tenant).ListBenchUploads(ctx, db.ListBenchUploadsParams{Game: s.Game, PageSize: MaxUploads})
}

// Added says when an upload came, without reading it.
func (s Shelf) Added(ctx context.Context, id string) (time.Time, error) {
	at, err := s.Store.For(s.Tenant).HasBenchUpload(ctx, db.HasBenchUploadParams{Game: s.Game, Upload: id})
	return at, named(err)
}

// Get computes an upload's results.
func (s Shelf) Get(ctx context.Context, id string) (*results.Results, error) {
	data, err := s.Store.For(s.Tenant).GetBenchUpload(ctx, db.GetBenchUploadParams{Game: s.Game, Upload: id})
	if err != nil {
		return nil, named(err)
	}
	return results.Read(data)
}

// Delete forgets an upload.
func (s Shelf) Delete(ctx context.Context, id string) error {
	_, err := s.Store.For(s.Tenant).DeleteBenchUpload(ctx, db.DeleteBenchUploadParams{Game: s.Game, Upload: id})
	return named(err)
}

func named(err error) error {
	if store.IsNotFound(err) {
		return errNoUpload
	}
	return err
}

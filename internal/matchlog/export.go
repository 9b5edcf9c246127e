package matchlog

import (
	"context"
	"io"

	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/matchlog/logfile"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const exportPage = 200

// Export writes a log up to its latest checkpoint, with the private parts if sealed is set. It reads a page at a time,
// outside any transaction, and writes the rows as they are stored: judging them is the verifier's job.
func (s *Service) Export(ctx context.Context, t store.Tenant, game string, sealed bool, to io.Writer) error {
	checkpoint, err := s.checkpointAt(ctx, t, game, 0)
	if err != nil {
		return err
	}
	keys, err := s.Keys(ctx, t) // after the checkpoint, so that its key is among them
	if err != nil {
		return err
	}
	file, err := logfile.NewWriter(to, checkpoint, keys)
	if err != nil {
		return err
	}
	q := s.Store.For(t)
	for next := int64(0); next < checkpoint.Size; {
		rows, err := q.ReadLog(ctx, db.ReadLogParams{Game: game, First: next, PageSize: int32(min(exportPage, checkpoint.Size-next))})
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			break
		}
		lines := make([]entry.Signed, len(rows))
		for i, row := range rows {
			lines[i] = entry.Signed{Body: []byte(row.Body), Digest: entry.Digest([]byte(row.Body)), Sig: row.Sig}
		}
		if sealed {
			if err := addSealed(ctx, q, rows, lines); err != nil {
				return err
			}
		}
		if err := file.Write(lines...); err != nil {
			return err
		}
		next = rows[len(rows)-1].Position + 1
	}
	return file.Flush()
}

// Verify checks the stored log and its private parts, as `seatline log verify` would its export. A bad log is a *logfile.Failure.
// It trusts the stored keys, and reads every row.
func (s *Service) Verify(ctx context.Context, t store.Tenant, game string) (logfile.Report, error) {
	r, w := io.Pipe()
	exported := make(chan struct{})
	go func() {
		defer close(exported)
		w.CloseWithError(s.Export(ctx, t, game, true, w))
	}()
	report, err := logfile.Verify(r, logfile.Trust{})
	r.Close()
	<-exported
	return report, err
}

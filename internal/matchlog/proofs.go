package matchlog

import (
	"context"
	"fmt"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

var errEmpty = fault.New(fault.Conflict, "the log is empty: no match with a commander or a pool entry is in it yet")

// Checkpoint returns a log's latest checkpoint. An empty log's has only its origin.
func (s *Service) Checkpoint(ctx context.Context, t store.Tenant, game string) (entry.Checkpoint, error) {
	head, err := s.Store.For(t).GetLogHead(ctx, game)
	if err == nil {
		return checkpointOf(head)
	} else if !store.IsNotFound(err) {
		return entry.Checkpoint{}, err
	}
	if _, err := s.Tenants.Game(ctx, t, game); err != nil {
		return entry.Checkpoint{}, err
	}
	authority, err := s.authority(ctx, t)
	return entry.Checkpoint{Origin: entry.Origin(authority, game)}, err
}

// errDamaged is for what only the database's administrator, or its disk, can have done.
var errDamaged = fault.New(fault.Conflict, "the stored log is damaged: its rows do not fit its checkpoint; its operator must restore them")

func checkpointOf(head db.GetLogHeadRow) (entry.Checkpoint, error) {
	c, err := entry.ParseCheckpoint(store.Value(head.Checkpoint))
	if err != nil || c.Size != head.Position+1 {
		return c, errDamaged
	}
	return c, nil
}

// checkpointAt returns the checkpoint of a size, or for 0 the latest.
func (s *Service) checkpointAt(ctx context.Context, t store.Tenant, game string, size int64) (entry.Checkpoint, error) {
	latest, err := s.Checkpoint(ctx, t, game)
	switch {
	case err != nil:
		return latest, err
	case latest.Size == 0:
		return latest, errEmpty
	case size == 0:
		return latest, nil
	}
	rows, err := s.Store.For(t).ReadLog(ctx, db.ReadLogParams{Game: game, First: max(size, 1) - 1, PageSize: 1})
	if err != nil {
		return latest, err
	}
	if len(rows) == 0 || rows[0].Position+1 != size || rows[0].Checkpoint == nil {
		return latest, fault.New(fault.Invalid, "size must be that of one of the log's checkpoints; the latest has %d", latest.Size)
	}
	return entry.ParseCheckpoint(*rows[0].Checkpoint)
}

// Proof ties a row, or an earlier tree, to a checkpoint.
type Proof struct {
	Hashes     []tlog.Hash
	Checkpoint entry.Checkpoint
}

// ProveInclusion shows that a row is in the tree of a checkpoint's size, or for 0 the latest.
func (s *Service) ProveInclusion(ctx context.Context, t store.Tenant, game string, index, size int64) (row entry.Signed, p Proof, err error) {
	if p.Checkpoint, err = s.checkpointAt(ctx, t, game, size); err != nil {
		return row, p, err
	}
	if size = p.Checkpoint.Size; index < 0 || index >= size {
		return row, p, fault.New(fault.Invalid, "index must be 0 to %d", size-1)
	}
	rows, err := s.Read(ctx, t, game, index, 1)
	if err != nil {
		return row, p, err
	}
	if len(rows) == 0 || rows[0].Index != index {
		return row, p, errDamaged
	}
	p.Hashes, err = tlog.ProveRecord(size, index, storedHashes(ctx, s.Store.For(t), game))
	return rows[0], p, err
}

// ProveConsistency shows that the tree of a checkpoint's size, or for 0 the latest, begins with an earlier one.
func (s *Service) ProveConsistency(ctx context.Context, t store.Tenant, game string, oldSize, size int64) (p Proof, err error) {
	if p.Checkpoint, err = s.checkpointAt(ctx, t, game, size); err != nil {
		return p, err
	}
	if size = p.Checkpoint.Size; oldSize < 1 || oldSize > size {
		return p, fault.New(fault.Invalid, "oldSize must be 1 to %d", size)
	}
	p.Hashes, err = tlog.ProveTree(size, oldSize, storedHashes(ctx, s.Store.For(t), game))
	return p, err
}

// storedHashes reads nodes of a log's tree. Each is stored with the last row under it.
func storedHashes(ctx context.Context, q *db.Queries, game string) tlog.HashReaderFunc {
	return func(indexes []int64) ([]tlog.Hash, error) {
		levels, positions := make([]int, len(indexes)), make([]int64, len(indexes))
		for i, index := range indexes {
			level, n := tlog.SplitStoredHashIndex(index)
			levels[i], positions[i] = level, (n+1)<<level-1
		}
		rows, err := q.GetLogHashes(ctx, db.GetLogHashesParams{Game: game, Positions: positions})
		if err != nil {
			return nil, err
		}
		stored := map[int64][]byte{}
		for _, row := range rows {
			stored[row.Position] = row.Hashes
		}
		hashes := make([]tlog.Hash, len(indexes))
		for i, level := range levels {
			nodes := stored[positions[i]]
			if len(nodes) < (level+1)*tlog.HashSize {
				return nil, errDamaged.Because(fmt.Errorf("row %d of %s lacks its hashes", positions[i], game))
			}
			hashes[i] = tlog.Hash(nodes[level*tlog.HashSize:])
		}
		return hashes, nil
	}
}

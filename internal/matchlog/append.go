package matchlog

import (
	"context"
	"time"

	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Draft is a row before it has its place, with its private part if it is an entry.
type Draft struct {
	entry.Row
	Private entry.Private
}

// Append signs drafts into a game's log, all or none. Whole matches must be given, with their parts numbered.
// Played matches come in through the queue; this is for tests and measurements, which need logs of any size.
func (s *Service) Append(ctx context.Context, t store.Tenant, game string, drafts ...Draft) error {
	_, err := s.append(ctx, t, func(*db.Queries) (string, []Draft, error) { return game, drafts, nil })
	return err
}

// append signs what decide returns, and a checkpoint after it. Decide runs in the same transaction, under the tenant's lock.
func (s *Service) append(ctx context.Context, t store.Tenant, decide func(*db.Queries) (game string, drafts []Draft, err error)) (last entry.Signed, err error) {
	authority, err := s.authority(ctx, t)
	if err != nil {
		return last, err
	}
	err = s.locked(ctx, t, func(q *db.Queries) error {
		game, drafts, err := decide(q)
		if err != nil || len(drafts) == 0 {
			return err
		}
		private, err := s.signingKey(ctx, q, t)
		if err != nil {
			return err
		}
		a := appender{q: q, game: game, origin: entry.Origin(authority, game)}
		if a.signer, err = entry.NewSigner(authority, private); err != nil {
			return err
		}
		if err := a.findEnd(ctx); err != nil {
			return err
		}
		for i, draft := range drafts {
			if last, err = a.add(ctx, draft, i == len(drafts)-1); err != nil {
				return err
			}
		}
		return nil
	})
	return last, err
}

// appender is the end of one log.
type appender struct {
	q            *db.Queries
	game, origin string
	signer       entry.Signer
	tree         entry.Tree
	prevDigest   string
}

func (a *appender) findEnd(ctx context.Context) error {
	head, err := a.q.GetLogHead(ctx, a.game)
	if store.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	checkpoint, err := checkpointOf(head)
	if err != nil {
		return err
	}
	a.prevDigest = entry.Digest([]byte(head.Body))
	// A new checkpoint must never vouch for a tree that the last one did not.
	if a.tree, err = entry.LoadTree(checkpoint.Size, storedHashes(ctx, a.q, a.game)); err == nil && a.tree.Root() != checkpoint.Root {
		return errDamaged
	}
	return err
}

func (a *appender) add(ctx context.Context, d Draft, last bool) (signed entry.Signed, err error) {
	stored := db.AddLogRowParams{Game: a.game, Position: a.tree.Size, Match: d.Match}
	if d.Result != nil {
		d.Result = new(*d.Result)
		stored.Entrant, d.Verdict.Rated = &d.Result.Entrant.ID, d.Verdict.Rated && d.Result.Ratable()
		if d.Result.Sealed, err = a.seal(ctx, d); err != nil {
			return signed, err
		}
	}
	d.Log, d.Index, d.PrevDigest, d.SignedAt = a.origin, a.tree.Size, a.prevDigest, time.Now().UTC().Truncate(time.Second)
	if signed, err = a.signer.SignRow(d.Row); err != nil {
		return signed, err
	}
	stored.Body, stored.Sig, a.prevDigest = string(signed.Body), signed.Sig, signed.Digest
	for _, node := range a.tree.Add(signed.Body) {
		stored.Hashes = append(stored.Hashes, node[:]...)
	}
	if last {
		checkpoint, err := a.signer.SignCheckpoint(a.origin, a.tree.Size, a.tree.Root())
		if err != nil {
			return signed, err
		}
		stored.Checkpoint = &checkpoint.Note
	}
	return signed, a.q.AddLogRow(ctx, stored)
}

// seal stores an entry's private part, and returns its digest.
func (a *appender) seal(ctx context.Context, d Draft) (string, error) {
	part, err := d.Private.Seal()
	if err != nil {
		return "", err
	}
	return entry.Digest(part), a.q.AddSealedPart(ctx, db.AddSealedPartParams{
		Match: d.Match, Entrant: d.Result.Entrant.ID, Owner: d.Private.Owner, Part: string(part),
	})
}

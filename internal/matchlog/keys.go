package matchlog

import (
	"context"
	"crypto/ed25519"
	"strings"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	keyPurpose = "match log key"
	maxKeys    = 1000
)

// KeysPath is where a tenant's public keys are published.
func KeysPath(handle string) string { return "/logs/" + handle + "/keys.json" }

// KeysURL is the whole address.
func (s *Service) KeysURL(ctx context.Context, t store.Tenant) (string, error) {
	site, err := s.Tenants.Site(ctx, t)
	return strings.TrimRight(s.PublicURL, "/") + KeysPath(site.Handle()), err
}

// Keys lists a tenant's public keys, oldest first. It has none until its first entry or rotation.
func (s *Service) Keys(ctx context.Context, t store.Tenant) ([]entry.Key, error) {
	authority, err := s.authority(ctx, t)
	if err != nil {
		return nil, err
	}
	rows, err := s.Store.For(t).ListLogKeys(ctx)
	if err != nil {
		return nil, err
	}
	keys := make([]entry.Key, len(rows))
	for i, row := range rows {
		if keys[i], err = entry.NewKey(authority, row.PublicKey); err != nil {
			return nil, err
		}
		if keys[i].CreatedAt = row.CreatedAt.UTC(); i > 0 {
			keys[i-1].RetiredAt = keys[i].CreatedAt
		}
	}
	return keys, nil
}

// Rotate makes a new signing key. It needs no older one, so it also mends a tenant whose master key was lost.
func (s *Service) Rotate(ctx context.Context, t store.Tenant) (entry.Key, error) {
	var number int32
	err := s.locked(ctx, t, func(q *db.Queries) error {
		last, err := q.GetSigningKey(ctx)
		if err != nil && !store.IsNotFound(err) {
			return err
		}
		if number = last.Number + 1; number > maxKeys {
			return fault.New(fault.QuotaExceeded, "an environment can have %d signing keys in all", maxKeys)
		}
		if _, err := s.addKey(ctx, q, t, number); err != nil {
			return err
		}
		return q.RetryLogNow(ctx)
	})
	if err != nil {
		return entry.Key{}, err
	}
	keys, err := s.Keys(ctx, t)
	if err != nil {
		return entry.Key{}, err
	}
	return keys[number-1], nil
}

func (s *Service) addKey(ctx context.Context, q *db.Queries, t store.Tenant, number int32) (ed25519.PrivateKey, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	sealed, err := s.MasterKey.Seal(t, keyPurpose, private.Seed())
	if err != nil {
		return nil, err
	}
	if err := q.RetireLogKeys(ctx); err != nil {
		return nil, err
	}
	return private, q.AddLogKey(ctx, db.AddLogKeyParams{KeyNumber: number, PublicKey: public, Sealed: sealed})
}

// signingKey opens the tenant's key, or makes its first. The caller holds the lock.
func (s *Service) signingKey(ctx context.Context, q *db.Queries, t store.Tenant) (ed25519.PrivateKey, error) {
	if !s.canSign() {
		return nil, errNoMasterKey
	}
	row, err := q.GetSigningKey(ctx)
	if store.IsNotFound(err) {
		return s.addKey(ctx, q, t, 1)
	} else if err != nil {
		return nil, err
	}
	seed, err := s.MasterKey.Open(t, keyPurpose, row.Sealed)
	if err != nil {
		return nil, fault.New(fault.Conflict,
			"the api's master key does not open the signing key; its operator must restore the earlier one, or call RotateLogKey").Because(err)
	}
	return ed25519.NewKeyFromSeed(seed), nil
}

var errNoMasterKey = fault.New(fault.Conflict, "nothing can be signed until the service's operator starts the api with --master-key")

func (s *Service) canSign() bool {
	_, err := s.MasterKey.Seal(store.Tenant{}, keyPurpose, nil)
	return err == nil
}

// locked runs a transaction that no other change of the tenant's logs or keys overlaps.
func (s *Service) locked(ctx context.Context, t store.Tenant, fn func(*db.Queries) error) error {
	return s.Store.Tx(ctx, t, func(q *db.Queries) error {
		if err := q.LockLogs(ctx); err != nil {
			return err
		}
		return fn(q)
	})
}

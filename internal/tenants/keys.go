package tenants

import (
	"context"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

const maxWorkingKeys = 100

// Principal is a caller that has shown a studio key, or an operator of the console.
type Principal struct {
	Tenant      store.Tenant
	Slug, KeyID string
	// Operator is set in place of KeyID.
	Operator Author
}

// MCPURL is where the agents of one of the caller's games connect.
func (p Principal) MCPURL(publicURL, game string) string {
	return Site{Tenant: p.Tenant, Slug: p.Slug}.MCPURL(publicURL, game)
}

// Key is what is known of a studio key after its secret has been shown.
type Key struct {
	ID   string `json:"id"`
	Env  string `json:"env"`
	Name string `json:"name"`
	// Hint is the secret's last four characters.
	Hint      string     `json:"hint"`
	CreatedAt time.Time  `json:"createdAt"`
	RevokedAt *time.Time `json:"revokedAt,omitzero"`
}

func keyOf(row db.StudioKey) Key {
	return Key{ID: row.ID, Env: row.Env, Name: row.Name, Hint: row.Hint, CreatedAt: row.CreatedAt, RevokedAt: row.RevokedAt}
}

// Authenticate asks the database every time, so a revocation holds from the next call.
func (s *Service) Authenticate(ctx context.Context, key string) (Principal, error) {
	kind, tenant, digest, ok := secret.Parse(key)
	if !ok || kind != secret.StudioKey {
		return Principal{}, fault.New(fault.BadToken, "this is not a studio key, which starts with sl_key_test_ or sl_key_live_")
	}
	row, err := s.store.For(tenant).FindStudioKey(ctx, digest)
	if store.IsNotFound(err) {
		return Principal{}, fault.New(fault.BadToken, "this studio key is unknown or revoked")
	}
	if err != nil {
		return Principal{}, err
	}
	return Principal{Tenant: tenant, Slug: row.Slug, KeyID: row.ID}, nil
}

// CreateKey adds a key to an environment, and returns its secret for the only time.
func (s *Service) CreateKey(ctx context.Context, t store.Tenant, name string) (key Key, text string, err error) {
	if err := checkName(name); err != nil {
		return Key{}, "", err
	}
	err = s.store.Tx(ctx, t, func(q *db.Queries) error {
		working, err := q.LockWorkingStudioKeys(ctx)
		if err != nil {
			return err
		}
		if len(working) >= maxWorkingKeys {
			return fault.New(fault.Conflict, "this environment has %d keys; revoke one first", maxWorkingKeys)
		}
		key, text, err = mintKey(ctx, q, t, name)
		return err
	})
	return key, text, err
}

func mintKey(ctx context.Context, q *db.Queries, t store.Tenant, name string) (Key, string, error) {
	text, digest := secret.New(secret.StudioKey, t)
	row, err := q.CreateStudioKey(ctx, db.CreateStudioKeyParams{
		ID: store.NewID("key"), Name: name, Digest: digest, Hint: text[len(text)-4:],
	})
	return keyOf(row), text, err
}

// ListKeys returns an environment's keys, revoked ones too, newest first. The cursor is the ID.
func (s *Service) ListKeys(ctx context.Context, t store.Tenant, page Page) ([]Key, error) {
	rows, err := s.store.For(t).ListStudioKeys(ctx, db.ListStudioKeysParams{Before: page.After, PageSize: page.Size})
	return convert(rows, keyOf), err
}

// RevokeKey ends a key, unless it is the environment's last. Revoking it again changes nothing.
func (s *Service) RevokeKey(ctx context.Context, t store.Tenant, id string) (Key, error) {
	var row db.StudioKey
	err := s.store.Tx(ctx, t, func(q *db.Queries) error {
		// The lock stops the last two keys from revoking each other at once.
		working, err := q.LockWorkingStudioKeys(ctx)
		if err != nil {
			return err
		}
		if len(working) == 1 && working[0] == id {
			return fault.New(fault.Conflict, "this is the last %s key; create another before you revoke it", t.Env)
		}
		if err := q.RevokeStudioKey(ctx, id); err != nil {
			return err
		}
		row, err = q.GetStudioKey(ctx, id)
		return err
	})
	if store.IsNotFound(err) {
		return Key{}, fault.New(fault.NotFound, "there is no %s key with this id", t.Env)
	}
	return keyOf(row), err
}

package tenants

import (
	"cmp"
	"context"
	"regexp"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Studio is a customer. Its slug is in its games' URLs, and never changes.
type Studio struct {
	ID, Slug, Name string
	CreatedAt      time.Time
}

// Keys are a new studio's first secrets. They cannot be read again.
type Keys struct{ Test, Live string }

var slugShape = regexp.MustCompile(`^[a-z][a-z0-9-]{0,47}$`)

// CreateStudio makes a studio with one key for each environment. Its name defaults to its slug.
func (s *Service) CreateStudio(ctx context.Context, slug, name string) (Studio, Keys, error) {
	if !slugShape.MatchString(slug) {
		return Studio{}, Keys{}, fault.New(fault.Invalid,
			"a slug is 1 to 48 lower-case letters, digits and hyphens, and starts with a letter")
	}
	if err := checkName(name); err != nil {
		return Studio{}, Keys{}, err
	}
	id := store.NewID("st")
	test, live := store.Tenant{Studio: id, Env: store.Test}, store.Tenant{Studio: id, Env: store.Live}

	var studio db.Studio
	var keys Keys
	err := s.store.Tx(ctx, test, func(q *db.Queries) (err error) {
		if studio, err = q.CreateStudio(ctx, db.CreateStudioParams{Slug: slug, Name: cmp.Or(name, slug)}); err != nil {
			return err
		}
		if err := q.ClaimSlug(ctx, slug); err != nil {
			return err
		}
		if _, keys.Test, err = mintKey(ctx, q, test, "first key"); err != nil {
			return err
		}
		// One transaction, so that a failure cannot leave a slug taken by a studio with no live key.
		if err := q.SwitchEnv(ctx, store.Live); err != nil {
			return err
		}
		_, keys.Live, err = mintKey(ctx, q, live, "first key")
		return err
	})
	if store.IsUnique(err, "studios_slug_key") {
		return Studio{}, Keys{}, fault.New(fault.Exists, "the slug %q is taken", slug)
	}
	if err != nil {
		return Studio{}, Keys{}, err
	}
	return Studio(studio), keys, nil
}

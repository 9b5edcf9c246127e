package studioapi

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/tenants"
)

type keySource struct {
	err   error
	asked int
}

func (s *keySource) Authenticate(context.Context, string) (tenants.Principal, error) {
	s.asked++
	return tenants.Principal{Slug: "acme"}, s.err
}

func TestALinksKeyOutlastsAnOutageButNotARevocation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := &keySource{}
		keys := newLinkKeys(source)
		use := func(key string) error {
			_, err := keys.Authenticate(t.Context(), key)
			synctest.Wait()
			return err
		}
		assert.NoError(t, errors.Join(use("known"), use("known")))
		assert.Equal(t, 1, source.asked)

		source.err = errors.New("the database is away")
		time.Sleep(time.Hour)
		assert.NoError(t, use("known"))
		assert.Error(t, use("never seen"))

		source.err = fault.New(fault.BadToken, "revoked")
		time.Sleep(keyFreshFor + time.Millisecond)
		assert.NoError(t, use("known"), "this use does not wait for the check that it starts")
		assert.Error(t, use("known"))

		source.err = errors.New("the database is away")
		assert.Error(t, use("known"), "an outage does not bring it back")
	})
}

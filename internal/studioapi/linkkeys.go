package studioapi

import (
	"context"
	"crypto/sha256"
	"sync/atomic"
	"time"

	"connectrpc.com/connect/v2"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/tenants"
)

const (
	knownKeys   = 10_000
	keyFreshFor = 750 * time.Millisecond
	keyGoodFor  = 2 * time.Second
)

// linkKeys keeps PostgreSQL off the tick path. A key in use is checked again in the background, so a
// revocation reaches its links in about two seconds. While PostgreSQL is away, a key that was good stays good.
type linkKeys struct {
	source authenticator
	known  *lru.Cache[[sha256.Size]byte, *knownKey]
}

type knownKey struct {
	principal tenants.Principal
	checked   time.Time
	checking  atomic.Bool
}

func newLinkKeys(source authenticator) *linkKeys {
	known, _ := lru.New[[sha256.Size]byte, *knownKey](knownKeys) // fails only for a size below one
	return &linkKeys{source, known}
}

func (k *linkKeys) Authenticate(ctx context.Context, key string) (tenants.Principal, error) {
	digest := sha256.Sum256([]byte(key))
	last, _ := k.known.Get(digest)
	if last == nil || time.Since(last.checked) > keyGoodFor {
		return k.check(ctx, key, digest, last)
	}
	if time.Since(last.checked) > keyFreshFor && !last.checking.Swap(true) {
		go func() { _, _ = k.check(ctx, key, digest, last) }()
	}
	return last.principal, nil
}

func (k *linkKeys) check(ctx context.Context, key string, digest [sha256.Size]byte, last *knownKey) (tenants.Principal, error) {
	if last != nil {
		// A caller that hangs up must not pass for an outage, and so keep a revoked key alive.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), keyGoodFor-keyFreshFor)
		defer cancel()
	}
	caller, err := k.source.Authenticate(ctx, key)
	switch {
	case fault.Is(err, fault.BadToken):
		k.known.Remove(digest)
		return caller, err
	case err != nil && last == nil:
		return caller, err
	case err != nil:
		caller = last.principal
	}
	k.known.Add(digest, &knownKey{principal: caller, checked: time.Now()})
	return caller, nil
}

// callKey returns the key of a call that authenticate has let in.
func callKey(ctx context.Context) string {
	call, _ := connect.CallInfoForServerContext(ctx)
	key, _ := bearer(call.RequestHeader().Get("Authorization"))
	return key
}

package masterkey

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
)

const keyBytes = 32

// Ring is the master key, and then any earlier ones, which only open. The zero Ring has none.
type Ring struct{ keys []cipher.AEAD }

// Generate returns a new key, as [Ring.UnmarshalText] reads it.
func Generate() string {
	key := make([]byte, keyBytes)
	rand.Read(key)
	return base64.StdEncoding.EncodeToString(key)
}

// UnmarshalText reads keys in base64, with commas between them.
func (r *Ring) UnmarshalText(text []byte) error {
	var keys []cipher.AEAD
	for one := range strings.FieldsFuncSeq(string(text), func(c rune) bool { return c == ',' }) {
		key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(one))
		if err != nil || len(key) != keyBytes {
			return fmt.Errorf("a master key is %d random bytes in base64, as from `openssl rand -base64 %[1]d`", keyBytes)
		}
		block, err := aes.NewCipher(key)
		if err != nil {
			return err
		}
		aead, err := cipher.NewGCMWithRandomNonce(block)
		if err != nil {
			return err
		}
		keys = append(keys, aead)
	}
	r.keys = keys
	return nil
}

// Seal encrypts a secret under the first key.
func (r Ring) Seal(t store.Tenant, purpose string, secret []byte) ([]byte, error) {
	if len(r.keys) == 0 {
		return nil, fault.New(fault.Conflict, "this service cannot keep a secret until its operator starts the api with --master-key")
	}
	return r.keys[0].Seal(nil, nil, secret, binding(t, purpose)), nil
}

// Open returns what Seal was given.
func (r Ring) Open(t store.Tenant, purpose string, sealed []byte) ([]byte, error) {
	for _, key := range r.keys {
		if secret, err := key.Open(nil, nil, sealed, binding(t, purpose)); err == nil {
			return secret, nil
		}
	}
	return nil, errors.New("no key of --master-key opens this secret")
}

func binding(t store.Tenant, purpose string) []byte {
	return fmt.Appendf(nil, "%q %q %q", t.Studio, t.Env, purpose)
}

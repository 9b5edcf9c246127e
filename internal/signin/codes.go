package signin

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"net/netip"
	"strings"
	"unicode"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
)

// A code is 50 random bits, in Crockford's alphabet.
const (
	codeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	codeLength   = 10
)

var (
	lookalikes = strings.NewReplacer("O", "0", "I", "1", "L", "1")
	errBadCode = fault.New(fault.BadToken, "that code is wrong, has expired or has been used; check it, or ask the game for a new one")
)

func newCode() string {
	code := make([]byte, codeLength)
	rand.Read(code)
	for i, b := range code {
		code[i] = codeAlphabet[int(b)%len(codeAlphabet)]
	}
	return string(code[:codeLength/2]) + "-" + string(code[codeLength/2:])
}

// plainCode undoes what typing does to a code.
func plainCode(typed string) string {
	parts := strings.FieldsFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Pd, r) })
	return lookalikes.Replace(strings.ToUpper(strings.Join(parts, "")))
}

func (s *Service) codeDigest(typed string) []byte {
	mac := hmac.New(sha256.New, []byte(s.CodeKey))
	mac.Write([]byte("sign-in code " + plainCode(typed)))
	return mac.Sum(nil)
}

// SpendCode starts the session that a short code stands for. Right and wrong codes count alike against the limits.
func (s *Service) SpendCode(ctx context.Context, t store.Tenant, game, typed string, from netip.Addr) (Session, error) {
	if len(plainCode(typed)) != codeLength {
		return Session{}, fault.New(fault.Invalid, "a code has %d letters and digits", codeLength)
	}
	if err := s.allow(ctx, codeTries, t, from); err != nil {
		return Session{}, err
	}
	return s.spend(ctx, t, game, s.codeDigest(typed), errBadCode)
}

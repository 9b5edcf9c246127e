package secret

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"regexp"
	"strings"

	"github.com/seatline/seatline/internal/store"
)

// Kind is what a secret stands for. It is part of the secret's text.
type Kind string

// The kinds of secret. None is accepted in place of another.
const (
	StudioKey       Kind = "key"
	CommanderToken  Kind = "cmd"
	SeatToken       Kind = "seat"
	AccessToken     Kind = "access"
	RefreshToken    Kind = "refresh"
	AuthCode        Kind = "code"
	OwnerToken      Kind = "owner"
	HumanToken      Kind = "human"
	SignInLink      Kind = "link"
	SpectatorToken  Kind = "watch"
	EntrantToken    Kind = "entrant"
	OperatorToken   Kind = "operator"
	OperatorSession Kind = "console"
	SignInKey       Kind = "member"
	Invitation      Kind = "invite"
)

var shape = regexp.MustCompile(`^sl_(key|cmd|seat|access|refresh|code|owner|human|link|watch|entrant|operator|console|member|invite)_(test|live)_([a-z0-9_]{1,64})_[a-z2-7]{32}$`)

// New returns a secret to show once, and the digest to store.
func New(kind Kind, t store.Tenant) (text string, digest []byte) {
	var random [20]byte
	rand.Read(random[:])
	tail := strings.ToLower(base32.StdEncoding.EncodeToString(random[:]))
	text = strings.Join([]string{"sl", string(kind), t.Env, t.Studio, tail}, "_")
	return text, digestOf(text)
}

// Parse returns what a secret claims to be, and the digest to look up. It is not ok if the text
// does not have the shape of a secret.
func Parse(text string) (kind Kind, t store.Tenant, digest []byte, ok bool) {
	parts := shape.FindStringSubmatch(text)
	if parts == nil {
		return "", store.Tenant{}, nil, false
	}
	return Kind(parts[1]), store.Tenant{Studio: parts[3], Env: parts[2]}, digestOf(text), true
}

// A fast hash is enough: 160 random bits cannot be guessed from their digest.
func digestOf(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:]
}

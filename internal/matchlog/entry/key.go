package entry

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/note"
)

const keyIDLength = 16

// Key is a public key as it is published.
type Key struct {
	ID string `json:"id"`
	// Verifier is the key as signed notes have it: NAME+HASH+KEY. The other members only describe it.
	Verifier  string    `json:"verifier"`
	CreatedAt time.Time `json:"createdAt,omitzero"`
	RetiredAt time.Time `json:"retiredAt,omitzero"`
}

// KeyList is the document that publishes a tenant's keys, oldest first.
type KeyList struct {
	Keys []Key `json:"keys"`
}

// Authority is the name in a tenant's keys.
func Authority(handle string) string { return "seatline/" + handle }

// Origin names one game's log.
func Origin(authority, game string) string { return authority + "/" + game }

// NewKey describes a public key.
func NewKey(authority string, public ed25519.PublicKey) (Key, error) {
	verifier, err := note.NewEd25519VerifierKey(authority, public)
	return Key{ID: Digest(public)[:keyIDLength], Verifier: verifier}, err
}

// PublicKey checks signatures.
type PublicKey struct {
	ID string
	note.Verifier
}

// ParseKey reads a verifier. The id comes from the key itself, so no file can lend one key another's.
func ParseKey(verifier string) (PublicKey, error) {
	v, err := note.NewVerifier(verifier)
	if err != nil {
		return PublicKey{}, errors.New("it is not an Ed25519 key in the form NAME+HASH+KEY")
	}
	raw, _ := base64.StdEncoding.DecodeString(strings.SplitN(verifier, "+", 3)[2]) // NewVerifier has read it
	return PublicKey{Digest(raw[1:])[:keyIDLength], v}, nil
}

// Signed reports whether the key signed the row with this digest.
func (k PublicKey) Signed(digest string, sig []byte) bool {
	return k.Verify([]byte(rowDomain+digest), sig)
}

// Signer signs rows and checkpoints. It implements [note.Signer].
type Signer struct {
	PublicKey
	private ed25519.PrivateKey
}

// NewSigner takes a private key up.
func NewSigner(authority string, private ed25519.PrivateKey) (Signer, error) {
	key, err := NewKey(authority, private.Public().(ed25519.PublicKey))
	if err != nil {
		return Signer{}, err
	}
	public, err := ParseKey(key.Verifier)
	return Signer{public, private}, err
}

// Sign signs a note's text.
func (s Signer) Sign(text []byte) ([]byte, error) { return ed25519.Sign(s.private, text), nil }

// SignRow names the key in a row, and signs it.
func (s Signer) SignRow(row Row) (Signed, error) {
	row.KeyID = s.ID
	body, err := canonical(row)
	digest := Digest(body)
	return Signed{Row: row, Body: body, Digest: digest, Sig: ed25519.Sign(s.private, []byte(rowDomain+digest))}, err
}

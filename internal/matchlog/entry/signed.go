package entry

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// rowDomain keeps a row's signature from passing for a checkpoint's, which the same key makes.
const rowDomain = "seatline.log.row\n"

// Signed is a row as it is stored, and a line of an export.
type Signed struct {
	// Row is Body, decoded.
	Row    `json:"-"`
	Body   jsontext.Value `json:"row"`
	Digest string         `json:"digest"`
	Sig    []byte         `json:"sig"`
	// Sealed is a [Private], if it was asked for and has not been erased.
	Sealed jsontext.Value `json:"sealed,omitzero"`
}

// Private is the part of an entry that can be erased. Without its salt, the entry's digest of it says nothing.
type Private struct {
	Salt  string `json:"salt"`
	Owner string `json:"owner"`
	Name  string `json:"name,omitzero"`
	// Harness and Model are the owner's word.
	Harness string `json:"harness,omitzero"`
	Model   string `json:"model,omitzero"`
}

// Seal salts a private part, and returns its canonical JSON.
func (p Private) Seal() (jsontext.Value, error) {
	p.Salt = rand.Text()
	return canonical(p)
}

// Digest is the SHA-256 of canonical JSON, in hex.
func Digest(canonical []byte) string {
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:])
}

// Decode reads a stored row, and checks nothing.
func Decode(body, sig []byte) (Signed, error) {
	s := Signed{Body: body, Digest: Digest(body), Sig: sig}
	err := json.Unmarshal(body, &s.Row)
	return s, err
}

func canonical(value any) (text jsontext.Value, err error) {
	if text, err = json.Marshal(value); err != nil {
		return nil, err
	}
	err = text.Canonicalize()
	return text, err
}

// Package portable writes and reads playerthree.policy/1 packages, in which a policy moves between commanders.
//
// A package is canonical JSON (RFC 8785). Its hash shows that it is whole, not who made it: anyone can make one.
// So nothing in it is trusted, and no error quotes it.
package portable

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/surface"
)

const (
	format = "playerthree.policy/1"
	// maxBytes has room for the largest source beside the largest script.
	maxBytes = 3 << 20
)

// Label says what a policy is for, and where it came from.
type Label struct {
	Game, Role, Author string
	CreatedAt          time.Time
}

// essentials are the members that an import reads.
type essentials struct {
	Format      string   `json:"format"`
	Game        string   `json:"game"`
	SurfaceHash string   `json:"surfaceHash"`
	PolicyHash  string   `json:"policyHash,omitzero"`
	Roles       []string `json:"roles"`
	Runtime     string   `json:"runtime"`
	// Script is what runs: text, or WASM in base64.
	Script     string `json:"script"`
	ScriptHash string `json:"scriptHash"`
	Hash       string `json:"hash,omitzero"`
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func canonical(value any) (jsontext.Value, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	text := jsontext.Value(data)
	err = text.Canonicalize()
	return text, err
}

// Pack makes a package of a policy that its commander wrote.
func Pack(label Label, p matches.SavedPolicy) (jsontext.Value, error) {
	script, source := string(p.Program.Code), jsontext.Value(p.Source)
	if p.Program.Runtime == "wasm" {
		script = base64.StdEncoding.EncodeToString(p.Program.Code)
	}
	// Code that stood in the package twice could make it too large to import.
	var sent policyrunner.Artifact
	if json.Unmarshal(source, &sent) == nil && (p.Program.Runtime == "wasm" || sent.Code == script) {
		source = fmt.Appendf(nil, `{"runtime":%q}`, p.Program.Runtime)
	}
	whole := struct {
		essentials

		Detail    []string       `json:"detail"`
		Source    jsontext.Value `json:"source"`
		Lineage   []string       `json:"lineage"`
		License   string         `json:"license"`
		Author    string         `json:"author"`
		CreatedAt string         `json:"createdAt"`
	}{
		essentials: essentials{
			Format: format, Game: label.Game, SurfaceHash: p.SurfaceHash, PolicyHash: p.PolicyHash, Roles: []string{label.Role},
			Runtime: p.Program.Runtime, Script: script, ScriptHash: digest([]byte(script)),
		},
		Detail: p.Detail, Source: source, License: "NOASSERTION", Author: label.Author, CreatedAt: label.CreatedAt.UTC().Format(time.RFC3339),
	}
	rest, err := canonical(whole)
	if err != nil {
		return nil, err
	}
	whole.Hash = digest(rest)
	return canonical(whole)
}

// Unpack checks a package, and returns its policy for a role of a game. A package that names no policyHash
// gets the game's, and stands or falls by its probe.
func Unpack(data []byte, game *surface.Surface, role string) (*matches.SavedPolicy, error) {
	if len(data) > maxBytes {
		return nil, refuse("is larger than 3 MiB")
	}
	whole := jsontext.Value(bytes.Clone(bytes.TrimPrefix(data, []byte("\ufeff"))))
	var members map[string]jsontext.Value
	var e essentials
	if whole.Canonicalize() != nil || json.Unmarshal(whole, &members) != nil {
		return nil, refuse("is not a JSON object; if it came in pages, join their texts")
	}
	if json.Unmarshal(whole, &e) != nil || e.Format != format {
		return nil, refuse("is not in the format " + format)
	}
	delete(members, "hash")
	rest, err := canonical(members)
	if err != nil {
		return nil, err
	}
	p := &matches.SavedPolicy{
		Program: policyrunner.Program{Runtime: e.Runtime, Code: []byte(e.Script)},
		Source:  whole, PolicyHash: game.PolicyHash, SurfaceHash: game.Hash, Foreign: true,
	}
	if e.PolicyHash != "" {
		p.PolicyHash = e.PolicyHash
	}
	if e.Runtime == "wasm" {
		p.Program.Code, err = base64.StdEncoding.DecodeString(e.Script)
	}
	switch {
	case e.Hash != digest(rest):
		return nil, refuse("has been altered: its hash does not match its content")
	case err != nil:
		return nil, refuse("has a script that is not base64")
	case e.ScriptHash != digest([]byte(e.Script)) && e.ScriptHash != digest(p.Program.Code):
		return nil, refuse("has been altered: its scriptHash does not match its script")
	case e.Game != game.Manifest.ID:
		return nil, refuse("is for another game")
	case !slices.Contains(e.Roles, role):
		return nil, refuse("is for another role")
	}
	return p, nil
}

func refuse(why string) error { return fault.New(fault.Invalid, "the package %s", why) }

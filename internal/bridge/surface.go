package bridge

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const hashKey = "dev.playerthree/surfaceHash"

// surface is all that an agent can read of a game: its hash, and a digest of each part by which to say what has changed.
type surface struct {
	Hash  string            `json:"hash"`
	Parts map[string]string `json:"parts"`
}

type skillList struct {
	mcp.ResultBase
	Skills []struct {
		Resources []struct {
			URI    string `json:"uri"`
			Digest string `json:"digest"`
		} `json:"resources"`
	} `json:"skills"`
}

// readSurface returns the game's surface now, with its tools.
func readSurface(ctx context.Context, session *mcp.ClientSession) (*surface, []*mcp.Tool, error) {
	list, err := session.ListTools(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	s := &surface{Parts: map[string]string{}}
	if s.Hash, _ = list.Meta[hashKey].(string); s.Hash == "" {
		return nil, nil, errors.New("the server names no surfaceHash, so it is no Seatline game")
	}
	add := func(name string, value any) {
		text, _ := json.Marshal(value, json.Deterministic(true)) // it came as JSON
		s.Parts[name] = fmt.Sprintf("%x", sha256.Sum256(text))
	}
	add("instructions", session.InitializeResult().Instructions)
	for _, tool := range list.Tools {
		add("tool "+tool.Name, tool)
	}
	skills, err := mcp.CallCustomMethod[*mcp.ListResourcesParams, *skillList](ctx, session, "skills/list", &mcp.ListResourcesParams{})
	if err != nil {
		return nil, nil, err
	}
	for _, skill := range skills.Skills {
		for _, file := range skill.Resources {
			s.Parts[file.URI] = file.Digest
		}
	}
	return s, list.Tools, nil
}

// changesFrom lists what differs from an earlier surface, a line each. The names are the studio's text.
func (s *surface) changesFrom(old *surface) (lines []string) {
	all := maps.Clone(old.Parts)
	maps.Copy(all, s.Parts)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch was, is := old.Parts[name], s.Parts[name]; {
		case was == "":
			lines = append(lines, fmt.Sprintf("  added    %q", name))
		case is == "":
			lines = append(lines, fmt.Sprintf("  removed  %q", name))
		case was != is:
			lines = append(lines, fmt.Sprintf("  changed  %q", name))
		}
	}
	if len(lines) == 0 && s.Hash != old.Hash {
		lines = append(lines, "  changed  another part of the manifest, such as its version")
	}
	return lines
}

// ErrChanged means that the game no longer shows agents what the player accepted.
var ErrChanged = errors.New("the game has changed what your agent reads")

// pin stores the first surface that it is shown. Another is refused with its changes, unless accept is its hash.
func (c Config) pin(now *surface, accept string) error {
	if c.Folder == "" {
		return nil
	}
	return c.edit(func(p *profile) error {
		if p.Pinned != nil && accept != now.Hash {
			if changes := now.changesFrom(p.Pinned); len(changes) > 0 {
				return fmt.Errorf("%w:\n%s\nTo accept this, run: seatline-agent connect --url %q --profile %q --accept %s",
					ErrChanged, strings.Join(changes, "\n"), c.URL, c.Profile, now.Hash)
			}
		}
		p.Pinned = now
		return nil
	})
}

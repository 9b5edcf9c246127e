package game

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The format of a replay, and the largest one that [ReadReplay] takes.
const (
	ReplayFormat   = "playerthree.replay"
	ReplayVersion  = 2
	MaxReplayBytes = 1 << 30
)

// Why a replay was refused. A damaged checkpoint is [ErrDamaged].
var (
	ErrNotReplay  = errors.New("not a replay")
	ErrCutShort   = errors.New("the replay is cut short; export it again")
	ErrOtherGame  = errors.New("the replay is of another game or version")
	ErrIncomplete = errors.New("the replay is incomplete: frames were lost, or held an intent that failed its schema, so it cannot rebuild the game")
)

// ReplayHeader is all of a replay but its lists: entries, checks and checkpoints.
type ReplayHeader struct {
	Format      string             `json:"format"`
	Version     int                `json:"version"`
	Game        string             `json:"game"`
	GameVersion string             `json:"gameVersion"`
	Match       string             `json:"match,omitzero"`
	Seed        int64              `json:"seed"`
	Options     jsontext.Value     `json:"options"`
	Teams       []string           `json:"teams"`
	Alliances   [][]string         `json:"alliances"`
	Ticks       int64              `json:"ticks"`
	Outcomes    map[string]Outcome `json:"outcomes"`
	// Ranks is empty unless every team is final.
	Ranks map[string]int `json:"ranks"`
	// Disposition is the result's, or "open".
	Disposition string `json:"disposition,omitzero"`
	Persistent  bool   `json:"persistent,omitzero"`
	Incomplete  bool   `json:"incomplete,omitzero"`
}

// Replay is a match as [Client.ExportReplay] wrote it. [Verify] and [Seek] do not change it.
type Replay struct {
	ReplayHeader
	// Checkpoints are oldest first. If there are any, the replay starts with the first.
	Checkpoints []Checkpoint
	record      []recorded // the entries and the checks, in the record's order
}

// Start is the replay's first tick.
func (r *Replay) Start() int64 {
	if len(r.Checkpoints) == 0 {
		return 0
	}
	return r.Checkpoints[0].Tick
}

// replayFile is a replay's JSON.
type replayFile struct {
	ReplayHeader
	Entries     []jsontext.Value `json:"entries"`
	Checks      []jsontext.Value `json:"checks"`
	Checkpoints []struct {
		Tick   int64  `json:"tick"`
		Data   []byte `json:"data"`
		SHA256 string `json:"sha256"`
	} `json:"checkpoints"`
}

// ReadReplay reads a whole replay into memory. How its JSON is laid out, or its numbers spelled, does not matter.
// It fails with [ErrNotReplay], [ErrCutShort] or the reader's own error.
func ReadReplay(from io.Reader) (*Replay, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), MaxReplayBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > MaxReplayBytes:
		return nil, fmt.Errorf("%w that can be read: it is over %d bytes", ErrNotReplay, MaxReplayBytes)
	case !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")):
		return nil, fmt.Errorf("%w: it is not a JSON object", ErrNotReplay)
	}
	// This spells 3.0 as 3, within intents too, so that a game gets them as it first did.
	text := jsontext.Value(data)
	if err := text.Format(jsontext.CanonicalizeRawFloats(true)); errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, ErrCutShort
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotReplay, err)
	}
	r, err := decodeReplay(text)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotReplay, err)
	}
	return r, nil
}

func decodeReplay(text []byte) (*Replay, error) {
	var raw struct {
		Format  jsontext.Value `json:"format"`
		Version jsontext.Value `json:"version"`
		Seed    jsontext.Value `json:"seed"`
		Ticks   jsontext.Value `json:"ticks"`
	}
	_ = json.Unmarshal(text, &raw) // It is an object, and these take any value.
	// Another format or version is likely to have other members too, and is the better thing to name.
	switch {
	case string(raw.Format) != strconv.Quote(ReplayFormat):
		return nil, fmt.Errorf("its format is not %q", ReplayFormat)
	case string(raw.Version) != strconv.Itoa(ReplayVersion):
		return nil, fmt.Errorf("its format is at version %.20s, and only the number %d can be read", cmp.Or(string(raw.Version), "none"), ReplayVersion)
	case raw.Seed.Kind() != '0' || raw.Ticks.Kind() != '0':
		return nil, errors.New("it needs seed and ticks, as numbers")
	}
	var file replayFile
	err := json.Unmarshal(text, &file)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return nil, fmt.Errorf("%.80s has a value of the wrong kind", wrong.JSONPointer)
	} else if err != nil {
		return nil, err
	}
	return file.replay()
}

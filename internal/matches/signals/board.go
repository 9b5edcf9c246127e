// Package signals is a team's board: what its seats have asked of each other, and how each request stands.
//
// A board is a pure function of ticks and of the signals that it has taken, so a record can rebuild it.
package signals

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

// Refusal says why a board did not take a signal or an update.
type Refusal string

// The refusals.
const (
	Disabled      Refusal = "disabled"    // everyone who could answer has an empty seat
	Unsupported   Refusal = "unsupported" // no teammate that it names answers this signal
	UnknownSignal Refusal = "unknown_signal"
	NotRecipient  Refusal = "not_recipient"
	Closed        Refusal = "closed"
	TooManyOpen   Refusal = "too_many_open"
)

const (
	submitted = "submitted"
	working   = "working"
	expired   = "expired"
)

// An id has nine digits at most.
const lastID = 999_999_999

// Board is stored as JSON.
type Board struct {
	Count   int64   `json:"count"`
	Entries []entry `json:"entries,omitempty"`
}

type entry struct {
	ID string `json:"id"`
	// Signal is the kind, its params and "to", as they were sent.
	Signal jsontext.Value `json:"signal"`
	From   string         `json:"from"`
	Tick   int64          `json:"tick"`
	// Ends is when it was closed, or else when it expires.
	Ends    int64  `json:"ends"`
	Expires int64  `json:"expires"`
	State   string `json:"state"`
	By      string `json:"by,omitzero"`
	// Recipients are the roles that see it in their inbox.
	Recipients []string `json:"recipients"`
	Declined   []string `json:"declined,omitempty"`
}

func (e entry) open(tick int64) bool {
	return (e.State == submitted || e.State == working) && tick < e.Expires
}

// Intent is a clean intent of either reserved kind.
type Intent struct {
	Signal jsontext.Value `json:"signal"`
	ID     string         `json:"id"`
	Update string         `json:"update"`
}

// Parse reads an intent that the guard has passed, and returns the kind of signal too, if it sends one.
func Parse(m *manifest.Manifest, clean []byte) (in Intent, kind *manifest.Intent) {
	var head struct {
		Kind string `json:"kind"`
	}
	if _ = json.Unmarshal(clean, &in); in.Signal != nil {
		_ = json.Unmarshal(in.Signal, &head)
	}
	return in, m.Signals.Kind(head.Kind)
}

// Claims reports whether an intent that has not passed the guard has one of the reserved kinds.
func Claims(intent string) bool {
	var head struct {
		Kind string `json:"kind"`
	}
	_ = json.Unmarshal([]byte(intent), &head) // anything else has no kind
	return (&manifest.Intent{Kind: head.Kind}).IsSignal()
}

// Clone returns a board that later changes leave alone.
func (b Board) Clone() Board { return Board{b.Count, slices.Clone(b.Entries)} }

// Take applies a role's intent at a tick. It returns the signal's id and the other roles that should hear of it.
// Seated reports whether anything sits in a role.
func (b *Board) Take(m *manifest.Manifest, tick int64, role string, clean []byte, seated func(role string) bool) (id string, told []string, refusal Refusal) {
	in, kind := Parse(m, clean)
	var e *entry
	if kind != nil {
		e, refusal = b.send(m, tick, role, kind, in.Signal, seated)
	} else {
		e, refusal = b.update(tick, role, in)
	}
	if refusal != "" {
		return "", nil, refusal
	}
	id, told = e.ID, slices.DeleteFunc(append([]string{e.From}, e.Recipients...), func(other string) bool { return other == role })
	b.prune(m, tick)
	return id, told, ""
}

func (b *Board) send(m *manifest.Manifest, tick int64, role string, kind *manifest.Intent, signal jsontext.Value, seated func(string) bool) (*entry, Refusal) {
	open, to := 0, recipients(m, role, kind.Kind, signal)
	for _, e := range b.Entries {
		if e.From == role && e.open(tick) {
			open++
		}
	}
	switch {
	case len(to) == 0:
		return nil, Unsupported
	case !slices.ContainsFunc(to, seated):
		return nil, Disabled
	case open >= m.Control.Signals.MaxOpen:
		return nil, TooManyOpen
	}
	b.Count++
	expires := min(tick+int64(m.Control.Signals.TTLTicks), 1<<53-1)
	b.Entries = append(b.Entries, entry{
		ID: "sg_" + strconv.FormatInt((b.Count-1)%lastID+1, 10), Signal: signal, From: role, Tick: tick,
		Ends: expires, Expires: expires, State: submitted, Recipients: to,
	})
	return &b.Entries[len(b.Entries)-1], ""
}

func (b *Board) update(tick int64, role string, in Intent) (*entry, Refusal) {
	i := slices.IndexFunc(b.Entries, func(e entry) bool { return e.ID == in.ID })
	if i < 0 {
		return nil, UnknownSignal
	}
	e := &b.Entries[i]
	entitled := slices.Contains(e.Recipients, role) && !slices.Contains(e.Declined, role) && (e.State != working || e.By == role)
	if in.Update == "cancel" {
		entitled = e.From == role
	}
	switch {
	case !e.open(tick):
		return nil, Closed
	case !entitled:
		return nil, NotRecipient
	}
	switch in.Update {
	case "ack":
		e.State, e.By = working, role
	case "done":
		e.State, e.By, e.Ends = "completed", role, tick
	case "fail":
		e.State, e.By, e.Ends = "failed", role, tick
	case "cancel":
		e.State, e.Ends = "canceled", tick
	default: // one that was taken goes back to those who have not declined it
		e.State, e.By, e.Declined = submitted, "", append(slices.Clip(e.Declined), role)
		if len(e.Declined) == len(e.Recipients) {
			e.State, e.By, e.Ends = "rejected", role, tick
		}
	}
	return e, ""
}

// prune forgets what is no longer shown. A refusal leaves the board as it was.
func (b *Board) prune(m *manifest.Manifest, tick int64) {
	closed, keep := 0, int64(m.Control.Signals.KeepTicks)
	for i, e := range slices.Backward(b.Entries) {
		if !e.open(tick) {
			if closed++; closed > manifest.KeptSignals || tick > e.Ends+keep {
				b.Entries = slices.Delete(b.Entries, i, i+1)
			}
		}
	}
}

package policyrunner

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/policyrunner/quickjs"
	"github.com/seatline/seatline/internal/policyrunner/wasmguest"
)

const (
	// savedFormat changes with the layout of saved, or of what it holds.
	savedFormat = 1
	// maxSavedHeader bounds what lies outside the memory. The largest tables that a module may have take 0.6 MB.
	maxSavedHeader = 2 << 20
)

var errDamaged = errors.New("it is damaged")

// saved is a policy's state. It is written as the Runner's identity, then gzip of one line of JSON and the pages.
type saved struct {
	Seed      uint64          `json:"seed"`
	Kills     int             `json:"kills,omitzero"`
	Timeouts  int             `json:"timeouts,omitzero"`
	Script    quickjs.State   `json:"script,omitzero"`
	Module    wasmguest.State `json:"module,omitzero"`
	Directive []byte          `json:"directive,omitzero"`
	pages     []byte
}

func (s *saved) encode(identity []byte) ([]byte, error) {
	header, err := json.Marshal(s, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	if len(header) >= maxSavedHeader {
		return nil, fmt.Errorf("a policy has more than %d bytes of state outside its memory", maxSavedHeader)
	}
	out := bytes.NewBuffer(identity)
	w, _ := gzip.NewWriterLevel(out, gzip.BestSpeed) // The level is valid, and a Buffer takes every write.
	_, _ = w.Write(append(header, '\n'))
	_, _ = w.Write(s.pages)
	err = w.Close()
	return out.Bytes(), err
}

func decodeSaved(data, identity []byte, maxPages int) (*saved, error) {
	packed, ok := bytes.CutPrefix(data, identity)
	if !ok {
		return nil, errors.New("it is from another engine, program or limit")
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, errDamaged
	}
	limit := maxSavedHeader + maxPages
	plain, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(plain) > limit {
		return nil, errors.New("it is larger than the policy's memory can be")
	}
	header, pages, _ := bytes.Cut(plain, []byte("\n"))
	s := &saved{pages: pages}
	if err != nil || len(header) >= maxSavedHeader || json.Unmarshal(header, s) != nil ||
		s.Kills < 0 || s.Kills > maxRestartsInARow || s.Timeouts < 0 || s.Timeouts >= maxTimeoutsInARow {
		return nil, errDamaged
	}
	return s, nil
}

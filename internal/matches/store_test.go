package matches_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
)

// memory stands where PostgreSQL does, so that these tests can run on a fake clock and fail it at will.
type memory struct {
	mu       sync.Mutex
	epoch    int64
	down     error
	roster   matches.Roster
	snapshot []byte
	chunks   map[int64]string
	end      *matches.Ending
	versions []matches.PolicyVersion
	code     map[int]policyrunner.Program
}

func (m *memory) with(fn func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	fn()
}

func (m *memory) record() (lines []string) {
	m.with(func() {
		for _, first := range slices.Sorted(maps.Keys(m.chunks)) {
			lines = append(lines, strings.Fields(m.chunks[first])...)
		}
	})
	return lines
}

func (m *memory) saved() (snapshot matches.Snapshot) {
	m.with(func() {
		if m.snapshot != nil {
			if err := json.Unmarshal(m.snapshot, &snapshot); err != nil {
				panic(err)
			}
		}
	})
	return snapshot
}

func (m *memory) ended() (end *matches.Ending) {
	m.with(func() { end = m.end })
	return end
}

type holding struct {
	*memory
	heldAt int64
}

func (h holding) Roster(context.Context) (roster matches.Roster, err error) {
	h.with(func() {
		roster, err = h.roster, h.down
		roster.Seats = slices.Clone(roster.Seats)
		roster.Seats[0].NewestPolicy = len(h.versions)
	})
	return roster, err
}

func (h holding) Save(_ context.Context, c matches.Checkpoint) (revision int64, err error) {
	h.with(func() {
		if err = h.down; h.heldAt != h.epoch {
			err = matches.ErrGone
		}
		if err != nil {
			return
		}
		h.snapshot, err = json.Marshal(c.Snapshot)
		h.chunks[c.First], h.end, revision = string(c.Entries), c.End, h.roster.Revision
	})
	return revision, err
}

func (h holding) Library(string, string) matches.Library { return h.memory }

func (m *memory) Versions(context.Context) (all []matches.PolicyVersion, _ error) {
	m.with(func() { all = slices.Clone(m.versions) })
	slices.Reverse(all)
	return all, nil
}

func (m *memory) Artifact(_ context.Context, version int) (a policyrunner.Program, _ error) {
	m.with(func() { a = m.code[version] })
	return a, nil
}

func (m *memory) Add(_ context.Context, a policyrunner.Program, hash string, probe matches.Verdict) (version int, _ error) {
	m.with(func() {
		version = len(m.versions) + 1
		m.versions = append(m.versions, matches.PolicyVersion{PolicyHash: hash, Probe: probe, Status: matches.PolicyStatus{Version: version}})
		m.code[version] = a
		m.roster.Revision++
	})
	return version, nil
}

func (m *memory) Note(_ context.Context, status matches.PolicyStatus, probe matches.Verdict) error {
	m.with(func() {
		v := &m.versions[status.Version-1]
		if v.Status = status; v.Probe == matches.Pending {
			v.Probe = probe
		}
	})
	return nil
}

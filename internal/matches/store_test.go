package matches_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matches"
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
	code     map[int]matches.SavedPolicy
	turn     int
	proposed *matches.SavedPolicy
	memories map[matches.SeatID][]byte
	// sleep is that of the last save.
	sleep time.Duration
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
		roster.Seats[0].PolicyTurn = h.turn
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
		if h.sleep = c.Sleep; len(c.Memories) > 0 {
			h.memories = c.Memories
		}
		h.chunks[c.First], h.end, revision = string(c.Entries), c.End, h.roster.Revision
	})
	return revision, err
}

func (h holding) Memory(_ context.Context, seat matches.SeatID) (memory []byte, _ error) {
	h.with(func() { memory = h.memories[seat] })
	return memory, nil
}

func (m *memory) Propose(_ context.Context, p matches.SavedPolicy, _ matches.Verdict) (*matches.Approval, error) {
	m.with(func() { m.proposed = &p })
	return &matches.Approval{ID: "ap_1", Kind: matches.DeployApproval, Status: matches.Awaited}, nil
}

func (h holding) Library(matches.Occupant) matches.Library { return h.memory }

func (m *memory) Versions(context.Context) (all []matches.PolicyVersion, _ error) {
	m.with(func() { all = slices.Clone(m.versions) })
	slices.SortFunc(all, func(a, b matches.PolicyVersion) int { return b.Turn - a.Turn })
	return all, nil
}

func (m *memory) Policy(_ context.Context, version int) (p matches.SavedPolicy, _ error) {
	m.with(func() { p = m.code[version] })
	return p, nil
}

func (m *memory) Choose(_ context.Context, p matches.SavedPolicy, probe matches.Verdict) (v matches.PolicyVersion, _ error) {
	m.with(func() {
		if p.Version == 0 {
			m.versions = append(m.versions, v)
			p.Version = len(m.versions)
		}
		m.turn++
		m.roster.Revision++
		v = matches.PolicyVersion{Turn: m.turn, PolicyHash: p.PolicyHash, Probe: probe, Foreign: p.Foreign, Status: matches.PolicyStatus{Version: p.Version}}
		m.versions[p.Version-1], m.code[p.Version] = v, p
	})
	return v, nil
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

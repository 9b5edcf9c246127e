package matches

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
)

const (
	viewsPerSecond = 10
	maxViewBytes   = 256 << 10
	// watchLinger keeps the game rendering between two calls of a watcher.
	watchLinger = 5 * time.Second
	// A late stream loses its oldest shots when the store is away for long, and all but the last
	// in each save once a lockstep holder has stored this much of one view.
	maxUnsavedViewBytes, maxKeptViewBytes = 4 << 20, 256 << 20
)

// Shot is a guarded view of one side, or the observer's.
type Shot struct {
	// Serial rises through the match.
	Serial int64 `json:"serial"`
	Tick   int64 `json:"tick"`
	// Millis is when it came, on its holder's clock. Only differences count.
	Millis int64          `json:"millis"`
	View   jsontext.Value `json:"view,omitzero"`
}

// view is one standing request for views. The observer's team is "", and the debug view's is debugKey.
type view struct {
	asked bool
	// recorded means that a late stream wants every shot stored, and until that a live one wants the newest.
	recorded bool
	until    time.Time

	latest  Shot
	changed chan struct{}
	unsaved []Shot
	// bytes are those of the unsaved shots, and total those of all.
	bytes, total int
}

func (m *Match) view(team string) *view {
	if m.views[team] == nil {
		m.views[team] = &view{changed: make(chan struct{})}
	}
	return m.views[team]
}

func (m *Match) viewSchema(team string) (output string, node *manifest.Node) {
	if team == "" {
		return "observer", m.cfg.Manifest.Observer
	}
	return "view", m.cfg.Manifest.View
}

// reconcileViews has the game render a view exactly while someone wants it.
func (m *Match) reconcileViews() {
	for team, v := range m.views {
		watched := time.Now().Before(v.until)
		if watched {
			m.alarm.ringBy(v.until)
		}
		if wanted := watched || v.recorded; wanted != v.asked {
			var every int64
			if v.asked, v.latest.View = wanted, nil; wanted {
				every = int64((m.cfg.Manifest.TickRate + viewsPerSecond - 1) / viewsPerSecond)
			}
			if team == debugKey {
				m.link.send(&pb.Command{Kind: &pb.Command_WatchDebug{WatchDebug: &pb.WatchDebug{Every: every}}})
			} else {
				m.link.send(&pb.Command{Kind: &pb.Command_Watch{Watch: &pb.Watch{Team: team, Every: every}}})
			}
		}
	}
}

func (m *Match) recordViews(teams []string) {
	for _, team := range teams {
		m.view(team)
	}
	for team, v := range m.views {
		was := v.recorded
		if v.recorded = slices.Contains(teams, team); v.recorded && !was && v.latest.View != nil {
			m.keepShot(v)
		}
	}
	m.reconcileViews()
}

func (m *Match) watched() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(m.views)), func(v *view) bool { return time.Now().Before(v.until) })
}

func (m *Match) takeView(tick int64, sent *pb.View) {
	if sent.GetDebug() {
		m.takeDebugView(tick, sent.GetData())
		return
	}
	v := m.views[sent.GetTeam()]
	output, node := m.viewSchema(sent.GetTeam())
	if v == nil || !v.asked || node == nil || sent.GetTeam() == debugKey {
		return
	}
	clean, violation := node.Clean(make([]byte, 0, len(sent.GetData())), []byte(sent.GetData()))
	if violation == nil && len(clean) > maxViewBytes {
		violation = &manifest.Violation{Code: "too_long", Expected: "256 KiB at most"}
	}
	if violation != nil {
		m.withhold(output, SeatID{Team: sent.GetTeam()}, tick, violation)
		return
	}
	m.show(v, tick, clean)
}

func (m *Match) show(v *view, tick int64, data []byte) {
	if bytes.Equal(data, v.latest.View) {
		return
	}
	v.latest = Shot{Serial: max(v.latest.Serial, m.cfg.Epoch<<32) + 1, Tick: tick, Millis: time.Now().UnixMilli(), View: data}
	close(v.changed)
	if v.changed = make(chan struct{}); v.recorded {
		m.keepShot(v)
	}
}

func (m *Match) keepShot(v *view) {
	v.unsaved, v.bytes, v.total = append(v.unsaved, v.latest), v.bytes+len(v.latest.View), v.total+len(v.latest.View)
	for len(v.unsaved) > 1 && (v.bytes > maxUnsavedViewBytes || m.cfg.Lockstep && v.total > maxKeptViewBytes) {
		v.unsaved, v.bytes = v.unsaved[1:], v.bytes-len(v.unsaved[0].View)
	}
	m.saveSoon()
}

// unsavedViews has a live stream's last shot too at the end, when its watcher may be between two calls.
func (m *Match) unsavedViews() map[string][]Shot {
	all := map[string][]Shot{}
	for team, v := range m.views {
		if len(v.unsaved) > 0 {
			all[team] = v.unsaved
		} else if m.ending != nil && team != debugKey && !v.recorded && v.latest.View != nil {
			all[team] = []Shot{v.latest}
		}
	}
	return all
}

func (m *Match) trimViews(stored map[string][]Shot) {
	for team, shots := range stored {
		v, last := m.views[team], shots[len(shots)-1].Serial
		for len(v.unsaved) > 0 && v.unsaved[0].Serial <= last {
			v.unsaved, v.bytes = v.unsaved[1:], v.bytes-len(v.unsaved[0].View)
		}
	}
}

// WatchRequest waits for a view that is newer than a serial. The caller has checked that the match has that view.
type WatchRequest struct {
	Team          string
	After, Millis int64
}

// Watch returns the newest shot, or one with no view if none came in time.
func (m *Match) Watch(ctx context.Context, req WatchRequest) (Shot, error) {
	if req.Team == debugKey {
		return Shot{}, errNoSuchView
	}
	return m.watch(ctx, req)
}

func (m *Match) watch(ctx context.Context, req WatchRequest) (shot Shot, err error) {
	length := time.Duration(req.Millis) * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	for err == nil && shot.View == nil {
		var changed <-chan struct{}
		if err = m.do(func() {
			v := m.view(req.Team)
			if v.until, changed = time.Now().Add(length+watchLinger), v.changed; v.latest.Serial > req.After {
				shot = v.latest
			}
			m.reconcileViews()
		}); err == nil && shot.View == nil {
			err = m.await(ctx, changed)
		}
	}
	return shot, goneOr(err, nil)
}

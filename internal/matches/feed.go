package matches

import (
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
)

// feed is a seat's standing request for observations. In lockstep each of them is a decision.
type feed struct {
	every  int64 // 0 while there is no request
	detail []string
	ref    string
	// run is shared by requests that replaced one another, since an open decision outlives a replacement.
	run string
	// latest is the newest observation that has not been thought on, or the open decision.
	latest *sight
}

// sight is an observation as the game sent it: not yet guarded.
type sight struct {
	data     string
	tick     int64
	decision int64
	// directive is set as it is handed to the policy.
	directive []byte
	// memory, in place of the rest, asks the policy for its state.
	memory chan<- []byte
}

// wantedFeed says how often the seat needs observations that nobody asks for one by one.
func (m *Match) wantedFeed(s *seat) (every int64, detail []string) {
	switch {
	case !s.automated() || m.standings.out(s.id.Team):
		return 0, nil
	case s.policyActs():
		return int64(m.cfg.Manifest.ThinkEvery()), s.policy.Detail
	case m.cfg.Lockstep && s.Controller == Agent && !s.resuming() && s.awaited():
		detail, _ = m.cfg.Manifest.Detail(s.id.Role, nil)
		return 1, detail
	default:
		return 0, nil
	}
}

// awaited reports whether a lockstep game should wait for the agent itself. An open decision is how it pauses.
func (s *seat) awaited() bool {
	if s.present() {
		return settings.Grants(s.Settings, settings.Act)
	}
	return s.whenAbsent() == settings.AbsentPause
}

func (m *Match) setFeed(s *seat, every int64, detail []string) {
	f := &s.feed
	if every == 0 || !m.cfg.Lockstep {
		f.latest = nil
	}
	if f.every <= 0 {
		f.run = m.newRef()
	}
	f.every, f.detail, f.ref = every, detail, f.run+m.newRef()
	m.link.send(&pb.Command{Kind: &pb.Command_Observe{Observe: &pb.Observe{
		Seat: s.id.Proto(), Ref: f.ref, Standing: true, Every: every, Detail: detail,
	}}})
	s.wake()
}

// take keeps an observation if it belongs to the feed.
func (f *feed) take(o *pb.Observation, tick int64, lockstep bool) bool {
	ours := o.GetRef() == f.ref
	if lockstep {
		ours = o.GetDecision() > 0 && strings.HasPrefix(o.GetRef(), f.run)
	}
	if f.every == 0 || !ours {
		return false
	}
	f.latest = &sight{data: o.GetData(), tick: tick, decision: o.GetDecision()}
	return true
}

// turn returns the decision that awaits the agent itself, if there is one.
func (m *Match) turn(s *seat) *sight {
	if !m.cfg.Lockstep || s.policyActs() {
		return nil
	}
	return s.feed.latest
}

// decision is the number of the turn that awaits the agent itself, or 0.
func (s *seat) decision() int64 {
	if s.feed.latest == nil || s.policyActs() {
		return 0
	}
	return s.feed.latest.decision
}

// answer closes the seat's open decision.
func (m *Match) answer(s *seat, intents []string) {
	m.link.send(&pb.Command{Kind: &pb.Command_Answer{Answer: &pb.Answer{
		Seat: s.id.Proto(), Decision: s.feed.latest.decision, Intents: intents,
	}}})
	s.feed.latest = nil
}

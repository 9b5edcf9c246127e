package matches

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
)

var (
	sources     = []string{sourceAgent, sourcePolicy, Bot, "fallback", sourceOwner}
	inputCodes  = []string{"", string(refusedByGame), string(expired), string(gameOver)}
	controllers = []string{Agent, Policy, Human, Bot, None}
	drivers     = []string{driverLive, Policy, Bot, driverHeld, driverPaused, Human, None}
	outcomes    = []string{Running, Win, Loss, Draw}
)

// checkFrame finds the faults that make a frame unreadable. Game data that fails its schema is not
// among them: that is withheld, and the rest of the frame stands.
func (m *Match) checkFrame(f *pb.Frame) error {
	if last := m.link.frames.tick; f.GetTick() < last || f.GetTick() > maxNumber {
		return fmt.Errorf("tick %d must be at least the last frame's, %d, and below 2^53", f.GetTick(), last)
	}
	if job := m.cfg.Job; job != nil && f.GetTick() > job.MaxTicks {
		return fmt.Errorf("tick %d is past the job's max_ticks, %d", f.GetTick(), job.MaxTicks)
	} else if f.GetTruncated() && (job == nil || f.GetTick() != job.MaxTicks) {
		return errors.New("only a job's frame at max_ticks can be truncated")
	}
	for i, entry := range f.GetEntries() {
		if err := m.checkEntry(entry, f.GetTick()); err != nil {
			return fmt.Errorf("entries[%d]: %w", i, err)
		}
	}
	for i, o := range f.GetObservations() {
		if err := m.checkSeat(o.GetSeat()); err != nil {
			return fmt.Errorf("observations[%d]: %w", i, err)
		}
	}
	for i, e := range f.GetEvents() {
		if err := m.checkSeat(e.GetSeat()); err != nil {
			return fmt.Errorf("events[%d]: %w", i, err)
		}
	}
	switch episode := f.GetEpisode(); {
	case m.cfg.Persistent != nil && len(f.GetOutcomes()) > 0 && !f.GetTruncated():
		return errors.New("a persistent match has no outcomes")
	case m.cfg.Persistent == nil && (episode != nil || f.GetCheckpoint() != nil):
		return errors.New("only a persistent match has checkpoints and episodes")
	case episode != nil && (episode.GetNumber() < 1 || episode.GetNumber() > maxNumber):
		return errors.New("episodes are numbered from 1")
	}
	return errors.Join(m.checkOutcomes("outcomes", f.GetOutcomes()), m.checkOutcomes("episode.teams", f.GetEpisode().GetTeams()))
}

func (m *Match) checkOutcomes(field string, all []*pb.TeamOutcome) error {
	for i, o := range all {
		if err := errors.Join(oneOf("team", o.GetTeam(), m.standings.teams()), oneOf("outcome", o.GetOutcome(), outcomes)); err != nil {
			return fmt.Errorf("%s[%d]: %w", field, i, err)
		}
	}
	return nil
}

func (m *Match) checkEntry(entry *pb.Entry, frameTick int64) error {
	if entry.GetTick() < 0 || entry.GetTick() > frameTick {
		return fmt.Errorf("tick %d must be from 0 to the frame's, %d", entry.GetTick(), frameTick)
	}
	if in := entry.GetInput(); in != nil {
		return errors.Join(m.checkSeat(in.GetSeat()), oneOf("source", in.GetSource(), sources), oneOf("code", in.GetCode(), inputCodes))
	}
	if state := entry.GetSeat(); state != nil {
		_, err := settings.Check(m.cfg.Manifest, state.GetSettings())
		return errors.Join(m.checkSeat(state.GetSeat()), oneOf("controller", state.GetController(), controllers), oneOf("driver", state.GetDriver(), drivers), err)
	}
	switch kind := entry.GetKind().(type) {
	case *pb.Entry_Sequence:
		return errors.Join(m.checkSeat(kind.Sequence.GetSeat()), oneOf("state", kind.Sequence.GetState(), sequenceStates))
	case *pb.Entry_Ruling:
		if id := kind.Ruling.GetId(); id < 1 || id > int64(len(m.rulings)) {
			return fmt.Errorf("there is no ruling %d", id)
		}
	case *pb.Entry_Digest:
		if len(kind.Digest) == 0 || len(kind.Digest) > 64 || strings.Trim(kind.Digest, "0123456789abcdefABCDEF") != "" {
			return errors.New("a digest is 1 to 64 hex digits")
		}
	default:
		return errors.New("it needs an input, a seat, a sequence, a ruling or a digest")
	}
	return nil
}

func (m *Match) checkSeat(s *pb.Seat) error {
	if m.byID[SeatOf(s)] == nil {
		return fmt.Errorf("the match has no seat with team %.48q and role %.48q", s.GetTeam(), s.GetRole())
	}
	return nil
}

func oneOf(field, value string, allowed []string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf(`%s %.48q must be one of "%s"`, field, value, strings.Join(allowed, `", "`))
}

package matches

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
)

const (
	maxCheckpointBytes = 2 << 20
	// A larger report reaches only the studio.
	maxEpisodeReport = 8000
	// Past this many unsaved ones, frames wait in the game.
	maxUnsavedMarks = 16
)

// SavedWorld is a game's own checkpoint.
type SavedWorld struct {
	Tick int64
	// First is the index of the first entry of the record that follows it.
	First int64
	*pb.Checkpoint
}

// EpisodeNews is what an agent is told when an episode closes.
type EpisodeNews struct {
	Number int64          `json:"number"`
	Report jsontext.Value `json:"report,omitzero"`
}

// world is what a persistent match has yet to store.
type world struct {
	checkpoints []SavedWorld
	episodes    []*pb.Episode
}

func (w *world) full() bool { return len(w.checkpoints)+len(w.episodes) >= maxUnsavedMarks }

func (w *world) trim(stored Checkpoint) {
	w.checkpoints, w.episodes = slices.Clone(w.checkpoints[len(stored.Worlds):]), slices.Clone(w.episodes[len(stored.Episodes):])
}

// takeCheckpoint keeps a checkpoint that is whole. A damaged one must not push a good one out.
func (m *Match) takeCheckpoint(tick int64, c *pb.Checkpoint) {
	switch sum := sha256.Sum256(c.GetData()); {
	case len(c.GetData()) > maxCheckpointBytes:
		m.withhold("checkpoint", SeatID{}, tick, &manifest.Violation{Code: "too_long", Expected: "2 MiB at most"})
	case len(c.GetData()) == 0 || !strings.EqualFold(hex.EncodeToString(sum[:]), c.GetSha256()):
		m.withhold("checkpoint", SeatID{}, tick, &manifest.Violation{Code: "damaged", Expected: "data that has the stated SHA-256"})
	default:
		m.world.checkpoints = append(m.world.checkpoints, SavedWorld{Tick: tick, First: m.record.stored + m.record.count, Checkpoint: c})
		m.saveUnlessFailing()
	}
}

func (m *Match) takeEpisode(tick int64, sent *pb.Episode) {
	episode := &pb.Episode{Number: sent.GetNumber(), Tick: tick}
	for _, team := range sent.GetTeams() {
		report := m.cleanReport(team, tick)
		episode.Teams = append(episode.Teams, &pb.TeamOutcome{Team: team.GetTeam(), Outcome: Running, Report: report})
		news := &EpisodeNews{Number: episode.GetNumber()}
		if report != "" && len(report) <= maxEpisodeReport {
			news.Report = jsontext.Value(report)
		}
		for _, s := range m.seats {
			if s.id.Team == team.GetTeam() && s.Controller == Agent {
				s.episode = news
				s.wake()
			}
		}
	}
	m.world.episodes = append(m.world.episodes, episode)
	m.saveUnlessFailing()
}

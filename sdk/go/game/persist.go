package game

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

const maxCheckpointBytes = 2 << 20

func multiple(tick, of int64) bool { return of > 0 && tick%of == 0 }

func digestOf(d Digester) string { return fmt.Sprintf("%016x", d.Digest()) }

func checksum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func (m *Match) recordDigest() {
	if d, ok := m.adapter.(Digester); ok && multiple(m.tick, m.created.GetMatch().GetDigestTicks()) {
		m.draft.entry(&seatlinev1.Entry{Tick: m.tick, Kind: &seatlinev1.Entry_Digest{Digest: digestOf(d)}})
	}
}

func (m *Match) closeEpisode() {
	length := m.created.GetMatch().GetPersistent().GetEpisodeTicks()
	if !multiple(m.tick, length) {
		return
	}
	episode := &seatlinev1.Episode{Number: m.tick / length, Tick: m.tick}
	for _, t := range m.teams {
		episode.Teams = append(episode.Teams, &seatlinev1.TeamOutcome{Team: t.name, Outcome: string(Running), Report: m.report(t)})
	}
	m.draft.room(episode).Episode = episode
}

// checkpoint saves the game if that is due. A save that fails costs only a longer rebuild, so the world goes on.
func (m *Match) checkpoint() {
	match := m.created.GetMatch()
	saver, ok := m.adapter.(Saver)
	if !ok || !multiple(m.tick, cmp.Or(match.GetPersistent().GetCheckpointTicks(), 60*int64(match.GetTickRate()))) {
		return
	}
	data, err := saver.Save()
	if err == nil && len(data) > maxCheckpointBytes {
		err = fmt.Errorf("it takes %d bytes, and the most is %d", len(data), maxCheckpointBytes)
	}
	if err != nil {
		m.log.Error("Save failed, so this checkpoint is left out", "tick", m.tick, "error", err)
		return
	}
	// The frame is kept for a while, and the adapter may use its buffer again.
	checkpoint := &seatlinev1.Checkpoint{Data: bytes.Clone(data), Sha256: checksum(data)}
	m.draft.room(checkpoint).Checkpoint = checkpoint
	m.draft.cut()
	for _, s := range m.seats {
		m.echo(s, cmp.Or(s.echoed, s.granted))
	}
}

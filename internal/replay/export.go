package replay

import (
	"bufio"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/sdk/go/game"
)

const bufferBytes = 64 << 10

var errRolled = fault.New(fault.Conflict, "the match's window rolled past the export; export it again, or keep more checkpoints")

// export is one match's, from the entry first up to the entry end.
type export struct {
	rows       *db.Queries
	match      string
	first, end int64
	// record, in place of rows, is all of the entries.
	record string
	out    *bufio.Writer // It keeps its first error, and every later write returns that.
}

// Export writes a match's replay. It holds one page of the record or one checkpoint at a time.
func Export(ctx context.Context, s *lobby.Service, t store.Tenant, id string, to io.Writer) error {
	e := export{rows: s.Store.For(t), match: id, out: bufio.NewWriterSize(to, bufferBytes)}
	row, err := e.rows.GetMatch(ctx, id)
	if store.IsNotFound(err) {
		return lobby.ErrNotFound
	} else if err != nil {
		return err
	}
	version, err := s.Tenants.Version(ctx, t, row.Game, row.Version)
	if err != nil {
		return err
	}
	match, snapshot, err := lobby.Describe(version.Manifest, row)
	if err != nil {
		return err
	}
	if len(match.GetTeams()) == 0 {
		match.Teams = version.Manifest.Teams.Values
	}
	kept, err := e.rows.ListCheckpoints(ctx, id)
	if err != nil {
		return err
	}
	// Those that were stored after the snapshot was read lie past the replay's end.
	kept = slices.DeleteFunc(kept, func(c db.ListCheckpointsRow) bool { return c.Tick > snapshot.FrameTick || c.First > snapshot.Entries })
	slices.Reverse(kept)
	if e.end = snapshot.Entries; len(kept) > 0 {
		e.first = kept[0].First
	}
	return e.write(ctx, match, snapshot, kept)
}

// Write is Export for a match that is not stored. Its record has an entry a line.
func Write(match *pb.Match, snapshot matches.Snapshot, record []byte, to io.Writer) error {
	return export{record: string(record), out: bufio.NewWriterSize(to, bufferBytes)}.write(context.Background(), match, snapshot, nil)
}

func (e export) write(ctx context.Context, match *pb.Match, snapshot matches.Snapshot, kept []db.ListCheckpointsRow) error {
	head, err := json.Marshal(header(match, snapshot), json.Deterministic(true))
	if err != nil {
		return err
	}
	_, _ = e.out.Write(head[:len(head)-1])
	if err := e.writeCheckpoints(ctx, kept); err != nil {
		return err
	}
	if err := e.writeRecord(ctx); err != nil {
		return err
	}
	_, _ = e.out.WriteString("}\n")
	return e.out.Flush()
}

func header(match *pb.Match, snapshot matches.Snapshot) game.ReplayHeader {
	setup := game.SetupOf(match)
	h := game.ReplayHeader{
		Format: game.ReplayFormat, Version: game.ReplayVersion, Game: match.GetGame(), GameVersion: match.GetVersion(), Match: match.GetId(),
		Seed: setup.Seed, Options: setup.Options, Teams: setup.Teams, Alliances: setup.Alliances, Persistent: setup.Persistent,
		Ticks: snapshot.FrameTick, Outcomes: map[string]game.Outcome{}, Ranks: map[string]int{}, Disposition: "open", Incomplete: snapshot.Incomplete,
	}
	for _, team := range h.Teams {
		h.Outcomes[team] = game.Running
	}
	for _, team := range snapshot.Standings {
		h.Outcomes[team.Team] = game.Outcome(team.Outcome)
	}
	if result := match.GetResult(); result != nil {
		h.Disposition = result.GetDisposition()
	}
	for _, team := range match.GetResult().GetTeams() {
		if team.GetRank() > 0 {
			h.Ranks[team.GetTeam()] = int(team.GetRank())
		}
	}
	return h
}

// list writes a member whose value is an array, an item a line.
func (e export) list(name string, fill func(item func(format string, args ...any) error) error) error {
	fmt.Fprintf(e.out, ",\n%q:[", name)
	separator := "\n"
	err := fill(func(format string, args ...any) error {
		_, _ = e.out.WriteString(separator)
		separator = ",\n"
		_, err := fmt.Fprintf(e.out, format, args...)
		return err
	})
	if err != nil {
		return err
	}
	return e.out.WriteByte(']')
}

// writeCheckpoints gives each as it is stored. Its reader checks the SHA-256.
func (e export) writeCheckpoints(ctx context.Context, kept []db.ListCheckpointsRow) error {
	return e.list("checkpoints", func(item func(string, ...any) error) error {
		for _, c := range kept {
			row, err := e.rows.GetCheckpoint(ctx, db.GetCheckpointParams{Match: e.match, Tick: c.Tick})
			if store.IsNotFound(err) {
				return errRolled
			} else if err != nil {
				return err
			}
			if err := item(`{"tick":%d,"sha256":%q,"data":"%s"}`, c.Tick, strings.ToLower(row.Sha256), base64.StdEncoding.EncodeToString(row.Data)); err != nil {
				return err
			}
		}
		return nil
	})
}

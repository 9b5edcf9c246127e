package lobby

import (
	"bytes"
	"context"
	"errors"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Attach fences the process that plays a match's game, and returns what the next needs to rebuild it.
func (s *Service) Attach(ctx context.Context, t store.Tenant, id string) (*pb.AttachMatchResponse, error) {
	row, _, err := s.find(ctx, t, id)
	if err != nil {
		return nil, err
	}
	if row.Hosted {
		return nil, fault.New(fault.Conflict, "the service itself plays a hosted match's game")
	}
	attached := &pb.AttachMatchResponse{}
	var revision int64
	if err := s.Store.Tx(ctx, t, func(q *db.Queries) (err error) {
		if revision, err = revise(ctx, q, id); err == nil {
			attached.Attachment, err = q.RaiseAttachment(ctx, id)
		}
		return err
	}); err != nil {
		return nil, err
	}
	// Once a holder knows of it, the old process's last frame is stored, and no other can follow.
	if err := s.Commanders.Holders.Sync(ctx, t, id, revision); err != nil {
		return nil, err
	}
	if row, _, err = s.find(ctx, t, id); err != nil {
		return nil, err
	}
	snapshot, err := Snapshot(row)
	if err != nil {
		return nil, err
	}
	if attached.Match, err = s.Get(ctx, t, id); err != nil {
		return nil, err
	}
	attached.Match.Tick, attached.Seq, attached.Incomplete = snapshot.FrameTick, snapshot.Seq, snapshot.Incomplete
	return attached, nil
}

// Checkpoints lists a match's, newest first, without their data.
func (s *Service) Checkpoints(ctx context.Context, t store.Tenant, id string) (all []*pb.StoredCheckpoint, err error) {
	if _, _, err := s.find(ctx, t, id); err != nil {
		return nil, err
	}
	rows, err := s.Store.For(t).ListCheckpoints(ctx, id)
	for _, row := range rows {
		all = append(all, &pb.StoredCheckpoint{Tick: row.Tick, Bytes: row.Bytes, Checkpoint: &pb.Checkpoint{Sha256: row.Sha256}})
	}
	return all, err
}

// Checkpoint returns one as it is stored. Its reader checks the digest.
func (s *Service) Checkpoint(ctx context.Context, t store.Tenant, id string, tick int64) (matches.SavedWorld, error) {
	row, err := s.Store.For(t).GetCheckpoint(ctx, db.GetCheckpointParams{Match: id, Tick: tick})
	if store.IsNotFound(err) {
		err = fault.New(fault.NotFound, "this key's environment has no such match, or it keeps no checkpoint at that tick")
	}
	return matches.SavedWorld{Tick: tick, First: row.First, Checkpoint: &pb.Checkpoint{Data: row.Data, Sha256: row.Sha256}}, err
}

// Episodes returns a match's episodes that are numbered below a number, newest first.
func (s *Service) Episodes(ctx context.Context, t store.Tenant, id string, below int64, limit int32) (all []*pb.Episode, err error) {
	if _, _, err := s.find(ctx, t, id); err != nil {
		return nil, err
	}
	rows, err := s.Store.For(t).ListEpisodes(ctx, db.ListEpisodesParams{Match: id, Below: below, PageSize: limit})
	for _, row := range rows {
		episode := &pb.Episode{}
		all, err = append(all, episode), errors.Join(err, protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(row, episode))
	}
	return all, err
}

// saveRecord stores the record's tail, cut at each checkpoint so that the window can roll by whole chunks.
func (h Holding) saveRecord(ctx context.Context, q *db.Queries, c matches.Checkpoint) error {
	rest, first := c.Entries, c.First
	saveUpTo := func(length int) error {
		chunk := db.SaveRecordChunkParams{Match: h.Match, First: first, Entries: string(rest[:length])}
		if rest = rest[length:]; length == 0 {
			return nil
		}
		return q.SaveRecordChunk(ctx, chunk)
	}
	for _, world := range c.Worlds {
		length := 0
		for range world.First - first {
			length += bytes.IndexByte(rest[length:], '\n') + 1
		}
		if err := saveUpTo(length); err != nil {
			return err
		}
		first = world.First
	}
	return saveUpTo(len(rest))
}

// saveWorld stores new checkpoints and episodes, and drops what has left the window.
func (h Holding) saveWorld(ctx context.Context, q *db.Queries, c matches.Checkpoint) error {
	for _, episode := range c.Episodes {
		data, err := protojson.Marshal(episode)
		if err == nil {
			err = q.SaveEpisode(ctx, db.SaveEpisodeParams{Match: h.Match, Number: episode.GetNumber(), Episode: data})
		}
		if err != nil {
			return err
		}
	}
	if len(c.Worlds) == 0 {
		return nil
	}
	for _, w := range c.Worlds {
		if err := q.SaveCheckpoint(ctx, db.SaveCheckpointParams{Match: h.Match, Tick: w.Tick, First: w.First, Data: w.GetData(), Sha256: w.GetSha256()}); err != nil {
			return err
		}
	}
	kept, err := q.ListCheckpoints(ctx, h.Match)
	if err != nil || len(kept) <= c.KeptWorlds {
		return err
	}
	oldest := kept[c.KeptWorlds-1]
	if err := q.DropCheckpoints(ctx, db.DropCheckpointsParams{Match: h.Match, Oldest: oldest.Tick}); err != nil {
		return err
	}
	return q.DropRecordChunks(ctx, db.DropRecordChunksParams{Match: h.Match, Oldest: oldest.First})
}

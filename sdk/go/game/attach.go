package game

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"connectrpc.com/connect/v2"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

var errIncomplete = errors.New("frames were lost, so the record from the seed cannot rebuild the game")

// Attach takes an open match over from the process that played it, which gets [ErrReplaced]. It rebuilds the
// game from its newest whole checkpoint or from its seed, plays the record since, and puts the match on the link.
// A game that differs from its record is a [*Divergence]. After an error the match stays open, with no game.
func (c *Client) Attach(ctx context.Context, matchID string, def Definition) (*Match, error) {
	m, err := c.attach(ctx, matchID, def)
	if err != nil {
		return nil, fmt.Errorf("attach to match %s: %w", matchID, explain(err))
	}
	return m, nil
}

func (c *Client) attach(ctx context.Context, matchID string, def Definition) (*Match, error) {
	if err := def.check(); err != nil {
		return nil, err
	}
	if _, twice := c.attaching.LoadOrStore(matchID, true); twice {
		return nil, errors.New("this client is attaching to it already")
	}
	defer c.attaching.Delete(matchID)
	if c.holds(matchID) {
		return nil, errors.New("this client plays it already; close that Match first")
	}
	res, err := c.Matches.AttachMatch(ctx, &seatlinev1.AttachMatchRequest{Match: matchID})
	if err != nil {
		return nil, err
	}
	match := res.GetMatch()
	m := c.newMatch(&seatlinev1.CreateMatchResponse{Match: match}, def)
	past := Past{
		Seq: res.GetSeq(), Tick: match.GetTick(), Entries: c.record(ctx, matchID, 0),
		EntriesFrom: func(tick int64) iter.Seq2[[]byte, error] { return c.record(ctx, matchID, tick) },
	}
	if m.setup.Persistent {
		past.Checkpoints = c.checkpoints(ctx, matchID)
	}
	if res.GetIncomplete() {
		past.Entries = func(yield func([]byte, error) bool) { yield(nil, errIncomplete) }
	}
	if err := m.resume(ctx, def, past); err != nil {
		return nil, err
	}
	if res.GetIncomplete() {
		m.log.Warn("the record has lost frames; if they came after the checkpoint, only a digest can show it")
	}
	for i, state := range match.GetSeats() {
		m.seats[i].granted = state
	}
	// A human's move need not wait for the service, since lockstep makes no step before Start.
	m.attached, m.started = true, m.lockstep && match.GetState() == "running"
	m.channel.resume(res.GetAttachment(), past.Seq, m.tick)
	return m, c.join(m)
}

// record yields a match's entries from a checkpoint's tick, or with 0 from the oldest that is kept.
func (c *Client) record(ctx context.Context, matchID string, checkpoint int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for req := (&seatlinev1.GetRecordRequest{Match: matchID, Checkpoint: checkpoint}); ; {
			page, err := c.Matches.GetRecord(ctx, req)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, entry := range page.GetEntries() {
				if !yield([]byte(entry), nil) {
					return
				}
			}
			if page.GetNextPageToken() == "" {
				return
			}
			req = &seatlinev1.GetRecordRequest{Match: matchID, PageToken: page.GetNextPageToken()}
		}
	}
}

// checkpoints yields a match's kept checkpoints, newest first, and fetches each only when it is reached.
func (c *Client) checkpoints(ctx context.Context, matchID string) iter.Seq2[Checkpoint, error] {
	return func(yield func(Checkpoint, error) bool) {
		list, err := c.Matches.ListCheckpoints(ctx, &seatlinev1.ListCheckpointsRequest{Match: matchID})
		if err != nil {
			yield(Checkpoint{}, err)
			return
		}
		for _, kept := range list.GetCheckpoints() {
			res, err := c.Matches.GetCheckpoint(ctx, &seatlinev1.GetCheckpointRequest{Match: matchID, Tick: kept.GetTick()})
			if code := connect.CodeOf(err); code == connect.CodeDataLoss || code == connect.CodeNotFound {
				err = damaged(kept.GetTick(), err)
			}
			stored := res.GetCheckpoint().GetCheckpoint()
			if !yield(Checkpoint{Tick: kept.GetTick(), Data: stored.GetData(), SHA256: stored.GetSha256()}, err) {
				return
			}
		}
	}
}

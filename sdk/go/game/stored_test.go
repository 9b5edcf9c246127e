package game_test

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// This file is what the scripted service stores of a match, and the calls that read it.

// stored renders the record as GetRecord does.
func (r remote) stored() (lines []string) {
	for _, e := range gather(r.frames, (*pb.Frame).GetEntries) {
		add := func(seat *pb.Seat, rest ...any) {
			line, _ := json.Marshal(append([]any{e.GetTick(), seat.GetTeam(), seat.GetRole()}, rest...))
			lines = append(lines, string(line))
		}
		switch in, state := e.GetInput(), e.GetSeat(); {
		case e.GetTick() < r.keptFrom:
		case state != nil:
			add(state.GetSeat(), "seat", map[string]string{"controller": state.GetController(), "driver": state.GetDriver()})
		case e.GetDigest() != "":
			add(nil, "digest", e.GetDigest())
		case e.GetRuling() != nil:
			kind, by, teams := "end", "", map[string]any{}
			for _, o := range e.GetRuling().GetTeams() {
				if teams[o.GetTeam()] = (map[string]any{"outcome": o.GetOutcome(), "rank": o.GetRank()}); o.GetForfeited() {
					kind, by = "forfeit", o.GetTeam()
				}
			}
			add(&pb.Seat{Team: by}, kind, teams)
		case in != nil && (in.GetCode() == "" || in.GetCode() == "game"):
			add(in.GetSeat(), "intent", jsontext.Value(in.GetIntent()), in.GetSource())
			if in.GetCode() == "game" {
				add(in.GetSeat(), "refused", in.GetGameCode())
			}
		}
	}
	return lines
}

func entries(lines ...string) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for _, line := range lines {
			if !yield([]byte(line), nil) {
				return
			}
		}
	}
}

// checkpoints is newest first.
func (r remote) checkpoints() (kept []*pb.StoredCheckpoint) {
	for _, f := range slices.Backward(r.frames) {
		if f.GetCheckpoint() != nil && f.GetTick() >= r.keptFrom {
			kept = append(kept, &pb.StoredCheckpoint{Tick: f.GetTick(), Checkpoint: f.GetCheckpoint()})
		}
	}
	return kept
}

func (s *service) AttachMatch(_ context.Context, req *pb.AttachMatchRequest) (res *pb.AttachMatchResponse, _ error) {
	s.remote(req.GetMatch()).with(func(r *remote) {
		r.attachment++
		r.newEpoch(start())
		match := proto.CloneOf(r.match)
		match.Tick, match.State = r.frames[len(r.frames)-1].GetTick(), "running"
		res = &pb.AttachMatchResponse{Match: match, Attachment: r.attachment, Seq: r.durable, Incomplete: r.skipped}
	})
	return res, nil
}

// GetRecord gives three entries a page.
func (s *service) GetRecord(_ context.Context, req *pb.GetRecordRequest) (*pb.GetRecordResponse, error) {
	r := s.remote(req.GetMatch()).now()
	all := r.stored()
	r.keptFrom = max(r.keptFrom, req.GetCheckpoint())
	at := len(all) - len(r.stored())
	if req.GetPageToken() != "" {
		at, _ = strconv.Atoi(req.GetPageToken())
	}
	res := &pb.GetRecordResponse{Entries: all[at:min(at+3, len(all))]}
	if at+3 < len(all) {
		res.NextPageToken = strconv.Itoa(at + 3)
	}
	return res, nil
}

func (s *service) ListCheckpoints(_ context.Context, req *pb.ListCheckpointsRequest) (*pb.ListCheckpointsResponse, error) {
	return &pb.ListCheckpointsResponse{Checkpoints: s.remote(req.GetMatch()).now().checkpoints()}, nil
}

func (s *service) GetCheckpoint(_ context.Context, req *pb.GetCheckpointRequest) (*pb.GetCheckpointResponse, error) {
	kept := s.remote(req.GetMatch()).now().checkpoints()
	return &pb.GetCheckpointResponse{Checkpoint: kept[slices.IndexFunc(kept, func(c *pb.StoredCheckpoint) bool { return c.GetTick() == req.GetTick() })]}, nil
}

func (s *service) wantedSince(told int) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.wanted[told:]
}

// want wakes the match, and names it to every listener.
func (r *remote) want(commands ...*pb.Command) {
	r.with(func(r *remote) {
		r.newEpoch(commands...)
		r.service.wanted = append(r.service.wanted, r.match.GetId())
	})
}

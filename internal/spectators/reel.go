package spectators

import (
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
)

// keyframeEvery bounds the harm of a reader's mistake in applying a delta.
const keyframeEvery = 100

// reel turns shots into events. It is a value: advancing makes another.
type reel struct {
	shot   matches.Shot
	deltas int
	// keyframe is the current shot, for a reader that joins now.
	keyframe []byte
}

// advance returns a JSON merge patch (RFC 7386) from the last shot, unless the whole view is no larger.
// A view has no nulls, so a patch can say any change.
func (r reel) advance(shot matches.Shot) (next reel, sent []byte) {
	next = reel{shot: shot, keyframe: fmt.Appendf(nil, "event: keyframe\ndata: {\"tick\":%d,\"view\":%s}\n\n", shot.Tick, shot.View)}
	if r.shot.View.Kind() != '{' || r.deltas >= keyframeEvery {
		return next, next.keyframe
	}
	patch, err := jsonpatch.CreateMergePatch(r.shot.View, shot.View)
	if err != nil || len(patch) >= len(shot.View) {
		return next, next.keyframe
	}
	next.deltas = r.deltas + 1
	return next, fmt.Appendf(nil, "event: delta\ndata: {\"tick\":%d,\"patch\":%s}\n\n", shot.Tick, patch)
}

func event(name string, value any) []byte {
	data, _ := json.Marshal(value, json.Deterministic(true)) // values of our own
	return fmt.Appendf(nil, "event: %s\ndata: %s\n\n", name, data)
}

// ending is the end as a spectator hears it. Reports are each side's own, and a module's failure the studio's.
func ending(stored []byte) ([]byte, error) {
	type team struct {
		Team    string `json:"team"`
		Outcome string `json:"outcome"`
		Rank    int32  `json:"rank,omitzero"`
	}
	result, teams := &pb.MatchResult{}, []team{}
	err := protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(stored, result)
	for _, t := range result.GetTeams() {
		teams = append(teams, team{t.GetTeam(), t.GetOutcome(), t.GetRank()})
	}
	return event("end", map[string]any{"disposition": result.GetDisposition(), "tick": result.GetTicks(), "teams": teams}), err
}

package lobby

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matchlog/entry"
)

const (
	// A lobby's summary must fit an agent's result beside the rest of its state.
	maxLobbyBytes = 16_000

	defaultCheckpoints, maxCheckpoints = 5, 100
	maxSpanTicks                       = 1 << 40
)

var allianceName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.<>]{0,47}$`)

// checkShape returns the parts of a match that are stored as one value.
func checkShape(m *manifest.Manifest, req *pb.CreateMatchRequest) (*pb.Match, error) {
	shape := &pb.Match{DigestTicks: int64(m.TickRate), Signals: m.Signals != nil, Verdict: req.GetVerdict()}
	if req.DigestTicks != nil {
		shape.DigestTicks = req.GetDigestTicks()
	} else if req.GetClock() == Lockstep {
		shape.DigestTicks = 1
	}
	var teams, alliances, lobby, persistent error
	shape.Teams, teams = checkTeams(m, req.GetTeams())
	shape.Alliances, alliances = checkAlliances(m, shape.GetTeams(), req.GetAlliances())
	shape.Lobby, lobby = CleanSummary(m, req.GetLobby())
	shape.Persistent, persistent = checkPersistence(m, req.GetPersistent())
	return shape, fault.Join(teams, alliances, lobby, persistent, CheckVerdict(req.GetVerdict()),
		demand(shape.GetDigestTicks() >= 0 && shape.GetDigestTicks() <= maxSpanTicks, "digestTicks must be 0 to 2^40"))
}

// CheckVerdict checks the fields that a verdict has.
func CheckVerdict(v *pb.Verdict) error {
	if v == nil {
		return nil
	}
	return fault.Join(
		demand(v.Pool == nil || entry.IsCode(v.GetPool()), "verdict.pool must be %s", entry.CodeShape),
		demand(v.Weight == nil || v.GetWeight() > 0 && v.GetWeight() <= entry.MaxWeight, "verdict.weight must be above 0, and %d at most", entry.MaxWeight))
}

// CleanSummary guards what agents are told of a match before it starts.
func CleanSummary(m *manifest.Manifest, text string) (string, error) {
	return settings.CleanJSON("lobby", m.Lobby, text, maxLobbyBytes)
}

func checkTeams(m *manifest.Manifest, asked []string) ([]string, error) {
	if len(asked) == 0 {
		return m.Teams.Values, nil
	}
	named := map[string]bool{}
	for _, team := range asked {
		if !m.Teams.Has(team) {
			return m.Teams.Values, fault.New(fault.Invalid, "teams has %.48q; each must be one of: %s", team, strings.Join(m.Teams.Values, ", "))
		}
		if named[team] {
			return m.Teams.Values, fault.New(fault.Invalid, "teams names %s twice", team)
		}
		named[team] = true
	}
	return slices.DeleteFunc(slices.Clone(m.Teams.Values), func(team string) bool { return !named[team] }), nil
}

func checkAlliances(m *manifest.Manifest, teams []string, asked []*pb.Alliance) (all []*pb.Alliance, err error) {
	joined, names := map[string]int{}, map[string]bool{}
	for i, a := range asked {
		field, name := fmt.Sprintf("alliances[%d]", i), a.GetName()
		if name == "" {
			name = fmt.Sprint("alliance", i+1)
		}
		switch {
		case !allianceName.MatchString(name) || m.Teams.Has(name) || names[name]:
			return nil, fault.New(fault.Invalid, "%s.name must be spelled like a team's, and be no team's or other alliance's", field)
		case len(a.GetTeams()) == 0:
			return nil, fault.New(fault.Invalid, "%s has no teams", field)
		}
		for _, team := range a.GetTeams() {
			if !slices.Contains(teams, team) {
				return nil, fault.New(fault.Invalid, "%s.teams has %.48q; each must be one of the match's: %s", field, team, strings.Join(teams, ", "))
			}
			if other, taken := joined[team]; taken {
				return nil, fault.New(fault.Invalid, "%s overlaps alliances[%d]: the team %s can be in only one, and once", field, other, team)
			}
			joined[team] = i
		}
		names[name] = true
		all = append(all, &pb.Alliance{Name: name, Teams: a.GetTeams()})
	}
	return all, nil
}

func checkPersistence(m *manifest.Manifest, asked *pb.Persistence) (*pb.Persistence, error) {
	if asked == nil {
		return nil, nil
	}
	p := &pb.Persistence{
		CheckpointTicks: cmp.Or(asked.GetCheckpointTicks(), 60*int64(m.TickRate)),
		Checkpoints:     cmp.Or(asked.GetCheckpoints(), defaultCheckpoints), EpisodeTicks: asked.GetEpisodeTicks(),
	}
	return p, fault.Under("persistent", fault.Join(
		demand(p.GetCheckpointTicks() >= 1 && p.GetCheckpointTicks() <= maxSpanTicks, "checkpointTicks must be 1 to 2^40"),
		demand(p.GetCheckpoints() >= 2 && p.GetCheckpoints() <= maxCheckpoints, "checkpoints must be 2 to %d", maxCheckpoints),
		demand(p.GetEpisodeTicks() >= 0 && p.GetEpisodeTicks() <= maxSpanTicks, "episodeTicks must be 0 to 2^40")))
}

func decodeShape(data []byte) (*pb.Match, error) {
	shape := &pb.Match{}
	return shape, protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, shape)
}

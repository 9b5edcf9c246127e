// Package settings holds the rules for a commander's or seat's bot level, scopes and mandate.
package settings

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/surface"
)

// Scopes.
const (
	Act      = "act"
	Policy   = "policy"
	Practice = "practice"
	Publish  = "publish"
	Say      = "say"
)

// What acts in a seat while its agent is away.
const (
	AbsentPolicy = "policy"
	AbsentBot    = "bot"
	AbsentHold   = "hold"
	AbsentPause  = "pause"
)

// How much an agent may do without asking. Each asks for all that the one before it does.
const (
	Autonomous = "autonomous"
	Supervised = "supervised"
	PerMove    = "per_move"
)

var autonomies = []string{Autonomous, Supervised, PerMove}

// maxJSON keeps a seat's command to the game, and the agent's briefing, within their limits.
const maxJSON = 4000

// Grants reports whether filled settings hold a scope.
func Grants(s *pb.Settings, scope string) bool {
	return slices.Contains(s.GetScopes().GetGranted(), scope)
}

// Supervises reports whether deploys, rollbacks and publications wait for the owner.
func Supervises(s *pb.Settings) bool {
	autonomy := s.GetMandate().GetAutonomy()
	return autonomy == Supervised || autonomy == PerMove
}

// Within returns a seat's filled settings, with no scope and no autonomy that a commander's own do not have.
func Within(seat, own *pb.Settings) *pb.Settings {
	seat = proto.CloneOf(seat)
	seat.Scopes.Granted = slices.DeleteFunc(seat.Scopes.Granted, func(scope string) bool { return !Grants(own, scope) })
	if theirs := own.GetMandate().GetAutonomy(); slices.Index(autonomies, theirs) > slices.Index(autonomies, seat.Mandate.Autonomy) {
		seat.Mandate.Autonomy = theirs
	}
	return seat
}

// Absences lists what whenAbsent can be in a game.
func Absences(m *manifest.Manifest) []string {
	all := []string{AbsentPolicy, AbsentBot, AbsentHold}
	if m.Control.Pausable != nil {
		all = append(all, AbsentPause)
	}
	return all
}

// Merge returns base with each part that patch sets replaced. Either may be nil.
func Merge(base, patch *pb.Settings) *pb.Settings {
	base, patch = cmp.Or(base, &pb.Settings{}), cmp.Or(patch, &pb.Settings{})
	return proto.CloneOf(&pb.Settings{
		BotLevel: cmp.Or(patch.BotLevel, base.BotLevel),
		Scopes:   cmp.Or(patch.Scopes, base.Scopes),
		Mandate:  cmp.Or(patch.Mandate, base.Mandate),
	})
}

// Fill returns s with the manifest's defaults for all that it leaves out.
func Fill(m *manifest.Manifest, s *pb.Settings) *pb.Settings {
	s = Merge(&pb.Settings{
		BotLevel: &m.Opponents.Values[0],
		Scopes:   &pb.Scopes{Granted: surface.Scopes(m)},
		Mandate:  &pb.Mandate{},
	}, s)
	s.Mandate.Autonomy = cmp.Or(s.Mandate.Autonomy, Autonomous)
	s.Mandate.WhenAbsent = cmp.Or(s.Mandate.WhenAbsent, AbsentPolicy)
	if s.Mandate.Directive == "" {
		s.Mandate.Directive = string(m.Directive.Smallest())
	}
	return s
}

// Check returns s with its JSON normalised, or says all that the manifest does not allow.
func Check(m *manifest.Manifest, s *pb.Settings) (*pb.Settings, error) {
	s = Merge(nil, s)
	var level error
	if s.BotLevel != nil && !m.Opponents.Has(*s.BotLevel) {
		level = fault.New(fault.Invalid, "botLevel must be one of: %s", strings.Join(m.Opponents.Values, ", "))
	}
	if err := fault.Join(level, checkScopes(m, s.Scopes), fault.Under("mandate", checkMandate(m, s.Mandate))); err != nil {
		return nil, fault.Under("settings", err)
	}
	return s, nil
}

func checkScopes(m *manifest.Manifest, scopes *pb.Scopes) error {
	if scopes == nil {
		return nil
	}
	supported := surface.Scopes(m)
	for _, scope := range scopes.Granted {
		if !slices.Contains(supported, scope) {
			return fault.New(fault.ModeUnavailable, "scopes has %.40q, which this game does not offer; use any of: %s", scope, strings.Join(supported, ", "))
		}
	}
	slices.Sort(scopes.Granted)
	scopes.Granted = slices.Compact(scopes.Granted)
	return nil
}

func checkMandate(m *manifest.Manifest, mandate *pb.Mandate) error {
	if mandate == nil {
		return nil
	}
	var autonomy, whenAbsent, directive, limits error
	if mandate.Autonomy != "" && !slices.Contains(autonomies, mandate.Autonomy) {
		autonomy = fault.New(fault.Invalid, `autonomy must be "autonomous", "supervised" or "per_move"`)
	}
	switch allowed := Absences(m); {
	case mandate.WhenAbsent == "" || slices.Contains(allowed, mandate.WhenAbsent):
	case mandate.WhenAbsent == AbsentPause:
		whenAbsent = fault.New(fault.ModeUnavailable, `whenAbsent "pause" needs control.pausable in the manifest`)
	default:
		whenAbsent = fault.New(fault.Invalid, "whenAbsent must be one of: %s", strings.Join(allowed, ", "))
	}
	mandate.Directive, directive = CleanJSON("directive", m.Directive, mandate.Directive, maxJSON)
	mandate.Limits, limits = CleanJSON("limits", m.Limits, mandate.Limits, maxJSON)
	return fault.Join(autonomy, whenAbsent, directive, limits)
}

// CleanJSON guards a studio's optional JSON text against a member of the manifest, which may be nil.
func CleanJSON(field string, node *manifest.Node, text string, maxBytes int) (string, error) {
	if text == "" {
		return "", nil
	}
	if node == nil {
		return "", fault.New(fault.Invalid, "%s is set, but the manifest declares no schema for it", field)
	}
	clean, violation := node.Clean(nil, []byte(text))
	if violation != nil {
		return "", fault.New(fault.Invalid, "%s does not fit the manifest: %v", field, violation)
	}
	if len(clean) > maxBytes {
		return "", fault.New(fault.Invalid, "%s is %d bytes long; the limit is %d", field, len(clean), maxBytes)
	}
	return string(clean), nil
}

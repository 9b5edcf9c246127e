package form

import (
	"cmp"
	"maps"
	"net/url"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/surface"
	kit "github.com/seatline/seatline/sdk/ts/connect"
)

// Settings is a form for a commander's or a seat's scopes, mandate and bot level.
type Settings struct {
	// Objective, Rules and BotLevel are nil where the game leaves nothing to choose.
	Preset, Objective, Rules, Absence, BotLevel *Control

	value, changes *pb.Settings
	posted         bool
}

// ShowSettings starts a form from the current settings, or the game's defaults if they are nil.
// The prefix goes before every name and id, so that a page can hold several.
func ShowSettings(m *manifest.Manifest, prefix string, current *pb.Settings) *Settings {
	f := readSettings(m, prefix, settingsValues(m, prefix, settings.Fill(m, current)))
	forgive(f.Controls()...)
	return f
}

// ReadSettings takes what a browser posted from such a form.
func ReadSettings(m *manifest.Manifest, prefix string, current *pb.Settings, posted url.Values) *Settings {
	current = settings.Fill(m, current)
	f, shown := readSettings(m, prefix, posted), ShowSettings(m, prefix, current).value
	f.posted = true
	if Edit(posted) {
		forgive(f.Controls()...)
	}
	// A form cannot tell an empty text from none, so what the player left alone is kept as it was stored.
	mandate := f.value.Mandate
	if mandate.Directive == shown.Mandate.Directive && fits(m.Directive, current.Mandate.Directive) {
		mandate.Directive = current.Mandate.Directive
	}
	if mandate.Limits == shown.Mandate.Limits && fits(m.Limits, current.Mandate.Limits) {
		mandate.Limits = current.Mandate.Limits
	}

	changes := &pb.Settings{}
	if !slices.Equal(f.value.Scopes.Granted, shown.Scopes.Granted) {
		changes.Scopes = f.value.Scopes
	}
	if !proto.Equal(mandate, current.Mandate) {
		changes.Mandate = mandate
	}
	if f.value.GetBotLevel() != current.GetBotLevel() {
		changes.BotLevel = f.value.BotLevel
	}
	if proto.Size(changes) > 0 {
		f.changes = changes
	}
	return f
}

func fits(n *manifest.Node, text string) bool {
	if n == nil || text == "" {
		return text == ""
	}
	_, violation := n.Clean(nil, []byte(text))
	return violation == nil
}

// Controls are all of the form's, for [Problems].
func (f *Settings) Controls() []*Control {
	return []*Control{f.Preset, f.Objective, f.Rules, f.Absence, f.BotLevel}
}

// Value is the whole of what was read. It is good only if there are no problems and no [Edit].
func (f *Settings) Value() *pb.Settings { return f.value }

// Changes is the part of Value that differs from the current settings, or nil.
func (f *Settings) Changes() *pb.Settings { return f.changes }

func settingsValues(m *manifest.Manifest, prefix string, s *pb.Settings) url.Values {
	mandate := s.GetMandate()
	values := url.Values{
		prefix + "preset":   {kit.PresetFor(surface.Scopes(m), s.GetScopes().GetGranted(), mandate.GetAutonomy()).ID},
		prefix + "scopes":   s.GetScopes().GetGranted(),
		prefix + "autonomy": {mandate.GetAutonomy()},
		prefix + "absence":  {mandate.GetWhenAbsent()},
		prefix + "bot":      {s.GetBotLevel()},
	}
	maps.Copy(values, Values(m.Directive, prefix+"directive", mandate.GetDirective()))
	if m.Limits != nil {
		maps.Copy(values, Values(m.Limits, prefix+"limits", mandate.GetLimits()))
	}
	return values
}

func readSettings(m *manifest.Manifest, prefix string, posted url.Values) *Settings {
	mandate := &pb.Mandate{}
	f := &Settings{value: &pb.Settings{Mandate: mandate, Scopes: &pb.Scopes{}, BotLevel: &m.Opponents.Values[0]}}
	f.Preset, f.value.Scopes.Granted, mandate.Autonomy = readPreset(surface.Scopes(m), prefix, posted)
	f.Objective, mandate.Directive = readPart(m.Directive, prefix+"directive", "Objective", posted)
	if f.Rules, mandate.Limits = readPart(m.Limits, prefix+"limits", "House rules", posted); mandate.Limits == "{}" {
		mandate.Limits = ""
	}

	f.Absence = &Control{Kind: Radios, Name: prefix + "absence", Label: "When your AI is away", Quiet: true, Options: worded(kit.WhenAbsent, settings.Absences(m))}
	mandate.WhenAbsent = f.Absence.chooseOne(posted.Get(f.Absence.Name))
	if levels := m.Opponents.Values; len(levels) > 1 {
		f.BotLevel = &Control{Name: prefix + "bot", Label: "The bot's level"}
		(&reader{posted: posted}).choice(f.BotLevel, named(levels), false)
		f.value.BotLevel = new(posted.Get(f.BotLevel.Name))
	}
	return f
}

func readPart(n *manifest.Node, name, label string, posted url.Values) (*Control, string) {
	if n == nil {
		return nil, ""
	}
	part := Read(n, name, label, posted)
	if n.Type == manifest.Obj && len(n.Fields) == 0 {
		return nil, "{}"
	}
	// The section's heading says as much.
	part.Quiet = true
	return part.Control, part.JSON
}

func readPreset(supported []string, prefix string, posted url.Values) (c *Control, granted []string, autonomy string) {
	scopes := &Control{Kind: Checks, Name: prefix + "scopes", Label: "It may", Options: worded(kit.Scopes, supported)}
	c = &Control{Kind: Radios, Name: prefix + "preset", Label: "What your AI may do", Quiet: true}
	granted, autonomy = posted[scopes.Name], posted.Get(prefix+"autonomy")
	for _, preset := range kit.Presets(supported) {
		o := Option{Value: preset.ID, Label: preset.Label, Detail: preset.Detail}
		for _, scope := range preset.Scopes {
			o.Badges = append(o.Badges, kit.Scopes.Of(scope).Label)
		}
		if c.Options = append(c.Options, o); preset.ID == posted.Get(c.Name) {
			granted, autonomy = preset.Scopes, cmp.Or(preset.Autonomy, settings.Autonomous)
		}
	}
	approvals, autonomy := Autonomy(prefix+"autonomy", autonomy)
	c.Options = append(c.Options, Option{Value: kit.Custom.ID, Label: kit.Custom.Label, Detail: kit.Custom.Detail, Reveals: []*Control{scopes, approvals}})
	c.chooseOne(posted.Get(c.Name))
	return c, scopes.Choose(granted...), autonomy
}

// Autonomy is the control for a mandate's autonomy, and the value if it is one.
func Autonomy(name, value string) (c *Control, chosen string) {
	c = &Control{Kind: Radios, Name: name, Label: "Approvals", Options: worded(kit.Autonomy, []string{settings.Autonomous, settings.Supervised, settings.PerMove})}
	return c, c.chooseOne(value)
}

func worded(words kit.Words, values []string) []Option {
	options := make([]Option, len(values))
	for i, value := range values {
		options[i] = Option{Value: value, Label: words.Of(value).Label, Detail: words.Of(value).Detail}
	}
	return options
}

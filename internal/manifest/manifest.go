package manifest

// Manifest is a game's checked description. Every slice is in declared order.
type Manifest struct {
	// JSON is the manifest as compact JSON in declared order: the form to store, which Parse reads back.
	JSON []byte

	ID, Version, Title, Doc string
	TickRate                int

	Teams, Roles, Errors, Opponents *Node // enums
	RoleDocs                        map[string]string
	Topics                          []Topic
	Intents                         []Intent

	Observation, View, Report, Event, Directive *Node
	// These are nil when the manifest leaves them out.
	Limits, MatchOptions, MatchData, Lobby, Observer *Node
	ObservationScope                                 *ObservationScope
	Signals                                          *Signals

	Skills   []Skill
	Starters []Starter
	Control  Control

	wire *Node // the union of Intents, variant for variant
}

// Topic is a briefing topic that the studio wrote.
type Topic struct{ Name, Summary, Text string }

// Intent is one kind of input, or one kind of team signal.
type Intent struct {
	Kind   string
	Roles  []string
	Params []Field
	Doc    string

	typeName string
}

// ObservationScope names the sections of an observation that a seat can ask to see in full.
type ObservationScope struct {
	Sections *Node // an enum
	Defaults map[string][]string
}

// Skill is a folder of text for agents.
type Skill struct {
	Name, Description string
	Files             []File
}

// File is one file of a skill.
type File struct{ Path, Text string }

// Starter is a ready policy in one of the skills. Empty Roles means every role.
type Starter struct {
	Path, Summary string
	Roles         []string
}

// Signals is what teammates can ask of each other, and what each role answers.
type Signals struct {
	Kinds []Intent
	Cards map[string][]Card
}

// Card says that a role answers a kind of signal.
type Card struct {
	Kind  string
	Where []byte // compact JSON, or nil
}

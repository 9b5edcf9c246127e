package game

import "github.com/go-json-experiment/json/jsontext"

// MatchDataProvider is an [Adapter] whose manifest declares matchData.
type MatchDataProvider interface {
	// MatchData renders the seat's constants for this match.
	MatchData(seat Seat) any
}

// Awaiter is an [Adapter] with turns. It matters in lockstep alone.
type Awaiter interface {
	// Awaiting says whether the game wants a move from this seat now.
	Awaiting(seat Seat) bool
}

// Ranker is an [Adapter] that places its teams itself.
type Ranker interface {
	// Rank is a team's place as it goes out, from 1. It counts only if no team's is 0.
	Rank(team string) int
}

// Viewer is an [Adapter] that can be watched from one side.
type Viewer interface {
	// View renders what a team's humans see, to fit the manifest's view.
	View(team string) any
}

// Observer is an [Adapter] whose manifest declares observer.
type Observer interface {
	// ObserverView renders the whole game, with nothing hidden.
	ObserverView() any
}

// Debugger is an [Adapter] that shows its insides to the studio's operators, and to nobody else.
type Debugger interface {
	// DebugView renders anything, with no schema and no fog, in [MaxDebugViewBytes] of JSON at most.
	// It must not change the game, and is called only while an operator looks. Nil means that there is none.
	DebugView() any
}

// Saver is an [Adapter] that can play a persistent match.
type Saver interface {
	// Save returns the whole state, its tick included, in 2 MiB at most.
	Save() ([]byte, error)
	// Load is called on a game fresh from [Definition.New], with what Save returned.
	Load(data []byte) error
}

// Digester is an [Adapter] whose replays can be checked.
type Digester interface {
	// Digest depends on the whole state, and on nothing that the record lacks, such as names or signals.
	Digest() uint64
}

// Ender is an [Adapter] that wants to hear of [Match.End].
type Ender interface {
	// End gets the teams that the studio has decided. It comes before their reports are taken.
	End(outcomes map[string]Outcome, ranks map[string]int)
}

// Forfeiter is an [Adapter] that wants to hear of [Match.Forfeit].
type Forfeiter interface {
	// Forfeit gets the team that is out. It comes before that team's report is taken.
	Forfeit(team string)
}

// Board is a seat's team signals: the entries addressed to it, and those that it sent.
type Board struct{ Inbox, Sent []jsontext.Value }

// SignalReader is an [Adapter] that shows team signals to its humans.
type SignalReader interface {
	// SetSignals is called when a seat's board changes. It must not change the game: a replay does not call it.
	SetSignals(seat Seat, board Board)
}

// Listener is a [Bot] that reads team signals. It sends them as intents.
type Listener interface {
	// Hear gets the seat's board before each Think.
	Hear(board Board)
}

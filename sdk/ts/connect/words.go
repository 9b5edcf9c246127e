package kit

// Word is how a player is told of one value of the protocol.
type Word struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Detail is a sentence or two.
	Detail string `json:"detail"`
}

// Words are in the order in which a form should offer them.
type Words []Word

// The words for each scope, autonomy level, absence rule, readiness, driver of a seat and kind of approval.
var (
	Scopes     = texts.Words.Scopes
	Autonomy   = texts.Words.Autonomy
	WhenAbsent = texts.Words.WhenAbsent
	Readiness  = texts.Words.Readiness
	Drivers    = texts.Words.Drivers
	Approvals  = texts.Words.Approvals
)

// Of labels a value that it does not know with the value itself.
func (words Words) Of(id string) Word {
	for _, word := range words {
		if word.ID == id {
			return word
		}
	}
	return Word{ID: id, Label: id}
}

// Connection is "Active now" or "Signed in".
func Connection(active bool) Word {
	if active {
		return texts.Words.Connection.Of("active")
	}
	return texts.Words.Connection.Of("signed_in")
}

package operators

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Service is safe for concurrent use.
type Service struct{ Store *store.Store }

// Role is what an operator may do.
type Role string

// An admin may change anything in a studio, and a viewer nothing.
const (
	Admin  Role = "admin"
	Viewer Role = "viewer"
)

// Operator is whoever makes a request of the console: a member, a script's token, or the developer.
type Operator struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Role Role   `json:"role"`
}

// Developer stands for whoever sits at the machine that runs `seatline dev`.
var Developer = Operator{ID: "developer", Name: "Developer", Role: Admin}

// home is the tenant under which a studio's members are read. They belong to both environments.
func home(studio string) store.Tenant { return store.Tenant{Studio: studio, Env: store.Live} }

const maxName = 100

func operatorOf(row db.Operator) Operator {
	return Operator{ID: row.ID, Name: row.Name, Role: Role(row.Role)}
}

// CheckName says why a member or a token cannot have a name.
func CheckName(name string) error {
	hidden := func(r rune) bool { return !unicode.IsGraphic(r) }
	if name == "" || name != strings.TrimSpace(name) || utf8.RuneCountInString(name) > maxName || !utf8.ValidString(name) || strings.ContainsFunc(name, hidden) {
		return fault.New(fault.Invalid, "a name is one line of 1 to %d visible characters", maxName)
	}
	return nil
}

func (r Role) check() error {
	if r != Admin && r != Viewer {
		return fault.New(fault.Invalid, "the role must be admin or viewer")
	}
	return nil
}

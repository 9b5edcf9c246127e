package operators

import (
	"github.com/seatline/seatline/internal/store"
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
	ID, Name string
	Role     Role
}

// Developer stands for whoever sits at the machine that runs `seatline dev`.
var Developer = Operator{ID: "developer", Name: "Developer", Role: Admin}

// home is the tenant under which a studio's members are read. They belong to both environments.
func home(studio string) store.Tenant { return store.Tenant{Studio: studio, Env: store.Live} }

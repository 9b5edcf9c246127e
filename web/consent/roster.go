package consent

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/surface"
	kit "github.com/seatline/seatline/sdk/ts/connect"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/form"
)

// fresh stands where a commander's id would, for one that is to be made.
const fresh = "new"

// candidate is a commander that an agent plays.
type candidate struct {
	*pb.Commander
	// closed is why no client can be signed in to it now.
	closed error
}

func (c consent) candidates(v *web.Visit) (all []candidate, err error) {
	roster, err := c.owners.Roster(v.Context(), v.Player.Owner)
	for _, commander := range roster {
		if commander.GetKind() != matches.Agent {
			continue
		}
		var closed error
		if commander.GetMatch() != "" {
			closed = c.owners.MayConnect(v.Context(), v.Player.Owner, commander.GetId())
		}
		if fault.Is(closed, fault.Internal) {
			return nil, closed
		}
		all = append(all, candidate{commander, closed})
	}
	return all, err
}

// choose returns nil for a new commander. With no id, it chooses only where there is one obvious choice.
func choose(roster []candidate, id string) (chosen *pb.Commander, ok bool, err error) {
	switch {
	case id == fresh, id == "" && len(roster) == 0:
		return nil, true, nil
	case id == "":
		return roster[0].Commander, len(roster) == 1 && roster[0].closed == nil, nil
	}
	at := slices.IndexFunc(roster, func(c candidate) bool { return c.GetId() == id })
	if at < 0 {
		return nil, false, fault.New(fault.NotFound, "you have no such commander")
	}
	return roster[at].Commander, roster[at].closed == nil, roster[at].closed
}

// about is a line that tells one commander from another.
func (p *view) about(c candidate) string {
	if c.closed != nil {
		return web.Sentence(c.closed)
	}
	var roles []string
	for _, role := range c.GetRoles() {
		roles = append(roles, form.Words(role))
	}
	s := c.GetSettings()
	parts := []string{strings.Join(roles, ", "), kit.PresetFor(surface.Scopes(p.Game), s.GetScopes().GetGranted(), s.GetMandate().GetAutonomy()).Label}
	if c.GetMatch() != "" {
		parts = append(parts, "In a match")
	}
	return strings.Join(parts, " · ")
}

// freeName is a name for a new commander. Other players see it, so it is not the client's to choose.
func freeName(roster []candidate) string {
	for n := len(roster) + 1; ; n++ {
		if name := fmt.Sprintf("Commander %d", n); !slices.ContainsFunc(roster, func(c candidate) bool { return c.GetName() == name }) {
			return name
		}
	}
}

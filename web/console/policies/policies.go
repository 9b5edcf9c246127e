// Package policies is the console's "Policies": each commander's library with its statistics, and the pool.
//
// It shows no policy's code. It can take an entry out of the pool, and never changes a library.
package policies

import (
	"slices"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/web/console"
)

const name = "policies"

type section struct{ roster *commanders.Service }

// Mount adds the section.
func Mount(c *console.Console, roster *commanders.Service) {
	p, s := section{roster}, c.Section(name)
	s.Get("", p.list)
	s.Get("libraries/{commander}", p.show)
	s.Get("pool", p.pool)
	s.Post("pool/{entry}/disable", "disable", p.set(commanders.PoolDisabled, "The entry is disabled. A match that has it plays on."))
	s.Post("pool/{entry}/enable", "enable", p.set(commanders.PoolListed, "The entry is enabled."))
	s.Post("pool/{entry}/unpublish", "unpublish", p.set(commanders.PoolUnpublished, "The entry is unpublished. A match that has it plays on."))
}

// library is one commander's versions for one role, from the one that was chosen last.
type library struct {
	Commander string            `json:"commander"`
	Name      string            `json:"name"`
	Owner     string            `json:"owner"`
	Role      string            `json:"role"`
	Versions  []commanders.Kept `json:"versions"`
}

// playing is the place of the version that a seating would try first, or -1.
func (l library) playing() int {
	return slices.IndexFunc(l.Versions, func(k commanders.Kept) bool { return !k.Stale && k.Probe != matches.Failed })
}

func (p section) libraries(v *console.Visit, of ...*pb.Commander) (all []library, err error) {
	promoted, err := v.Surface()
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(of))
	for i, c := range of {
		ids[i] = c.GetId()
	}
	kept, err := p.roster.Libraries(v.Context(), v.Tenant, promoted.PolicyHash, ids...)
	for _, c := range of {
		for i, version := range kept[c.GetId()] {
			if i == 0 || all[len(all)-1].Role != version.Role {
				all = append(all, library{Commander: c.GetId(), Name: c.GetName(), Owner: c.GetOwner(), Role: version.Role})
			}
			last := &all[len(all)-1]
			last.Versions = append(last.Versions, version)
		}
	}
	return all, err
}

func (p section) list(v *console.Visit) (err error) {
	var found []*pb.Commander
	var next string
	if v.Game.Promoted != "" {
		if found, next, err = p.roster.Search(v.Context(), v.Tenant, commanders.Search{
			Game: v.Game.ID, Words: strings.TrimSpace(v.Query("q")), WithPolicy: true, Before: v.After(), Limit: console.PageSize,
		}); err != nil {
			return err
		}
	}
	all, err := p.libraries(v, found...)
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: "Policies", Data: map[string]any{"libraries": all, "next": next}}, listPage(v, all, next))
}

func (p section) show(v *console.Visit) error {
	c, err := p.roster.InGame(v.Context(), v.Tenant, v.Game.ID, v.Param("commander"))
	if err != nil {
		return err
	}
	all, err := p.libraries(v, c)
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: c.GetName() + "'s policies", Data: map[string]any{"libraries": all}}, librariesPage(v, c, all))
}

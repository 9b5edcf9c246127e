package signin

import (
	"context"
	"net/http"
	"strings"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/masterkey"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
)

// Service is safe for concurrent use.
type Service struct {
	Store     *store.Store
	Tenants   *tenants.Service
	Limits    *ephemeral.Backend
	PublicURL string
	// CodeKey keys the digests of short codes, which are too short to withstand a search of a stolen table.
	CodeKey   string
	MasterKey masterkey.Ring
	// Egress reaches studios' OpenID providers.
	Egress *http.Client
}

// Player is an owner, with the name by which they know their account. It may be empty.
type Player struct {
	owners.Owner
	Name string
}

func player(t store.Tenant, game, owner, name string) Player {
	return Player{Owner: owners.Owner{Tenant: t, Game: game, ID: owner}, Name: name}
}

// check refuses a player whom no page or call could serve.
func (s *Service) check(ctx context.Context, p Player) error {
	var name error
	if p.Name != "" {
		name = commanders.CheckOwner("displayName", p.Name)
	}
	_, game := s.Tenants.Resolve(ctx, p.Tenant, p.Game, "")
	return fault.Join(game, commanders.CheckOwner("owner", p.ID), name)
}

func (s *Service) url(path string) string { return strings.TrimRight(s.PublicURL, "/") + path }

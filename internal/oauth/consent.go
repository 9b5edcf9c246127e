package oauth

import (
	"context"
	"net/url"
	"regexp"
	"slices"

	"github.com/ory/fosite"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

var (
	errNoRequest = fault.New(fault.NotFound, "this request has expired or has been answered; connect again from your AI client")

	requestID = regexp.MustCompile(`^[A-Z2-7]{26,64}$`)
)

// Request is what the consent page shows of a client that asks.
type Request struct {
	// ClientName is the client's own claim.
	ClientName string
	// VerifiedDomain is empty unless the client is known by a metadata document.
	VerifiedDomain string
	RedirectURI    string
}

// Request returns a request that awaits its answer. Any other is a [fault.NotFound], here and in Approve and Deny.
func (s *Server) Request(ctx context.Context, t store.Tenant, game, id string) (Request, error) {
	a, err := s.pending(ctx, t, game, id)
	return Request{ClientName: a.ClientName, VerifiedDomain: a.VerifiedDomain, RedirectURI: a.RedirectUri}, err
}

func (s *Server) pending(ctx context.Context, t store.Tenant, game, id string) (a db.Authorization, err error) {
	if !requestID.MatchString(id) {
		return a, errNoRequest
	}
	if a, err = s.cfg.Store.For(t).GetAuthorization(ctx, db.GetAuthorizationParams{ID: id, Game: game}); store.IsNotFound(err) {
		err = errNoRequest
	}
	return a, err
}

// Approve returns the URL that takes a code to the client. The caller has checked that the commander is the player's.
func (s *Server) Approve(ctx context.Context, t store.Tenant, game, id, commander string, roles []string) (redirect string, err error) {
	a, err := s.pending(ctx, t, game, id)
	if err != nil {
		return "", err
	}
	a.Commander, a.Roles = commander, slices.Compact(slices.Sorted(slices.Values(roles)))
	if err := s.checkCommander(ctx, t, a); err != nil {
		return "", err
	}
	g := &grant{Server: s, tenant: t, Authorization: a}
	request := fosite.NewAuthorizeRequest()
	request.Request, request.ResponseTypes, request.RedirectURI = *g.request(), responseTypes, parseRedirect(a.RedirectUri)
	response, err := g.provider().NewAuthorizeResponse(ctx, request, request.Session)
	if err != nil {
		return "", cause(err)
	}
	return s.answer(a.RedirectUri, a.State, url.Values{"code": {response.GetCode()}}), nil
}

// checkCommander binds the tokens to the resource, since a token is good at its commander's game and no other.
func (s *Server) checkCommander(ctx context.Context, t store.Tenant, a db.Authorization) error {
	row, err := s.cfg.Store.For(t).GetCommander(ctx, a.Commander)
	c := row.Commander
	switch {
	case store.IsNotFound(err), err == nil && (c.Name == nil || c.Game != a.Game):
		return fault.New(fault.Invalid, "this game has no such commander")
	case err != nil:
		return err
	case c.Kind != matches.Agent || len(a.Roles) == 0 || slices.ContainsFunc(a.Roles, func(role string) bool { return !slices.Contains(c.Roles, role) }):
		return fault.New(fault.Invalid, "choose a commander that an agent plays, and at least one of its roles")
	}
	return nil
}

// Deny returns the URL that tells the client of the player's refusal.
func (s *Server) Deny(ctx context.Context, t store.Tenant, game, id string) (redirect string, err error) {
	if !requestID.MatchString(id) {
		return "", errNoRequest
	}
	a, err := s.cfg.Store.For(t).DenyAuthorization(ctx, db.DenyAuthorizationParams{ID: id, Game: game})
	if store.IsNotFound(err) {
		return "", errNoRequest
	} else if err != nil {
		return "", err
	}
	return s.answer(a.RedirectUri, a.State, url.Values{"error": {"access_denied"}, "error_description": {"The player declined."}}), nil
}

package signin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/oauth2"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
)

var (
	errProviderFailed = fault.New(fault.Busy, "the studio's sign-in service did not confirm who you are; try again, and tell the studio if it keeps happening")
	integerShape      = regexp.MustCompile(`^-?[0-9]+$`)
)

// Flow is one visit to a provider. The browser that began it keeps it, and no other can finish it.
type Flow struct{ Game, State, Nonce, Verifier string }

// relyingParty is our side of a tenant's provider.
type relyingParty struct {
	oauth2.Config
	provider           *oidc.Provider
	issuer, ownerClaim string
}

// door is a place at which people come back from a tenant's provider.
type door struct {
	tenant      store.Tenant
	redirectURI string
	steps       limit
	// claim, if set, names a person in place of the provider's ownerClaim.
	claim string
}

func (s *Service) playersDoor(site tenants.Site) door {
	return door{tenant: site.Tenant, redirectURI: s.RedirectURI(site), steps: openIDSteps}
}

func (s *Service) relyingParty(ctx context.Context, at door, from netip.Addr) (*relyingParty, error) {
	if err := s.allow(ctx, at.steps, at.tenant, from); err != nil {
		return nil, err
	}
	row, err := s.Store.For(at.tenant).GetOpenIDProvider(ctx)
	if store.IsNotFound(err) {
		return nil, errNoProvider
	} else if err != nil {
		return nil, err
	}
	var secret []byte
	if len(row.SealedSecret) > 0 {
		if secret, err = s.MasterKey.Open(at.tenant, secretPurpose(row.Issuer), row.SealedSecret); err != nil {
			return nil, err
		}
	}
	provider, err := s.discover(ctx, row.Issuer)
	if err != nil {
		return nil, errProviderFailed.Because(err)
	}
	return &relyingParty{provider: provider, issuer: row.Issuer, ownerClaim: cmp.Or(at.claim, row.OwnerClaim), Config: oauth2.Config{
		ClientID: row.ClientID, ClientSecret: string(secret), Endpoint: provider.Endpoint(),
		RedirectURL: at.redirectURI, Scopes: append([]string{oidc.ScopeOpenID}, row.Scopes...),
	}}, nil
}

// BeginOpenID returns the provider's URL to send a browser to.
func (s *Service) BeginOpenID(ctx context.Context, site tenants.Site, game string, from netip.Addr) (string, Flow, error) {
	to, flow, err := s.begin(ctx, s.playersDoor(site), from)
	flow.Game = game
	return to, flow, err
}

// FinishOpenID starts a session from the query with which the provider sent the browser back.
func (s *Service) FinishOpenID(ctx context.Context, site tenants.Site, flow Flow, answer url.Values, from netip.Addr) (Session, error) {
	who, err := s.finish(ctx, s.playersDoor(site), flow, answer, from)
	if err != nil {
		return Session{}, err
	}
	return s.Admit(ctx, player(site.Tenant, flow.Game, who.id, who.name))
}

func (s *Service) begin(ctx context.Context, at door, from netip.Addr) (string, Flow, error) {
	rp, err := s.relyingParty(ctx, at, from)
	if err != nil {
		return "", Flow{}, err
	}
	flow := Flow{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	return rp.AuthCodeURL(flow.State, oidc.Nonce(flow.Nonce), oauth2.S256ChallengeOption(flow.Verifier)), flow, nil
}

type person struct{ issuer, id, name string }

func (s *Service) finish(ctx context.Context, at door, flow Flow, answer url.Values, from netip.Addr) (person, error) {
	switch {
	case flow.State == "" || flow.Nonce == "" || answer.Get("state") != flow.State:
		return person{}, fault.New(fault.Forbidden, "this sign-in was not started in this browser, or took too long; start again")
	case answer.Has("error"):
		return person{}, fault.New(fault.Forbidden, "the studio's sign-in was cancelled or refused").Because(fmt.Errorf("%.100q", answer.Get("error")))
	}
	rp, err := s.relyingParty(ctx, at, from)
	if err != nil {
		return person{}, err
	}
	id, name, err := rp.redeem(s.viaEgress(ctx), flow, answer)
	if err != nil {
		return person{}, errProviderFailed.Because(err)
	}
	return person{rp.issuer, id, name}, nil
}

func (rp *relyingParty) redeem(ctx context.Context, flow Flow, answer url.Values) (owner, name string, err error) {
	if cmp.Or(answer.Get("iss"), rp.issuer) != rp.issuer {
		return "", "", errors.New("another issuer answered")
	}
	tokens, err := rp.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(flow.Verifier))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// Its text can quote the client secret.
		return "", "", fmt.Errorf("the token endpoint answered %d %.100q", refusal.Response.StatusCode, refusal.ErrorCode)
	} else if err != nil {
		return "", "", err
	}
	text, _ := tokens.Extra("id_token").(string)
	token, err := rp.provider.VerifierContext(ctx, &oidc.Config{ClientID: rp.ClientID}).Verify(ctx, text)
	if err != nil {
		return "", "", err
	}
	if token.Nonce != flow.Nonce {
		return "", "", errors.New("the ID token has another nonce")
	}
	var claims claims
	if err := token.Claims(&claims); err != nil {
		return "", "", err
	}
	switch owner = claims.text(rp.ownerClaim); {
	case cmp.Or(claims.text("azp"), rp.ClientID) != rp.ClientID:
		return "", "", errors.New("the ID token was issued to another client")
	case owner == "":
		return "", "", fmt.Errorf("the ID token has no usable claim %q", rp.ownerClaim)
	case rp.ownerClaim == "email" && string(claims["email_verified"]) != "true":
		// Anyone can give a provider someone else's address.
		return "", "", errors.New("the ID token's email is not verified")
	}
	return owner, cmp.Or(claims.text("preferred_username"), claims.text("name")), nil
}

// claims stay JSON text, since a float would round a 64-bit id to another player's.
type claims map[string]jsontext.Value

// text is a string or an integer that could be an owner's id, or else empty.
func (c claims) text(name string) (text string) {
	if integerShape.Match(c[name]) {
		text = string(c[name])
	} else if json.Unmarshal(c[name], &text) != nil {
		return ""
	}
	if commanders.CheckOwner(name, text) != nil {
		return ""
	}
	return text
}

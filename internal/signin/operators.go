package signin

import (
	"context"
	"net/netip"
	"net/url"

	"github.com/seatline/seatline/internal/store"
)

// Operators use the live provider alone: a test key, which can set the other, must not open a way into the console.
// They are known by subject, since a player may be able to choose any other claim.
func operatorsDoor(studio, redirectURI string) door {
	// With a limit of their own, a crowd of players cannot keep them out.
	steps := limit{"console", openIDSteps.network, openIDSteps.tenant}
	return door{tenant: store.Tenant{Studio: studio, Env: store.Live}, redirectURI: redirectURI, steps: steps, claim: "sub"}
}

// OperatorsIssuer is the provider that a studio's operators can use, or empty.
func (s *Service) OperatorsIssuer(ctx context.Context, studio string) (string, error) {
	p, _, err := s.Provider(ctx, operatorsDoor(studio, "").tenant)
	return p.GetIssuer(), err
}

// BeginOperator is BeginOpenID for the console.
func (s *Service) BeginOperator(ctx context.Context, studio, redirectURI string, from netip.Addr) (string, Flow, error) {
	return s.begin(ctx, operatorsDoor(studio, redirectURI), from)
}

// FinishOperator returns whom the provider vouches for. That may be any player: it grants nothing.
func (s *Service) FinishOperator(ctx context.Context, studio, redirectURI string, flow Flow, answer url.Values, from netip.Addr) (issuer, subject string, err error) {
	who, err := s.finish(ctx, operatorsDoor(studio, redirectURI), flow, answer, from)
	return who.issuer, who.id, err
}

package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"github.com/coreos/go-oidc/v3/oidc"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/egress"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/tenants"
)

const (
	maxScopes      = 10
	maxSecretBytes = 2000
	maxAnswerBytes = 256 << 10
)

var (
	wordShape     = regexp.MustCompile(`^[!#-\[\]-~]{1,500}$`)
	errNoProvider = fault.New(fault.NotFound, "this studio has no OpenID provider")
)

// CallbackPath is where a tenant's provider sends browsers back. No game's id has an underscore.
func CallbackPath(handle string) string { return "/g/" + handle + "/_openid" }

// RedirectURI is the whole URL of CallbackPath.
func (s *Service) RedirectURI(site tenants.Site) string { return s.url(CallbackPath(site.Handle())) }

// SetProvider replaces a tenant's provider, or removes it if p is nil.
func (s *Service) SetProvider(ctx context.Context, t store.Tenant, p *pb.OpenIdProvider, clientSecret string) (err error) {
	if p == nil && clientSecret != "" {
		return fault.New(fault.Invalid, "clientSecret needs a provider")
	} else if p == nil {
		return s.Store.For(t).DropOpenIDProvider(ctx)
	}
	row := db.SetOpenIDProviderParams{
		Issuer: p.GetIssuer(), ClientID: p.GetClientId(), OwnerClaim: cmp.Or(p.GetOwnerClaim(), "sub"),
		Scopes: slices.DeleteFunc(append([]string{}, p.GetScopes()...), func(scope string) bool { return scope == oidc.ScopeOpenID }),
	}
	if err := checkProvider(row, clientSecret); err != nil {
		return err
	}
	if clientSecret != "" {
		if row.SealedSecret, err = s.MasterKey.Seal(t, secretPurpose(row.Issuer), []byte(clientSecret)); err != nil {
			return err
		}
	}
	switch _, err := s.discover(ctx, row.Issuer); {
	case errors.Is(err, egress.ErrRefused):
		return fault.New(fault.Invalid, "provider.issuer cannot be used: %v", egress.ErrRefused)
	case err != nil:
		return fault.New(fault.Invalid, "provider.issuer must serve /.well-known/openid-configuration within 5 s and with no redirect, "+
			"naming exactly that issuer and its https endpoints").Because(err)
	}
	return s.Store.For(t).SetOpenIDProvider(ctx, row)
}

func checkProvider(p db.SetOpenIDProviderParams, clientSecret string) error {
	word := func(field, text string) error {
		if !wordShape.MatchString(text) {
			return fault.New(fault.Invalid, "provider.%s must be 1 to 500 ASCII characters, with no space, quote or backslash", field)
		}
		return nil
	}
	problems := []error{word("issuer", p.Issuer), word("clientId", p.ClientID), word("ownerClaim", p.OwnerClaim)}
	for i, scope := range p.Scopes {
		problems = append(problems, word(fmt.Sprintf("scopes[%d]", i), scope))
	}
	if len(p.Scopes) > maxScopes {
		problems = append(problems, fault.New(fault.Invalid, "provider.scopes has %d; the limit is %d", len(p.Scopes), maxScopes))
	}
	if len(clientSecret) > maxSecretBytes {
		problems = append(problems, fault.New(fault.Invalid, "clientSecret is over %d bytes", maxSecretBytes))
	}
	return fault.Join(problems...)
}

// The issuer is part of the purpose, so a changed row cannot send the secret elsewhere.
func secretPurpose(issuer string) string { return "OpenID client secret for " + issuer }

// Provider returns a tenant's provider, which is nil if it has none.
func (s *Service) Provider(ctx context.Context, t store.Tenant) (p *pb.OpenIdProvider, hasSecret bool, err error) {
	row, err := s.Store.For(t).GetOpenIDProvider(ctx)
	if store.IsNotFound(err) {
		return nil, false, nil
	}
	return &pb.OpenIdProvider{Issuer: row.Issuer, ClientId: row.ClientID, OwnerClaim: row.OwnerClaim, Scopes: row.Scopes}, len(row.SealedSecret) > 0, err
}

func (s *Service) discover(ctx context.Context, issuer string) (*oidc.Provider, error) {
	p, err := oidc.NewProvider(s.viaEgress(ctx), issuer)
	if err != nil {
		return nil, err
	}
	// The browser is sent here, so the egress client never sees it. An issuer without TLS is one that the operator allows.
	from, _ := url.Parse(issuer)
	if to, err := url.Parse(p.Endpoint().AuthURL); err != nil || to.Host == "" || to.Scheme != "https" && to.Scheme != from.Scheme {
		return nil, errors.New("authorization_endpoint is not an https URL")
	}
	return p, nil
}

func (s *Service) viaEgress(ctx context.Context) context.Context {
	client := *s.Egress
	client.Transport = shortAnswers{client.Transport}
	return oidc.ClientContext(ctx, &client)
}

// shortAnswers bounds what the library reads from a provider.
type shortAnswers struct{ next http.RoundTripper }

func (t shortAnswers) RoundTrip(req *http.Request) (*http.Response, error) {
	res, err := t.next.RoundTrip(req)
	if err == nil {
		res.Body = http.MaxBytesReader(nil, res.Body, maxAnswerBytes)
	}
	return res, err
}

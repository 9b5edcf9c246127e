package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

const consentWait = 10 * time.Minute

var (
	// ErrToken means that the service refused Config.Token.
	ErrToken   = errors.New("the service refused SEATLINE_TOKEN for this URL; make a new token, or unset it to sign in")
	errRevoked = errors.New("the owner has ended this connection; `seatline-agent connect` makes a new one")
)

// stored is the profile's token. It is read and refreshed under the profile's lock, so that bridges
// which share it never present a refresh token that another has spent.
type stored struct{ Config }

func (s stored) Token() (token *oauth2.Token, err error) {
	err = s.edit(func(p *profile) (err error) {
		refresher := oauth2.Config{ClientID: p.ClientID, Endpoint: oauth2.Endpoint{TokenURL: p.TokenURL, AuthStyle: oauth2.AuthStyleInParams}}
		if p.Token != nil {
			p.Token, err = refresher.TokenSource(context.WithValue(context.Background(), oauth2.HTTPClient, s.HTTP), p.Token).Token()
		}
		if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.ErrorCode == "invalid_grant" {
			err = nil // the connection is gone, and the service's 401 leads to a new one
		}
		token = cmp.Or(p.Token, &oauth2.Token{AccessToken: "none"})
		return err
	})
	return token, err
}

// fixed is a token that the player gave. If it is refused, there is nothing else to try.
type fixed string

func (f fixed) TokenSource(context.Context) (oauth2.TokenSource, error) {
	return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: string(f)}), nil
}

func (fixed) Authorize(_ context.Context, _ *http.Request, refusal *http.Response) error {
	return errors.Join(ErrToken, refusal.Body.Close())
}

// signIn sends the player's browser to the consent page whenever the service asks for it.
type signIn struct {
	Config
	// callback is where the browser comes back.
	callback net.Listener
	answers  chan url.Values
	// allowed is cleared once the bridge is running: an owner who has revoked it is not to be asked again unprompted.
	allowed atomic.Bool
}

func (c Config) newSignIn() (*signIn, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &signIn{Config: c, callback: listener, answers: make(chan url.Values, 1)}
	s.allowed.Store(true)
	return s, nil
}

func (s *signIn) close() {
	s.allowed.Store(false)
	_ = s.callback.Close() // it may be closed already
}

func (s *signIn) handler() (auth.OAuthHandler, error) {
	if s.Token != "" {
		return fixed(s.Token), nil
	}
	return auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		Client: s.HTTP, RequestRefreshToken: true, InitialTokenSource: stored{s.Config}, AuthorizationCodeFetcher: s.ask,
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "seatline-agent", RedirectURIs: []string{"http://" + s.callback.Addr().String() + "/callback"},
			GrantTypes: []string{"authorization_code", "refresh_token"}, TokenEndpointAuthMethod: "none",
		}},
		NewTokenSource: func(_ context.Context, config *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			return stored{s.Config}, s.edit(func(p *profile) error {
				p.ClientID, p.TokenURL, p.Token = config.ClientID, config.Endpoint.TokenURL, token
				return nil
			})
		},
	})
}

func (s *signIn) ask(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	consent, err := url.Parse(args.URL)
	if err != nil || !s.allowed.Swap(false) {
		return nil, cmp.Or(err, errRevoked)
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Any page can call a loopback port, so only the answer to our own request counts.
		if r.URL.Query().Get("state") != consent.Query().Get("state") {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintln(w, "seatline-agent has your answer. You can close this tab.")
		_ = http.NewResponseController(w).Flush()
		select {
		case s.answers <- r.URL.Query():
		default:
		}
	})}
	go func() { _ = server.Serve(s.callback) }() // it ends with the Close below
	defer server.Close()
	s.Open(args.URL)
	ctx, cancel := context.WithTimeout(ctx, consentWait)
	defer cancel()
	select {
	case answer := <-s.answers:
		if answer.Has("error") {
			return nil, fmt.Errorf("the sign-in was refused: %.40q", answer.Get("error"))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("nobody answered on the consent page: %w", ctx.Err())
	}
}

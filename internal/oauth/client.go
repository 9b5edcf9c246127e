package oauth

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/store"
)

const (
	maxNameLength = 100
	maxRedirects  = 10
	// Every client is public: a secret that anyone can register for proves nothing.
	noAuthentication = "none"
)

var errNoClient = invalid("invalid_client", "The client is not registered. Remove this server from the client, and add it again.")

// client is who asks.
type client struct {
	id, name string
	// domain is empty unless the client is known by a metadata document.
	domain    string
	redirects []string
}

// metadata is what we read of a client's description of itself, as RFC 7591 has it.
type metadata struct {
	ID          string   `json:"client_id"`
	Name        string   `json:"client_name"`
	Redirects   []string `json:"redirect_uris"`
	AuthMethod  string   `json:"token_endpoint_auth_method"`
	AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
}

func parseMetadata(text []byte) (m metadata, err error) {
	if json.Unmarshal(text, &m) != nil {
		return m, invalid("invalid_client_metadata", "The client's metadata must be a JSON object with the fields of RFC 7591.")
	}
	m.Name = cmp.Or(strings.TrimSpace(m.Name), "Unnamed client")
	switch {
	case utf8.RuneCountInString(m.Name) > maxNameLength || strings.ContainsFunc(m.Name, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return m, invalid("invalid_client_metadata", "client_name must be at most %d characters, with no control or formatting characters.", maxNameLength)
	case len(m.Redirects) == 0 || len(m.Redirects) > maxRedirects:
		return m, invalid("invalid_redirect_uri", "redirect_uris must list 1 to %d URLs.", maxRedirects)
	case slices.ContainsFunc(m.Redirects, func(uri string) bool { return parseRedirect(uri) == nil }):
		return m, invalid("invalid_redirect_uri", "A redirect URI must use https, http on loopback, or an app's scheme such as com.example.app, "+
			"in at most %d bytes of ASCII, with no user or fragment.", maxURLBytes)
	}
	return m, nil
}

func (s *Server) findClient(ctx context.Context, id string) (client, error) {
	if isDocumentID(id) {
		return s.documentClient(ctx, id)
	}
	if !registeredID.MatchString(id) {
		return client{}, errNoClient
	}
	row, err := s.cfg.Store.Global().GetClient(ctx, id)
	if store.IsNotFound(err) {
		err = errNoClient
	}
	return client{id: id, name: row.Name, redirects: row.RedirectUris}, err
}

// redirect returns where a request's answer may go.
func (c client) redirect(asked string) (string, error) {
	if asked == "" && len(c.redirects) == 1 {
		return c.redirects[0], nil
	}
	if !slices.ContainsFunc(c.redirects, func(registered string) bool { return sameRedirect(registered, asked) }) {
		return "", invalid("invalid_request", "redirect_uri must be one that the client registered.")
	}
	return asked, nil
}

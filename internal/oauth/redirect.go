package oauth

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const maxURLBytes = 512

var (
	// The characters of RFC 3986, less "#". Browsers and Go disagree about the others.
	urlShape  = regexp.MustCompile(`^[\w.~:/?@!$&'()*+,;=%\[\]-]+$`)
	hostShape = regexp.MustCompile(`^([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?$`)

	// appSchemes belong to clients that do not name theirs after a domain, as RFC 8252 asks.
	appSchemes = []string{"cursor", "vscode", "vscode-insiders", "windsurf"}
)

// parseURL returns nil unless the text is a URL that a player and a browser would read alike.
func parseURL(text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil || len(text) > maxURLBytes || !urlShape.MatchString(text) || u.User != nil || u.Opaque != "" ||
		u.Host != "" && !hostShape.MatchString(u.Host) {
		return nil
	}
	return u
}

// parseRedirect returns nil unless a code may be sent to the URL.
func parseRedirect(text string) *url.URL {
	u := parseURL(text)
	if u != nil && (u.Scheme == "https" && u.Host != "" || isLoopback(u) || strings.Contains(u.Scheme, ".") || slices.Contains(appSchemes, u.Scheme)) {
		return u
	}
	return nil
}

func isLoopback(u *url.URL) bool {
	return u.Scheme == "http" && slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, u.Hostname())
}

// sameRedirect is equality, but that a program on the player's machine takes whatever port is free.
func sameRedirect(registered, asked string) bool {
	a, b := parseRedirect(registered), parseRedirect(asked)
	if a == nil || b == nil {
		return false
	}
	return registered == asked || isLoopback(a) && isLoopback(b) && a.Hostname() == b.Hostname() && a.RequestURI() == b.RequestURI()
}

// answer is the URL that takes a code or an error back to a client.
func (s *Server) answer(redirectURI, state string, params url.Values) string {
	params.Set("iss", s.issuer)
	if state != "" {
		params.Set("state", state)
	}
	if strings.Contains(redirectURI, "?") {
		return redirectURI + "&" + params.Encode()
	}
	return redirectURI + "?" + params.Encode()
}

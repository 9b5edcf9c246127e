package oauth

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"
)

const (
	maxDocumentBytes = 5 << 10
	keptDocuments    = 1024
	documentLife     = 5 * time.Minute
)

type fetched struct {
	client client
	at     time.Time
}

// isDocumentID reports whether a client's ID is the URL of its metadata document.
func isDocumentID(id string) bool {
	u := parseURL(id)
	return u != nil && u.Scheme == "https" && u.Host != "" && len(u.Path) > 1 && path.Clean(u.Path) == strings.TrimSuffix(u.Path, "/")
}

func (s *Server) documentClient(ctx context.Context, id string) (client, error) {
	if kept, ok := s.documents.Get(id); ok && time.Since(kept.at) < documentLife {
		return kept.client, nil
	}
	body, err := s.fetch(ctx, id)
	if err != nil {
		// The cause would tell a stranger what our network holds.
		s.cfg.Log.Info("a client's metadata document could not be fetched", "client", id, "error", err)
		return client{}, invalid("invalid_client", "The client's metadata document could not be fetched. "+
			"It must be at a public HTTPS address, with no redirect, and at most %d bytes.", maxDocumentBytes)
	}
	m, err := parseMetadata(body)
	switch {
	case err != nil:
		return client{}, err
	case m.ID != id:
		return client{}, invalid("invalid_client", "The client_id in the client's metadata document must be the document's own URL.")
	case m.AuthMethod != "" && m.AuthMethod != noAuthentication && !slices.Contains(m.AuthMethods, noAuthentication):
		return client{}, invalid("invalid_client", "The client's metadata document must allow the token endpoint authentication method none.")
	}
	c := client{id: id, name: m.Name, domain: strings.ToLower(parseURL(id).Hostname()), redirects: m.Redirects}
	s.documents.Add(id, fetched{c, time.Now()})
	return c, nil
}

func (s *Server) fetch(ctx context.Context, url string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "application/json")
	res, err := s.cfg.Egress.Do(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %d", res.StatusCode)
	}
	return io.ReadAll(http.MaxBytesReader(nil, res.Body, maxDocumentBytes))
}

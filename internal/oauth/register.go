package oauth

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/seatline/seatline/internal/store/db"
)

const (
	// keptUnused is how many clients are kept that have never had a token.
	keptUnused = 10_000
	// clientLife runs from a client's last token.
	clientLife = 365 * 24 * time.Hour
)

var registeredID = regexp.MustCompile(`^cli_[0-9a-f]{40}$`)

// register answers with what the client gets, which RFC 7591 lets differ from what it asked for.
func (s *Server) register(w http.ResponseWriter, r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return invalid("invalid_client_metadata", "The client's metadata must be at most %d bytes.", maxBodyBytes)
	}
	m, err := parseMetadata(body)
	if err != nil {
		return err
	}
	sum := sha256.Sum256([]byte(m.Name + "\n" + strings.Join(m.Redirects, "\n")))
	id := "cli_" + hex.EncodeToString(sum[:20])

	q := s.cfg.Store.Global()
	if err := q.PruneClients(r.Context(), db.PruneClientsParams{KeepUnused: keptUnused - 1, Seconds: clientLife.Seconds()}); err != nil {
		return err
	}
	if err := q.RegisterClient(r.Context(), db.RegisterClientParams{ID: id, Name: m.Name, RedirectUris: m.Redirects}); err != nil {
		return err
	}
	writeJSON(w, http.StatusCreated, map[string]any{
		"client_id": id, "client_name": m.Name, "redirect_uris": m.Redirects,
		"token_endpoint_auth_method": noAuthentication, "grant_types": grantTypes, "response_types": responseTypes,
	})
	return nil
}

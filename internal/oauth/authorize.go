package oauth

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"regexp"

	"github.com/ory/fosite"

	"github.com/seatline/seatline/internal/store/db"
)

const maxStateBytes = 2048

var (
	challengeShape = regexp.MustCompile(`^[\w-]{43}$`)
	stateShape     = regexp.MustCompile(`^[ -~]*$`)
)

func (s *Server) authorize(w http.ResponseWriter, r *http.Request) error {
	if err := parseForm(r); err != nil {
		return err
	}
	c, err := s.findClient(r.Context(), r.Form.Get("client_id"))
	if err != nil {
		return err
	}
	redirect, err := c.redirect(r.Form.Get("redirect_uri"))
	if err != nil {
		return err
	}
	state := r.Form.Get("state")
	if len(state) > maxStateBytes || !stateShape.MatchString(state) {
		return invalid("invalid_request", "state must be at most %d printable ASCII characters.", maxStateBytes)
	}
	next, err := s.ask(r, c, redirect)
	if err != nil {
		// Anyone can register any site, so to send errors there unasked would be an open redirect.
		if !isLoopback(parseRedirect(redirect)) {
			return err
		}
		e := s.public(r, err)
		next = s.answer(redirect, state, url.Values{"error": {e.ErrorField}, "error_description": {e.GetDescription()}})
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}

// ask stores a request, and returns its consent page.
func (s *Server) ask(r *http.Request, c client, redirect string) (string, error) {
	ctx, form := r.Context(), r.Form
	switch {
	case form.Get("response_type") != "code":
		return "", invalid("unsupported_response_type", "response_type must be code.")
	case form.Get("response_mode") != "" && form.Get("response_mode") != string(fosite.ResponseModeQuery):
		return "", invalid("invalid_request", "response_mode must be query.")
	// fosite would look at these only after the player had consented.
	case form.Get("code_challenge_method") != "S256" || !challengeShape.MatchString(form.Get("code_challenge")):
		return "", invalid("invalid_request", "PKCE is required: send a code_challenge, with code_challenge_method S256.")
	}
	game, err := s.locate(ctx, form.Get("resource"))
	if err != nil {
		return "", err
	}
	request := db.CreateAuthorizationParams{
		ID: rand.Text(), Game: game.id, ClientID: c.id, ClientName: c.name, VerifiedDomain: c.domain,
		RedirectUri: redirect, State: form.Get("state"), Challenge: form.Get("code_challenge"), Seconds: requestLife.Seconds(),
	}
	// Each request clears as much as it can leave, so the tables need no sweeper.
	q := s.cfg.Store.For(game.site.Tenant)
	if err := errors.Join(q.PruneAuthorizations(ctx), q.PruneLapsedConnection(ctx)); err != nil {
		return "", err
	}
	return game.site.GamePath(game.id) + "consent?request=" + request.ID, q.CreateAuthorization(ctx, request)
}

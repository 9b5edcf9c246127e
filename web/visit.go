package web

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/internal/tenants"
)

// With no dot or escape in its path, a page cannot lead out of its game's.
var pageShape = regexp.MustCompile(`^([\w-][\w/-]{0,200})?(\?[\w=&%.+~-]{0,1000})?$`)

// Visit is one request for one page.
type Visit struct {
	Exchange
	Site tenants.Site
	// Game is the promoted version.
	Game *manifest.Manifest
	// Player is nil for a visitor who is not signed in to this game.
	Player *signin.Player

	pages *Pages
}

func (v *Visit) locate() (err error) {
	v.Site, err = v.pages.Tenants.Locate(v.Context(), chi.URLParam(v.R, "studio"))
	return err
}

// Enter sets Game and Player. Only a [Pages.Callback] has to call it.
func (v *Visit) Enter(game string) error {
	promoted, err := v.pages.Tenants.Resolve(v.Context(), v.Site.Tenant, game, "")
	if err != nil && !fault.Is(err, fault.Internal) {
		return fault.New(fault.NotFound, "there is no such game, or it is not open yet").Because(err)
	} else if err != nil {
		return err
	}
	v.Game = promoted.Manifest
	v.jar.Path = v.Path("")
	player, err := v.pages.SignIn.Identify(v.Context(), v.Cookie(sessionCookie))
	if fault.Is(err, fault.BadToken) {
		return nil
	}
	if err == nil && player.Tenant == v.Site.Tenant && player.Game == game {
		v.Player = &player
	}
	return err
}

// Path is the path of one of this game's pages. "" is the player's own.
func (v *Visit) Path(page string) string { return v.Site.GamePath(v.Game.ID) + page }

// Here is the page to come back to: this one, or the one whose form was sent.
func (v *Visit) Here() string {
	here := v.R.URL
	if v.R.Method != http.MethodGet {
		var err error
		if here, err = url.Parse(v.R.Referer()); err != nil {
			return ""
		}
	}
	return SafePage(strings.TrimPrefix(here.RequestURI(), v.Path("")))
}

// SafePage is a page that a visitor named, or "" if it could be anything but a page of the same game.
func SafePage(page string) string {
	if !pageShape.MatchString(page) {
		return ""
	}
	return page
}

// SignInPage leads to next once the visitor has signed in.
func SignInPage(next string) string { return WithNext(signin.CodePage, next) }

// WithNext adds the page to go to afterwards.
func WithNext(page, next string) string {
	if next == "" {
		return page
	}
	return page + "?next=" + url.QueryEscape(next)
}

// Redirect goes to one of this game's pages.
func (v *Visit) Redirect(page string) error { return v.Leave(v.Path(page)) }

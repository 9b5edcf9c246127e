package console

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web"
)

// maxGames is how many the switcher lists.
const maxGames = 200

var errNoPage = fault.New(fault.NotFound, "there is no such page")

// Each studio has a cookie of its own, so that one browser can work for several.
func sessionCookie(handle string) string {
	slug, _, _ := strings.Cut(handle, ".")
	return "seatline_operator_" + slug
}

// checkDeveloper keeps a console with no sign-in from other machines, and from other sites in this one's browser.
func (v *Visit) checkDeveloper() error {
	site, origin := v.R.Header.Get("Sec-Fetch-Site"), v.R.Header.Get("Origin")
	own := (site == "" || site == "none" || site == "same-origin") && (origin == "" || origin == "http://"+v.R.Host)
	if v.console.Dev && (!own || !web.Direct(v.R)) {
		return fault.New(fault.Forbidden, "under seatline dev, the console answers only its own machine, at localhost and with no proxy; "+
			"if a link on another site led here, type the address instead")
	}
	return nil
}

// entered runs h for an operator of the studio that the path names.
func entered(h Handler) Handler {
	return func(v *Visit) error {
		if err := v.locate(); err != nil {
			return err
		}
		who, err := v.identify(v.R)
		if fault.Is(err, fault.BadToken) && !v.Script && !v.wantsEvents() {
			return v.askToSignIn()
		} else if err != nil {
			return err
		}
		v.Operator = who
		if v.games, err = v.console.Tenants.ListGames(v.Context(), v.Tenant, tenants.Page{Size: maxGames}); err != nil {
			return err
		}
		if err := v.chooseGame(); err != nil {
			return err
		}
		if v.Param("game") == NoGame && v.Game.ID != "" && v.R.Method == http.MethodGet && !v.Script && !v.wantsEvents() {
			return v.Leave(strings.Replace(v.R.URL.RequestURI(), "/"+NoGame, "/"+url.PathEscape(v.Game.ID), 1))
		}
		return h(v)
	}
}

func (v *Visit) locate() (err error) {
	v.Site, err = v.console.Tenants.Locate(v.Context(), v.Param("studio"))
	v.Tenant, v.session = v.Site.Tenant, operators.Session{Studio: v.Site.Tenant.Studio, Secret: v.Cookie(sessionCookie(v.Site.Slug))}
	return err
}

// identify changes nothing in v, so a stream can ask again while its handler runs.
func (v *Visit) identify(r *http.Request) (operators.Operator, error) {
	switch c := v.console; {
	case v.Script:
		if c.URL.Scheme != "https" && !web.Direct(r) {
			return operators.Operator{}, fault.New(fault.Forbidden, "an operator token needs HTTPS, or a direct connection from the same machine")
		}
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") {
			token = ""
		}
		return c.Operators.Authenticate(r.Context(), v.Tenant, token)
	case c.Dev:
		return operators.Developer, nil
	default:
		return c.Operators.Identify(r.Context(), v.session)
	}
}

func (v *Visit) chooseGame() (err error) {
	id := v.Param("game")
	for _, game := range v.games {
		if game.ID == id || id == "" || id == NoGame {
			v.Game = game
			return nil
		}
	}
	if id != "" && id != NoGame {
		v.Game, err = v.console.Tenants.Game(v.Context(), v.Tenant, id)
	}
	return err
}

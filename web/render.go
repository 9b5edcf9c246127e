package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/a-h/templ"

	"github.com/seatline/seatline/web/theme"
)

const basePolicy = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'"

func protect(h http.Header) {
	h.Set("Content-Security-Policy", basePolicy)
	h.Set("X-Frame-Options", "DENY")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// Page is what the layout needs to know of a page.
type Page struct {
	Title string
	// Status defaults to 200.
	Status int
	// Wide is for two columns.
	Wide bool
	// Assets are the page's own style sheets and scripts.
	Assets []*Asset
	// Leaves says that a form's answer redirects to another site. Browsers hold each later redirect
	// to form-action too, and a client's callback may go on to anywhere, so the page cannot have one.
	Leaves bool
}

// Render writes a whole page.
func (v *Visit) Render(page Page, body templ.Component) error {
	// Our own colours will do if the studio's cannot be read, as on the page that says so.
	branding, _ := v.pages.SignIn.Branding(v.Context(), v.Site.Tenant)
	colours := theme.CSS(branding.GetAccent(), branding.GetDarkAccent())
	digest := sha256.Sum256([]byte(colours))
	policy := " 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
	if !page.Leaves {
		policy += OwnForms
	}
	return v.WritePage(page.Status, policy, layout(v, page, colours, body))
}

// OwnForms is the part of a policy that keeps forms to this origin.
const OwnForms = "; form-action 'self'"

// WritePage writes a document, or nothing if it fails. Its CSP allows only our own assets, and
// ends with style-src and then morePolicy.
func (x *Exchange) WritePage(status int, morePolicy string, document templ.Component) error {
	var out bytes.Buffer
	if err := document.Render(x.Context(), &out); err != nil {
		return err
	}
	x.W.Header().Set("Content-Security-Policy", basePolicy+"; script-src 'self'; connect-src 'self'; img-src 'self'; style-src 'self'"+morePolicy)
	x.W.Header().Set("Content-Type", "text/html; charset=utf-8")
	x.W.WriteHeader(cmp.Or(status, http.StatusOK))
	_, _ = out.WriteTo(x.W) // the visitor has gone
	return nil
}

// Studio is the studio's name.
func (v *Visit) Studio() string { return cmp.Or(v.Site.Name, v.Site.Slug) }

func (v *Visit) heading() string {
	if v.Game == nil {
		return cmp.Or(v.Studio(), "Seatline")
	}
	return v.Game.Title
}

// Initial is the letter that stands in for a picture.
func Initial(name string) string {
	if at := strings.IndexFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }); at >= 0 {
		first, _ := utf8.DecodeRuneInString(name[at:])
		return string(unicode.ToUpper(first))
	}
	return "?"
}

package console

import (
	"io"
	"log/slog"
	"mime"
	"net/http"
	"net/url"
	"time"

	"github.com/a-h/templ"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web"
)

const (
	flashCookie = "seatline_console_flash"
	themeCookie = "seatline_console_theme"
	maxFlash    = 300
)

// Page is what the layout needs to know of a page.
type Page struct {
	Title string
	// Live is how often the page's [Live] regions are read again: 250 ms or more. Once it is 0, they rest.
	Live time.Duration
	// Problem is why a form was refused. It sets the status and the trail's outcome, and is shown above the page.
	Problem error
	// Data, if set, is what a script gets as JSON in place of the page.
	Data any
	// Assets are this page's own, after the section's. [Console.Assets] serves them.
	Assets []*web.Asset
	// Frame lets the page hold an <iframe sandbox="allow-scripts"> of a path that answers with [Visit.Sandboxed].
	Frame bool
	// Leaves says that a form's answer redirects to another site.
	Leaves bool

	// bare leaves out the section's assets, whose scripts expect its own pages.
	bare   bool
	status int
}

// Render writes a whole page.
func (v *Visit) Render(page Page, body templ.Component) error {
	if v.Refreshing {
		v.fresh.every = page.Live
		return body.Render(v.fresh.in(v.Context()), io.Discard)
	}
	status, policy := page.status, ""
	if v.problem = page.Problem; v.problem != nil {
		if v.Script || fault.Is(v.problem, fault.Internal) {
			return v.problem
		}
		status = web.Status(v.problem)
	}
	if v.Script && page.Data != nil {
		return v.JSON(page.Data)
	}
	if page.Frame {
		policy += "; frame-src 'self'"
	}
	if !page.Leaves {
		policy += web.OwnForms
	}
	return v.WritePage(status, policy, layout(v, page, body))
}

// Done ends an action: a browser goes to the path and shows the message there, and a script gets both.
func (v *Visit) Done(message, path string) error {
	if v.Script {
		return v.JSON(map[string]string{"message": message, "location": path})
	}
	letters := []rune(message)
	v.SetCookie(flashCookie, url.QueryEscape(string(letters[:min(len(letters), maxFlash)])), "/", time.Minute)
	return v.Leave(path)
}

func (v *Visit) takeFlash() string {
	message, _ := url.QueryUnescape(v.Cookie(flashCookie))
	if message != "" {
		v.SetCookie(flashCookie, "", "/", 0)
	}
	return message
}

// Download sends a file to save. If write fails midway, the connection is cut, so that no short file looks whole.
func (v *Visit) Download(name, contentType string, write func(io.Writer) error) error {
	v.W.Header().Set("Content-Type", contentType)
	v.W.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	out := &begun{Writer: v.W}
	err := write(out)
	if err != nil && out.begun {
		v.log(err)
		panic(http.ErrAbortHandler)
	} else if err != nil {
		v.W.Header().Del("Content-Disposition")
	}
	return err
}

type begun struct {
	io.Writer
	begun bool
}

func (b *begun) Write(data []byte) (int, error) {
	b.begun = true
	return b.Writer.Write(data)
}

// Sandboxed writes a studio's document for a page's frame. Even opened by itself, it has no origin, no
// cookies and no network, so all that it needs must be inline; talk to it with postMessage.
func (v *Visit) Sandboxed(document []byte) error {
	v.W.Header().Set("Content-Security-Policy", "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline' data: blob:; "+
		"style-src 'unsafe-inline'; img-src data: blob:; font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'")
	v.W.Header().Set("X-Frame-Options", "SAMEORIGIN")
	v.W.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = v.W.Write(document) // the visitor has gone
	return nil
}

func (v *Visit) log(err error) {
	level := slog.LevelDebug
	if web.Status(err) >= http.StatusInternalServerError && v.Context().Err() == nil {
		level = slog.LevelError
	}
	// The query can hold a secret.
	v.console.Log.Log(v.Context(), level, "a console page failed", "path", v.R.URL.Path, "error", err)
}

func (v *Visit) fail(err error) {
	v.log(err)
	status, public := web.Status(err), fault.From(err)
	if public.Code == fault.BadToken {
		v.W.Header().Set("WWW-Authenticate", "Bearer")
	}
	switch {
	case v.Script:
		err = v.writeJSON(status, map[string]string{"code": string(public.Code), "message": public.Message})
	case v.wantsEvents() && status < http.StatusInternalServerError:
		// A browser cannot read why a stream was refused, and would ask again for ever.
		v.W.Header().Del("WWW-Authenticate")
		err = v.SendEvents(endEvent(web.Sentence(err)))
	default:
		page := Page{Title: web.ErrorTitle(status), bare: true}
		err = v.WritePage(status, web.OwnForms, layout(v, page, errorPage(v, page.Title, web.Sentence(err))))
	}
	if err != nil {
		v.log(err)
	}
}

package webtest

import (
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
)

// Visitor keeps cookies, and follows redirects as long as they lead to 127.0.0.1, or to where they began.
type Visitor struct {
	Client *http.Client
	// Header is sent with every request.
	Header http.Header

	t testing.TB
}

// NewVisitor has no cookies yet.
func NewVisitor(t testing.TB) *Visitor {
	jar, _ := cookiejar.New(nil)
	return &Visitor{t: t, Header: http.Header{}, Client: &http.Client{
		Jar: jar, Transport: &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if len(via) > 10 || next.URL.Scheme != "http" || next.URL.Hostname() != "127.0.0.1" && next.URL.Host != via[0].URL.Host {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}}
}

// Page is an answer.
type Page struct {
	Document
	Status int
	Header http.Header
	URL    *url.URL

	visitor *Visitor
}

// Get opens a URL.
func (v *Visitor) Get(to string) *Page {
	v.t.Helper()
	return v.send(http.MethodGet, to, nil, "")
}

// Post sends any values, as if from no page.
func (v *Visitor) Post(to string, values url.Values) *Page {
	v.t.Helper()
	return v.send(http.MethodPost, to, values, "")
}

func (v *Visitor) send(method, to string, values url.Values, referer string) *Page {
	v.t.Helper()
	req, err := http.NewRequestWithContext(v.t.Context(), method, to, strings.NewReader(values.Encode()))
	require.NoError(v.t, err)
	req.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Referer": {referer}}
	maps.Copy(req.Header, v.Header)
	if host := v.Header.Get("Host"); host != "" {
		req.Host = host
	}
	res, err := v.Client.Do(req)
	require.NoError(v.t, err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	require.NoError(v.t, err)
	return &Page{Document: Parse(string(body)), Status: res.StatusCode, Header: res.Header, URL: res.Request.URL, visitor: v}
}

func (p *Page) need(id string) *html.Node {
	p.visitor.t.Helper()
	n := p.find(id)
	require.NotNil(p.visitor.t, n, "no #%s in: %s", id, p.Text(""))
	return n
}

func (p *Page) resolve(reference string) string {
	to, err := p.URL.Parse(reference)
	require.NoError(p.visitor.t, err)
	return to.String()
}

// Follow opens the link with this id.
func (p *Page) Follow(id string) *Page {
	p.visitor.t.Helper()
	return p.visitor.Get(p.resolve(attribute(p.need(id), "href")))
}

// Form returns where the button with this id would post, and what.
func (p *Page) Form(button string) (action string, values url.Values) {
	p.visitor.t.Helper()
	pressed := p.need(button)
	for n := range pressed.Ancestors() {
		if n.Data == "form" {
			action, values = p.resolve(attribute(n, "action")), Document{root: n}.Values()
		}
	}
	require.NotEmpty(p.visitor.t, action, "#%s is in no form", button)
	if name := attribute(pressed, "name"); name != "" {
		values.Set(name, attribute(pressed, "value"))
	}
	return action, values
}

// Press posts the form of the button with this id, with some of its values replaced. A nil one is left out.
func (p *Page) Press(button string, changes url.Values) *Page {
	p.visitor.t.Helper()
	action, values := p.Form(button)
	maps.Copy(values, changes)
	return p.visitor.send(http.MethodPost, action, values, p.URL.String())
}

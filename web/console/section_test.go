package console_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/signin"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

// lab serves a section of the test's own, for the operators of c.
func lab(t *testing.T, mount func(*console.Section)) *consoletest.Console {
	s := servicetest.New(t)
	s.API = s.AddAPI()
	c, mux := consoletest.For(t, s, s.Studio("acme")), chi.NewRouter()
	mux.Use(middleware.ClientIPFromRemoteAddr)
	server := httptest.NewUnstartedServer(mux)
	at := &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}
	frame, err := console.New(mux, console.Config{
		Tenants: tenants.New(s.Store), Operators: c.Operators(), SignIn: &signin.Service{Store: s.Store}, Limits: s.Ephemeral,
		URL: at, PublicURL: at, Stopping: t.Context(), Log: s.Log,
	})
	require.NoError(t, err)
	mount(frame.Section("lab"))
	server.Start()
	t.Cleanup(server.Close)
	c.Origin = server.URL
	return c
}

// follow returns a function that reads a stream up to a line with some text.
func follow(t *testing.T, v *webtest.Visitor, to string) (until func(string)) {
	ctx, cancel := context.WithTimeout(t.Context(), servicetest.Patience)
	t.Cleanup(cancel)
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, to, nil)
	require.NoError(t, err)
	req.Header.Set("Accept", "text/event-stream")
	res, err := v.Client.Do(req)
	require.NoError(t, err)
	t.Cleanup(func() { _ = res.Body.Close() })
	lines := bufio.NewScanner(res.Body)
	return func(text string) {
		t.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return
			}
		}
		t.Fatalf("the stream ended without %q", text)
	}
}

func TestStreamsFollowAPageAndEndWithAccess(t *testing.T) {
	var count atomic.Int64
	c := lab(t, func(s *console.Section) {
		s.Get("", func(v *console.Visit) error {
			return v.Render(console.Page{Live: time.Millisecond}, templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
				return console.Live("count").Render(templ.WithChildren(ctx, console.Badge("", fmt.Sprint("<n>", count.Load()))), w)
			}))
		})
		s.Stream("quiet", func(v *console.Visit, events *console.Events) error {
			err := events.Send("hello", "two\nlines")
			<-v.Context().Done()
			return err
		})
	})
	c.Admin()
	member := c.Admin()
	id, studio := c.Trail("")[0].Actor, c.Studio.Tenant.Studio
	assert.Equal(t, "<n>0", member.Get(c.URL("lab")).Text("count"))
	page := follow(t, member, c.URL("lab"))
	page("&lt;n&gt;0")
	count.Add(1)
	page("&lt;n&gt;1")
	_, err := c.Operators().SetRole(t.Context(), studio, id, operators.Viewer)
	require.NoError(t, err)
	page("Your role has changed")

	quiet := follow(t, member, c.URL("lab/quiet"))
	quiet(`data: "two\nlines"`)
	_, err = c.Operators().Remove(t.Context(), studio, id)
	require.NoError(t, err)
	quiet("You are signed out")
	follow(t, member, c.URL("lab"))("You are signed out")

	busy := c.Viewer()
	oldest := follow(t, busy, c.URL("lab/quiet"))
	for range 16 {
		follow(t, busy, c.URL("lab/quiet"))
	}
	oldest("too many places")
}

func TestActionsAndAnswers(t *testing.T) {
	var ran atomic.Int64
	c := lab(t, func(s *console.Section) {
		s.Post("{thing}", "poke", func(v *console.Visit) error {
			if ran.Add(1); v.Form("refuse") != "" {
				return v.Render(console.Page{Problem: fault.New(fault.Conflict, "not now")}, templ.NopComponent)
			}
			return v.Done("Poked <it>.", v.Path("account"))
		})
		s.Upload("files", "upload", 1<<20, func(v *console.Visit) error { return v.JSON(v.R.MultipartForm.File["file"][0].Size) })
		s.Get("frame", func(v *console.Visit) error { return v.Sandboxed([]byte("<p>drawn")) })
		s.Get("file", func(v *console.Visit) error {
			return v.Download(`a "b".csv`, "text/csv", func(w io.Writer) error {
				if _, _ = io.WriteString(w, "a,b"); v.Query("fail") != "" {
					return errors.New("the disk is gone")
				}
				return nil
			})
		})
	})
	admin, script := c.Admin(), c.Script(operators.Admin)

	done := c.Post(admin, "lab/"+c.Studio.Key, nil)
	assert.Equal(t, "Poked <it>.", done.Text("flash"))
	assert.False(t, admin.Get(c.URL("account")).Has("flash"))
	assert.NotContains(t, done.Header.Get("Content-Security-Policy"), "unsafe")
	entry := c.Trail("lab.poke")[0]
	assert.Equal(t, []string{"[secret]", "ok", "test", "tally", "127.0.0.1"}, []string{entry.Target, entry.Outcome, entry.Environment, entry.Game, entry.Address})

	refuse := url.Values{"refuse": {"yes"}}
	assert.Equal(t, "Not now.", c.Post(admin, "lab/a%2Fb", refuse).Text("problem"))
	assert.JSONEq(t, `{"code":"conflict","message":"not now"}`, script.Post(c.URL("lab/a%2Fb"), refuse).Source)
	for _, entry := range c.Trail("lab.poke")[:2] {
		assert.Equal(t, []string{"a/b", "conflict"}, []string{entry.Target, entry.Outcome})
	}

	upload := func(size int, token string) int {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		file, _ := form.CreateFormFile("file", "f")
		_, _ = file.Write(make([]byte, size))
		require.NoError(t, errors.Join(form.WriteField("csrf", token), form.Close()))
		res, err := admin.Client.Post(c.URL("lab/files"), form.FormDataContentType(), &body)
		require.NoError(t, err)
		defer res.Body.Close()
		return res.StatusCode
	}
	token := formToken(c, admin)
	assert.Equal(t, []int{200, 400, 403}, []int{upload(500_000, token), upload(1<<20, token), upload(1, "")})

	assert.Contains(t, admin.Get(c.URL("lab/frame")).Header.Get("Content-Security-Policy"), "sandbox allow-scripts; default-src 'none'")
	assert.Equal(t, `attachment; filename="a \"b\".csv"`, admin.Get(c.URL("lab/file")).Header.Get("Content-Disposition"))
	_, err := admin.Client.Get(c.URL("lab/file?fail=1")) //nolint:bodyclose // there is none
	require.Error(t, err, "a file that broke off must not look whole")

	conn, err := pgx.Connect(t.Context(), c.Service.DatabaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), "REVOKE INSERT ON audit_entries FROM seatline_app")
	require.NoError(t, err)
	before := ran.Load()
	assert.Equal(t, http.StatusInternalServerError, c.Post(admin, "lab/x", nil).Status)
	assert.Equal(t, before, ran.Load(), "what cannot be recorded must not happen")
}

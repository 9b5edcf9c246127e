package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/sync/errgroup"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/store"
)

const (
	// consoleHost is only ever a Host header: requests go to the api's own address.
	consoleHost = "localhost"
	maxPages    = 100
)

// operator is a browser in which an admin is signed in.
type operator struct{ root, session string }

func (d *deployment) operator(ctx context.Context, game string) (*operator, error) {
	st, err := store.Open(ctx, d.databaseURL)
	if err != nil {
		return nil, err
	}
	defer st.Close()
	studio, err := st.Global().FindSlug(ctx, "perf")
	if err != nil {
		return nil, err
	}
	members := &operators.Service{Store: st}
	invitation, err := members.Invite(ctx, studio, "perf", operators.Admin, "")
	if err != nil {
		return nil, err
	}
	session, _, err := members.Accept(ctx, studio, invitation.Secret, operators.Account{}, "127.0.0.1")
	return &operator{"http://" + d.apiAddress + "/console/perf.test/" + game + "/", session.Secret}, err
}

func (o *operator) get(ctx context.Context, page, accept string) (body []byte, status int, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, o.root+page, nil)
	if err != nil {
		return nil, 0, err
	}
	req.Host, req.Header = consoleHost, http.Header{"Accept": {accept}, "Cookie": {"seatline_operator_perf=" + o.session}}
	res, err := keepAlive.Transport.RoundTrip(req)
	if err != nil {
		return nil, 0, err
	}
	defer res.Body.Close()
	if strings.HasPrefix(res.Header.Get("Content-Type"), accept) { // a download is no page
		body, err = io.ReadAll(res.Body)
	}
	return body, res.StatusCode, err
}

// watch follows some live pages for a while.
func (o *operator) watch(ctx context.Context, pages []string, length time.Duration) error {
	watching, stop := context.WithTimeout(ctx, length)
	defer stop()
	var streams errgroup.Group
	for _, page := range pages {
		streams.Go(func() error {
			if events, _, err := o.get(watching, page, "text/event-stream"); watching.Err() == nil || !bytes.Contains(events, []byte("event: regions")) {
				return fmt.Errorf("%s was not kept fresh: %.200q %w", page, events, err)
			}
			return nil
		})
	}
	<-watching.Done()
	return errors.Join(ctx.Err(), streams.Wait())
}

var ids, cursors = regexp.MustCompile(`\b[a-z]+_\w{20,}`), regexp.MustCompile(`([=/])\d[\d-]*(&|/|$)|(after=)[^&]*`)

// crawl times the given pages and all that their links lead to, one of each shape.
func (o *operator) crawl(ctx context.Context, pages []string, long string, samples int) (failed error) {
	seen, slowest := map[string]bool{}, 0.0
	fmt.Printf("%8s %8s %6s  page\n", "p50 ms", "p95 ms", "KB")
	for ; len(pages) > 0 && len(seen) < maxPages; pages = pages[1:] {
		shape := cursors.ReplaceAllString(ids.ReplaceAllString(strings.ReplaceAll(pages[0], long, "LONG"), "ID"), "${1}${3}N${2}")
		if seen[shape] {
			continue
		}
		seen[shape] = true
		var times durations
		body, status, err := o.get(ctx, pages[0], "text/html")
		for i := 0; i < samples && err == nil && status == http.StatusOK && body != nil; i++ {
			began := time.Now()
			_, status, err = o.get(ctx, pages[0], "text/html")
			times.add(time.Since(began))
		}
		if err != nil || status >= http.StatusBadRequest {
			failed = errors.Join(failed, fmt.Errorf("%s: status %d", pages[0], status), err)
		} else if got := times.take(); len(got) > 0 {
			fmt.Printf("%8.1f %8.1f %6d  %s\n", got.ms(0.5), got.ms(0.95), len(body)>>10, shape)
			pages, slowest = append(pages, o.links(pages[0], body)...), max(slowest, got.ms(0.95))
		}
	}
	fmt.Printf("the slowest p95: %.1f ms; links left unfollowed: %d\n", slowest, len(pages))
	return failed
}

// links are those to this game's pages. Queries are followed only from a page that has none, or their combinations would never end.
func (o *operator) links(page string, body []byte) (all []string) {
	base, _ := url.Parse(o.root + page)
	root, _ := html.Parse(bytes.NewReader(body)) // only the reader could fail
	for n := range root.Descendants() {
		href := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "href" })
		if n.Data != "a" || href < 0 {
			continue
		}
		if to, err := base.Parse(n.Attr[href].Val); err == nil && to.Fragment == "" && (to.RawQuery == "" || base.RawQuery == "") {
			if next, ours := strings.CutPrefix(to.String(), o.root); ours {
				all = append(all, next)
			}
		}
	}
	return all
}

package player_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/player"
	"github.com/seatline/seatline/web/webtest"
)

var tabs = []string{"", "/connect", "/library", "/settings", "/seat"}

func TestOnlyItsOwnersOwnFormReachesACommander(t *testing.T) {
	r := start(t)
	scout := r.studio.Commander("Scout")
	match, agent := r.play(scout)
	agent.OK("policy_deploy", adding(2))
	page, before := r.open(scout, ""), r.stored(scout)
	stranger := r.Visitor("someone-else")
	mine, theirs := page.Values().Get("csrf"), stranger.Get(r.URL).Values().Get("csrf")
	elsewhere := webtest.NewVisitor(t)
	elsewhere.Client.Jar, elsewhere.Header = r.me.Client.Jar, http.Header{"Sec-Fetch-Site": {"cross-site"}}

	for i, do := range player.Actions() {
		to := r.url(scout, tabs[i%len(tabs)])
		with := func(token string) url.Values {
			return url.Values{"do": {do}, "csrf": {token}, "match": {match.ID()}, "sure": {"true"}, "text": {"hello"}, "version": {"1"}}
		}
		assert.Equal(t, http.StatusForbidden, r.me.Post(to, with("")).Status, do)
		assert.Equal(t, http.StatusForbidden, r.me.Post(to, with(theirs)).Status, do)
		assert.Equal(t, http.StatusForbidden, elsewhere.Post(to, with(mine)).Status, do)
		assert.Equal(t, http.StatusNotFound, stranger.Post(to, with(theirs)).Status, do)
	}
	assert.Equal(t, http.StatusBadRequest, page.Press("stop", url.Values{"do": {"unknown"}}).Status)
	for _, tab := range append(tabs, "/export?version=1") {
		assert.Equal(t, http.StatusNotFound, stranger.Get(r.url(scout, tab)).Status, tab)
	}
	parts, end, _ := r.listen(stranger, page).reading()
	assert.Empty(t, parts)
	assert.Contains(t, end, "gone")

	access := r.studio.SignIn(scout).AccessToken
	for kind, credential := range map[string]string{"commander": scout.Token, "connection": access, "studio": r.studio.Key} {
		v := webtest.NewVisitor(t)
		v.Header.Set("Cookie", "seatline_session="+credential)
		v.Header.Set("Authorization", "Bearer "+credential)
		for _, tab := range append(tabs, "/export?version=1") {
			assert.Equal(t, r.URL+"signin", r.service.API.URL+v.Get(r.url(scout, tab)).URL.Path, kind)
		}
		assert.Contains(t, r.listen(v, page).end(), "signed out", kind)
	}
	assert.Equal(t, before.String(), r.stored(scout).String())
	assert.Equal(t, true, agent.OK("game_act", servicetest.Add(1)).Get("acks.0.ok"))
}

func TestEveryonesTextStaysText(t *testing.T) {
	const markup = `"'></pre><marquee>x</marquee>`
	r := start(t, `"title": "Tally"`, `"title": "\"'></pre><marquee>x</marquee>"`)
	scout := r.studio.Commander(markup)
	_, agent := r.play(scout)
	events := r.listen(r.me, r.open(scout, ""))
	agent.OK("game_say", args{"text": markup})
	agent.OK("policy_deploy", args{"runtime": "js", "code": "function think() { log(`" + markup + "\\n\\nevent: end\\ndata: x`); return [] }"})
	assert.Zero(t, events.until("details", "event: end").Count("marquee"))
	r.update(&pb.UpdateCommanderRequest{Commander: scout.GetId(), Settings: &pb.Settings{Mandate: &pb.Mandate{Autonomy: "supervised"}}})
	agent.OK("policy_deploy", args{"runtime": "js", "code": "function think() { return [] } /* \u202e" + markup + " */"})

	page := r.ok(r.open(scout, "").Press("send", url.Values{"text": {markup}}))
	for _, id := range []string{"title", "roster", "control", "messages", "approvals", "log-lead", "kickoff-again"} {
		assert.Contains(t, page.Text(id), markup, id)
	}
	assert.Contains(t, page.Text("approvals"), "⟨U+202E⟩")
	pages := map[string]*webtest.Page{"refused": page.Press("send", url.Values{"text": {markup + "\x00"}, "role": {markup}})}
	for _, tab := range tabs {
		pages[tab] = r.open(scout, tab+"?role="+url.QueryEscape(markup))
	}
	for name, page := range pages {
		assert.Zero(t, page.Count("marquee"), name)
	}
}

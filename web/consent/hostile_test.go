package consent_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/web/webtest"
)

const hostile = `"'></textarea></title><img/src=x/onerror=alert(1)>WWWWWWWWWWWWWW`

func (r *rig) makeHostile() {
	r.studio.Promote(tally(r.t, fmt.Sprintf(`{"version": "3", "title": %[1]q, "roleDocs": {"lead": %[1]q, "wing": %[1]q},
		"directive": {"t": "obj", "doc": %[1]q, "fields": {"note": {"t": "str", "maxLength": 500, "doc": %[1]q},
			"kind": {"t": "enum", "values": ["A<img>"]}}}}`, hostile)))
	r.studio.Commander(hostile, func(req *pb.CreateCommanderRequest) {
		req.Settings = &pb.Settings{Mandate: &pb.Mandate{Directive: fmt.Sprintf(`{"note":%q,"kind":"A<img>"}`, hostile)}}
	})
}

func TestNamesAndDocsStayText(t *testing.T) {
	r := start(t)
	r.makeHostile()
	page := r.Visitor(owner).Get(r.ask(hostile, r.callback).URL)
	require.Equal(t, http.StatusOK, page.Status)
	assert.Zero(t, page.Count("img"))
	assert.Contains(t, page.Text("asker"), hostile)
	assert.Contains(t, page.Text("choose-"+r.roster()[0].GetId()), hostile)
	assert.Contains(t, page.Text("roles"), hostile)
	assert.Equal(t, hostile, page.Values().Get("directive.note"))

	refused := page.Follow("choose-new").Press("allow", url.Values{"name": {hostile}})
	assert.Equal(t, http.StatusConflict, refused.Status)
	assert.Zero(t, refused.Count("img"))
	assert.Equal(t, hostile, refused.Values().Get("name"))
}

func TestAForgedFormGrantsNothing(t *testing.T) {
	r := start(t)
	victim, a := r.Visitor(owner), r.ask("Example harness", r.callback)
	page := victim.Get(a.URL)
	_, others := r.Visitor("another").Get(a.URL).Form("allow")

	for _, button := range []string{"allow", "deny"} {
		assert.Equal(t, http.StatusForbidden, page.Press(button, url.Values{"csrf": nil}).Status)
		assert.Equal(t, http.StatusForbidden, page.Press(button, url.Values{"csrf": others["csrf"]}).Status)
	}
	for name, value := range map[string]string{"Origin": "http://localhost:1", "Sec-Fetch-Site": "same-site"} {
		victim.Header = http.Header{name: {value}}
		assert.Equal(t, http.StatusForbidden, page.Press("allow", nil).Status, name)
	}
	victim.Header = nil
	action, values := page.Form("allow")
	assert.True(t, victim.Get(action+"&"+values.Encode()).Has("allow"), "a GET only shows the page")
	assert.Equal(t, http.StatusBadRequest, page.Press("allow", url.Values{"name": {strings.Repeat("x", 256<<10)}}).Status)
	assert.Empty(t, r.roster())

	r.agent(a, page.Press("allow", nil).URL)
	assert.Len(t, r.roster(), 1, "the true form still works")
}

func TestAFormIsForThePlayerWhoWasShownIt(t *testing.T) {
	r := start(t)
	v := r.Visitor("another")
	page := v.Get(r.ask("Example harness", r.callback).URL)
	v.Get(r.Invite(owner).GetLink()).Press("use-link", nil)
	assert.Equal(t, http.StatusForbidden, page.Press("allow", nil).Status)
	assert.Empty(t, r.roster())
}

func TestAnotherOwnersCommanderIsNotFound(t *testing.T) {
	r := start(t)
	theirs := r.studio.Commander("Theirs")
	v := r.Visitor("another")
	page := v.Get(r.ask("Example harness", r.callback).URL)
	assert.NotContains(t, page.Source, "Theirs")

	// All else about the form is as its owner would send it.
	mine, _ := r.open()
	_, values := mine.Form("allow")
	action, own := page.Form("allow")
	action, values["csrf"] = strings.Replace(action, "commander=new", "commander="+theirs.GetId(), 1), own["csrf"]
	for _, answer := range []*webtest.Page{v.Get(action), v.Post(action, values)} {
		assert.Equal(t, http.StatusNotFound, answer.Status)
		assert.Equal(t, "You have no such commander.", answer.Text("error"))
	}
}

func TestAnotherTenantsPlayerCannotAnswer(t *testing.T) {
	r := start(t)
	page, _ := r.open()
	rival := webtest.NewSite(t, r.service.API.URL, r.service.Studio("rival").Key, "rival.test", r.Game)
	assert.Equal(t, http.StatusNotFound, rival.Visitor(owner).Get(rival.URL+"consent?"+page.URL.RawQuery).Status)
}

func TestNoConnectionToACommanderThatItsOwnerCouldCoach(t *testing.T) {
	r := start(t)
	red, blue := r.studio.Commander("Red", careful), r.studio.Commander("Blue", careful)
	page, _ := r.open()
	page = page.Follow("choose-" + red.GetId())
	match := r.studio.Create(red.Seat("red", "lead"), blue.Seat("blue", "lead"))
	require.NoError(t, r.service.Store.For(r.studio.Tenant).AddSight(t.Context(), db.AddSightParams{Match: match.GetId(), Owner: owner, Team: "blue"}))

	refused := page.Press("allow", nil)
	assert.Equal(t, http.StatusForbidden, refused.Status)
	assert.Contains(t, refused.Text("error"), "No coaching")
	page, _ = r.open()
	assert.False(t, page.Has("choose-"+red.GetId()))
	assert.Contains(t, page.Text(""), "No coaching")
}

package status_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/dev/status"
	"github.com/seatline/seatline/internal/manifest"
)

func get(page http.Handler, from, host string) *httptest.ResponseRecorder {
	req, res := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
	req.RemoteAddr, req.Host = from, host
	page.ServeHTTP(res, req)
	return res
}

func TestThePageAnswersOnlyOnLoopback(t *testing.T) {
	page := status.New()
	page.Show(status.State{Manifest: &manifest.Manifest{}})
	for request, want := range map[[2]string]int{
		{"127.0.0.1:5", "127.0.0.1:8787"}:   http.StatusOK,
		{"[::1]:5", "localhost"}:            http.StatusOK,
		{"[::1]:5", "[::1]:8787"}:           http.StatusOK,
		{"192.0.2.1:5", "127.0.0.1:8787"}:   http.StatusForbidden,
		{"127.0.0.1:5", "rebound.example"}:  http.StatusForbidden,
		{"127.0.0.1:5", "localhost.test:1"}: http.StatusForbidden,
	} {
		assert.Equal(t, want, get(page, request[0], request[1]).Code, request)
	}
}

func TestThePageShowsEverythingAsText(t *testing.T) {
	const markup = "<img src=x>"
	withheld := []*pb.Withheld{{Output: "observation", Tick: 3, SchemaCode: "range", Path: "lead", Expected: markup}}
	page := status.New()
	page.Show(status.State{
		Manifest: &manifest.Manifest{Title: markup, Version: markup}, Refused: "save " + markup, Stuck: "seat " + markup,
		Match: &pb.Match{State: "running", Tick: 41, Withheld: withheld, Seats: []*pb.SeatState{
			{Seat: &pb.Seat{Team: "west", Role: "anchor"}, Commander: "c", CommanderName: markup, Driver: "policy"},
			{Seat: &pb.Seat{Team: "east", Role: "anchor"}, Controller: "bot", Driver: "bot", Settings: &pb.Settings{BotLevel: new("hard")}},
		}},
		Results: []*pb.Match{
			{Result: &pb.MatchResult{Disposition: "interrupted", Failure: "threw " + markup}},
			{Result: &pb.MatchResult{Disposition: "final", Teams: []*pb.TeamOutcome{
				{Team: "west", Outcome: "win", Report: `{"z":{"note":"<img src=x>","none":{}},"a":[1,{"b":2}]}`}, {Team: "east", Outcome: "loss", Report: "7"},
			}}},
		},
	})
	body := get(page, "127.0.0.1:5", "localhost").Body.String()
	assert.NotContains(t, body, "<img")
	for _, want := range []string{
		"<h1>&lt;img", "save &lt;img", "seat &lt;img", "threw &lt;img", "Tick 41", "its policy", "the hard bot", "observation from tick 3: range at lead",
		"interrupted", "west: win, east: loss", "<dd>7</dd>", "</html>",
		"<dt>z.note</dt><dd>&lt;img src=x&gt;</dd></div><div><dt>a</dt><dd>[1,{&#34;b&#34;:2}]</dd>",
	} {
		assert.Contains(t, body, want)
	}
}

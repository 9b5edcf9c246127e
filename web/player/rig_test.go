package player_test

import (
	"bufio"
	"context"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
	"github.com/seatline/seatline/web/webtest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

type args = servicetest.Args

var redLead = game.Seat{Team: "red", Role: "lead"}

// rig is a studio on Tally's full manifest, and one player who is signed in.
type rig struct {
	*webtest.Site
	t       *testing.T
	service *servicetest.Service
	studio  *servicetest.Studio
	me      *webtest.Visitor
}

func start(t *testing.T, oldNew ...string) *rig {
	t.Parallel()
	s := servicetest.Start(t)
	r := &rig{t: t, service: s, studio: s.Studio("acme")}
	r.studio.Promote(servicetest.FullManifest(oldNew...))
	r.Site = webtest.NewSite(t, s.API.URL, r.studio.Key, "acme.test", servicetest.GameID)
	r.me = r.Visitor(servicetest.Owner)
	return r
}

func (r *rig) url(c *servicetest.Commander, tab string) string {
	return r.URL + "commanders/" + c.GetId() + tab
}

func (r *rig) open(c *servicetest.Commander, tab string) *webtest.Page {
	r.t.Helper()
	return r.ok(r.me.Get(r.url(c, tab)))
}

func (r *rig) ok(page *webtest.Page) *webtest.Page {
	r.t.Helper()
	require.Equal(r.t, http.StatusOK, page.Status, page.Text(""))
	return page
}

// play starts a match with the commander as red's lead.
func (r *rig) play(c *servicetest.Commander) (*servicetest.Game, *servicetest.Agent) {
	match, agent := r.studio.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{c.Seat("red", "lead")}}), c.Agent()
	agent.Begin()
	return match, agent
}

func (r *rig) stored(c *servicetest.Commander) *pb.Commander {
	got, err := r.studio.Commanders.GetCommander(r.t.Context(), &pb.GetCommanderRequest{Commander: c.GetId()})
	require.NoError(r.t, err)
	return got.GetCommander()
}

func (r *rig) update(req *pb.UpdateCommanderRequest) {
	_, err := r.studio.Commanders.UpdateCommander(r.t.Context(), req)
	require.NoError(r.t, err)
}

func autonomy(level string) func(*pb.CreateCommanderRequest) {
	return func(req *pb.CreateCommanderRequest) {
		req.Settings = &pb.Settings{Mandate: &pb.Mandate{Autonomy: level}}
	}
}

func bothRoles(req *pb.CreateCommanderRequest) { req.Roles = []string{"lead", "wing"} }

func adding(n int) args {
	return args{"runtime": "js", "code": fmt.Sprintf("function think(obs) {\n  log(\"the score is \" + obs.score);\n  return [{kind: \"add\", n: %d}];\n}", n)}
}

func untilAdded(match *servicetest.Game, n int) {
	match.Until(fmt.Sprint("an add of ", n), func(s *servicetest.State) bool { return len(s.Applied) > 0 && s.Applied[len(s.Applied)-1].N == n })
}

func untilController(match *servicetest.Game, seat game.Seat, controller string) {
	match.Until("the seat's controller is "+controller, func(s *servicetest.State) bool { return s.Seats[seat].Controller == controller })
}

// stream is a page's events, as its script would ask for them.
type stream struct {
	t     *testing.T
	lines *bufio.Scanner
}

var (
	streamPath  = regexp.MustCompile(`data-stream="([^"]+)"`)
	partDigests = regexp.MustCompile(`id="(\w+)" data-digest="(\w+)"`)
)

func (r *rig) listen(as *webtest.Visitor, page *webtest.Page) *stream {
	to := r.service.API.URL + html.UnescapeString(streamPath.FindStringSubmatch(page.Source)[1])
	for _, part := range partDigests.FindAllStringSubmatch(page.Source, -1) {
		to += "&" + part[1] + "=" + part[2]
	}
	ctx, cancel := context.WithTimeout(r.t.Context(), servicetest.Patience)
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, to, nil)
	require.NoError(r.t, err)
	res, err := as.Client.Do(req)
	require.NoError(r.t, err)
	r.t.Cleanup(func() {
		cancel()
		_ = res.Body.Close()
	})
	require.Equal(r.t, "text/event-stream", res.Header.Get("Content-Type"))
	s := &stream{r.t, bufio.NewScanner(res.Body)}
	s.lines.Buffer(nil, 1<<20)
	return s
}

// reading returns the parts that the next reading sent. After the last, open is false and end is the reason given, if any.
func (s *stream) reading() (parts map[string]webtest.Document, end string, open bool) {
	parts = map[string]webtest.Document{}
	for event := ""; s.lines.Scan(); {
		switch field, value, _ := strings.Cut(s.lines.Text(), ": "); {
		case field == ":":
			return parts, "", true
		case field == "event":
			event = value
		case field == "data" && event == "end":
			end = value
		case field == "data":
			var sent []map[string]string
			require.NoError(s.t, json.Unmarshal([]byte(value), &sent))
			for _, part := range sent {
				parts[part["id"]] = webtest.Parse(part["html"])
			}
		}
	}
	require.NoError(s.t, s.lines.Err())
	return parts, end, false
}

// until returns a part once it is sent with some text in it.
func (s *stream) until(id, text string) webtest.Document {
	s.t.Helper()
	for {
		parts, end, open := s.reading()
		require.True(s.t, open, "the stream ended before %s had %q: %s", id, text, end)
		if part, sent := parts[id]; sent && strings.Contains(part.Text(""), text) {
			return part
		}
	}
}

// end waits for it, and returns the reason given.
func (s *stream) end() string {
	for {
		if _, end, open := s.reading(); !open {
			return end
		}
	}
}

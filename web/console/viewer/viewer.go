package viewer

import (
	"embed"
	"strconv"
	"time"

	"github.com/a-h/templ"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/scrub"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/sessions"
)

// refreshEvery is the pace at which an open match is stored.
const refreshEvery = 2 * time.Second

//go:embed assets
var files embed.FS

func asset(name string) *web.Asset { return web.NewAsset(name, files, "assets/"+name) }

var liveScript, replayScript = asset("viewer-live.js"), asset("viewer-replay.js")

type viewer struct{ scrubs *scrub.Service }

// Mount serves the tabs.
func Mount(c *console.Console, scrubs *scrub.Service) {
	c.Assets(liveScript, replayScript, asset("viewer-diff.js"), asset("viewer-dom.js"), asset("viewer-picture.js"),
		asset("viewer-reel.js"), asset("viewer-stage.js"), asset("viewer-tree.js"))
	w, s := viewer{scrubs}, c.Section("sessions", asset("viewer.css"))
	s.Get("{match}/view", w.page(sessions.ViewTab, liveScript, viewPage))
	s.Stream("{match}/view/sights", w.sights)
	s.Get("{match}/replay", w.page(sessions.ReplayTab, replayScript, replayPage))
	s.Get("{match}/replay/ticks", w.ticks)
	s.Get("{match}/renderer", w.frame)
}

func (w viewer) open(v *console.Visit) (*scrub.Subject, error) {
	return w.scrubs.Open(v.Context(), v.Tenant, v.Game.ID, v.Param("match"), v.Query("as"))
}

// tab is what both pages show.
type tab struct {
	*scrub.Subject
	match *sessions.Match
	// drawable says that the game has a renderer, and drawn that this page runs it.
	drawable, drawn bool
}

func (w viewer) page(name string, script *web.Asset, body func(*console.Visit, tab) templ.Component) console.Handler {
	return func(v *console.Visit) (err error) {
		var t tab
		if t.match, err = sessions.Load(v, w.scrubs.Lobby); err != nil {
			return err
		}
		if t.Subject, err = w.open(v); err != nil {
			return err
		}
		if !v.Refreshing {
			renderer, err := w.scrubs.Lobby.Tenants.Renderer(v.Context(), v.Tenant, v.Game.ID)
			if err != nil {
				return err
			}
			t.drawable, t.drawn = renderer != "", renderer != "" && v.Query("picture") != "off"
		}
		page := console.Page{Title: t.match.Title() + ", " + name, Frame: t.drawn}
		if !t.Ended() {
			page.Live = refreshEvery
		}
		if !t.Ended() || name == sessions.ReplayTab {
			page.Assets = []*web.Asset{script}
		}
		return v.Render(page, body(v, t))
	}
}

func (w viewer) sights(v *console.Visit, events *console.Events) error {
	sub, err := w.open(v)
	if err != nil {
		return err
	}
	return w.scrubs.Follow(v.Context(), sub, func(sight scrub.Sight) error { return events.Send("sight", sight) })
}

func (w viewer) ticks(v *console.Visit) error {
	sub, err := w.open(v)
	if err != nil {
		return err
	}
	from, badFrom := strconv.ParseInt(v.Query("from"), 10, 64)
	to, badTo := strconv.ParseInt(v.Query("to"), 10, 64)
	if badFrom != nil || badTo != nil {
		return fault.New(fault.Invalid, "from and to must be whole numbers")
	}
	window, err := w.scrubs.Window(v.Context(), sub, from, to)
	if err != nil {
		return err
	}
	if window.Problem != "" {
		window.Problem = web.Sentence(fault.New(fault.Conflict, "%s", window.Problem))
	}
	return v.JSON(window)
}

// tick is the URL's, or the nearest that the replay has.
func (t tab) tick(v *console.Visit) int64 {
	if v.Query("tick") == "end" {
		return t.Last
	}
	asked, _ := strconv.ParseInt(v.Query("tick"), 10, 64) // Anything else is the start.
	return min(max(asked, t.First), t.Last)
}

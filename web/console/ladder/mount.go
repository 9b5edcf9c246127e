package ladder

import (
	"embed"
	"time"

	"github.com/seatline/seatline/internal/ladders"
	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/console"
)

const (
	name = "ladder"
	pace = 2 * time.Second
)

//go:embed assets
var files embed.FS

var (
	styles       = web.NewAsset("ladder.css", files, "assets/ladder.css")
	verifyScript = web.NewAsset("ladder-verify.js", files, "assets/verify.js")
)

type section struct {
	ladders *ladders.Service
	log     *matchlog.Service
	checks  checks
}

// Mount adds the section.
func Mount(c *console.Console, standings *ladders.Service, log *matchlog.Service) {
	s, pages := &section{ladders: standings, log: log, checks: checks{studios: map[string]bool{}}}, c.Section(name, styles)
	c.Assets(verifyScript)
	pages.Get("", s.ladder)
	pages.Get("entrants/{entrant}", s.career)
	pages.Get("log", s.rows)
	pages.Get("log/{index}", func(v *console.Visit) error { return s.row(v, nil) })
	pages.Post("log/{index}/amend", "amend", s.amend)
	pages.Get("keys", s.keys)
	pages.Post("keys/rotate", "rotate", s.rotate)
	pages.Get("export", s.export)
	pages.Stream("verify", s.verify)
}

func tabs(v *console.Visit, current string) []console.Tab {
	tab := func(id, label string, path ...string) console.Tab {
		return console.Tab{ID: "tab-" + id, Label: label, Href: v.Path(path...), Current: id == current}
	}
	return []console.Tab{tab("ladder", "Ladder", name), tab("log", "Log", name, "log"), tab("keys", "Verification and keys", name, "keys")}
}

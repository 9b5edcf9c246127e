package player

import (
	"context"
	"embed"
	"log/slog"
	"net/http"

	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/web"
)

//go:embed assets
var files embed.FS

var assets = []*web.Asset{
	web.NewAsset("player.css", files, "assets/frame.css", "assets/play.css", "assets/pieces.css"),
	web.NewAsset("player.js", files, "assets/live.js", "assets/guard.js", "assets/reach.js", "assets/times.js", "assets/copy.js"),
}

// The tabs of a commander's page, by the last step of their paths.
const (
	playTab     = ""
	connectTab  = "connect"
	settingsTab = "settings"
	libraryTab  = "library"
	seatTab     = "seat"
)

const (
	perSecond, burst = 5, 60
	maxUpload        = 4 << 20
)

type site struct {
	owners    *owners.Service
	ephemeral *ephemeral.Backend
	stopping  context.Context
	log       *slog.Logger
	streams   web.Streams
}

// Mount adds the page. Its event streams end when stopping does.
func Mount(stopping context.Context, pages *web.Pages, rosters *owners.Service, backend *ephemeral.Backend) {
	s := &site{owners: rosters, ephemeral: backend, stopping: stopping, log: pages.Log, streams: web.Streams{Max: maxStreams}}
	pages.Assets(assets...)
	const commander = "commanders/{commander}"
	for page, tab := range map[string]string{
		commander: playTab, commander + "/connect": connectTab, commander + "/settings": settingsTab, commander + "/seat": seatTab,
	} {
		pages.Private(http.MethodGet, page, s.show(tab))
		pages.Private(http.MethodPost, page, s.act(tab))
	}
	pages.Private(http.MethodGet, commander+"/library", s.show(libraryTab))
	pages.Upload(commander+"/library", maxUpload, s.act(libraryTab))
	pages.Private(http.MethodGet, commander+"/export", s.export)
	pages.Private(http.MethodGet, "", s.show(playTab))
	pages.Private(http.MethodGet, "new", s.create)
	pages.Private(http.MethodPost, "new", s.create)
	// An EventSource cannot see a status, so the stream itself says that its player is signed out.
	pages.Public(http.MethodGet, "live", s.live)
}

func ownerKey(o owners.Owner) string {
	return "page/" + o.Tenant.Studio + "/" + o.Tenant.Env + "/" + o.Game + "/" + o.ID
}

// allow counts one request against one of the player's allowances.
func (s *site) allow(v *web.Visit, allowance string) error {
	if ok, _ := s.ephemeral.Allow(v.Context(), allowance+"/"+ownerKey(v.Player.Owner), perSecond, burst); !ok {
		return fault.New(fault.RateLimited, "the limit is %d requests a second with a burst of %d; wait a moment and try again", perSecond, burst)
	}
	return nil
}

package safety

import (
	"embed"
	"io"
	"slices"
	"time"

	"github.com/seatline/seatline/internal/audit/card"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/surface"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/console"
)

//go:embed safety.css
var files embed.FS

type section struct {
	store   *store.Store
	tenants *tenants.Service
}

// Mount adds the section.
func Mount(c *console.Console, st *store.Store, t *tenants.Service) {
	s, routes := section{st, t}, c.Section("safety", web.NewAsset("console-safety.css", files, "safety.css"))
	routes.Get("", func(v *console.Visit) error { return s.show(v, nil) })
	routes.Get("cards/{card}", func(v *console.Visit) error { return s.show(v, nil) })
	routes.Get("cards/{card}/json", s.download("json", "application/json", (*card.Card).JSON))
	routes.Get("cards/{card}/markdown", s.download("md", "text/markdown; charset=utf-8", (*card.Card).Markdown))
	routes.Upload("cards", "upload", uploadBytes, s.upload)
	routes.Post("cards/{card}/remove", "remove", s.remove)
}

// view is the page, and what a script gets in its place.
type view struct {
	Version     string   `json:"version"`
	Promoted    bool     `json:"promoted"`
	SurfaceHash string   `json:"surfaceHash"`
	PolicyHash  string   `json:"policyHash"`
	Modes       []string `json:"modes"`
	Scopes      []string `json:"scopes"`
	FreeText    []field  `json:"freeText"`
	// Card is the one that was asked for, or else the newest for this hash, or else the newest.
	Card *card.Card `json:"card,omitzero"`
	// Current says that Card is for SurfaceHash.
	Current bool `json:"cardIsCurrent"`

	shown   db.ListSafetyCardsRow
	history []db.ListSafetyCardsRow
}

type field struct {
	Path       string    `json:"path"`
	AttestedBy string    `json:"attestedBy,omitzero"`
	AttestedAt time.Time `json:"attestedAt,omitzero"`
}

func (s section) show(v *console.Visit, problem error) error {
	served, err := v.Surface()
	if err != nil {
		return err
	}
	m := served.Manifest
	version, err := s.tenants.DescribeVersion(v.Context(), v.Tenant, m.ID, m.Version)
	if err != nil {
		return err
	}
	w := view{
		Version: m.Version, Promoted: version.Promoted, SurfaceHash: served.Hash, PolicyHash: served.PolicyHash,
		Modes: surface.Modes(m), Scopes: surface.Scopes(m),
	}
	for _, f := range version.FreeText {
		w.FreeText = append(w.FreeText, field{f.Field, f.AttestedBy, f.AttestedAt})
	}
	if err := s.choose(v, &w); err != nil {
		return err
	}
	about := console.Page{Title: "Safety", Problem: problem, Data: w}
	if problem == nil { // a refused upload's URL has no page to read again
		about.Live = 5 * time.Second
	}
	return v.Render(about, page(v, w))
}

func (s section) choose(v *console.Visit, w *view) (err error) {
	if w.history, err = s.store.For(v.Tenant).ListSafetyCards(v.Context(), db.ListSafetyCardsParams{Game: v.Game.ID, PageSize: keptCards}); err != nil {
		return err
	}
	asked := v.Param("card")
	i := slices.IndexFunc(w.history, func(row db.ListSafetyCardsRow) bool {
		return row.ID == asked || asked == "" && row.SurfaceHash == w.SurfaceHash
	})
	if i < 0 && asked != "" {
		return errNoCard
	} else if len(w.history) == 0 {
		return nil
	}
	w.shown = w.history[max(i, 0)]
	w.Current = w.shown.SurfaceHash == w.SurfaceHash
	w.Card, err = s.read(v, w.shown.ID)
	return err
}

var errNoCard = fault.New(fault.NotFound, "this game has no such Safety Card")

func (s section) download(extension, contentType string, form func(*card.Card) []byte) console.Handler {
	return func(v *console.Visit) error {
		c, err := s.read(v, v.Param("card"))
		if err != nil {
			return err
		}
		return v.Download(v.Game.ID+"-safety-card."+extension, contentType, func(w io.Writer) error {
			_, err := w.Write(form(c))
			return err
		})
	}
}

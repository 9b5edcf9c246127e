package bench

import (
	"embed"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	service "github.com/seatline/seatline/internal/bench"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/bench/uploads"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/turns"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/console"
)

const (
	name     = "bench"
	refresh  = time.Second
	keptLast = 32
	// formSlack is room for a multipart form's other fields.
	formSlack = 64 << 10
)

//go:embed assets
var files embed.FS

type section struct {
	series *service.Service
	store  *store.Store
	// Results never change, and a large series takes a second to compute. One at a time is, so that agents' calls keep a core.
	reports   *lru.Cache[reportKey, *report]
	computing *semaphore.Weighted
	turns     turns.Lines
	interims  *lru.Cache[reportKey, standingsAt]
}

// Mount adds the section.
func Mount(c *console.Console, benchmarks *service.Service, st *store.Store) {
	s := &section{series: benchmarks, store: st, computing: semaphore.NewWeighted(1)}
	s.reports, _ = lru.New[reportKey, *report](keptLast) // the size is positive
	s.interims, _ = lru.New[reportKey, standingsAt](keptLast)
	at := c.Section(name, web.NewAsset("bench.css", files, "assets/bench.css"), web.NewAsset("bench.js", files, "assets/bench.js"))
	at.Get("", s.list)
	at.Get("new", s.editor)
	at.Upload("new", "start", 2*series.MaxSpecBytes+formSlack, s.start)
	at.Get("series/{series}", s.show)
	at.Post("series/{series}/abort", "abort", s.abort)
	at.Post("series/{series}/token", "rotate", s.rotate)
	at.Get("series/{series}/files/*", download(s.exportSeries))
	at.Get("series/{series}/zip", archive(s.exportSeries))

	at.Get("uploads", s.listUploads)
	at.Upload("uploads", "upload", uploads.MaxBytes+formSlack, s.upload)
	at.Get("uploads/{upload}", s.showUpload)
	at.Post("uploads/{upload}/delete", "delete", s.deleteUpload)
	at.Get("uploads/{upload}/files/*", download(s.exportUpload))
	at.Get("uploads/{upload}/zip", archive(s.exportUpload))
}

package ladder

import (
	"io"
	"slices"

	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/console"
)

type keysView struct {
	checkpoint entry.Checkpoint
	backlog    matchlog.Backlog
	// keys are newest first.
	keys    []entry.Key
	keysURL string
}

func (s *section) keys(v *console.Visit) (err error) {
	ctx, view := v.Context(), keysView{}
	if view.checkpoint, err = s.log.Checkpoint(ctx, v.Tenant, v.Game.ID); err != nil {
		return err
	}
	if view.backlog, err = s.log.Backlog(ctx, v.Tenant, v.Game.ID); err != nil {
		return err
	}
	if view.keys, err = s.log.Keys(ctx, v.Tenant); err != nil {
		return err
	}
	slices.Reverse(view.keys)
	view.keysURL = v.PublicURL() + matchlog.KeysPath(v.Site.Handle())
	return v.Render(console.Page{Title: "Verification and keys", Live: pace, Assets: []*web.Asset{verifyScript}}, keysPage(v, view))
}

func (s *section) rotate(v *console.Visit) error {
	key, err := s.log.Rotate(v.Context(), v.Tenant)
	if err != nil {
		return err
	}
	v.Target(key.ID)
	return v.Done("The key "+key.ID+" signs from now on.", v.Path(name, "keys"))
}

// export leaves out the sealed parts, so that the file can be published.
func (s *section) export(v *console.Visit) error {
	return v.Download(exportName(v), "application/jsonl", func(to io.Writer) error {
		return s.log.Export(v.Context(), v.Tenant, v.Game.ID, false, to)
	})
}

func exportName(v *console.Visit) string { return v.Game.ID + "-log.jsonl" }

package tenants

import (
	"context"
	"strings"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// MaxRendererBytes bounds a renderer's script.
const MaxRendererBytes = 256 << 10

// CheckRenderer looks only at the text. The script is first run in an operator's browser, in a sandbox.
func CheckRenderer(script string) error {
	switch {
	case len(script) > MaxRendererBytes:
		return fault.New(fault.Invalid, "the renderer has %d bytes, and the limit is %d", len(script), MaxRendererBytes)
	case strings.ContainsRune(script, 0):
		return fault.New(fault.Invalid, `the renderer has a NUL character; spell it \0`)
	}
	return nil
}

// SetRenderer replaces the script that draws a game in this environment's console. An empty one removes it.
func (s *Service) SetRenderer(ctx context.Context, t store.Tenant, game, script string) error {
	if err := CheckRenderer(script); err != nil {
		return err
	}
	if _, err := s.Game(ctx, t, game); err != nil {
		return err
	}
	return s.store.For(t).SetRenderer(ctx, db.SetRendererParams{Game: game, Script: script})
}

// Renderer returns what SetRenderer stored, or nothing.
func (s *Service) Renderer(ctx context.Context, t store.Tenant, game string) (string, error) {
	script, err := s.store.For(t).GetRenderer(ctx, game)
	if store.IsNotFound(err) {
		_, err = s.Game(ctx, t, game)
	}
	return script, err
}

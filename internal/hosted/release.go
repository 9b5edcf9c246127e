package hosted

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/sdk/go/game"
)

// Release is a module as the SDK's Verify and Seek take it. Its adapters panic with a module's failure, and
// last until free is called. It is for one goroutine.
func Release(ctx context.Context, engine *policyrunner.Engine, m *manifest.Manifest, module policyrunner.Program) (_ game.Release, free func()) {
	var sessions []*session
	open := func(setup game.Setup) (adapter game.Adapter, err error) {
		if i := slices.IndexFunc(setup.Teams, func(team string) bool { return !m.Teams.Has(team) }); i >= 0 {
			return nil, fmt.Errorf("the manifest has no team %.48q", setup.Teams[i])
		}
		if m.MatchOptions != nil {
			var violation *manifest.Violation
			if setup.Options, violation = m.MatchOptions.Clean(nil, setup.Options); violation != nil {
				return nil, fmt.Errorf("the options do not fit the manifest: %w", violation)
			}
		}
		s := &session{ctx: ctx, engine: engine, manifest: m, program: module, fromFile: true, log: slog.New(slog.DiscardHandler)}
		sessions = append(sessions, s)
		err = s.guarded(func() { adapter = s.newGame(setup).forSDK() })
		return adapter, err
	}
	return game.Release{Game: m.ID, Version: m.Version, Definition: game.Definition{New: open}}, func() {
		for _, s := range sessions {
			s.close()
		}
	}
}

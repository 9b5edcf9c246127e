package game

import (
	"context"
	"fmt"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// Publish registers a manifest and makes it the version that new matches get. Publishing the same
// manifest again changes nothing; an edited one needs a new version. With a live key, attest names
// the free-text fields that never hold another player's text.
func (c *Client) Publish(ctx context.Context, manifest []byte, attest ...string) (*seatlinev1.Game, error) {
	return c.PublishHosted(ctx, manifest, nil, attest...)
}

// PublishWithRenderer is [Client.Publish] that also sets the script which draws the game in the console.
// The package renderer makes one of several files.
func (c *Client) PublishWithRenderer(ctx context.Context, manifest []byte, script string, attest ...string) (*seatlinev1.Game, error) {
	published, err := c.Publish(ctx, manifest, attest...)
	if err != nil {
		return nil, err
	}
	if _, err := c.Games.SetRenderer(ctx, &seatlinev1.SetRendererRequest{Game: published.GetId(), Script: script}); err != nil {
		return nil, fmt.Errorf("the version is published, but not its renderer: %w", explain(err))
	}
	return published, nil
}

// PublishHosted is [Client.Publish] for a version with a module, on which the service can run the game itself.
func (c *Client) PublishHosted(ctx context.Context, manifest []byte, module *seatlinev1.Module, attest ...string) (*seatlinev1.Game, error) {
	registered, err := c.Games.RegisterManifest(ctx, &seatlinev1.RegisterManifestRequest{Manifest: string(manifest), Module: module})
	if err != nil {
		return nil, fmt.Errorf("register the manifest: %w", explain(err))
	}
	for _, w := range registered.GetWarnings() {
		c.cfg.Log.Warn("the manifest drew a warning", "path", w.GetPath(), "cause", w.GetCause(), "fix", w.GetFix())
	}
	version := registered.GetVersion()
	promoted, err := c.Games.PromoteVersion(ctx, &seatlinev1.PromoteVersionRequest{
		Game: version.GetGame(), Version: version.GetVersion(), Attest: attest,
	})
	if err != nil {
		return nil, fmt.Errorf("promote version %s of %s: %w", version.GetVersion(), version.GetGame(), explain(err))
	}
	return promoted.GetGame(), nil
}

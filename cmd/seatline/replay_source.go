package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/seatline/seatline/examples/cards"
	"github.com/seatline/seatline/examples/chess"
	"github.com/seatline/seatline/examples/colony"
	"github.com/seatline/seatline/examples/tag"
	"github.com/seatline/seatline/internal/gamefolder"
	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/sdk/go/game"
)

// replaySource is a replay, and the game to play it on.
type replaySource struct {
	File string `arg:"" help:"The replay, or - for standard input."`
	Game string `type:"existingdir" placeholder:"DIR" help:"The hosted game's folder. A built-in example needs none."`
}

type openReplay struct {
	replay   *game.Replay
	manifest *manifest.Manifest
	release  game.Release
	close    func()
}

var linkedExamples = map[string]struct {
	manifest   []byte
	definition game.Definition
}{
	tag.GameID:   {tag.Manifest, tag.Definition},
	chess.GameID: {chess.Manifest, chess.Definition},
	cards.GameID: {cards.Manifest, cards.Definition},
}

func (s replaySource) open(ctx context.Context) (*openReplay, error) {
	r, err := s.read()
	if err != nil {
		return nil, err
	}
	example, linked := linkedExamples[r.Game]
	switch {
	case s.Game != "":
		return openHosted(ctx, r, os.DirFS(s.Game))
	case r.Game == "colony":
		return openHosted(ctx, r, colony.Folder)
	case !linked:
		return nil, fmt.Errorf("the replay is of %.64q, which is no built-in example; give its folder with --game, "+
			"or for a game in Go call the SDK's Verify or Seek", r.Game)
	}
	m, err := manifest.Parse(example.manifest)
	if err != nil {
		return nil, err
	}
	return &openReplay{r, m, game.Release{Game: m.ID, Version: m.Version, Definition: example.definition}, func() {}}, nil
}

func (s replaySource) read() (r *game.Replay, err error) {
	file := os.Stdin
	if s.File != "-" {
		if file, err = os.Open(s.File); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	if r, err = game.ReadReplay(file); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return r, nil
}

func openHosted(ctx context.Context, r *game.Replay, files fs.FS) (*openReplay, error) {
	folder, err := gamefolder.Read(files)
	if err != nil {
		return nil, err
	}
	// seatline dev names each version after its content.
	if strings.Contains(r.GameVersion, "+") && r.GameVersion != folder.Manifest.Version {
		if folder, err = folder.Stamped(); err != nil {
			return nil, err
		}
	}
	engine, err := policyrunner.Open(ctx, policyrunner.Config{})
	if err != nil {
		return nil, err
	}
	module := folder.Module
	program := policyrunner.Program{Runtime: module.GetRuntime()}
	if program.Runtime == policyrunner.WASM {
		program.Code, err = base64.StdEncoding.DecodeString(module.GetCode())
	} else {
		program, err = engine.Bundle(ctx, module.GetModules(), module.GetEntry(), hosted.Exports)
	}
	if err != nil {
		engine.Close()
		return nil, err
	}
	release, free := hosted.Release(ctx, engine, folder.Manifest, program)
	return &openReplay{r, folder.Manifest, release, func() {
		free()
		engine.Close()
	}}, nil
}

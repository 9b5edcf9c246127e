package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDevRefusesABadGameBeforeItStartsAnything(t *testing.T) {
	for want, command := range map[string]devCmd{
		"no manifest.json":              {Game: t.TempDir()},
		"tag, colony, chess or cards":   {Example: "go"},
		"only random, greedy":           {Example: "chess", Bots: "easy"},
		"move 2 of 2":                   {Example: "chess", Options: `{"opening":["e4","e4"]}`},
		"need --example cards":          {Example: "chess", Sides: 3},
		"3 to 5 sides, not 2":           {Example: "cards", Sides: 2},
		"--options does not fit":        {Example: "cards", Options: `{"hull":0}`},
		"need --game":                   {Role: "steward"},
		"only steward, builder, warden": {Example: "colony", Role: "king"},
	} {
		command.Listen, command.Data = "127.0.0.1:0", filepath.Join(t.TempDir(), "data")
		require.ErrorContains(t, command.Run(t.Context()), want)
		assert.NoDirExists(t, command.Data)
	}
}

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
		"tag or colony":                 {Example: "chess"},
		"need --game":                   {Role: "steward"},
		"only steward, builder, warden": {Example: "colony", Role: "king"},
	} {
		command.Listen, command.Data = "127.0.0.1:0", filepath.Join(t.TempDir(), "data")
		require.ErrorContains(t, command.Run(t.Context()), want)
		assert.NoDirExists(t, command.Data)
	}
}

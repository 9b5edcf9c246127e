package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/colony"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

func TestPublishUploadsAFolderAndPromotesIt(t *testing.T) {
	service, dir := servicetest.Start(t), t.TempDir()
	studio := service.Studio("acme")
	require.NoError(t, os.CopyFS(dir, colony.Folder))
	edit := func(name, old, replacement string) {
		text, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		require.Contains(t, string(text), old)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.Replace(string(text), old, replacement, 1)), 0o644))
	}
	var out strings.Builder
	publish := func(key string, attest ...string) error {
		command := publishCmd{Dir: dir, URL: service.API.URL, Key: key, Attest: attest}
		return command.Run(t.Context(), &kong.Context{Kong: &kong.Kong{Stdout: &out, Stderr: t.Output()}})
	}
	require.NoError(t, publish(studio.Key))
	assert.Equal(t, `published colony version "1"; agents connect to `+service.API.URL+"/g/acme.test/colony/mcp\n", out.String())
	require.NoError(t, publish(studio.Key))
	promoted, err := studio.Games.GetVersion(t.Context(), &pb.GetVersionRequest{Game: "colony"})
	require.NoError(t, err)
	assert.Equal(t, "js", promoted.GetVersion().GetModuleRuntime())
	assert.Contains(t, promoted.GetManifest(), "createPolicy")

	edit("rules.ts", "scoutFood: 15", "scoutFood: 16")
	require.ErrorContains(t, publish(studio.Key), "give this manifest a new version")
	edit("manifest.json", `"version": "1"`, `"version": "2"`)
	edit("manifest.json", `"ending": `, `"epitaph": {"t": "opt", "item": {"t": "str", "maxLength": 99}}, "ending": `)
	require.ErrorContains(t, publish(studio.LiveKey), "report.epitaph")
	require.NoError(t, publish(studio.LiveKey, "report.epitaph"))
}

func TestLintTakesAFolder(t *testing.T) {
	out, err := runLint(t, "../../examples/colony")
	require.NoError(t, err)
	assert.Contains(t, out, `ok: colony version "1", 3 roles`)
	_, err = runLint(t, t.TempDir())
	assert.ErrorContains(t, err, "no manifest.json")
}

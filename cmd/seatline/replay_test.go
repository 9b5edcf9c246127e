package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/colony"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/gamefolder"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func runReplay(t *testing.T, args ...string) (string, error) {
	var out strings.Builder
	parser := kong.Must(&cli{}, kong.Writers(&out, t.Output()), kong.BindTo(t.Context(), (*context.Context)(nil)))
	command, err := parser.Parse(append([]string{"replay"}, args...))
	require.NoError(t, err)
	err = command.Run()
	return out.String(), err
}

func exportEnded(t *testing.T, service *servicetest.Service, studio *servicetest.Studio, id string) string {
	servicetest.Eventually(t, "the match ends", func() bool { return studio.Match(id).GetResult() != nil })
	file := filepath.Join(t.TempDir(), "replay.json")
	_, err := runReplay(t, "export", id, "-o", file, "--url", service.API.URL, "--key", studio.Key)
	require.NoError(t, err)
	return file
}

func TestReplayOfAHostedGame(t *testing.T) {
	service, dir := servicetest.Start(t), t.TempDir()
	studio := service.Studio("acme")
	folder, err := gamefolder.Read(colony.Folder)
	require.NoError(t, err)
	_, err = studio.PublishHosted(t.Context(), folder.Manifest.JSON, folder.Module)
	require.NoError(t, err)
	created, err := studio.Matches.CreateMatch(t.Context(), &pb.CreateMatchRequest{Game: "colony", Hosted: true, Clock: "lockstep", Seed: new(int64(1)), Options: `{"days":30}`})
	require.NoError(t, err)
	file := exportEnded(t, service, studio, created.GetMatch().GetId())
	_, err = runReplay(t, "export", "m_none", "-o", file, "--url", service.API.URL, "--key", studio.Key)
	require.ErrorContains(t, err, "no such match", "and the file stays")

	out, err := runReplay(t, "verify", file)
	require.NoError(t, err)
	assert.Regexp(t, `^ok: colony version "1", ticks 0 to 30: [1-9]\d* intents, 0 refusals, 30 digests`, out)
	for want, flags := range map[string][]string{
		`(?s)"day": 7,.*"raidStrength"`: {"--tick", "7"},
		`(?s)"day": 0,.*"seats"`:        {"--tick", "0", "--side", "colony"},
		`(?s)"day": 30,.*"orders"`:      {"--seat", "colony/warden"},
	} {
		out, err = runReplay(t, append([]string{"seek", file}, flags...)...)
		require.NoError(t, err)
		assert.Regexp(t, want, out)
	}
	_, err = runReplay(t, "seek", file, "--seat", "warden")
	require.ErrorContains(t, err, "TEAM/ROLE")

	edit := func(path, pattern, replacement string) {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, regexp.MustCompile(pattern).ReplaceAll(text, []byte(replacement)), 0o600))
	}
	require.NoError(t, os.CopyFS(dir, colony.Folder))
	edit(filepath.Join(dir, "rules.ts"), "summer: 3", "summer: 3.1")
	out, err = runReplay(t, "verify", file, "--game", dir, "--json")
	require.ErrorContains(t, err, "at tick 21: its digest is")
	assert.Regexp(t, `"ok":false,"tick":21`, out)
	edit(filepath.Join(dir, "manifest.json"), `"version": "1"`, `"version": "2"`)
	_, err = runReplay(t, "verify", file, "--game", dir)
	require.ErrorContains(t, err, `it is of "colony" version "1", and this is "colony" version "2"`)
	edit(file, `"farm":\d+`, `"farm":-1`)
	_, err = runReplay(t, "verify", file)
	require.ErrorContains(t, err, "an intent of seat colony/steward does not fit the manifest")
}

func TestReplayOfEachLinkedExample(t *testing.T) {
	service := servicetest.Start(t)
	studio := service.Studio("acme")
	for id, example := range linkedExamples {
		studio.Promote(string(example.manifest))
		req := &pb.CreateMatchRequest{Game: id, Clock: "lockstep", Seed: new(int64(3))}
		if id == "tag" {
			req.Options = `{"ticks":200}`
		}
		match, err := studio.CreateMatch(t.Context(), req, example.definition)
		require.NoError(t, err)
		_, err = match.Run(t.Context())
		require.NoError(t, err)
		out, err := runReplay(t, "verify", exportEnded(t, service, studio, match.ID()))
		require.NoError(t, err)
		assert.Regexp(t, `^ok: `+id+` .* [1-9]\d* intents`, out)
	}
}

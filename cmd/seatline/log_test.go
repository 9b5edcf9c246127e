package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestLogExportAndVerify(t *testing.T) {
	service, dir := servicetest.StartSigning(t), t.TempDir()
	studio := service.Studio("acme")
	run := func(args ...string) (string, error) {
		var out strings.Builder
		command, err := kong.Must(&cli{}, kong.Writers(&out, t.Output()), kong.BindTo(t.Context(), (*context.Context)(nil))).Parse(append([]string{"log"}, args...))
		require.NoError(t, err)
		err = command.Run()
		return out.String(), err
	}
	export := func(args ...string) (string, error) {
		return run(append([]string{"export", "--url", service.API.URL, "--key", studio.Key}, args...)...)
	}
	file, keys, kept := filepath.Join(dir, "log.jsonl"), filepath.Join(dir, "keys"), filepath.Join(dir, "checkpoint")
	_, err := export(servicetest.GameID, "-o", file)
	require.ErrorContains(t, err, "the log is empty")
	require.NoFileExists(t, file)

	match := studio.Create(studio.Commander("Scout").Seat("red", "lead")).GetId()
	_, err = studio.Matches.AbortMatch(t.Context(), &pb.AbortMatchRequest{Match: match})
	require.NoError(t, err)
	studio.Logged(match)
	older, err := export(servicetest.GameID)
	require.NoError(t, err)
	assert.NotContains(t, older, servicetest.Owner)
	_, err = studio.Logs().AmendVerdict(t.Context(), &pb.AmendVerdictRequest{Match: match, Verdict: &pb.Verdict{Rated: new(false)}})
	require.NoError(t, err)
	out, err := export(servicetest.GameID, "-o", file, "--sealed")
	require.NoError(t, err)
	assert.Contains(t, out, service.API.URL+"/logs/acme.test/keys.json")
	listed, err := studio.Logs().ListLogKeys(t.Context(), &pb.ListLogKeysRequest{})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(keys, []byte(listed.GetKeys()[0].GetVerifier()), 0o600))
	service.API.Stop()

	out, err = run("verify", file, "--save", kept)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^ok: "seatline/acme.test/tally", rows 0 to 1\nmatches: 1, entries: 1, amendments: 1, sealed parts: 1\n.*from the file itself.*not compared`, out)
	out, err = run("verify", file, "--keys", keys, "--since", kept)
	require.NoError(t, err)
	assert.Regexp(t, `pinned by .*\nhistory: rows 0 to 1 are those of`, out)
	_, err = run("verify", file, "--keys", "")
	require.ErrorContains(t, err, "--keys")
	_, err = run("verify", file, "--save", file)
	require.ErrorContains(t, err, "replace the log itself")

	require.NoError(t, os.WriteFile(file, []byte(older), 0o600))
	_, err = run("verify", file, "--since", kept, "--save", kept)
	require.ErrorContains(t, err, "it has 1 rows, and the earlier checkpoint has 2")
	require.NoError(t, os.WriteFile(file, []byte(strings.Replace(older, `"aborted"`, `"final"`, 1)), 0o600))
	out, err = run("verify", file, "--json")
	require.ErrorContains(t, err, "row 0 (line 2): it was changed")
	assert.JSONEq(t, `{"ok":false,"failure":{"line":2,"row":0,"why":"it was changed: its digest does not fit it"}}`, out)
}

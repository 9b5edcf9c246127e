package main

import (
	"encoding/binary"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
)

const emptyResults = `{"format":"seatline.results","version":1,"state":"done","series":{"entrants":[{"name":"a"}]}}`

// cutExport is a real stream that stops after one whole file, with no closing message.
func cutExport(t *testing.T) func() (*pb.ExportSeriesResponse, error) {
	message, err := proto.Marshal(&pb.ExportSeriesResponse{Name: "results.json", Data: []byte(emptyResults)})
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.Header.Get("Content-Type"))
		_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...))
	}))
	t.Cleanup(server.Close)
	client := seatlinev1connect.NewSeriesServiceClient(connect.NewClient(connecthttp.NewTransport(server.Client(), server.URL)))
	stream, err := client.ExportSeries(t.Context(), &pb.ExportSeriesRequest{})
	require.NoError(t, err)
	t.Cleanup(func() { _ = stream.Close() })
	return stream.Receive
}

// exportOf sends pairs of name and data.
func exportOf(parts ...string) func() (*pb.ExportSeriesResponse, error) {
	return func() (part *pb.ExportSeriesResponse, err error) {
		if len(parts) == 0 {
			return nil, io.EOF
		}
		part, parts = &pb.ExportSeriesResponse{Name: parts[0], Data: []byte(parts[1])}, parts[2:]
		return part, nil
	}
}

func TestBenchWritesOnlyWithinItsFolder(t *testing.T) {
	parent := t.TempDir()
	folder, err := claimFolder(filepath.Join(parent, "out"))
	require.NoError(t, err)
	for _, name := range []string{"../escaped", "../../escaped", filepath.Join(parent, "escaped"), `..\escaped`, "a/../b", "", ".git/config", "results.json"} {
		_, err := folder.save(exportOf("results.json", emptyResults, "report.md", "x", name, "x"))
		assert.Error(t, err, name)
	}
	_, err = folder.save(cutExport(t))
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	folder.release()
	left, err := os.ReadDir(parent)
	require.NoError(t, err)
	assert.Empty(t, left, "a failed download leaves nothing")
}

func TestBenchNeverMixesWithOtherFiles(t *testing.T) {
	dir := t.TempDir()
	folder, err := claimFolder(dir)
	require.NoError(t, err)
	mine := filepath.Join(dir, "report.md")
	require.NoError(t, os.WriteFile(mine, []byte("mine"), 0o600))
	_, err = claimFolder(dir)
	require.ErrorContains(t, err, "is not empty (it has report.md)")
	_, err = claimFolder(mine)
	require.ErrorContains(t, err, "--out")

	saved, err := folder.save(exportOf("results.json", emptyResults, "report.md", "in two ", "report.md", "parts"))
	require.NoError(t, err)
	for path, want := range map[string]string{mine: "mine", saved.report: "in two parts"} {
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}

func TestBenchInlinesPoliciesFromTheSpecsFolder(t *testing.T) {
	const spec = `{"name": "n", "game": "tag", "track": "bots", "scenarios": [{"name": "s", "seeds": [3], "maxTicks": 3}], "entrants": [
		{"name": "script", "policy": {"file": "one.js", "knobs": {"k": 1}}},
		{"name": "others", "policies": {"player": {"file": "folder"}, "partner": {"file": "two.wasm"}}}]}`
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{
		"one.js":           {Data: []byte("function think() { return []; }")},
		"two.wasm":         {Data: []byte("\x00asm")},
		"folder/policy.ts": {Data: []byte(`export { think } from "./think.ts";`)},
		"folder/think.ts":  {Data: []byte("export const think = () => [];")},
		"clean.json":       {Data: []byte(spec)},
		"windows.json":     {Data: []byte("\ufeff" + strings.NewReplacer("\n", "\r\n", "3", "3.0").Replace(spec))},
		"wrong.json":       {Data: []byte(strings.NewReplacer("one.js", "none.js", `"two.wasm"`, `"two.wasm", "code": ""`).Replace(spec))},
	}))
	clean, err := readBenchSpec(filepath.Join(dir, "clean.json"))
	require.NoError(t, err)
	assert.Equal(t, "function think() { return []; }", clean.Entrants[0].Policy.Code)
	assert.JSONEq(t, `{"k":1}`, string(clean.Entrants[0].Policy.Knobs))
	assert.Len(t, clean.Entrants[1].Policies["player"].Modules, 2)
	assert.Equal(t, "wasm", clean.Entrants[1].Policies["partner"].Runtime)

	windows, err := readBenchSpec(filepath.Join(dir, "windows.json"))
	require.NoError(t, err)
	assert.Equal(t, clean.Spec, windows.Spec)

	_, err = readBenchSpec(filepath.Join(dir, "wrong.json"))
	assert.ErrorContains(t, err, "entrants[0].policy.file: ")
	assert.ErrorContains(t, err, "entrants[1].policies.partner.file: only knobs and include")
}

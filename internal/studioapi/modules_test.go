package studioapi_test

import (
	"encoding/base64"
	"errors"
	"maps"
	"strings"
	"testing"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connectproto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/tenants/tenantstest"
)

const duelRules = `function createGame() {
  let tick = 0;
  return {
    step() { tick++; },
    observe: () => ({ tick }), apply() {}, events: () => [], outcome: () => "running", report: () => ({}),
  };
}
function createBot() { return { think: () => [{ kind: "pass" }] }; }
`

func upload(version string, module *pb.Module) *pb.RegisterManifestRequest {
	return &pb.RegisterManifestRequest{Manifest: string(tenantstest.Manifest("duel", version)), Module: module}
}

// duelModules has the rules in a file of their own, after replacing text in them.
func duelModules(replacements ...string) *pb.Module {
	return &pb.Module{Runtime: "js", Entry: "game.ts", Modules: map[string]string{
		"game.ts":      `export * from "./lib/rules";`,
		"lib/rules.ts": strings.NewReplacer(append(replacements, "function", "export function")...).Replace(duelRules),
	}}
}

func TestAVersionKeepsTheModuleThatItCameWith(t *testing.T) {
	_, studio := start(t)
	script := &pb.Module{Runtime: "js", Code: duelRules}
	for version, module := range map[string]*pb.Module{"script": script, "bundle": duelModules(), "none": nil} {
		assert.True(t, ok(t, studio.Games.RegisterManifest, upload(version, module)).GetCreated())
		assert.False(t, ok(t, studio.Games.RegisterManifest, upload(version, module)).GetCreated())
		stored := ok(t, studio.Games.GetVersion, &pb.GetVersionRequest{Game: "duel", Version: version}).GetVersion()
		assert.Equal(t, module.GetRuntime(), stored.GetModuleRuntime())
		assert.Equal(t, module != nil, stored.GetModuleDigest() != "")
	}
	refused(t, errOf(studio.Games.RegisterManifest(t.Context(), upload("bundle", script))), conflict, "another module")
}

func TestARefusedModuleSaysWhereAndRegistersNothing(t *testing.T) {
	_, studio := start(t)
	type place struct {
		code, file string
		line       int32
	}
	cases := map[*pb.Module]place{
		duelModules("let tick = 0", "let tick = = 0"):                          {"compile", "lib/rules.ts", 2},
		duelModules("tick++;", "tick.a.b++;"):                                  {"threw", "lib/rules.ts", 4},
		duelModules("function createGame", `import "fs"; function createGame`): {"imports_not_allowed", "lib/rules.ts", 1},
		duelModules("createBot", "makeBot"):                                    {code: "missing_export"},
		duelModules("({ tick })", "({ tick: -1 })"):                            {code: "bad_output"},
	}
	maps.Copy(cases, map[*pb.Module]place{
		{Runtime: "js", Code: strings.Repeat("\n", hosted.MaxModuleBytes+1)}:              {code: "too_large"},
		{Runtime: "wasm", Code: base64.StdEncoding.EncodeToString([]byte("\x00asm\xff"))}: {code: "bad_module"},
	})
	for module, want := range cases {
		_, err := studio.Games.RegisterManifest(t.Context(), upload("1", module))
		refused(t, err, invalid, want.code, want.file)
		refusal, _ := errors.AsType[*connect.Error](err)
		require.Len(t, refusal.Details(), 1, "%v", err)
		detail, err := connectproto.UnmarshalErrorDetail(refusal.Details()[0])
		require.NoError(t, err)
		problem := detail.(*pb.ModuleProblem)
		assert.Equal(t, want, place{problem.GetCode(), problem.GetFile(), problem.GetLine()})
		assert.Equal(t, want.line > 0, problem.GetColumn() > 0)
	}
	refused(t, errOf(studio.Games.RegisterManifest(t.Context(), upload("1", &pb.Module{Runtime: "wasm", Code: "\x00asm"}))), invalid, "base64")
	refused(t, errOf(studio.Games.GetGame(t.Context(), &pb.GetGameRequest{Game: "duel"})), notFound)
}

package colony_test

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/colony"
	"github.com/seatline/seatline/internal/gamefolder"
)

type object = map[string]any

var roles = []string{"steward", "builder", "warden"}

// players has, for each role, a bot's level, a starter's knobs, or a list of intents to send in turn.
type players [3]any

var idle = []object{}

func all(player any) players { return players{player, player, player} }

type match struct {
	Seed    int64   `json:"seed"`
	Options object  `json:"options"`
	Players players `json:"players"`
	Mandate mandate `json:"mandate"`
	Trace   bool    `json:"trace"`
	// Days makes the match persistent. Reload then puts it through save and load every day.
	Days   int  `json:"days"`
	Reload bool `json:"reload"`
}

type mandate struct {
	Directive object `json:"directive"`
	Limits    object `json:"limits"`
}

type played struct {
	Outcome      string           `json:"outcome"`
	Report       jsontext.Value   `json:"report"`
	Refusals     map[string]int   `json:"refusals"`
	Observations []jsontext.Value `json:"observations"`
	Events       []jsontext.Value `json:"events"`
	Episodes     []jsontext.Value `json:"episodes"`
	Views        []jsontext.Value `json:"views"`
	Observed     []jsontext.Value `json:"observed"`
	Saved        jsontext.Value   `json:"saved"`
}

type report struct {
	Score      int            `json:"score"`
	PeakPeople int            `json:"peakPeople"`
	Ending     string         `json:"ending"`
	Raids      map[string]int `json:"raids"`
}

func (p played) report(t *testing.T) (r report) {
	require.NoError(t, json.Unmarshal(p.Report, &r))
	return r
}

// play runs matches on Node, which is quick enough for hundreds of them.
func play(t *testing.T, matches ...match) (results []played) {
	script := filepath.Join(t.TempDir(), "play.js")
	built := api.Build(api.BuildOptions{EntryPoints: []string{"testdata/play.ts"}, Bundle: true, Platform: api.PlatformNode, Outfile: script, Write: true})
	require.Empty(t, built.Errors)
	input, err := json.Marshal(matches)
	require.NoError(t, err)
	node := exec.CommandContext(t.Context(), "node", script)
	node.Stdin, node.Stderr = bytes.NewReader(input), t.Output()
	output, err := node.Output()
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(output, &results))
	return results
}

func folder(t testing.TB) gamefolder.Game {
	game, err := gamefolder.Read(colony.Folder)
	require.NoError(t, err)
	return game
}

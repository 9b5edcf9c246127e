//go:build full && unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

// The quickstart names each block that belongs in the reader's folder after its language.
var namedBlock = regexp.MustCompile("(?ms)^```\\w+ (\\S+)\n(.*?)^```$")

func TestTheQuickstart(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/quickstart.md")
	require.NoError(t, err)
	folder, blocks := t.TempDir(), map[string]string{}
	for _, block := range namedBlock.FindAllStringSubmatch(string(page), -1) {
		blocks[block[1]] = block[2]
		require.NoError(t, os.WriteFile(filepath.Join(folder, block[1]), []byte(block[2]), 0o600))
	}

	seatline := program(t, "seatline")
	dev := start(t, command(nil, seatline, "dev", "--listen", "127.0.0.1:0", "--data", t.TempDir(), "--json"))
	var info struct{ URL, StudioKey string }
	dev.awaitJSON(&dev.stdout, "studioKey", &info)
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	env := []string{
		"SEATLINE_SRC=" + checkout, "SEATLINE_URL=" + info.URL, "SEATLINE_KEY=" + info.StudioKey,
		"PATH=" + filepath.Dir(seatline) + ":" + os.Getenv("PATH"),
	}
	build := command(env, "sh", "-e", "build")
	build.Dir = folder
	run(t, build)

	safe := start(t, command(env, filepath.Join(folder, "safe")))
	var printed []string
	until(t, "the game prints the line for a harness", func() bool {
		require.True(t, safe.running())
		printed = regexp.MustCompile(`(http://\S+) --header "Authorization: Bearer (\S+)"`).FindStringSubmatch(safe.stdout.String())
		return printed != nil
	})
	agent := servicetest.Connect(t, printed[1], printed[2])
	deployPolicy(t, agent, blocks["policy.js"])
	agent.OK("game_ready", nil)
	assert.Equal(t, "win", awaitEnd(t, agent).Get("outcome"))
	require.Zero(t, safe.wait())
	assert.Regexp(t, `win \{"guesses":[1-7]\}`, safe.stdout.String())
}

//go:build full && unix

package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/store/storetest"
)

// patience only turns a hang into a failure.
const patience = 2 * time.Minute

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == chessCommand {
		if err := hostChess(os.Args[2], os.Args[3]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	build := exec.Command("go", "build", "-o", "bin/", "../cmd/api", "../cmd/worker", "../cmd/seatline", "../examples/tag/cmd/tag")
	if out, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, out)
		os.Exit(1)
	}
	// These tests mostly wait for a game's clock, so more of them fit than there are cores.
	_ = flag.Set("test.parallel", "6")
	storetest.Main(m)
}

// program is the absolute path of a built binary.
func program(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("bin", name))
	require.NoError(t, err)
	return path
}

// npmTool is the path of a program that `npm ci` installs in a folder.
func npmTool(t *testing.T, folder, name string) string {
	t.Helper()
	path := filepath.Join("..", folder, "node_modules", ".bin", name)
	require.FileExists(t, path, "run npm ci in %s/", folder)
	return path
}

// until polls in the test's own goroutine, so done may use require. The pause keeps an agent under its rate limit.
func until(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(125 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

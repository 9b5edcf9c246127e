//go:build full

package agentapi_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestTheDocumentedStreamClientWins(t *testing.T) {
	r := inFullLobby(t)
	r.playFull(r.ada.Seat("red", "lead"))
	page, err := os.ReadFile("../../docs/stream.md")
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "client.mjs")
	require.NoError(t, os.WriteFile(file, regexp.MustCompile("(?s)```js\n(.*?)```").FindSubmatch(page)[1], 0o600))

	ctx, cancel := context.WithTimeout(t.Context(), servicetest.Patience)
	defer cancel()
	node := exec.CommandContext(ctx, "node", "--experimental-websocket", file, strings.Replace(streamURL(r.ada), "http", "ws", 1))
	node.Env = append(os.Environ(), "SEATLINE_TOKEN="+r.ada.Token)
	out, err := node.Output()
	require.NoError(t, err)
	assert.Equal(t, "win\n", string(out))
}

//go:build full && unix

package e2e

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os/exec"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

// nodeHarness drives harness.ts.
type nodeHarness struct {
	t   *testing.T
	url string
}

func connectNode(t *testing.T, mcpURL string, player browse) nodeHarness {
	t.Helper()
	// Another test compiles into bin/ meanwhile.
	run(t, exec.Command(npmTool(t, "tools", "tsc"), "--project", ".", "--outDir", "bin/harness"))
	node := start(t, command(nil, "node", "bin/harness/harness.js", mcpURL))
	var printed struct{ Authorize, Connected string }
	node.awaitJSON(&node.stdout, `"authorize"`, &printed)
	player(printed.Authorize)
	node.awaitJSON(&node.stdout, `"connected"`, &printed)
	return nodeHarness{t, printed.Connected}
}

func (h nodeHarness) post(ctx context.Context, path string, body any) ([]byte, error) {
	sent, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, h.url+path, bytes.NewReader(sent))
	if err != nil {
		return nil, err
	}
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	answer, err := io.ReadAll(res.Body)
	if err == nil && res.StatusCode != http.StatusOK {
		err = errors.New(string(answer))
	}
	return answer, err
}

func (h nodeHarness) Try(ctx context.Context, tool string, arguments any) (result servicetest.Result, err error) {
	answer, err := h.post(ctx, "/call", args{"name": tool, "arguments": arguments})
	if err != nil {
		return result, err
	}
	result.Text, err = string(answer), json.Unmarshal(answer, &result.Value)
	result.Code, _ = result.Value["error"].(string)
	return result, err
}

// The TypeScript client keeps no time: it refreshes after a 401.
func (nodeHarness) skipAnHour() {}

func (h nodeHarness) requests() (lines []string) {
	h.t.Helper()
	answer, err := h.post(h.t.Context(), "/requests", nil)
	require.NoError(h.t, err)
	decode(h.t, answer, &lines)
	return lines
}

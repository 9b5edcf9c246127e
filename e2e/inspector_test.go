//go:build full && unix

package e2e

import (
	"os/exec"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

// inspector calls tools through the MCP Inspector's command line.
type inspector struct {
	t *testing.T
	// home keeps the Inspector's settings out of the developer's.
	home string
	invitation
}

func (i inspector) command(flags ...string) *exec.Cmd {
	target := []string{"--cli", i.MCPURL, "--header", "Authorization: Bearer " + i.CommanderToken}
	return command([]string{"HOME=" + i.home, "NODE_NO_WARNINGS=1"}, npmTool(i.t, "e2e", "mcp-inspector"), append(target, flags...)...)
}

func (i inspector) OK(tool string, arguments any) servicetest.Result {
	i.t.Helper()
	flags := []string{"--method", "tools/call", "--tool-name", tool}
	named, _ := arguments.(args)
	for name, value := range named {
		text, isText := value.(string)
		if !isText {
			encoded, err := json.Marshal(value)
			require.NoError(i.t, err)
			text = string(encoded)
		}
		flags = append(flags, "--tool-arg", name+"="+text)
	}
	var printed struct {
		IsError           bool
		StructuredContent jsontext.Value
	}
	decode(i.t, []byte(run(i.t, i.command(flags...))), &printed)
	result := servicetest.Result{Text: string(printed.StructuredContent)}
	require.False(i.t, printed.IsError, "%s: %s", tool, result.Text)
	decode(i.t, printed.StructuredContent, &result.Value)
	return result
}

//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/dev"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
	"github.com/seatline/seatline/web/webtest"
)

// The binary runs alone in an empty folder, as one that was installed would.
func TestDevPlaysStopsAndKeepsItsData(t *testing.T) {
	dir := t.TempDir()
	out, err := exec.Command("go", "build", "-buildvcs=false", "-o", dir, ".").CombinedOutput()
	require.NoError(t, err, "%s", out)

	first := startDev(t, dir, "--json", "--egress-allow", "127.0.0.1/32")
	var info dev.Info
	require.NoError(t, json.Unmarshal([]byte(first.readThrough("{")), &info))
	assert.Equal(t, info.URL+"/g/dev.test/tag/mcp", info.MCPURL)
	page, err := servicetest.HTTP.Get(info.WatchURL)
	require.NoError(t, err)
	defer page.Body.Close()
	assert.Contains(t, page.Header.Get("Content-Type"), "text/html")
	assert.Equal(t, info.URL+"/console/dev.test/tag/overview", info.ConsoleURL)
	assert.Contains(t, webtest.NewVisitor(t).Get(info.URL+"/console/").Text("account"), "Developer")

	agent := servicetest.Connect(t, info.MCPURL, info.CommanderToken)
	match := agent.OK("game_wait", servicetest.Args{"seconds": 0}).Get("match").(string)
	agent.Begin()
	deployed := agent.OK("policy_deploy", servicetest.Args{"runtime": "js", "code": `function think() { return [{kind: "chase"}]; }`})
	require.Equal(t, true, deployed.Get("ok"), deployed.Text)

	studio, err := game.Dial(game.Config{URL: info.URL, Key: info.StudioKey})
	require.NoError(t, err)
	defer studio.Close()
	_, err = studio.Matches.AbortMatch(t.Context(), &pb.AbortMatchRequest{Match: match})
	require.NoError(t, err)
	servicetest.Eventually(t, "another match waits", func() bool {
		next := agent.OK("game_wait", servicetest.Args{"seconds": 1}).Get("match")
		return next != nil && next != match
	})

	provider, err := mockoidc.Run()
	require.NoError(t, err)
	defer func() { _ = provider.Shutdown() }()
	assert.NoError(t, trust(t, info, provider))

	assert.Contains(t, startDev(t, dir).refusal(), "another process is using the database")
	assert.Empty(t, first.stop(syscall.SIGINT), "--json prints one line and no more")

	between := startDev(t, dir, "--json", "--example", "colony", "--role", "warden")
	var colony dev.Info
	require.NoError(t, json.Unmarshal([]byte(between.readThrough("{")), &colony))
	assert.Equal(t, colony.URL+"/status/", colony.WatchURL)
	assert.NotNil(t, servicetest.Connect(t, colony.MCPURL, colony.CommanderToken).Begin().Get("observation.defence"))
	assert.Error(t, trust(t, colony, provider), "a local provider needs --egress-allow")
	assert.Empty(t, between.stop(syscall.SIGINT))

	second := startDev(t, dir)
	text := second.readThrough("Ctrl-C")
	assert.Contains(t, text, info.StudioKey)
	assert.Contains(t, text, `--header "Authorization: Bearer `+info.CommanderToken+`"`)
	_, url, _ := strings.Cut(text, "seatline-tag ")
	agent = servicetest.Connect(t, strings.Fields(url)[0], info.CommanderToken)
	agent.Begin()
	assert.EqualValues(t, 1, agent.OK("policy_status", nil).Get("policy.version"), "the policy is kept too")
	second.stop(syscall.SIGTERM)
}

func trust(t *testing.T, info dev.Info, provider *mockoidc.MockOIDC) error {
	studio, err := game.Dial(game.Config{URL: info.URL, Key: info.StudioKey})
	require.NoError(t, err)
	defer studio.Close()
	_, err = studio.SignIn.SetOpenIdProvider(t.Context(), &pb.SetOpenIdProviderRequest{
		Provider: &pb.OpenIdProvider{Issuer: provider.Issuer(), ClientId: provider.ClientID}, ClientSecret: provider.ClientSecret,
	})
	return err
}

func TestDevOnABusyPort(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	command := devCmd{Listen: taken.Addr().String(), Data: filepath.Join(t.TempDir(), "data")}
	require.ErrorContains(t, command.Run(t.Context()), "--listen")
	assert.NoDirExists(t, command.Data)
}

// devProcess is `seatline dev` in a process group of its own, as a shell starts it.
type devProcess struct {
	t      *testing.T
	cmd    *exec.Cmd
	stdout *bufio.Reader
	stderr strings.Builder
}

func startDev(t *testing.T, dir string, flags ...string) *devProcess {
	// Long enough for a first start to fetch and compile the JavaScript engine on a busy machine.
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	p := &devProcess{t: t}
	p.cmd = exec.CommandContext(ctx, filepath.Join(dir, "seatline"), append([]string{"dev", "--listen", "127.0.0.1:0"}, flags...)...)
	p.cmd.Dir, p.cmd.Stderr, p.cmd.SysProcAttr = dir, &p.stderr, &syscall.SysProcAttr{Setpgid: true}
	p.cmd.Cancel, p.cmd.WaitDelay = func() error { return p.cmd.Process.Signal(syscall.SIGTERM) }, time.Minute
	stdout, err := p.cmd.StdoutPipe()
	require.NoError(t, err)
	p.stdout = bufio.NewReader(stdout)
	require.NoError(t, p.cmd.Start())
	t.Cleanup(func() {
		cancel()
		_ = p.cmd.Wait()
		if t.Failed() {
			t.Log(p.stderr.String())
		}
	})
	return p
}

// readThrough returns the output up to the end of the line that starts with prefix.
func (p *devProcess) readThrough(prefix string) (text string) {
	for {
		line, err := p.stdout.ReadString('\n')
		require.NoError(p.t, err)
		if text += line; strings.HasPrefix(line, prefix) {
			return text
		}
	}
}

func (p *devProcess) refusal() string {
	require.Error(p.t, p.cmd.Wait())
	return p.stderr.String()
}

// stop signals the whole group, checks that no process is left, and returns the rest of the output.
func (p *devProcess) stop(signal syscall.Signal) string {
	t := p.t
	lock, err := os.ReadFile(filepath.Join(p.cmd.Dir, ".seatline", "postgres", "pgdata", "postmaster.pid"))
	require.NoError(t, err)
	var postgres int
	_, err = fmt.Sscan(string(lock), &postgres)
	require.NoError(t, err)
	supervisor, err := unix.Getsid(postgres)
	require.NoError(t, err)

	require.NoError(t, syscall.Kill(-p.cmd.Process.Pid, signal))
	rest, err := io.ReadAll(p.stdout)
	require.NoError(t, err)
	require.NoError(t, p.cmd.Wait())
	for _, group := range []int{p.cmd.Process.Pid, supervisor, postgres} {
		assert.ErrorIs(t, syscall.Kill(-group, 0), syscall.ESRCH)
	}
	return string(rest)
}

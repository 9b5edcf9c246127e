//go:build full && unix

package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// process is a running program. It is stopped when its test ends, and its output is shown if that failed.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// command leaves out the developer's own settings, which could point at a real service.
func command(env []string, path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "SEATLINE_") && !strings.HasPrefix(v, "SEATLINE_JS_ENGINE=")
	}), env...)
	return cmd
}

func start(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, cmd.Start())
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.signal(syscall.SIGTERM)
		p.wait()
		assert.NotContains(t, p.stderr.String(), "panic", "%s", cmd.Path)
		if t.Failed() {
			t.Logf("%s wrote:\n%s%s", filepath.Base(cmd.Path), &p.stdout, &p.stderr)
		}
	})
	return p
}

// run returns the standard output of a program that must succeed.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	p := start(t, cmd)
	require.Zero(t, p.wait(), "%s: %s", cmd.Path, &p.stderr)
	return p.stdout.String()
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// signal reaches the process's children too, as a terminal's does.
func (p *process) signal(sig syscall.Signal) {
	if p.running() {
		_ = syscall.Kill(-p.cmd.Process.Pid, sig)
	}
}

func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	<-p.exited
}

// wait returns the exit status.
func (p *process) wait() int {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	select {
	case <-p.exited:
	case <-ctx.Done():
		p.t.Errorf("%s did not exit", p.cmd.Path)
		p.kill()
	}
	return p.cmd.ProcessState.ExitCode()
}

// awaitJSON decodes the first whole line of an output that contains marker.
func (p *process) awaitJSON(from *output, marker string, into any) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		running := p.running()
		for line := range strings.Lines(from.String()) {
			if strings.Contains(line, marker) && strings.HasSuffix(line, "\n") {
				decode(p.t, []byte(line), into)
				return
			}
		}
		require.True(p.t, running, "%s exited before it printed %s", p.cmd.Path, marker)
	}
	require.FailNow(p.t, "no such line", "%s never printed %s", p.cmd.Path, marker)
}

func decode(t *testing.T, data []byte, into any) {
	t.Helper()
	require.NoError(t, json.Unmarshal(data, into, json.MatchCaseInsensitiveNames(true)), "%s", data)
}

//go:build unix

package embedded

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const ownerVariable = "SEATLINE_TEST_OWNER_DIR"

// With ownerVariable set, the test binary is a program like `seatline dev`: it starts a server,
// waits for Ctrl-C, and stops the server when its input closes.
func TestMain(m *testing.M) {
	dir := os.Getenv(ownerVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	interrupted, _ := signal.NotifyContext(context.Background(), os.Interrupt)
	p, err := Start(interrupted, dir)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.URL())
	<-interrupted.Done()
	fmt.Println("saving")
	_, _ = io.Copy(io.Discard, os.Stdin)
	if err := p.Stop(); err != nil {
		log.Fatal(err)
	}
}

type owner struct {
	*exec.Cmd
	url    string
	input  io.Closer
	output *bufio.Scanner
}

func startOwner(t *testing.T, program, dir string, as *account) *owner {
	t.Helper()
	o := &owner{Cmd: exec.Command(program)}
	o.Env = append(os.Environ(), ownerVariable+"="+dir)
	o.Stderr = t.Output()
	o.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: runAs(as).Credential}
	output, err := o.StdoutPipe()
	require.NoError(t, err)
	o.input, err = o.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, o.Start())
	t.Cleanup(func() { _, _ = o.Process.Kill(), o.Wait() })
	o.output = bufio.NewScanner(output)
	require.True(t, o.output.Scan(), "the owner did not start")
	o.url = o.output.Text()
	return o
}

// ctrlC signals the owner's whole process group, as a terminal does.
func (o *owner) ctrlC(t *testing.T) {
	require.NoError(t, syscall.Kill(-o.Process.Pid, syscall.SIGINT))
	require.True(t, o.output.Scan())
	assert.Equal(t, "1", ask(t, o.url, "SELECT 1"), "the server must last until Stop")
	require.NoError(t, o.input.Close())
	require.NoError(t, o.Wait())
	assert.False(t, listening(t, o.url))
}

func self(t *testing.T) string {
	path, err := os.Executable()
	require.NoError(t, err)
	return path
}

func TestCtrlCLeavesTheServerToItsOwner(t *testing.T) {
	startOwner(t, self(t), t.TempDir(), nil).ctrlC(t)
}

func TestAKilledOwnerLeavesNoServer(t *testing.T) {
	home := folder(t.TempDir())
	first := startOwner(t, self(t), string(home), nil)
	ask(t, first.url, "CREATE TABLE kept AS SELECT 7; SELECT 1")
	require.NoError(t, first.Process.Kill())
	require.Error(t, first.Wait())

	// This start comes while the first server is still shutting down.
	second := startOwner(t, self(t), string(home), nil)
	assert.Equal(t, "7", ask(t, second.url, "TABLE kept"))
	require.NoError(t, second.Process.Kill())

	supervisorGone := flock.New(home.serverLock())
	_, err := supervisorGone.TryLockContext(t.Context(), 10*time.Millisecond)
	require.NoError(t, err)
	require.NoError(t, supervisorGone.Close())
	assert.False(t, listening(t, second.url))
	assert.NoFileExists(t, filepath.Join(home.data(), "postmaster.pid"), "the shutdown was not clean")
}

// Under root this switches to another account. Under any other, it is that account already.
func TestALoneBinaryAsANormalUser(t *testing.T) {
	dir, err := os.MkdirTemp("", "seatline-test-")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(dir)) })
	user, err := serverAccount(folder(dir))
	require.NoError(t, err)
	require.NoError(t, user.own(dir))

	binary, err := os.ReadFile(self(t))
	require.NoError(t, err)
	program := filepath.Join(dir, "program")
	require.NoError(t, os.WriteFile(program, binary, 0o755))
	t.Setenv("PATH", "")
	startOwner(t, program, filepath.Join(dir, "data"), user).ctrlC(t)
}

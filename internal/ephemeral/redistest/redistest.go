// Package redistest runs the installed redis-server for a test. Without one, the test fails.
package redistest

import (
	"bufio"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Server is a Redis that keeps nothing on disk, and lasts until its test ends.
type Server struct {
	t    testing.TB
	port string
	cmd  *exec.Cmd
}

// Start runs a server on a free loopback port, and returns its URL.
func Start(t testing.TB) string {
	t.Helper()
	return New(t).URL()
}

// New is Start for a test that also stops and restarts the server.
func New(t testing.TB) *Server {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &Server{t: t, port: strconv.Itoa(l.Addr().(*net.TCPAddr).Port)}
	require.NoError(t, l.Close())
	t.Cleanup(s.Kill)
	s.Restart()
	return s
}

// URL is the server's address, which a restart keeps.
func (s *Server) URL() string { return "redis://127.0.0.1:" + s.port }

// Signal sends the server a signal, such as SIGSTOP to make it hang.
func (s *Server) Signal(sig os.Signal) { require.NoError(s.t, s.cmd.Process.Signal(sig)) }

// Kill ends the server at once, if it is running.
func (s *Server) Kill() {
	if s.cmd != nil {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
		s.cmd = nil
	}
}

// Restart replaces the server with an empty one, and waits until that is ready.
func (s *Server) Restart() {
	s.t.Helper()
	s.Kill()
	cmd := exec.Command("redis-server", "--bind", "127.0.0.1", "--port", s.port, "--save", "", "--dir", s.t.TempDir())
	out, err := cmd.StdoutPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, cmd.Start(), "this test needs redis-server")
	s.cmd = cmd

	var log strings.Builder
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.Contains(lines.Text(), "Ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, out) }()
			return
		}
		log.WriteString(lines.Text() + "\n")
	}
	require.FailNow(s.t, "redis-server did not start", log.String())
}

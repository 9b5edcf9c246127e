package embedded

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// stopTimeout is how long a clean shutdown may take before the server is killed.
const stopTimeout = 20 * time.Second

// run makes the data if there is none, and serves it until ctx ends.
func (p plan) run(ctx context.Context) error {
	// Linux ties a child's death signal to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	turn := flock.New(p.Home.serverLock())
	if _, err := turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer turn.Close()
	log, err := os.OpenFile(p.Home.log(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()

	if p.Home.major() == 0 {
		if err := p.initialize(ctx, log); err != nil {
			return fmt.Errorf("initdb: %w\n%s", err, p.Home.logTail())
		}
	}
	if err := p.serve(ctx, log); err != nil {
		return fmt.Errorf("postgres: %w\n%s", err, p.Home.logTail())
	}
	return nil
}

// initialize works in a folder of its own, so that an interrupted first start leaves no half-made data.
func (p plan) initialize(ctx context.Context, log *os.File) error {
	draft := p.Home.data() + ".new"
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o700), p.Account.own(draft)); err != nil {
		return err
	}
	cmd := command(ctx, p.Account, filepath.Join(p.Bin, "initdb"),
		"--username", superuser, "--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C", "--no-sync")
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	if err := errors.Join(p.pass(cmd, "--pgdata", draft), p.pass(cmd, "--pwfile", p.Home.passwordFile())); err != nil {
		return err
	}
	if err := cmd.Run(); err != nil {
		return err
	}
	return os.Rename(draft, p.Home.data())
}

func (p plan) serve(ctx context.Context, log *os.File) error {
	cmd := command(ctx, p.Account, filepath.Join(p.Bin, "postgres"),
		"-h", "127.0.0.1", "-p", strconv.Itoa(p.Port), "-c", "unix_socket_directories=", "-c", "max_connections=200")
	if p.Temporary {
		cmd.Args = append(cmd.Args, "-c", "fsync=off", "-c", "full_page_writes=off")
	}
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Cancel = func() error { return p.shutDown(cmd.Process) }
	cmd.WaitDelay = stopTimeout
	if err := p.pass(cmd, "-D", p.Home.data()); err != nil {
		return err
	}
	return cmd.Run()
}

// pass adds a flag that names a file. For another account on Linux the name is that of an
// inherited handle, which leads to the file without passing through the folders above it.
func (p plan) pass(cmd *exec.Cmd, flag, path string) error {
	if p.Account != nil && runtime.GOOS == "linux" {
		handle, err := os.Open(path)
		if err != nil {
			return err
		}
		path = "/proc/self/fd/" + strconv.Itoa(3+len(cmd.ExtraFiles))
		cmd.ExtraFiles = append(cmd.ExtraFiles, handle)
	}
	cmd.Args = append(cmd.Args, flag, path)
	return nil
}

// command prepares one of PostgreSQL's programs, free of the user's own PostgreSQL settings.
func command(ctx context.Context, as *account, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = filepath.Dir(program)
	cmd.SysProcAttr = runAs(as)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PG") })
	cmd.Env = append(cmd.Env, "LC_ALL=C")
	return cmd
}

//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// watched runs $1, and kills its whole group when descriptor 3 closes: so also if this process is killed.
const watched = `(trap '' TERM; read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec sh -c "$1" 3<&-`

// shellCommand gives the command a process group of its own, so that Ctrl-C leaves it playing until the series is aborted.
func shellCommand(ctx context.Context, line string) (cmd *exec.Cmd, cleanUp func(), err error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	cmd = exec.CommandContext(ctx, "sh", "-c", watched, "sh", line)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{theirs}, &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return cmd, func() {
		// The watcher is still in the group, so its id cannot have gone to another.
		if cmd.Process != nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		}
		_, _ = theirs.Close(), ours.Close()
	}, nil
}

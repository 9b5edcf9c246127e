package main

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// shellCommand gives the command a process group of its own, so that Ctrl-C leaves it playing until the series is aborted.
func shellCommand(ctx context.Context, line string) (cmd *exec.Cmd, cleanUp func(), err error) {
	cmd = exec.CommandContext(ctx, "cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + line + `"`, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
	return cmd, func() {}, nil
}

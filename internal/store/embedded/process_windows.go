package embedded

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

func serverAccount(folder) (*account, error) { return nil, nil }

// detached keeps a process, and its children, clear of the console's Ctrl-C.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func runAs(*account) *syscall.SysProcAttr { return detached() }

func killGroup(leader *os.Process) error { return leader.Kill() }

// shutDown goes through pg_ctl, which knows how PostgreSQL stands in for signals on Windows.
func (p plan) shutDown(*os.Process) error {
	return exec.Command(filepath.Join(p.Bin, "pg_ctl"), "stop", "--pgdata", p.Home.data(), "--mode", "fast", "--no-wait").Run()
}

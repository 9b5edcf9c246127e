//go:build unix

package embedded

import (
	"errors"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// serverAccount picks an unprivileged account for root: the one that owns the data, if any does.
func serverAccount(home folder) (*account, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	if info, err := os.Stat(home.data()); err == nil {
		if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 0 {
			return &account{UID: int(owner.Uid), GID: int(owner.Gid)}, nil
		}
	}
	for _, name := range []string{"postgres", "nobody"} {
		if u, err := user.Lookup(name); err == nil {
			uid, uidErr := strconv.Atoi(u.Uid)
			gid, gidErr := strconv.Atoi(u.Gid)
			return &account{UID: uid, GID: gid}, errors.Join(uidErr, gidErr)
		}
	}
	return nil, errors.New("PostgreSQL cannot run as root, and there is no account named postgres or nobody to run it as")
}

// detached keeps a process clear of the signals that a terminal sends.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func runAs(as *account) *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{Setpgid: true}
	if as != nil {
		attr.Credential = &syscall.Credential{Uid: uint32(as.UID), Gid: uint32(as.GID)}
	}
	endWithParent(attr)
	return attr
}

func killGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// shutDown asks for a fast shutdown, which ends the sessions and writes a checkpoint.
func (plan) shutDown(server *os.Process) error { return server.Signal(syscall.SIGINT) }

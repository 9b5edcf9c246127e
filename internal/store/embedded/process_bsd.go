//go:build unix && !linux

package embedded

import "syscall"

// endWithParent has no means here: a server outlives a supervisor that is killed.
func endWithParent(*syscall.SysProcAttr) {}

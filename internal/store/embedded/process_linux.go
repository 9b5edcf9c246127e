package embedded

import "syscall"

// endWithParent shuts the server down even if the supervisor itself is killed.
func endWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGINT }

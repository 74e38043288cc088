package cluster

import "syscall"

// dieWithParent has the kernel kill a child when its parent dies, however that happens. A process
// group of its own keeps Ctrl-C from the child, so that the parent stops the cluster in order.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}

//go:build !linux

package cluster

import "syscall"

// dieWithParent leaves a child in its parent's process group, where Ctrl-C reaches it. Only Linux
// can tie a child's life to its parent's.
func dieWithParent() *syscall.SysProcAttr { return nil }

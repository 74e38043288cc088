//go:build linux

// Command nodeinit runs containerd, a kubelet and CoreDNS as an unprivileged user, in namespaces of their own.
//
//	nodeinit NAME=FOLDER...
//
// The node sees each folder as /run/node/NAME. With none, nodeinit only checks that the machine allows the namespaces.
package main

import (
	"fmt"
	"os"
)

func main() {
	run := enterNamespaces
	if os.Args[0] == initName {
		run = runInit
	}
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runInit is the first process of the node. When it ends, the kernel ends all others and drops the mounts.
func runInit(shares []string) error {
	if err := followParent(); err != nil {
		return err
	}
	// The folders may lie where only the caller can go, so they are opened before its identity is given up.
	trees, err := openShares(shares)
	if err != nil {
		return err
	}
	if err := becomeMappedRoot(); err != nil {
		return err
	}
	if err := mountAll(trees); err != nil || len(shares) == 0 {
		return err
	}
	if err := setUpNetwork(); err != nil {
		return err
	}
	return runPrograms()
}

//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// initName is the name under which this program starts itself inside the namespaces.
const initName = "node-init"

// enterNamespaces starts the node's first process, and returns when nothing of the node is left.
func enterNamespaces(shares []string) error {
	node := &exec.Cmd{
		Path: "/proc/self/exe", Args: append([]string{initName}, shares...), Dir: "/", Env: []string{}, Stdout: os.Stdout, Stderr: os.Stderr,
		SysProcAttr: &syscall.SysProcAttr{
			Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC,
			// These hold in the new namespaces alone. An exec would drop them, since the user has no id there yet.
			AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_BIND_SERVICE, unix.CAP_SETUID, unix.CAP_SETGID},
		},
	}
	lifeline, err := node.StdinPipe()
	if err != nil {
		return err
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM)
	if err := node.Start(); err != nil {
		return fmt.Errorf("this machine does not let you create user namespaces (%w); allow them, as with the sysctl user.max_user_namespaces", errors.Unwrap(err))
	}
	if err := mapIDs(node.Process.Pid); err != nil {
		_ = node.Process.Kill()
		_ = node.Wait()
		return err
	}
	if _, err := lifeline.Write([]byte{0}); err != nil {
		return err
	}
	go func() {
		<-stop
		_ = lifeline.Close()
	}()
	err = node.Wait()
	if node.ProcessState.ExitCode() > 0 {
		os.Exit(1) // It has said why.
	}
	return err
}

// followParent waits until the ids are mapped, and then ends this process when the parent closes its pipe or dies.
// A parent's death signal would not do: a change of user clears it.
func followParent() error {
	if _, err := os.Stdin.Read(make([]byte, 1)); err != nil {
		return fmt.Errorf("wait for the user mapping: %w", err)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	return nil
}

func becomeMappedRoot() error {
	for _, step := range []func() error{
		func() error { return syscall.Setgroups(nil) },
		func() error { return syscall.Setresgid(0, 0, 0) },
		func() error { return syscall.Setresuid(0, 0, 0) },
	} {
		if err := step(); err != nil {
			return fmt.Errorf("this machine gives no rights inside user namespaces (%w); see whether AppArmor or SELinux restricts them", err)
		}
	}
	return nil
}

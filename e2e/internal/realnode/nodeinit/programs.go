//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	debianDir     = sharesDir + "/debian"
	kubernetesDir = sharesDir + "/kubernetes"
)

// runPrograms returns only if one of the programs ends.
func runPrograms() error {
	running := daemons{}
	if err := running.start(debianDir+"/usr/bin/containerd", "--config="+filesDir+"/containerd.toml"); err != nil {
		return err
	}
	if err := importImages(); err != nil {
		return err
	}
	if err := running.start(kubernetesDir+"/bin/coredns", "-conf="+filesDir+"/Corefile"); err != nil {
		return err
	}
	if err := running.start(kubernetesDir+"/bin/kubelet", "--config="+filesDir+"/kubelet.yaml", "--kubeconfig="+filesDir+"/kubeconfig", "--node-ip="+nodeIP); err != nil {
		return err
	}
	return running.reap()
}

func importImages() error {
	archives, err := filepath.Glob(filesDir + "/*.tar")
	if err != nil {
		return err
	}
	for _, archive := range archives {
		// ctr waits for containerd's socket.
		if err := run(debianDir+"/usr/bin/ctr", "--connect-timeout=2m", "--namespace=k8s.io", "images", "import", archive); err != nil {
			return err
		}
	}
	return nil
}

// daemons holds the names of programs by their process ids.
type daemons map[int]string

func (d daemons) start(path string, args ...string) error {
	cmd := command(path, args...)
	if err := cmd.Start(); err != nil {
		return err
	}
	d[cmd.Process.Pid] = filepath.Base(path)
	return nil
}

// reap also collects containerd's shims, which the first process of a namespace inherits.
func (d daemons) reap() error {
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, 0, nil)
		if err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
		if name, found := d[pid]; found {
			return fmt.Errorf("%s ended with the exit code %d", name, status.ExitStatus())
		}
	}
}

func run(path string, args ...string) error {
	if err := command(path, args...).Run(); err != nil {
		return fmt.Errorf("%s %s: %w", filepath.Base(path), strings.Join(args, " "), err)
	}
	return nil
}

func command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	// The kubelet runs the machine's own mount and umount.
	cmd.Env = []string{"PATH=" + debianDir + "/usr/bin:" + debianDir + "/usr/sbin:/usr/bin:/bin"}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

//go:build linux

package node

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/procfs"
)

// descendants returns the processes below one, with parents ahead of their children.
func descendants(pid int) (found []procfs.ProcStat, err error) {
	all, err := procfs.AllProcs()
	if err != nil {
		return nil, err
	}
	children := map[int][]procfs.ProcStat{}
	for _, process := range all {
		if stat, err := process.Stat(); err == nil { // Otherwise it has just ended.
			children[stat.PPID] = append(children[stat.PPID], stat)
		}
	}
	found = children[pid]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].PID]...)
	}
	return found, nil
}

func stopLeavesNothing() error {
	before, err := descendants(node.Process.PID())
	if err != nil {
		return err
	}
	if len(before) == 0 {
		return errors.New("it had already ended")
	}
	node.Stop()
	for _, old := range before {
		if process, err := procfs.NewProc(old.PID); err == nil {
			if now, err := process.Stat(); err == nil && now.Starttime == old.Starttime {
				return fmt.Errorf("%s is left, as process %d", old.Comm, old.PID)
			}
		}
	}
	return nil
}

func TestNodeHasNoRightsOnTheMachine(t *testing.T) {
	inParallel(t)
	current.replicas(t)
	processes, err := descendants(node.Process.PID())
	check(t, err)
	var names []string
	for _, stat := range processes {
		process, _ := procfs.NewProc(stat.PID)
		status, err := process.NewStatus()
		if err != nil || process.PID == 0 {
			continue // It has ended.
		}
		names = append(names, stat.Comm)
		if ids := slices.Concat(status.UIDs[:], status.GIDs[:]); slices.Contains(ids, 0) || slices.Contains(ids, uint64(os.Getuid())) {
			t.Errorf("%s has the ids %v", stat.Comm, ids)
		}
	}
	for _, name := range []string{"kubelet", "containerd", "coredns", "muster"} {
		if !slices.Contains(names, name) {
			t.Errorf("%s is not among the node's processes, %q", name, names)
		}
	}

	for _, kind := range []string{"user", "mnt", "net", "pid"} {
		ours, err := os.Readlink("/proc/self/ns/" + kind)
		check(t, err)
		theirs, err := os.Readlink(fmt.Sprintf("/proc/%d/ns/%s", processes[0].PID, kind))
		check(t, err)
		if ours == theirs {
			t.Errorf("the node shares %s", ours)
		}
	}

	machine, err := procfs.GetMounts()
	check(t, err)
	mounts, err := procfs.GetProcMounts(processes[0].PID)
	check(t, err)
	for _, mount := range mounts {
		_, writable := mount.Options["rw"]
		// The file system nsfs has one device for all namespaces.
		shared := mount.FSType != "nsfs" && slices.ContainsFunc(machine, func(m *procfs.MountInfo) bool { return m.MajorMinorVer == mount.MajorMinorVer })
		if writable && shared && mount.MountPoint != "/run/node/sockets" {
			t.Errorf("the node may write to the machine's %s, at %s", mount.Root, mount.MountPoint)
		}
	}
}

// The limit is lowered in a user namespace of the test's own, and holds only there.
func TestMachineWithoutUserNamespacesGetsOneLine(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "unshare", "--map-root-user", "sh", "-c", `echo 0 >/proc/sys/user/max_user_namespaces && exec "$0" -test.run=None`, os.Args[0])
	out, _ := cmd.CombinedOutput()
	if text := string(out); cmd.ProcessState.ExitCode() != 1 || strings.Count(text, "\n") != 1 || !strings.Contains(text, "does not let you create user namespaces") {
		t.Errorf("%s:\n%s", cmd.ProcessState, out)
	}
}

//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	sharesDir = "/run/node"
	// socketsDir is the one share that the node may write to.
	socketsDir = sharesDir + "/sockets"
	filesDir   = sharesDir + "/files"
)

// openShares returns a detached copy of each folder's mount, by the place where it belongs.
func openShares(shares []string) (map[string]int, error) {
	trees := map[string]int{}
	for _, share := range shares {
		name, folder, _ := strings.Cut(share, "=")
		tree, err := unix.OpenTree(unix.AT_FDCWD, folder, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC)
		if err != nil {
			return nil, fmt.Errorf("share %s with the node: %w", folder, err)
		}
		trees[filepath.Join(sharesDir, name)] = tree
	}
	return trees, nil
}

// mountAll makes all of the machine read-only, its cgroups too, and puts memory where the programs write.
func mountAll(trees map[string]int) error {
	if err := setAttributes("/", unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY, Propagation: unix.MS_PRIVATE}); err != nil {
		return fmt.Errorf("make the machine's files read-only, which needs Linux 5.12: %w", err)
	}
	for _, folder := range []string{"/run", "/tmp", "/var/lib", "/var/log"} {
		if err := unix.Mount("tmpfs", folder, "tmpfs", 0, "mode=755"); err != nil {
			return fmt.Errorf("mount a tmpfs on %s: %w", folder, err)
		}
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return fmt.Errorf("mount /proc, which most containers forbid: %w", err)
	}
	for target, tree := range trees {
		if err := attach(tree, target); err != nil {
			return fmt.Errorf("mount %s: %w", target, err)
		}
	}
	// The kubelet and containerd pass mounts to each other. The link to the machine's mounts was cut above.
	return setAttributes("/", unix.MountAttr{Propagation: unix.MS_SHARED})
}

func attach(tree int, target string) error {
	defer unix.Close(tree)
	if err := os.MkdirAll(target, 0o755); err != nil {
		return err
	}
	if err := unix.MoveMount(tree, "", unix.AT_FDCWD, target, unix.MOVE_MOUNT_F_EMPTY_PATH); err != nil {
		return err
	}
	attributes := unix.MountAttr{Propagation: unix.MS_PRIVATE}
	if target != socketsDir {
		attributes.Attr_set = unix.MOUNT_ATTR_RDONLY
	}
	return setAttributes(target, attributes)
}

func setAttributes(tree string, attributes unix.MountAttr) error {
	return unix.MountSetattr(unix.AT_FDCWD, tree, unix.AT_RECURSIVE, &attributes)
}

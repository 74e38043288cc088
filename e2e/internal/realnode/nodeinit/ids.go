//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"strings"
)

const (
	// idCount covers the users that images name, such as Muster's 65532.
	idCount = 65536
	// unusedID starts a range far above those of accounts, and of what useradd and systemd delegate.
	unusedID = 2_000_000_000
)

// mapIDs gives the node's users ids that have no rights on the machine.
func mapIDs(pid int) error {
	if os.Geteuid() == 0 {
		mapping := fmt.Appendf(nil, "0 %d %d\n", unusedID, idCount)
		for _, file := range []string{"uid_map", "gid_map"} {
			if err := os.WriteFile(fmt.Sprintf("/proc/%d/%s", pid, file), mapping, 0); err != nil {
				return fmt.Errorf("map the node's users to the ids from %d: %w", unusedID, err)
			}
		}
		return nil
	}
	if err := mapDelegatedIDs(pid, "newuidmap", "/etc/subuid"); err != nil {
		return err
	}
	return mapDelegatedIDs(pid, "newgidmap", "/etc/subgid")
}

func mapDelegatedIDs(pid int, program, file string) error {
	me, err := user.Current()
	if err != nil {
		return err
	}
	ranges, _ := os.ReadFile(file) // A missing file delegates nothing.
	first, found := delegatedRange(string(ranges), me)
	if !found {
		return fmt.Errorf("%s gives %s no range of %d ids; add one with usermod --add-subuids and --add-subgids", file, me.Username, idCount)
	}
	out, err := exec.Command(program, strconv.Itoa(pid), "0", first, strconv.Itoa(idCount)).CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%s is not on PATH; install the package uidmap", program)
	} else if err != nil {
		return fmt.Errorf("map the node's users: %w: %s", err, bytes.TrimSpace(out))
	}
	return nil
}

// delegatedRange reads lines of the form OWNER:FIRST:COUNT.
func delegatedRange(ranges string, owner *user.User) (first string, found bool) {
	for line := range strings.Lines(ranges) {
		fields := strings.Split(strings.TrimSpace(line), ":")
		if len(fields) != 3 || fields[0] != owner.Username && fields[0] != owner.Uid {
			continue
		}
		if count, _ := strconv.Atoi(fields[2]); count >= idCount {
			return fields[1], true
		}
	}
	return "", false
}

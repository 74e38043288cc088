//go:build linux

package main

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/muster-dev/muster/e2e/internal/realnode/tunnel"
)

// The files of ../config hold these too.
const (
	hostname    = "node"
	nodeIP      = "10.244.0.1"
	apiServerIP = "10.96.0.1"
	dnsIP       = "10.96.0.10"
)

// setUpNetwork makes a network with no route out. There is no kube-proxy, so the node itself takes the two cluster IPs that pods need.
func setUpNetwork() error {
	if err := unix.Sethostname([]byte(hostname)); err != nil {
		return fmt.Errorf("set the host name: %w", err)
	}
	// Pods on the node's network get a copy of this file.
	if err := unix.Mount(filesDir+"/hosts", "/etc/hosts", "", unix.MS_BIND, ""); err != nil {
		return fmt.Errorf("mount /etc/hosts: %w", err)
	}
	for _, line := range []string{
		"link set lo up",
		"address add " + apiServerIP + "/32 dev lo",
		"address add " + dnsIP + "/32 dev lo",
		// Without an address of its own a bridge takes that of a port, which changes as pods come and go.
		"link add cni0 type bridge",
		"link set cni0 address 02:00:0a:f4:00:01",
		"address add " + nodeIP + "/24 dev cni0",
		"link set cni0 up",
	} {
		if err := run(debianDir+"/bin/busybox", strings.Fields("ip "+line)...); err != nil {
			return err
		}
	}
	return openTunnels()
}

func openTunnels() error {
	outward, err := net.Listen("tcp", apiServerIP+":443")
	if err != nil {
		return err
	}
	go tunnel.Serve(outward, func(net.Conn) (net.Conn, error) {
		return net.Dial("unix", filepath.Join(socketsDir, tunnel.ToAPIServer))
	})

	socket := filepath.Join(socketsDir, tunnel.ToNode)
	inward, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	go tunnel.Serve(inward, tunnel.DialRequested)
	return os.Chmod(socket, 0o666) // The caller is another user. A folder further up keeps strangers out.
}

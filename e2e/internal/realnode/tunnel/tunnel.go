// Package tunnel carries TCP connections through Unix sockets, which are the only way between the node's network and the machine's.
package tunnel

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
)

// The sockets, in a folder that both sides see.
const (
	// ToAPIServer leads out of the node, to the API server and nowhere else.
	ToAPIServer = "apiserver.sock"
	// ToNode leads to any address in the node's network.
	ToNode = "node.sock"
)

// Serve joins each connection to the one that dial returns for it, until the listener is closed.
func Serve(listener net.Listener, dial func(caller net.Conn) (net.Conn, error)) {
	for {
		caller, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer caller.Close()
			if backend, err := dial(caller); err == nil {
				join(caller, backend)
			}
		}()
	}
}

// join returns once either side has hung up, with an error or not.
func join(caller, backend net.Conn) {
	go func() {
		_, _ = io.Copy(backend, caller)
		_ = backend.Close()
	}()
	_, _ = io.Copy(caller, backend)
}

// destination opens a connection to [ToNode].
type destination struct {
	Address [4]byte
	Port    uint16
}

// Dial connects to an IPv4 address behind a socket that is served with [DialRequested].
func Dial(ctx context.Context, socket string, address netip.AddrPort) (net.Conn, error) {
	connection, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return nil, err
	}
	if err := binary.Write(connection, binary.BigEndian, destination{address.Addr().As4(), address.Port()}); err != nil {
		_ = connection.Close()
		return nil, err
	}
	return connection, nil
}

// DialRequested connects to the address that the caller gave to [Dial].
func DialRequested(caller net.Conn) (net.Conn, error) {
	var to destination
	if err := binary.Read(caller, binary.BigEndian, &to); err != nil {
		return nil, err
	}
	return net.Dial("tcp", netip.AddrPortFrom(netip.AddrFrom4(to.Address), to.Port).String())
}

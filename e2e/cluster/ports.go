package cluster

import (
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
)

// Ports come from below the range that the kernel gives to outgoing connections, so none is taken
// while its program starts or restarts.
const firstPort, portCount = 20000, 12000

var (
	loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

	// A UDP socket with the same number reserves each TCP port against other clusters, for as
	// long as this process lives.
	reservations sync.Map
)

// FreeAddress returns a loopback address that no other cluster on this machine will pick.
func FreeAddress() netip.AddrPort {
	for range portCount {
		address := netip.AddrPortFrom(loopback, uint16(firstPort+rand.IntN(portCount)))
		reservation, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(address))
		if err != nil {
			continue
		}
		if listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(address)); err == nil {
			_ = listener.Close()
			reservations.Store(address, reservation)
			return address
		}
		_ = reservation.Close()
	}
	panic("no loopback port is free")
}

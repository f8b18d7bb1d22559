package network

import (
	"net"
	"net/netip"
	"strings"

	"golang.org/x/sys/unix"
)

// addrPort returns the zero value for an address that is not IP, such as that of a net.Pipe.
func addrPort(addr net.Addr) netip.AddrPort {
	if addr == nil {
		return netip.AddrPort{}
	}
	text := addr.String()
	if strings.HasPrefix(text, ":") { // as a net.TCPAddr with no IP
		text = "0.0.0.0" + text
	}
	ap, _ := netip.ParseAddrPort(text)
	return ap
}

// AddrPort returns the address and port of an IP socket address.
func AddrPort(addr unix.Sockaddr) (netip.AddrPort, bool) {
	switch addr := addr.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(addr.Addr), uint16(addr.Port)), true
	case *unix.SockaddrInet6:
		return netip.AddrPortFrom(netip.AddrFrom16(addr.Addr), uint16(addr.Port)), true
	}
	return netip.AddrPort{}, false
}

// Sockaddr returns ap as an address of an IP family. One that the family cannot hold becomes all zeros.
func Sockaddr(family int, ap netip.AddrPort) unix.Sockaddr {
	if family == unix.AF_INET6 {
		return &unix.SockaddrInet6{Addr: ap.Addr().As16(), Port: int(ap.Port())}
	}
	addr := &unix.SockaddrInet4{Port: int(ap.Port())}
	if ip := ap.Addr().Unmap(); ip.Is4() {
		addr.Addr = ip.As4()
	}
	return addr
}

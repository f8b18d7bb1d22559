package network

import (
	"net/netip"
	"strings"
	"sync"
)

const (
	maxAliases    = 1024
	maxNameLength = 254
)

// Aliases carry host names through the socket calls, which know only addresses, to [Config.Dial].
// Each name gets an address in 240.0.0.0/8, which is reserved. The oldest are forgotten.
// The zero value is ready for use.
type Aliases struct {
	mu     sync.Mutex
	recent []alias
	issued uint32
}

type alias struct {
	name string
	addr netip.Addr
}

// isHostName keeps out whatever could be mistaken for more than a name in "name:port".
func isHostName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	return name != "" && len(name) <= maxNameLength && strings.Trim(name, allowed) == ""
}

func (a *Aliases) addressOf(name string) netip.Addr {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, known := range a.recent {
		if known.name == name {
			return known.addr
		}
	}
	if len(a.recent) == maxAliases {
		a.recent = a.recent[1:]
	}
	a.issued++
	addr := netip.AddrFrom4([4]byte{240, byte(a.issued >> 16), byte(a.issued >> 8), byte(a.issued)})
	a.recent = append(a.recent, alias{name, addr})
	return addr
}

func (a *Aliases) nameOf(addr netip.Addr) (string, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, known := range a.recent {
		if known.addr == addr {
			return known.name, true
		}
	}
	return "", false
}

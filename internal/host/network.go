package host

import (
	"context"
	"net"
	"net/netip"
	"syscall"

	"github.com/subpy/subpy/ceval"
)

// Network says what an interpreter's sockets may reach. With the zero value they reach
// nothing but each other, as pairs.
type Network struct {
	// Direct grants the machine's own sockets, of every kind. Dial and Listen are then unused.
	Direct bool
	// Dial and Listen stand behind TCP sockets. They get "tcp" and a numeric address, except that
	// without Lookup, Dial gets the name that was looked up.
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
	Listen func(ctx context.Context, network, address string) (net.Listener, error)
	// Lookup resolves host names. If it is nil, Direct uses the system's resolver,
	// and otherwise "localhost" is known and other names are left to Dial.
	Lookup func(ctx context.Context, name string) ([]netip.Addr, error)
}

// LookupHost returns the addresses of a name. A failure to resolve it is a *net.DNSError.
func (h *Host) LookupHost(t *ceval.Thread, name string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(name); err == nil {
		return []netip.Addr{addr}, nil
	}
	switch {
	case h.network.Lookup != nil:
		return lookup(t, name, h.network.Lookup)
	case h.network.Direct:
		return lookup(t, name, func(ctx context.Context, name string) ([]netip.Addr, error) {
			addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", name)
			for i, addr := range addrs {
				addrs[i] = addr.Unmap()
			}
			return addrs, err
		})
	case name == "localhost":
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}, nil
	case h.network.Dial != nil && isHostName(name):
		return []netip.Addr{h.files.aliases.addressOf(name)}, nil
	}
	return nil, &net.DNSError{Name: name, Err: syscall.EACCES.Error(), IsNotFound: true}
}

// LookupAddr returns the names of an address. A failure to resolve it is a *net.DNSError.
func (h *Host) LookupAddr(t *ceval.Thread, addr netip.Addr) ([]string, error) {
	switch {
	case h.network.Direct:
		return lookup(t, addr.String(), net.DefaultResolver.LookupAddr)
	case addr.IsLoopback():
		return []string{"localhost"}, nil
	}
	return nil, &net.DNSError{Name: addr.String(), Err: syscall.EACCES.Error(), IsNotFound: true}
}

// lookup runs a resolver on another goroutine, so that t can be interrupted.
func lookup[T any](t *ceval.Thread, name string, resolve func(context.Context, string) ([]T, error)) ([]T, error) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var found []T
	var err error
	done := goWaking(t, func() { found, err = resolve(ctx, name) })
	if err := t.Wait(ceval.Wait{What: "lookup"}, done.isSet); err != nil {
		return nil, err
	}
	if err == nil && len(found) > 0 {
		return found, nil
	}
	if err := t.Err(); err != nil {
		return nil, err
	}
	if dnsErr, ok := err.(*net.DNSError); ok {
		return nil, dnsErr
	}
	return nil, &net.DNSError{Name: name, Err: "no such host", UnwrapErr: err, IsNotFound: true}
}

// LookupPort returns the port of a well-known service, for "tcp" or "udp". It needs no right.
func LookupPort(network, service string) (int, error) { return net.LookupPort(network, service) }

package network

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"syscall"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/oscall"
)

// LookupHost returns the addresses of a name. A failure to resolve it is a *net.DNSError.
func (st *Stack) LookupHost(t *ceval.Thread, name string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(name); err == nil {
		return []netip.Addr{addr}, nil
	}
	switch {
	case st.config.Lookup != nil:
		return lookupAddresses(t, name, st.config.Lookup)
	case st.config.Direct:
		return lookupAddresses(t, name, func(ctx context.Context, name string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
		})
	case name == "localhost":
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}, nil
	case st.config.Dial != nil && isHostName(name):
		return []netip.Addr{st.aliases.addressOf(name)}, nil
	}
	return nil, &net.DNSError{Name: name, Err: syscall.EACCES.Error(), IsNotFound: true}
}

// lookupAddresses gives IPv4 addresses as such, where Go's resolver maps them into IPv6.
func lookupAddresses(t *ceval.Thread, name string, resolve func(context.Context, string) ([]netip.Addr, error)) (addrs []netip.Addr, _ error) {
	found, err := lookup(t, name, resolve)
	for _, addr := range found {
		if addr.IsValid() {
			addrs = append(addrs, addr.Unmap())
		}
	}
	return addrs, err
}

// LookupAddr returns the names of an address. A failure to resolve it is a *net.DNSError.
func (st *Stack) LookupAddr(t *ceval.Thread, addr netip.Addr) ([]string, error) {
	switch {
	case st.config.Direct:
		return lookup(t, addr.String(), net.DefaultResolver.LookupAddr)
	case addr.IsLoopback():
		return []string{"localhost"}, nil
	}
	return nil, &net.DNSError{Name: addr.String(), Err: syscall.EACCES.Error(), IsNotFound: true}
}

// lookup runs a resolver on another goroutine, so that t can be interrupted.
func lookup[T any](t *ceval.Thread, name string, resolve func(context.Context, string) ([]T, error)) ([]T, error) {
	ctx, cancel := context.WithCancel(t.CallerContext())
	defer cancel()
	var found []T
	var err error
	done := oscall.GoWaking(t, func() {
		err = oscall.Guard(func() (err error) {
			found, err = resolve(ctx, name)
			return err
		})
	})
	if err := t.Wait(ceval.Wait{What: "lookup"}, done.IsSet); err != nil {
		return nil, err
	}
	if err == nil && len(found) > 0 {
		return found, nil
	}
	if err := t.Err(); err != nil {
		return nil, err
	}
	failure := oscall.Fail(err, syscall.EHOSTUNREACH)
	temporary := isTemporary(err) || errors.Is(failure, syscall.ETIMEDOUT)
	return nil, &net.DNSError{Name: name, Err: "no such host", UnwrapErr: failure, IsTemporary: temporary, IsNotFound: !temporary}
}

// LookupPort returns the port of a well-known service, for "tcp" or "udp". It needs no right.
func LookupPort(network, service string) (int, error) { return net.LookupPort(network, service) }

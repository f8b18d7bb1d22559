// Package network is an interpreter's sockets and name resolution. A socket is the kernel's own, or stands
// on the embedding program's Dial and Listen.
package network

import (
	"context"
	"net"
	"net/netip"
	"time"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
)

// Config says what an interpreter's sockets may reach. With the zero value they reach
// nothing but each other, as pairs.
type Config struct {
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

// A Stack makes and works the sockets of one interpreter.
type Stack struct {
	config  *Config
	aliases *Aliases
	fds     *descriptor.Table
	files   *filesys.View

	stallLimit time.Duration
}

// New returns a stack whose sockets are in fds. The paths of local sockets are those of files.
// Stacks that share a table must share their aliases.
func New(c *Config, aliases *Aliases, fds *descriptor.Table, files *filesys.View) Stack {
	return Stack{c, aliases, fds, files, stallLimit}
}

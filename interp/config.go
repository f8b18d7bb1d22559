package interp

import (
	"context"
	"io"
	"io/fs"
	"net"
	"net/netip"
	"os"
)

// Config says what an interpreter may use. With the zero value it can compute and import the
// standard library, and has no files, environment, network, subprocesses or standard streams.
type Config struct {
	// Stdin, Stdout and Stderr stand behind the standard streams, and are never closed. Nil acts as
	// the null device. Output is flushed at the end of each call.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Path lists the folders, as the interpreter sees them, that come before the standard library on sys.path.
	Path []string

	// Mounts are the only files that the interpreter can see, besides the standard library.
	Mounts []Mount

	// Dir is the first working directory, as an absolute path that the interpreter sees. Empty means "/".
	Dir string

	// Env is the whole environment, as "name=value" entries. A script changes only its own copy.
	Env []string

	Network Network

	// Subprocesses lets scripts start programs. Those have all the rights of the process:
	// no mount, network function or limit binds them.
	Subprocesses bool

	// Modules can be imported besides the runtime's, and hide any of the same name.
	Modules []*Module

	Limits Limits
}

// A Mount shows a tree of files to an interpreter. Exactly one of FS and Root must be set.
type Mount struct {
	// At is the absolute path of the tree's root, as the interpreter sees it.
	At string
	// FS is a read-only tree.
	FS fs.FS
	// Root is a real directory. Close it only after the interpreter.
	Root *os.Root
	// Writable lets scripts change what is under Root.
	Writable bool
}

// Network stands behind an interpreter's TCP sockets. A nil function grants nothing.
// An error that has no errno of its own reaches the script as PermissionError.
type Network struct {
	// Dial gets "tcp" and "host:port". If Lookup is nil, the host is the name or address that the
	// script asked for, except that "localhost" is 127.0.0.1. Otherwise it is always an address.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Listen gets "tcp" and "address:port".
	Listen func(ctx context.Context, network, address string) (net.Listener, error)
	// Lookup resolves host names. Without it, scripts see stand-in addresses that only Dial understands.
	Lookup func(ctx context.Context, name string) ([]netip.Addr, error)
}

// Limits bound what an interpreter may use, together with the interpreters that its scripts create.
// The exception that a limit raises has a [LimitError] as its cause. Time is bounded by each call's context.
type Limits struct {
	// Memory is the size of its objects, in bytes. Going past it raises MemoryError. Zero means no limit.
	Memory int64
	// Threads is how many threads that scripts started may run at once. One more raises RuntimeError.
	// Zero means 10,000.
	Threads int
	// Children is how many interpreters that scripts created may exist at once. One more raises
	// InterpreterError. Zero means 100,000.
	Children int
	// OpenFiles is the number of descriptors, with the three standard streams. One more raises OSError.
	// Zero means 1,024.
	OpenFiles int
	// Recursion is the highest recursion limit: sys.setrecursionlimit sets no more than this.
	// Zero means 1,048,576.
	Recursion int
	// Output is how many bytes one call may write to Stdout and Stderr together. The rest is dropped and
	// raises OSError, and the call fails even if the script catches that. Zero means no limit.
	Output int64
}

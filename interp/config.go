package interp

import (
	"context"
	"io"
	"net"
	"net/netip"
)

// Config says what an interpreter may use. With the zero value it can compute and import the
// standard library, and has no files, environment, network, subprocesses or standard streams.
type Config struct {
	// Stdin, Stdout and Stderr stand behind the standard streams, and are never closed. Nil acts as
	// the null device. Each line is written as it is printed, and the two streams keep their order. An unfinished
	// line is written by the end of the call, which fails if a writer then refuses it. See also [WithOutput].
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Path lists the folders, as the interpreter sees them, that come before the standard library on sys.path.
	Path []string

	// Mounts are the only files that the interpreter can see, besides the standard library, unless HostFiles is set.
	Mounts []Mount

	// HostFiles shows the machine's whole file system wherever there is no mount. Scripts can then read and change
	// whatever the process can, which on Linux includes its memory, so it is only for code that you trust.
	HostFiles bool

	// Dir is the first working directory, as an absolute path that the interpreter sees.
	// Empty means "/", or with HostFiles the working directory of the process.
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

	Options Options
}

// Options are what the command line says to the command python. They grant no rights.
// The zero value is "python -E -S" with no program.
type Options struct {
	// Args is sys.argv.
	Args []string
	// Executable is sys.executable: the absolute path of a command that runs Python, such as subpy.
	Executable string
	// ScriptDir is the absolute path of the program's own folder. It comes first on sys.path once site has run.
	ScriptDir string

	// Site imports the module site at the start, which adds the site-packages. With [Config.HostFiles], those include
	// the ones of the virtual environment that holds Executable or, with UseEnv, that VIRTUAL_ENV names.
	Site bool
	// UseEnv obeys the PYTHON* variables in [Config.Env], such as PYTHONPATH. PYTHONHOME and PYTHONHASHSEED
	// have no effect, since the library is the runtime's and hashes are the process's.
	UseEnv bool

	// Optimize is 1 for -O, which drops assertions, and 2 for -OO, which drops docstrings too.
	Optimize int
	// Warnings are the filters of -W, such as "error::DeprecationWarning". The last has priority.
	Warnings []string
	// X are the options of -X, such as "dev" or "int_max_str_digits=0".
	X []string
}

// Network stands behind an interpreter's sockets. The zero value grants nothing, and neither does a nil function.
// An error that has no errno of its own reaches the script as PermissionError.
type Network struct {
	// Direct grants the machine's own sockets, of every kind and to any address, and its resolver unless Lookup is set.
	// Dial and Listen must then be nil.
	Direct bool
	// Dial gets "tcp" and "host:port". If Lookup is nil, the host is the name or address that the
	// script asked for, except that "localhost" is 127.0.0.1. Otherwise it is always an address.
	// A script can shut down the sending half alone only if the connection has a CloseWrite method.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Listen gets "tcp" and "address:port".
	Listen func(ctx context.Context, network, address string) (net.Listener, error)
	// Lookup resolves host names. Without it, scripts see stand-in addresses that only Dial understands.
	Lookup func(ctx context.Context, name string) ([]netip.Addr, error)
}

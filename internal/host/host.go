// Package host is one interpreter's view of the operating system: its files, descriptors, working
// directory, environment, clock, network, child processes and signals. A zero [Config] grants nothing.
//
// A method that takes a [ceval.Thread] needs the turn, gives it up while it waits, and can fail as
// [ceval.Thread.Wait] does. Any goroutine may call the other methods; those that touch the file
// system belong inside [ceval.Thread.Blocking]. Every other error is a bare [syscall.Errno].
package host

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
)

// DefaultMaxFiles bounds the descriptor table when [Config] does not.
const DefaultMaxFiles = 1024

const defaultUmask = 0o022

// Config lists what an interpreter may use.
type Config struct {
	// Mounts are the trees it can see. They hide whatever lies beneath them.
	Mounts []Mount
	// RealFS shows the machine's whole file system wherever there is no mount.
	RealFS bool
	// Dir is the first working directory: by default the process's with RealFS, and otherwise "/".
	Dir string
	// Env holds "name=value" entries. It is never written to.
	Env []string

	// Stdin, Stdout and Stderr stand behind descriptors 0 to 2, and are never closed. Nil acts
	// as the null device. An *os.File keeps its nature, so it can be a terminal.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// MaxFiles bounds descriptor numbers. Zero means DefaultMaxFiles.
	MaxFiles int
	// MaxOutput, if set, bounds the bytes that reach Stdout and Stderr between calls of [Host.RenewOutput].
	// An *os.File then acts as a pipe.
	MaxOutput int64

	// Random replaces the system's source of random bytes.
	Random io.Reader
	// Network says what sockets may reach.
	Network Network
	// Subprocesses allows starting programs. They run with all the rights of the process.
	Subprocesses bool
	// Process makes the interpreter the owner of the process: of its signals, umask, identity and
	// inherited descriptors, which replace Stdin, Stdout and Stderr. Only a command should set it.
	Process bool
}

// A Host is one interpreter's view of the operating system.
type Host struct {
	mounts       []mount // longest path first
	realFS       bool
	network      Network
	subprocesses bool
	process      bool
	random       io.Reader

	files    *table
	children children
	signals  *Signals // nil unless process
	umask    atomic.Uint32
	closed   atomic.Bool

	mu  sync.Mutex
	cwd string   // absolute and clean
	env []string // replaced, never changed in place
}

// New returns a host with the rights in c. Unless c asks for the real file system or the process,
// it makes no system call.
func New(c Config) (*Host, error) {
	mounts, err := newMounts(c.Mounts)
	if err != nil {
		return nil, err
	}
	h := &Host{
		mounts: mounts, realFS: c.RealFS, network: c.Network, subprocesses: c.Subprocesses,
		process: c.Process, random: c.Random, cwd: "/", env: c.Env, files: newTable(c.MaxFiles),
	}
	h.umask.Store(defaultUmask)
	h.files.output.limit = c.MaxOutput
	if c.RealFS {
		// A process may start in a directory that is gone; absolute paths still work there.
		if dir, err := syscall.Getwd(); err == nil {
			h.cwd = dir
		}
	}
	if c.Dir != "" {
		h.cwd = h.absolute(c.Dir)
	}
	if c.Process {
		h.adoptProcess()
	} else {
		h.files.setStdio(c.Stdin, c.Stdout, c.Stderr)
	}
	return h, nil
}

// Child returns the host for an interpreter that this one creates. It has the same rights, except
// over the process, a copy of the working directory, umask and environment, and the same descriptors.
func (h *Host) Child() *Host {
	h.mu.Lock()
	defer h.mu.Unlock()
	child := &Host{
		mounts: h.mounts, realFS: h.realFS, network: h.network, subprocesses: h.subprocesses,
		random: h.random, cwd: h.cwd, env: h.env, files: h.files,
	}
	child.umask.Store(h.umask.Load())
	h.files.users.Add(1)
	return child
}

// Close releases what the host holds: its child processes are killed, unless it owns the process,
// and its descriptors are closed, unless another host shares them. Call it when no thread is left.
// Later calls do nothing.
func (h *Host) Close() {
	if h.closed.Swap(true) {
		return
	}
	if h.process {
		h.signals.close()
	} else {
		h.children.killAll()
	}
	if h.files.users.Add(-1) == 0 {
		h.files.closeAll()
	}
}

// OwnsProcess reports whether the interpreter was given the process, so that it may end or replace it.
func (h *Host) OwnsProcess() bool { return h.process }

// errno reduces an error from Go's library, or from a reader, writer or file system, to its number.
func errno(err error) error {
	if err == nil {
		return nil
	}
	if number, ok := errors.AsType[syscall.Errno](err); ok {
		return number
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return syscall.ENOENT
	case errors.Is(err, fs.ErrExist):
		return syscall.EEXIST
	case errors.Is(err, fs.ErrPermission):
		return syscall.EACCES
	case errors.Is(err, fs.ErrInvalid):
		return syscall.EINVAL
	case errors.Is(err, fs.ErrClosed):
		return syscall.EBADF
	case errors.Is(err, io.ErrClosedPipe):
		return syscall.EPIPE
	case os.IsTimeout(err):
		return syscall.ETIMEDOUT
	}
	return syscall.EIO
}

// restarting repeats a system call that a signal interrupted. Go's runtime sends signals of its own.
func restarting[T any](call func() (T, error)) (T, error) {
	for {
		if result, err := call(); err != syscall.EINTR {
			return result, err
		}
	}
}

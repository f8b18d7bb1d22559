package host

import (
	"io"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/network"
)

// Config lists what an interpreter may use.
type Config struct {
	// Mounts are the trees it can see. They hide whatever lies beneath them.
	Mounts []Mount
	// Ledgers, if set, is shared with the other hosts that may mount the same directories with a quota.
	Ledgers *Ledgers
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
	// MaxFiles bounds descriptor numbers. Zero means [descriptor.DefaultMaxFiles].
	MaxFiles int
	// MaxOutput, if set, bounds the bytes that reach Stdout and Stderr between calls of
	// [descriptor.Table.RenewOutput]. An *os.File then acts as a pipe.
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

// A Mount shows a tree of files at a path.
type Mount = filesys.Mount

// Ledgers count the directories that are mounted with a quota.
type Ledgers = filesys.Ledgers

// ErrQuota is the ENOSPC of a mount whose quota is used up.
var ErrQuota = descriptor.ErrQuota

// Network says what sockets may reach.
type Network = network.Config

// ErrOutputLimit is the error of a write that goes past [Config.MaxOutput].
const ErrOutputLimit = descriptor.ErrOutputLimit

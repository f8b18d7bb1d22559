// Package host is one interpreter's view of the operating system. Each subject has a package below this
// one, and [New] wires those parts into a [Host]. A zero [Config] grants nothing.
//
// The parts follow the same rules. A method that takes a [ceval.Thread] needs the turn, gives it up while
// it waits, and can fail as [ceval.Thread.Wait] does. Any goroutine may call the other methods; those that
// touch the file system belong inside [filesys.Await]. Every other error is a bare [syscall.Errno],
// or a Failure of package oscall if it came from the embedding program.
package host

import (
	"io"
	"sync/atomic"

	"github.com/subpy/subpy/internal/host/accounts"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/environ"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/machine"
	"github.com/subpy/subpy/internal/host/memmap"
	"github.com/subpy/subpy/internal/host/network"
	"github.com/subpy/subpy/internal/host/process"
	"github.com/subpy/subpy/internal/host/signals"
	"github.com/subpy/subpy/internal/host/terminal"
)

// A Host is one interpreter's view of the operating system. Its parts point at each other,
// so they must not be copied.
type Host struct {
	Descriptors *descriptor.Table // shared with the host's children
	Files       filesys.View
	Env         environ.Vars
	Network     network.Stack
	Process     process.View
	Signals     *signals.Receiver
	Terminals   terminal.Controller
	Memory      memmap.Mapper
	Accounts    accounts.Database
	Machine     machine.View

	family *family
	closed atomic.Bool
}

// A family is what a host shares with its children.
type family struct {
	realFS, subprocesses bool
	network              Network
	random               io.Reader

	members     atomic.Int32 // hosts that are not closed
	descriptors descriptor.Table
	aliases     network.Aliases
	mappings    *atomic.Int32 // it stands apart, since mappings can outlive the family
}

// New returns a host with the rights in c. Unless c asks for the real file system or the process,
// it makes no system call.
func New(c Config) (*Host, error) {
	f := &family{
		realFS: c.RealFS, subprocesses: c.Subprocesses, network: c.Network, random: c.Random,
		descriptors: descriptor.NewTable(c.MaxFiles), mappings: new(atomic.Int32),
	}
	h := &Host{Env: environ.New(c.Env)}
	var err error
	h.Files, err = filesys.New(filesys.Config{Mounts: c.Mounts, Ledgers: c.Ledgers, RealFS: c.RealFS, Dir: c.Dir, OwnsProcess: c.Process}, &f.descriptors)
	if err != nil {
		return nil, err
	}
	if c.Process {
		f.descriptors.OwnProcess()
		f.descriptors.AdoptInherited()
	} else {
		f.descriptors.SetStdio(c.Stdin, c.Stdout, c.Stderr, c.MaxOutput)
	}
	h.join(f, c.Process)
	return h, nil
}

// Child returns the host for an interpreter that this one creates. It has the same rights, except
// over the process, a copy of the working directory, umask and environment, and the same descriptors.
func (h *Host) Child() *Host {
	child := &Host{Files: h.Files.Child(), Env: environ.New(h.Env.All())}
	child.join(h.family, false)
	return child
}

// join makes h a member of f, and builds its other parts on its Files and Env.
func (h *Host) join(f *family, ownsProcess bool) {
	f.members.Add(1)
	h.family, h.Descriptors = f, &f.descriptors
	h.Signals = signals.NewReceiver(h.Descriptors, ownsProcess)
	h.Network = network.New(&f.network, &f.aliases, h.Descriptors, &h.Files)
	h.Process = process.New(f.subprocesses, h.Signals, h.Descriptors, &h.Files, &h.Env)
	h.Terminals = terminal.New(h.Descriptors, &h.Files, h.Process.Owned())
	h.Memory = memmap.New(f.mappings, h.Descriptors, &h.Files, &h.Env)
	h.Accounts = accounts.New(&h.Files, f.realFS)
	// The machine's name is kept from an interpreter that has no other way to learn it.
	h.Machine = machine.New(f.random, f.realFS || f.network.Direct)
}

// Close releases what the host holds: its child processes are killed, unless it owns the process,
// and its descriptors are closed, unless another host shares them. Call it when no thread is left.
// Later calls do nothing.
func (h *Host) Close() {
	if h.closed.Swap(true) {
		return
	}
	h.Signals.Close()
	if !h.Process.Owned() {
		h.Process.KillChildren()
	}
	h.Files.Close()
	if h.family.members.Add(-1) == 0 {
		h.Descriptors.CloseAll()
	}
}

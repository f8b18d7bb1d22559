// Package actor wires the engine together. An Actor is an interpreter that one goroutine owns, and
// a Runtime is what a set of them share. Packages runtime and interp are its public face.
package actor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/puzpuzpuz/xsync/v3"

	"github.com/subpy/subpy/internal/archive"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/zones"
	"github.com/subpy/subpy/internal/modules"
	"github.com/subpy/subpy/internal/panics"
	"github.com/subpy/subpy/loader"
)

// ErrClosed is the error for using an actor or a runtime after it was closed.
var ErrClosed = errors.New("interpreter is closed")

// LibraryDir is where an interpreter without the machine's file system sees the standard library.
const LibraryDir = archive.LibraryMount

// DefaultCodeCache is the bound, in bytes, on the compiled code that a runtime keeps.
const DefaultCodeCache = 64 << 20

// RuntimeConfig describes a Runtime.
type RuntimeConfig struct {
	// Library is the standard library, or nil. If it has a method Dir, that names its folder on disk,
	// and a method Mend readies a part of that folder to be read.
	Library fs.FS
	// Archive is a frozen application, or nil. Its library stands in for a nil Library.
	Archive   *loader.Archive
	Frozen    []loader.Frozen
	CodeCache int64
	// Modules are native modules besides subpy's own.
	Modules []*object.ModuleDef
	// Log may be nil.
	Log *slog.Logger
}

// A Runtime lists actors and holds what they share. Any goroutine may use it.
type Runtime struct {
	ledgers host.Ledgers

	Log *slog.Logger // never nil

	imports       *importlib.Shared
	app           fs.FS
	library       fs.FS
	libraryOnDisk string
	mendLibrary   func(name string) error

	actors *xsync.MapOf[int64, *Actor]
	lastID atomic.Int64

	started, panics atomic.Int64
	calls           *xsync.Counter // striped, since every call adds to it

	templates templateTotals

	queues      *xsync.MapOf[int64, *Queue] // those that Go holds
	lastQueueID atomic.Int64

	closing  sync.RWMutex // read-locked while an actor is being listed
	isClosed bool
}

// NewRuntime returns a runtime with no actors.
func NewRuntime(c RuntimeConfig) (*Runtime, error) {
	if c.Library == nil {
		c.Library = archiveFolder(c.Archive, archive.LibraryDir)
	}
	if c.Library != nil {
		if err := loader.CheckLibrary(c.Library); err != nil {
			return nil, err
		}
	}
	imports, err := importlib.NewShared(importlib.SharedConfig{
		Builtins: append(modules.All(), c.Modules...), Frozen: c.Frozen, Extensions: modules.Registered(), RunWasm: modules.WasmRunner(),
		CodeCache: cmp.Or(c.CodeCache, DefaultCodeCache), WasmAsData: wasmAsData(c.Archive),
	})
	if err != nil {
		return nil, err
	}
	rt := &Runtime{
		Log:     panics.Logger(cmp.Or(c.Log, slog.New(slog.DiscardHandler))),
		calls:   xsync.NewCounter(),
		imports: imports,
		app:     archiveFolder(c.Archive, archive.AppDir),
		library: c.Library,
		actors:  xsync.NewMapOf[int64, *Actor](),
		queues:  xsync.NewMapOf[int64, *Queue](),
	}
	if onDisk, ok := c.Library.(interface{ Dir() string }); ok {
		rt.libraryOnDisk = onDisk.Dir()
	}
	if mender, ok := c.Library.(interface{ Mend(string) error }); ok && rt.libraryOnDisk != "" {
		rt.mendLibrary = mender.Mend
	}
	return rt, nil
}

// addLibrary lets the interpreter that c describes import the standard library. A copy sees it where its template did.
func (rt *Runtime) addLibrary(c *Config) {
	if rt.library == nil {
		return
	}
	if c.image == nil {
		if c.Options.StdlibDir = LibraryDir; c.Host.RealFS && rt.libraryOnDisk != "" {
			c.Options.StdlibDir = rt.libraryOnDisk
		}
		c.Options.Path = append(slices.Clip(c.Options.Path), c.Options.StdlibDir)
	}
	if !c.Host.RealFS || c.Options.StdlibDir != rt.libraryOnDisk {
		c.Imports.LibraryOnDisk = rt.libraryOnDisk
		c.Host.Mounts = append(slices.Clip(c.Host.Mounts), host.Mount{At: c.Options.StdlibDir, FS: rt.library, TreeID: "stdlib"})
	}
	c.Imports.MendLibrary = rt.mendLibrary
	if !c.Host.RealFS || !zones.AreOnMachine() {
		c.Host.Mounts = append(slices.Clip(c.Host.Mounts), host.Mount{At: zones.Mount, FS: zones.FS(), Prompt: true})
	}
}

// Start returns a new actor. It runs no Python code.
func (rt *Runtime) Start(c Config) (*Actor, error) {
	c.Host.Ledgers = &rt.ledgers
	rt.addApp(&c)
	rt.addLibrary(&c)
	h, err := host.New(c.Host)
	if err != nil {
		return nil, fmt.Errorf("configuring the interpreter: %w", err)
	}
	return rt.start(h, c)
}

func (rt *Runtime) start(h *host.Host, c Config) (*Actor, error) {
	rt.closing.RLock()
	defer rt.closing.RUnlock()
	if rt.isClosed {
		h.Close()
		return nil, ErrClosed
	}
	a, err := newActor(rt, h, c)
	if err != nil {
		h.Close()
		return nil, err
	}
	if !c.isScratch && c.Scheduler == nil {
		a.turn.SetMeter(a.budget().CPU)
		rt.actors.Store(a.ID(), a)
		rt.started.Add(1)
	}
	go a.serve()
	return a, nil
}

// Close closes every actor and queue, and refuses new ones.
func (rt *Runtime) Close() error {
	rt.closing.Lock()
	rt.isClosed = true
	rt.closing.Unlock()
	var all []*Actor
	rt.actors.Range(func(_ int64, a *Actor) bool {
		all = append(all, a)
		return true
	})
	err := closeAll(all)
	rt.queues.Range(func(_ int64, q *Queue) bool {
		q.Close()
		return true
	})
	return err
}

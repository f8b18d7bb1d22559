package object

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/idcache"
	"github.com/subpy/subpy/internal/host"
)

// Interp is the state of one interpreter. Only the holder of its turn may use it, except for
// ID and what Turn and Host allow.
type Interp struct {
	ID      int64
	Turn    *ceval.Turn
	Host    *host.Host
	Options Options

	Importer Importer
	Reporter Reporter

	Modules  *Dict // the original sys.modules
	Builtins *Module
	Sys      *Module

	AuditHooks     []Value
	RecursionLimit int
	Threads        []*Thread // the first is the main thread
	// Goroutines counts the threads that Python code started. Any goroutine may wait for it.
	Goroutines sync.WaitGroup
	Finalizing bool // shutdown has begun

	Heap Heap

	interned    idcache.Table[*Str]
	states      []Walkable // indexed by StateKey
	classes     []*Type    // weak: every class made at run time
	lookups     lookupCache
	lastID      uint64
	lastVersion uint64
}

// Options are an interpreter's command-line settings.
type Options struct {
	Argv, OrigArgv []string
	Path           []string // the initial sys.path
	Executable     string
	StdlibDir      string
	ScriptDir      string // the absolute folder of the main script, if it leads sys.path
	WarnOptions    []string
	XOptions       []string
	// ImpliedXOptions come from the environment. They yield to XOptions, and sys._xoptions does not list them.
	ImpliedXOptions []string

	Optimize, Verbose, BytesWarning int
	IntMaxStrDigits                 int // 0 is no limit

	// SetSeed, unless it is 0, decides the order of sets in place of the process's hash key.
	SetSeed uint64

	// IsChild says that Python code made the interpreter. Any other is the main one, as far as its scripts can tell.
	IsChild bool

	NoDaemonThreads                       bool
	DontWriteBytecode, NoSite, NoUserSite bool
	IgnoreEnvironment, Isolated, SafePath bool
	Unbuffered, Quiet, DevMode            bool
	Inspect, Interactive                  bool // -i sets both, and PYTHONINSPECT only the first
}

// XOption returns the value of the last -X option with a name, and whether there is one.
func (o *Options) XOption(name string) (value string, ok bool) {
	for _, options := range [...][]string{o.XOptions, o.ImpliedXOptions} {
		for _, option := range slices.Backward(options) {
			if key, value, _ := strings.Cut(option, "="); key == name {
				return value, true
			}
		}
	}
	return "", false
}

// XFlag reports whether an -X option is given, with any value but 0.
func (o *Options) XFlag(name string) bool {
	value, ok := o.XOption(name)
	return ok && value != "0"
}

// Importer is the import system, as the rest of the engine sees it.
type Importer interface {
	// Import is __import__. globals and fromlist may be null.
	Import(t *Thread, name *Str, globals, fromlist Value, level int) (Value, error)
	// ImportModule returns the module with an absolute, possibly dotted, name.
	ImportModule(t *Thread, name string) (Value, error)
}

// Reporter tells the user about audit events, and exceptions that have nowhere to propagate.
type Reporter interface {
	// Unraisable is sys.unraisablehook. message may be empty and object null.
	Unraisable(t *Thread, exc *Exception, message string, object Value)
	// Audit passes an event to one hook.
	Audit(t *Thread, hook, event, args Value) error
}

// Defaults of a new interpreter.
const (
	DefaultRecursionLimit  = 1000
	DefaultIntMaxStrDigits = 4300
)

// NewInterp returns an interpreter with no modules and no threads.
func NewInterp(turn *ceval.Turn, h *host.Host, quota *Quota) *Interp {
	in := &Interp{
		Turn:           turn,
		Host:           h,
		Options:        Options{IntMaxStrDigits: DefaultIntMaxStrDigits},
		Modules:        &Dict{Header: Header{typ: DictType}},
		RecursionLimit: min(DefaultRecursionLimit, quota.Recursion),
		lastVersion:    firstClassVersion,
	}
	in.interned.Shared = wellKnownNames()
	in.Heap.join(quota)
	return in
}

func (in *Interp) nextVersion() uint64 {
	in.lastVersion++
	return in.lastVersion
}

// StateKey finds a native module's state of type T in any interpreter. T is marked //py:state.
type StateKey[T any, P interface {
	*T
	Walkable
}] struct{ index int }

var stateKeyCount atomic.Int32

// NewStateKey reserves a place for a T in every interpreter. Call it during package initialisation.
func NewStateKey[T any, P interface {
	*T
	Walkable
}]() StateKey[T, P] {
	return StateKey[T, P]{int(stateKeyCount.Add(1)) - 1}
}

// Get returns the state of t's interpreter, which starts as a zero T and is a root of the heap walk.
func (k StateKey[T, P]) Get(t *Thread) P { return k.in(&t.Interp.states) }

// OfThread is Get for state that each thread has of its own.
func (k StateKey[T, P]) OfThread(t *Thread) P { return k.in(&t.states) }

func (k StateKey[T, P]) in(states *[]Walkable) P {
	if *states == nil {
		*states = make([]Walkable, stateKeyCount.Load())
	}
	if (*states)[k.index] == nil {
		(*states)[k.index] = P(new(T))
	}
	return (*states)[k.index].(P)
}

// Walk reports the interpreter's roots.
func (in *Interp) Walk(w *Walker) {
	w.Value(in.Modules.Value())
	for _, module := range []*Module{in.Builtins, in.Sys} {
		if module != nil {
			w.Value(module.Value())
		}
	}
	w.Values(in.AuditHooks)
	w.states(in.states)
	for _, t := range in.Threads {
		t.Walk(w)
	}
}

// ThreadIdent returns what _thread.get_ident gives in one of the interpreter's threads.
func (in *Interp) ThreadIdent(t *ceval.Thread) int64 { return in.ID<<32 | int64(t.ID()) }

package object

import (
	"sync"
	"sync/atomic"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/idcache"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/settings"
	"github.com/subpy/subpy/internal/host"
)

// Interp is the state of one interpreter. Only the holder of its turn may use it, except for
// ID and what Turn and Host allow.
//
//py:state
type Interp struct {
	ID      int64
	Turn    *ceval.Turn      `walk:"shared"`
	Host    *host.Host       `walk:"shared"`
	Options settings.Options `walk:"shared"`

	Importer  Importer  `walk:"shared"`
	Reporter  Reporter  `walk:"shared"`
	Collector Collector `walk:"shared"`

	Modules  *Dict // the original sys.modules
	Builtins *Module
	Sys      *Module

	AuditHooks     []Value
	RecursionLimit int
	Threads        []*Thread `walk:"more"` // the first is the main thread
	// Goroutines counts the threads that Python code started. Any goroutine may wait for it.
	Goroutines sync.WaitGroup
	Finalizing bool // shutdown has begun

	Heap Heap `walk:"weak"`

	interned    idcache.Table[*Str] `walk:"weak"`
	states      []Walkable          `walk:"more"` // indexed by StateKey
	classes     []*Type             `walk:"weak"` // every class made at run time
	lookups     lookupCache         `walk:"weak"`
	lastID      uint64
	lastVersion uint64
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
	// WriteStderr writes to sys.stderr.
	WriteStderr(t *Thread, text string)
	// Audit passes an event to one hook.
	Audit(t *Thread, hook, event, args Value) error
}

// Collector decides when the heap is swept.
type Collector interface {
	// Checkpoint runs at a checkpoint after ceval.Collect was tripped, as it is when the heap's credit is spent.
	Checkpoint(t *Thread) error
	// Review runs after ceval.Review, at a checkpoint or during a wait.
	Review(t *Thread) error
	// Attend is told when an object is watched while Heap.IsAttended is false.
	Attend(t *Thread)
	// Matters reports whether others might notice what the callback of a weak reference does.
	Matters(t *Thread, callback Value) bool
	// MayBeReachable reports whether v can be reached, as far as that is worth finding out. It runs no Python code.
	MayBeReachable(t *Thread, v Value) bool
	// Entering is told, during an audit, of each level of recursion in Go: another input could make it run Python code.
	Entering(t *Thread)
	// Produced sees the result of an instruction that ended with the eval breaker tripped, before it is stored.
	Produced(t *Thread, result Value) (Value, error)
}

// DefaultRecursionLimit is that of a new interpreter.
const DefaultRecursionLimit = 1000

// NewInterp returns an interpreter with no modules and no threads.
func NewInterp(turn *ceval.Turn, h *host.Host, quota *limits.Quota) *Interp {
	in := &Interp{
		Turn:           turn,
		Host:           h,
		Options:        settings.Default(),
		Modules:        &Dict{Header: Header{typ: DictType}},
		RecursionLimit: min(DefaultRecursionLimit, quota.Recursion),
		lastVersion:    firstClassVersion,
	}
	in.interned.Shared = wellKnownNames()
	in.Heap.Open(quota)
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

func (in *Interp) walkMore(w *Walker) {
	for _, link := range in.Heap.weak.due {
		w.Value(link.Value())
	}
	for _, state := range in.states {
		if state != nil {
			w.root(state)
		}
	}
	for _, t := range in.Threads {
		w.root(t)
	}
	w.Charge(in.interned.Len()*internedEntrySize + SliceSize(in.classes) + in.Heap.listsSize())
	if entries := in.lookups.entries; entries != nil {
		clear(entries[:]) // they may be all that keeps a value
		w.Charge(SizeOf(entries))
	}
}

// Measure walks the heap only to learn its size. It ends no object, and does not put off the next sweep.
func (in *Interp) Measure() {
	w := in.mark()
	w.finish()
	in.Heap.Measured(w.size)
}

// ThreadIdent returns what _thread.get_ident gives in one of the interpreter's threads.
func (in *Interp) ThreadIdent(t *ceval.Thread) int64 { return in.ID<<32 | int64(t.ID()) }

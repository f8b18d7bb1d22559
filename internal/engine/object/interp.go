package object

import (
	"sync"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/idcache"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/settings"
	"github.com/subpy/subpy/internal/host"
)

// Interp is the state of one interpreter. Only the holder of its turn may use it, except for
// ID and what Turn and Host allow.
//
//py:state root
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
	states      []State             `walk:"more"` // indexed by StateKey
	classes     []*Type             `walk:"weak"` // every class made at run time
	lookups     lookupCache         `walk:"weak"`
	lastID      uint64
	lastVersion uint64

	// These are set in an interpreter that started from an image.
	origin                    *origin            `walk:"shared"` // nil once it has copied all of that
	identity                  int64              // see Identity
	inheritedNames            map[string]*Str    `walk:"shared"`
	inheritedIDs, constantIDs map[*Header]uint64 `walk:"shared"` // of the image's constants, then and since
}

// Importer is the import system, as the rest of the engine sees it.
type Importer interface {
	// Import is __import__. globals and fromlist may be null.
	Import(t *Thread, name *Str, globals, fromlist Value, level int) (Value, error)
	// ImportModule returns the module with an absolute, possibly dotted, name.
	ImportModule(t *Thread, name string) (Value, error)
	// Native returns the definition of a native module, or nil.
	Native(name string) *ModuleDef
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
	clear(in.lookups.entries) // they may be all that keeps a value
	if w.Charge(SliceSize(in.lookups.entries) + MapSize(in.constantIDs)); in.origin != nil {
		w.Charge(SliceSize(in.origin.copies.places) + MapSize(in.origin.unlinked))
	}
}

// Measure walks the heap only to learn its size. It ends no object, and does not put off the next sweep.
func (in *Interp) Measure() {
	w := in.markRoots(false)
	w.markCopies()
	w.scan()
	w.finish()
	in.Heap.Cached = w.cached
	in.Heap.Measured(w.size)
}

// ThreadIdent returns what _thread.get_ident gives in one of the interpreter's threads.
func (in *Interp) ThreadIdent(t *ceval.Thread) int64 { return in.Identity()<<32 | int64(t.ID()) }

// Identity is ID, or that of the interpreter of which this is a copy. Its main thread is then the same thread to Python code, as after a fork.
func (in *Interp) Identity() int64 {
	if in.inheritedIDs != nil {
		return in.identity
	}
	return in.ID
}

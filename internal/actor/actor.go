package actor

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/settings"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/modules/builtins"
	"github.com/subpy/subpy/internal/modules/io"
	"github.com/subpy/subpy/internal/modules/signal"
	"github.com/subpy/subpy/internal/modules/sys"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Config describes an actor. The runtime adds the standard library.
type Config struct {
	IsMain  bool // its id is 0
	Host    host.Config
	Options settings.Options
	Imports importlib.Config
	// Prefix is the folder of a virtual environment, or empty.
	Prefix string
	// Quota may be nil, for the default limits.
	Quota *limits.Quota
	// Scheduler, if set, decides every switch. So that runs repeat, the actor's id is then 0, and it is not listed.
	Scheduler ceval.Scheduler

	image     *object.Image        // of a copy
	isEager   bool                 // it copies all of that at once
	family    *Family              // of a child
	profile   *crossinterp.Profile // of a child
	isScratch bool                 // it converts values for a Queue, which closes it, and is not listed
}

// An Actor is an interpreter whose main thread serves requests, one at a time. Any goroutine may use it.
type Actor struct {
	Face Face

	runtime   *Runtime
	turn      ceval.Turn
	main      *object.Thread
	imports   importlib.Config
	family    *Family // never nil for a child; a root makes it, with the turn, on first use
	profile   *crossinterp.Profile
	mailbox   chan *request
	reviewDue chan struct{} // the collector has something for an idle main thread to do

	calls    atomic.Int64 // served so far
	requests atomic.Int32 // in hand or waiting at the mailbox
	waiting  atomic.Int32 // at the mailbox
	fault    atomic.Pointer[error]
	meter    meter
	outside  outside

	mu       sync.Mutex
	refs     references
	awaiting []*Actor // those that the main thread has a request with

	// These belong to the main thread until finished is closed.
	losses       losses
	isOutputLost bool
	unfinished   error

	aborting sync.Once
	cause    error         // why it was aborted; set before aborted is closed
	aborted  chan struct{} // no request starts after this
	finished chan struct{} // every goroutine has ended
}

// A PanicError says that a bug in subpy has retired an interpreter.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("%v: %v\n%s", ErrInternal, e.Value, e.Stack) }

// ErrInternal is wrapped by every PanicError.
var ErrInternal = errors.New("internal error")

// Unwrap also returns ErrClosed, which the interpreter now is.
func (e *PanicError) Unwrap() []error { return []error{ErrInternal, ErrClosed} }

func newActor(rt *Runtime, h *host.Host, c Config) (*Actor, error) {
	a := &Actor{
		runtime: rt, imports: c.Imports, family: c.family, profile: c.profile,
		mailbox: make(chan *request), reviewDue: make(chan struct{}, 1),
		aborted: make(chan struct{}), finished: make(chan struct{}),
	}
	if c.Quota == nil {
		c.Quota = limits.NewQuota(0)
	}
	in := object.NewInterp(&a.turn, h, c.Quota)
	in.Options = c.Options
	switch {
	case c.isScratch:
		in.ID, a.family = scratchID, newFamily(a, true)
	case c.Scheduler != nil:
		a.turn.SetScheduler(c.Scheduler)
	case !c.IsMain:
		in.ID = rt.lastID.Add(1)
	}
	a.refs.isRequired = c.profile != nil && c.profile.RequiresRefs
	a.main = in.NewThread()
	a.main.Attach()
	defer a.main.Sched.Release()
	collector.Install(a.main)
	collector.Of(a.main).WakeIdle = a.askForReview
	if c.image != nil {
		a.main.StartFrom(c.image, c.isEager)
	}
	if crossinterp.Install(a.main, a); c.image != nil {
		return a, nil
	}
	return a, boot(a.main, rt.imports, c.Imports)
}

// boot makes the modules that every interpreter starts with.
func boot(t *object.Thread, shared *importlib.Shared, imports importlib.Config) error {
	in := t.Interp
	first, err := importlib.Install(t, shared, imports, sys.Module, builtins.Module, io.Module)
	if err != nil {
		return err
	}
	in.Builtins = first[1]
	in.Builtins.Set(t, names.open, first[2].Get(names.open))
	main := t.NewModule(names.__main__)
	main.Set(t, names.__builtins__, in.Builtins.Value())
	in.Modules.SetStr(t, names.__main__, main.Value())
	signal.Install(t)
	return nil
}

// ID returns the interpreter's number. The main interpreter's is 0.
func (a *Actor) ID() int64 { return a.main.Interp.ID }

// Interrupt raises KeyboardInterrupt in the request in hand, if there is one.
func (a *Actor) Interrupt() { a.main.Interrupt() }

// Owning returns the actor that a thread belongs to.
func Owning(t *object.Thread) *Actor { return crossinterp.Self(t).(*Actor) }

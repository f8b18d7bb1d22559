package actor

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/importlib"
	"github.com/subpy/subpy/internal/modules/builtins"
	"github.com/subpy/subpy/internal/modules/io"
	"github.com/subpy/subpy/internal/modules/signal"
	"github.com/subpy/subpy/internal/modules/sys"
	"github.com/subpy/subpy/internal/object"
)

//go:generate go run github.com/subpy/subpy/internal/pygen

// Config describes an actor. The runtime adds the standard library.
type Config struct {
	Host    host.Config
	Options object.Options
	Imports importlib.Config
	// Memory is the limit in bytes. Zero means none.
	Memory int64
}

// An Actor is an interpreter whose main thread serves requests, one at a time. Any goroutine may use it.
type Actor struct {
	runtime *Runtime
	turn    ceval.Turn
	main    *object.Thread
	mailbox chan *request

	aborting sync.Once
	cause    error         // why it was aborted; set before aborted is closed
	aborted  chan struct{} // no request starts after this
	finished chan struct{} // every goroutine has ended
}

// A Handle refers to an actor, and has no methods. A public type defined from it exposes nothing.
type Handle struct{ actor *Actor }

// Handle returns a new handle for a.
func (a *Actor) Handle() *Handle { return &Handle{a} }

// Of returns the actor that a handle refers to.
func Of(h *Handle) *Actor { return h.actor }

type request struct {
	ctx   context.Context
	run   func(*object.Thread) error
	reply chan error
}

var requests = sync.Pool{New: func() any { return &request{reply: make(chan error, 1)} }}

// A PanicError says that a bug in subpy has retired an interpreter.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("internal error: %v\n%s", e.Value, e.Stack) }

// Unwrap returns ErrClosed, which the interpreter now is.
func (e *PanicError) Unwrap() error { return ErrClosed }

func newActor(rt *Runtime, h *host.Host, c Config) (*Actor, error) {
	a := &Actor{runtime: rt, mailbox: make(chan *request), aborted: make(chan struct{}), finished: make(chan struct{})}
	in := object.NewInterp(&a.turn, h, c.Memory)
	if in.Options = c.Options; !c.Options.IsMain {
		in.ID = rt.lastID.Add(1)
	}
	a.main = in.NewThread()
	a.main.Attach()
	defer a.main.Sched.Release()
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
	if in.Heap.WalkAlways = in.Options.XFlag("walkalways"); in.Heap.WalkAlways {
		t.Turn.Trip(ceval.Collect)
	}
	return nil
}

// MainGlobals returns the namespace of the module __main__.
func MainGlobals(t *object.Thread) (*object.Dict, error) {
	main, ok := object.AsModule(t.Interp.Modules.GetStr(names.__main__).Or(object.None))
	if !ok {
		return nil, t.Errorf(object.RuntimeError, "sys.modules has no module __main__")
	}
	return main.Dict(t), nil
}

// ID returns the interpreter's number. The main interpreter's is 0.
func (a *Actor) ID() int64 { return a.main.Interp.ID }

// Do has the main thread call run, which stops when ctx is done. No Python object may leave run,
// not even as its error.
func (a *Actor) Do(ctx context.Context, run func(*object.Thread) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	r := requests.Get().(*request)
	defer func() {
		r.ctx, r.run = nil, nil
		requests.Put(r)
	}()
	r.ctx, r.run = ctx, run
	select {
	case a.mailbox <- r:
		return <-r.reply
	case <-a.aborted:
		return a.cause
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (a *Actor) serve() {
	defer a.finish()
	for {
		select {
		case r := <-a.mailbox:
			r.reply <- a.perform(r.ctx, r.run)
		case <-a.aborted:
			return
		}
	}
}

// perform calls run with the turn. A panic retires the interpreter.
func (a *Actor) perform(ctx context.Context, run func(*object.Thread) error) (err error) {
	t := a.main
	t.Sched.Acquire()
	idle, mark := t.Sched.SetContext(ctx), t.Hold()
	defer func() {
		if bug := recover(); bug != nil {
			err = &PanicError{bug, debug.Stack()}
			a.abort(err)
		}
		t.Release(mark)
		t.Sched.SetContext(idle)
		t.Sched.Release()
	}()
	if stop, ok := t.Sched.Err().(*ceval.StopError); ok {
		return stop.Cause
	}
	return run(t)
}

// Package runtime is the root of subpy in a process. A [Runtime] makes interpreters, and holds what
// they share: the standard library, and the code compiled from the modules they import.
//
// [Runtime.NewInterpreter] starts an empty interpreter. A [Template] starts copies of one that has already imported an
// application, which is far cheaper than importing it again. A [Pool] keeps interpreters ready, and lends them to jobs.
package runtime

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"sync"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
)

// Config describes a [Runtime].
type Config struct {
	// Stdlib is the standard library of Python 3.14, with os.py at its root, as package stdlib
	// supplies it. It must not change while the runtime is open. Without one, interpreters can
	// import only native modules and their own.
	Stdlib fs.FS

	// Archive is an application that subpy freeze made. Every interpreter sees it, read-only, in
	// /subpy/app, which is on sys.path just before the standard library. If it was frozen with
	// the library, that copy is used when Stdlib is nil.
	Archive *loader.Archive

	// Frozen is the host's frozen table: modules that every interpreter finds before it searches sys.path.
	// New checks and copies it. See [loader.FrozenTree].
	Frozen []loader.Frozen

	// CodeCache bounds the compiled code that is kept for other interpreters to import, in bytes
	// of memory. Zero means 64 MiB.
	CodeCache int64

	// Modules can be imported by every interpreter, and hide subpy's own of the same name.
	Modules []*interp.Module

	// Main describes the interpreter that [Runtime.Main] returns.
	Main interp.Config

	// Logger is told of lifecycle events, replacements, reloads and internal panics. Nil logs nothing.
	Logger *slog.Logger
}

// A Runtime hosts any number of interpreters. Any goroutine may use it.
type Runtime struct {
	actors *actor.Runtime
	main   func() (*interp.Interpreter, error)

	mu       sync.Mutex // guards the rest
	pools    []*Pool
	isClosed bool
}

// New returns a runtime with no interpreters. It fails if the library is not that of Python 3.14.
func New(c Config) (*Runtime, error) {
	main, err := actorConfig(c.Main)
	if err != nil {
		return nil, err
	}
	actors, err := actor.NewRuntime(actor.RuntimeConfig{
		Library: c.Stdlib, Archive: c.Archive, Frozen: c.Frozen, CodeCache: c.CodeCache,
		Modules: definitions(c.Modules), Log: c.Logger,
	})
	if err != nil {
		return nil, err
	}
	rt := &Runtime{actors: actors}
	main.IsMain = true
	rt.main = sync.OnceValues(func() (*interp.Interpreter, error) { return rt.startFace(context.Background(), main) })
	return rt, nil
}

// NewInterpreter starts an interpreter, which lasts until it or the runtime is closed. It runs no Python
// code, unless [interp.Options] ask for site or for warning filters. The context bounds only this call.
func (rt *Runtime) NewInterpreter(ctx context.Context, c interp.Config) (*interp.Interpreter, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	config, err := actorConfig(c)
	if err != nil {
		return nil, err
	}
	return rt.startFace(ctx, config)
}

func (rt *Runtime) startFace(ctx context.Context, c actor.Config) (*interp.Interpreter, error) {
	a, err := rt.start(ctx, c)
	if err != nil {
		return nil, err
	}
	return face(a), nil
}

func face(a *actor.Actor) *interp.Interpreter {
	return actor.Faces.Interpreter(a).(*interp.Interpreter)
}

// start returns an actor that has done what its options ask for at the start.
func (rt *Runtime) start(ctx context.Context, c actor.Config) (*actor.Actor, error) {
	a, err := rt.actors.Start(c)
	if o := &c.Options; err != nil || o.NoSite && len(o.WarnOptions) == 0 && o.ScriptDir == "" && c.Prefix == "" {
		return a, err
	}
	prefix := c.Prefix
	if err := a.Do(ctx, func(t *object.Thread) error { return actor.PrepareForCalls(t, prefix) }); err != nil {
		a.Close()
		return nil, fmt.Errorf("starting the interpreter: %w", err)
	}
	return a, nil
}

func (rt *Runtime) addPool(p *Pool) error {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if rt.isClosed {
		return interp.ErrClosed
	}
	rt.pools = append(rt.pools, p)
	return nil
}

func (rt *Runtime) removePool(p *Pool) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.pools = slices.DeleteFunc(rt.pools, func(other *Pool) bool { return other == p })
}

func (rt *Runtime) listPools() []*Pool {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return slices.Clone(rt.pools)
}

// Close closes every pool and interpreter, and refuses new ones. Its error joins those of
// [interp.Interpreter.Close]. It may be called again.
func (rt *Runtime) Close() error {
	rt.mu.Lock()
	rt.isClosed = true
	rt.mu.Unlock()
	pools := rt.listPools()
	for _, p := range pools {
		p.stop() // first, so that none replaces an interpreter
	}
	errs := []error{rt.actors.Close()}
	for _, p := range pools {
		errs = append(errs, p.Close())
	}
	return errors.Join(errs...)
}

package pyhttp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp/internal/gateway"
	"github.com/subpy/subpy/runtime"
)

// A worker is what the handler keeps for an interpreter that has imported the application.
type worker struct {
	serve *interp.Object // the method of a gateway.App
	loop  *gateway.Loop  // nil for WSGI

	edition  *edition
	isSought atomic.Bool // a socket has found it unfit, and swept the pool
}

// setUp is the pool's Setup.
func (h *Handler) setUp(ctx context.Context, in *interp.Interpreter) error {
	if setup := h.config.Pool.Setup; setup != nil {
		if err := setup(ctx, in); err != nil {
			return err
		}
	}
	w, err := h.newWorker(ctx, in)
	if err != nil {
		return errors.Join(err, h.tearDown(ctx, in)) // the caller's Setup has succeeded
	}
	h.workers.Store(in, w)
	return nil
}

// load imports the application, settles its protocol, and returns what serves it.
func (h *Handler) load(ctx context.Context, in *interp.Interpreter) (*interp.Object, error) {
	app := gateway.App{LimitsOutput: h.config.Pool.Interpreter.Limits.Output > 0}
	app.Module, app.Name, _ = strings.Cut(h.config.App, ":")
	serve, err := interp.Call[*interp.Object](ctx, in, "builtins:getattr", &app, "serve")
	if err != nil {
		return nil, err
	}
	found := WSGI
	if app.IsAsync {
		found = ASGI
	}
	protocol := cmp.Or(h.config.Protocol, found)
	if h.protocol.CompareAndSwap(nil, protocol); h.protocol.Load() != protocol {
		return nil, fmt.Errorf("the application has changed from %s to %s, which needs a restart", h.protocol.Load(), protocol)
	}
	return serve, nil
}

func (h *Handler) newWorker(ctx context.Context, in *interp.Interpreter) (*worker, error) {
	serve, err := h.load(ctx, in)
	if err != nil {
		return nil, err
	}
	w := &worker{serve: serve, edition: h.editionFor(ctx)}
	if h.protocol.Load() == ASGI {
		w.loop, err = gateway.StartLoop(ctx, h.config.Logger, func(life context.Context, loop *gateway.Loop) error {
			return h.runLoop(life, in, serve, loop)
		})
	}
	return w, err
}

// runLoop occupies an interpreter with its event loop, and returns why that ended.
func (h *Handler) runLoop(life context.Context, in *interp.Interpreter, serve *interp.Object, loop *gateway.Loop) error {
	if _, err := interp.Invoke[any](life, serve, "", loop); err != nil {
		return err
	}
	if _, isServing := h.workers.Load(in); isServing { // nobody told it to end
		_ = in.Close() // it never fails, and the pool then lends the interpreter to no request
		h.config.Logger.ErrorContext(life, "the event loop failed", "error", loop.Fault())
	}
	return loop.Fault()
}

// concurrency is the pool's Concurrency.
func (h *Handler) concurrency(*interp.Interpreter) int {
	if h.protocol.Load() == ASGI {
		return h.config.Concurrency
	}
	return 1
}

// tearDown is the pool's Teardown.
func (h *Handler) tearDown(ctx context.Context, in *interp.Interpreter) error {
	if w, ok := h.workers.LoadAndDelete(in); ok && w.(*worker).loop != nil {
		w.(*worker).loop.Finish(ctx)
	}
	if teardown := h.config.Pool.Teardown; teardown != nil {
		return teardown(ctx, in)
	}
	return nil
}

// withWorker runs a job of the pool, and returns its err. If the job also returns a fault, the worker is replaced.
func (h *Handler) withWorker(ctx context.Context, x *gateway.Exchange, job func(*worker) (fault, err error)) error {
	var fault, err error
	outcome := h.lend(ctx, func(_ context.Context, in *interp.Interpreter) error {
		w, ok := h.workers.Load(in)
		if !ok {
			return interp.ErrClosed
		}
		if err := x.Admit(); err != nil {
			return err
		}
		if fault, err = job(w.(*worker)); fault != nil {
			return fmt.Errorf("%w: %w", runtime.ErrUnfit, fault)
		}
		return err
	})
	if fault != nil {
		return err
	}
	return outcome
}

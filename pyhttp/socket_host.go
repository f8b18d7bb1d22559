package pyhttp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp/internal/gateway"
	"github.com/subpy/subpy/runtime"
)

const (
	// defaultTeardownTimeout is a pool's.
	defaultTeardownTimeout = time.Minute
	// sweepTimeout bounds a search of the pool for an unfit worker.
	sweepTimeout = time.Second
)

// An edition is the application as New, or one Reload, imported it. Sockets do not go through the pool, which
// would otherwise see to it that they get the latest.
type edition struct {
	template *runtime.Template // for sockets that have an interpreter each; nil without a Preload
	life     context.Context
	end      context.CancelFunc
}

func newEdition() *edition {
	e := &edition{}
	e.life, e.end = context.WithCancel(context.Background())
	return e
}

func (e *edition) close() {
	if e.end(); e.template != nil {
		e.template.Close()
	}
}

// reloadKey is the key for the edition in the context of a Reload.
type reloadKey struct{}

// editionFor returns the edition that a Preload or a Setup is working on.
func (h *Handler) editionFor(ctx context.Context) *edition {
	e, _ := ctx.Value(reloadKey{}).(*edition)
	return cmp.Or(e, h.edition.Load())
}

// keepingTemplate returns a Preload that also freezes the interpreter for sockets, since a pool does not share its template.
func (h *Handler) keepingTemplate(preload poolJob) poolJob {
	return func(ctx context.Context, in *interp.Interpreter) (err error) {
		if err = preload(ctx, in); err == nil && h.protocol.Load() != WSGI {
			h.editionFor(ctx).template, err = h.runtime.NewTemplate(ctx, in)
		}
		return err
	}
}

// hostSocket calls run with the loop of one of the pool's workers, which it does not borrow. The context bounds only the wait for one.
func (h *Handler) hostSocket(ctx context.Context, socket *gateway.Socket, run func(*gateway.Loop) error) error {
	w := h.quietestWorker()
	for ; w == nil || !w.loop.Attach(socket); w = h.quietestWorker() {
		if err := h.sweep(ctx, 1); err != nil && !errors.Is(err, runtime.ErrUnfit) {
			return err
		}
	}
	err := run(w.loop)
	if !w.loop.IsFit() && !w.isSought.Swap(true) {
		ctx, cancel := context.WithTimeout(h.sockets.open, sweepTimeout)
		defer cancel()
		_ = h.sweep(ctx, h.pool.Stats().Size) // a pool that is too busy for this soon lends the worker to a request
	}
	return err
}

// quietestWorker returns the one with the fewest sockets, of the latest edition if it can. It returns nil if none is fit.
func (h *Handler) quietestWorker() (best *worker) {
	latest, fewest := h.edition.Load(), 0
	for _, v := range h.workers.Range {
		w := v.(*worker)
		count, hasRoom := w.loop.Sockets()
		isBetter := best == nil || count < fewest
		if best != nil && (w.edition == latest) != (best.edition == latest) {
			isBetter = w.edition == latest
		}
		if hasRoom && isBetter {
			best, fewest = w, count
		}
	}
	return best
}

// sweep borrows up to count workers at once, and has the pool replace the first that is unfit.
// A pool learns of a fault only from a job, and there may be no request for a long time.
func (h *Handler) sweep(ctx context.Context, count int) error {
	return h.pool.Do(ctx, func(ctx context.Context, in *interp.Interpreter) error {
		if w, ok := h.workers.Load(in); ok && !w.(*worker).loop.IsFit() {
			return errors.Join(runtime.ErrUnfit, w.(*worker).loop.Fault())
		}
		if count > 1 {
			_ = h.sweep(ctx, count-1) // it says nothing of this worker
		}
		return nil
	})
}

// hostSocketAlone calls run with the loop of an interpreter that is made for the socket. The context bounds only making it.
func (h *Handler) hostSocketAlone(ctx context.Context, socket *gateway.Socket, run func(*gateway.Loop) error) error {
	e, c := h.edition.Load(), &h.config.Pool
	defer context.AfterFunc(e.life, socket.GoAway)()
	start := h.runtime.NewInterpreter
	if template := cmp.Or(e.template, c.Template); template != nil {
		start = template.NewInterpreter
	}
	in, err := start(ctx, c.Interpreter)
	if err != nil {
		return fmt.Errorf("starting an interpreter: %w", err)
	}
	defer in.Close()
	defer context.AfterFunc(h.sockets.life, func() { _ = in.Close() })()
	if err := h.setUp(ctx, in); err != nil {
		return fmt.Errorf("setting up an interpreter: %w", err)
	}
	w, _ := h.workers.Load(in)
	loop := w.(*worker).loop
	defer h.retire(in, loop)
	loop.Attach(socket) // nobody else can have told it to finish
	return run(loop)
}

// retire ends the interpreter of a socket as the pool would end one of its own.
func (h *Handler) retire(in *interp.Interpreter, loop *gateway.Loop) {
	ctx, isFit := h.sockets.life, loop.IsFit()
	if limit := cmp.Or(h.config.Pool.TeardownTimeout, defaultTeardownTimeout); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	err := h.tearDown(ctx, in)
	if isFit {
		err = errors.Join(err, in.Shutdown(ctx))
	}
	if err != nil && h.sockets.life.Err() == nil {
		h.config.Logger.ErrorContext(ctx, "teardown failed", "interpreter", in.ID(), "error", err)
	}
}

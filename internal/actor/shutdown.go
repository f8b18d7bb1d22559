package actor

import (
	"context"
	"errors"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/resumable"
	"github.com/subpy/subpy/internal/modules/atexit"
	"github.com/subpy/subpy/internal/modules/faulthandler"
	"github.com/subpy/subpy/internal/modules/sys"
	"github.com/subpy/subpy/internal/modules/thread"
)

// finalizerGrace bounds the time that Close gives to finalizers and to flushing files.
const finalizerGrace = 50 * time.Millisecond

func (a *Actor) abort(cause error) {
	a.aborting.Do(func() {
		a.cause = cause
		a.NoteFault(cause)
		a.turn.Abort(cause)
		close(a.aborted)
	})
}

// Abandon stops whatever is running, without waiting. A later Close runs no finalizer.
func (a *Actor) Abandon() { a.abort(errAbandoned) }

var errAbandoned = errors.New("interpreter was abandoned")

// Close stops whatever is running, and returns when the interpreter has released all that it held.
func (a *Actor) Close() {
	a.abort(ErrClosed)
	<-a.finished
}

// closeAll closes actors side by side.
func closeAll(actors []*Actor) {
	for _, a := range actors {
		a.abort(ErrClosed)
	}
	for _, a := range actors {
		a.Close()
	}
}

// Shutdown lets the interpreter end by itself, after the request in hand: it waits for its threads
// and runs its atexit handlers and finalizers. If ctx ends first, it returns the cause. Either way it then closes.
func (a *Actor) Shutdown(ctx context.Context) error {
	defer a.Close()
	err := a.Do(ctx, func(t *object.Thread) error {
		Drain(t)
		return nil
	})
	if err == ErrClosed {
		return nil
	}
	return errors.Join(err, context.Cause(ctx))
}

// Drain ends an interpreter as Python does, on its main thread, and reports whether its output could all be written.
func Drain(t *object.Thread) (flushed bool) {
	if err := thread.Shutdown(t); err != nil {
		t.Unraisable(err, "Exception ignored on threading shutdown", object.Null)
	}
	atexit.Run(t)
	drainChildren(t)
	return finalize(t)
}

// finalize runs the finalizers of all objects, once.
func finalize(t *object.Thread) (flushed bool) {
	if t.Interp.Finalizing {
		return true
	}
	flushed = sys.Flush(t)
	t.Interp.Finalizing = true
	t.Sched.HaltOthers()
	t.FinalizeAll()
	return flushed && sys.Flush(t)
}

// finish runs on the actor's goroutine once it has been aborted.
func (a *Actor) finish() {
	in := a.main.Interp
	thread.Wait(in)
	if a.cause == ErrClosed && in.Heap.HasFinalizers() { // after a panic, no object can be trusted
		a.turn.Resume()
		ctx, cancel := context.WithTimeout(context.Background(), finalizerGrace)
		_ = a.perform(ctx, func(t *object.Thread) error { // nobody is left to tell
			finalize(t)
			return nil
		})
		cancel()
	}
	a.meter.stop()
	faulthandler.Stop(a.main)
	a.contain(func() { resumable.CloseAll(a.main) })
	a.contain(in.Heap.Close)
	a.runtime.actors.Delete(in.ID)
	if a.family != nil {
		a.family.leave(a)
	}
	a.contain(in.Host.Close)
	a.logEvent("interpreter closed")
	close(a.finished)
}

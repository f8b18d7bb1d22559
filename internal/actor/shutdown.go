package actor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/resumable"
	"github.com/subpy/subpy/internal/modules/atexit"
	"github.com/subpy/subpy/internal/modules/faulthandler"
	"github.com/subpy/subpy/internal/modules/sys"
	"github.com/subpy/subpy/internal/modules/thread"
)

func (a *Actor) abort(cause error) {
	a.aborting.Do(func() {
		a.cause = cause
		a.NoteFault(cause)
		a.turn.Abort(cause)
		close(a.aborted)
		a.outside.endLeases(cause)
	})
}

// Abandon stops whatever is running, without waiting. A later Close runs no finalizer.
func (a *Actor) Abandon() { a.abort(errAbandoned) }

var errAbandoned = errors.New("interpreter was abandoned")

// Close stops whatever is running, and returns when the interpreter has released all that it held.
// Its error says what was left unfinished.
func (a *Actor) Close() error {
	a.abort(ErrClosed)
	<-a.finished
	return a.unfinished
}

// closeAll closes actors side by side.
func closeAll(actors []*Actor) error {
	for _, a := range actors {
		a.abort(ErrClosed)
	}
	var errs []error
	for _, a := range actors {
		errs = append(errs, a.Close())
	}
	return errors.Join(errs...)
}

// Shutdown lets the interpreter end by itself, after the request in hand: it waits for its threads
// and runs its atexit handlers and finalizers. If ctx ends first, it returns the cause. Either way it then closes.
func (a *Actor) Shutdown(ctx context.Context) error {
	err := a.Do(ctx, func(t *object.Thread) error {
		Drain(t)
		awaitDelivery(t)
		return nil
	})
	if err == ErrClosed {
		return a.Close()
	}
	return errors.Join(err, context.Cause(ctx), a.Close())
}

// Retire is Shutdown with limits of its own, for an interpreter that nobody waits for. Threads that do not end soon are
// left to Close, so that they do not cost the atexit handlers their turn.
func (a *Actor) Retire(ctx context.Context) error {
	const threadsGrace, handlersGrace = time.Second, 10 * time.Second
	within := func(grace time.Duration, step func(*object.Thread)) error {
		ctx, cancel := context.WithTimeout(ctx, grace)
		defer cancel()
		return cmp.Or(a.Do(ctx, func(t *object.Thread) error { step(t); return nil }), context.Cause(ctx))
	}
	_ = within(threadsGrace, func(t *object.Thread) { _ = thread.Shutdown(t) }) // they are stopped anyway
	err := within(handlersGrace, runExitHandlers)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.Join(fmt.Errorf("%w: the atexit handlers or finalizers took more than %v", ErrUnfinished, handlersGrace), a.Close())
	}
	_ = within(handlersGrace, awaitDelivery)
	return a.Close()
}

// awaitDelivery waits for what sockets have sent to reach the embedding program. If it is stopped, Close reports the loss.
func awaitDelivery(t *object.Thread) { _ = t.Interp.Host.Descriptors.AwaitDelivery(t.Sched) }

// Drain ends an interpreter as Python does, on its main thread, and reports whether its output could all be written.
func Drain(t *object.Thread) (flushed bool) {
	if err := thread.Shutdown(t); err != nil {
		t.Unraisable(err, "Exception ignored on threading shutdown", object.Null)
	}
	runExitHandlers(t)
	return !Owning(t).isOutputLost
}

func runExitHandlers(t *object.Thread) {
	atexit.Run(t)
	drainChildren(t)
	if t.Interp.Finalizing || t.Sched.Err() != nil {
		return
	}
	a := Owning(t)
	flushed := sys.Flush(t)
	t.RunDroppedCallbacks()
	t.Interp.Finalizing = true
	t.Sched.HaltOthers()
	t.FinalizeAll(func(v object.Value, end func() error) bool {
		if t.Sched.Err() != nil {
			return false // Close will see to it
		}
		a.noteEnd(t, v, end())
		return true
	})
	a.isOutputLost = !flushed || !sys.Flush(t)
}

// finish runs on the actor's goroutine once it has been aborted.
func (a *Actor) finish() {
	in := a.main.Interp
	a.liftBudget()
	thread.Wait(in)
	collector.Close(a.main)
	if a.cause == ErrClosed && (in.HasFinalizers() || in.Heap.WatchesAny()) { // after a panic, no object can be trusted
		a.turn.Resume()
		_ = a.perform(context.Background(), a.salvage) // a panic has been logged
	}
	if a.main.OnEnd != nil {
		a.main.Sched.Acquire()
		a.main.EndStrands()
		a.main.Sched.Release()
	}
	a.meter.stop()
	a.turn.StopTicks()
	faulthandler.Stop(a.main)
	a.contain(func() { resumable.CloseAll(a.main) })
	a.contain(in.Heap.Close)
	a.runtime.actors.Delete(in.ID)
	if a.family != nil {
		a.family.leave(a)
	}
	a.contain(in.Host.Close)
	if in.Host.Descriptors.HasLostData() {
		a.losses.add("data that a socket had sent was not delivered")
	}
	a.unfinished = a.losses.err(in.ID)
	a.logEvent("interpreter closed")
	close(a.finished)
}

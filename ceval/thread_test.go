package ceval_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/subpy/subpy/ceval"
)

func wantStop(t *testing.T, err, cause error) {
	t.Helper()
	if stop, ok := errors.AsType[*ceval.StopError](err); !ok || stop.Cause != cause {
		t.Errorf("got error %v, want a stop for %v", err, cause)
	}
}

func TestEventsAreHandledOnceAndInOrder(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Trip(ceval.AsyncException | ceval.Signal)
		w.main.Interrupt(ceval.Collect | ceval.Signal)
		wantErr(t, w.main.Checkpoint(), nil)
		wantList(t, w.events.seen, ceval.Signal, ceval.Collect, ceval.AsyncException)
		if w.Tripped() {
			t.Error("the breaker is still tripped")
		}
	})
}

func TestFailedHandlerLeavesOtherEventsForTheNextCheckpoint(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.events.react = func() error { return errTest }
		w.main.Interrupt(ceval.Signal | ceval.Collect)
		wantErr(t, w.main.Checkpoint(), errTest)
		wantList(t, w.events.seen, ceval.Signal)
		if !w.Tripped() {
			t.Error("the second event does not trip the breaker")
		}
		wantErr(t, w.main.Checkpoint(), errTest)
		wantList(t, w.events.seen, ceval.Signal, ceval.Collect)
	})
}

func TestInterruptReachesOnlyItsThread(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var events recorder
		other := w.start(&events, func(th *ceval.Thread) {
			if w.Tripped() {
				wantErr(t, th.Checkpoint(), nil)
			}
		})
		other.Interrupt(ceval.AsyncException)
		wantErr(t, w.main.Checkpoint(), nil)
		if w.Tripped() {
			t.Error("another thread's event keeps the holder out of its loop")
		}
		w.join()
		wantList(t, w.events.seen)
		wantList(t, events.seen, ceval.AsyncException)
	})
}

func TestCancellationStopsEveryLaterCheckpointAndWait(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		ctx, cancel := context.WithCancelCause(context.Background())
		previous := w.main.SetContext(ctx)
		cancel(errTest)
		synctest.Wait()
		for range 2 {
			if !w.Tripped() {
				t.Error("the breaker is not tripped")
			}
			wantStop(t, w.main.Checkpoint(), errTest)
			wantStop(t, w.main.Sleep(time.Hour), errTest)
			wantStop(t, w.main.Sleep(0), errTest)
		}

		w.main.SetContext(previous)
		wantErr(t, w.main.Checkpoint(), nil)
		if w.Tripped() {
			t.Error("the old context still trips the breaker")
		}
	})
}

func TestContextThatIsAlreadyDoneStopsAtOnce(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		w.main.SetContext(ctx)
		wantStop(t, w.main.Err(), context.Canceled)
	})
}

func TestCancellationEndsTheWaitOfOneThread(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		w.start(nil, func(th *ceval.Thread) {
			th.SetContext(ctx)
			wantStop(t, th.Wait(ceval.Wait{Uninterruptible: true}, nil), context.DeadlineExceeded)
		})
		wantErr(t, w.main.Sleep(time.Minute), nil)
	})
}

func TestAbortStopsAllThreadsWithTheFirstCause(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		wait := func(th *ceval.Thread) { wantStop(t, th.Wait(ceval.Wait{}, nil), errTest) }
		w.start(nil, wait)
		w.start(nil, wait)
		w.settle()
		w.Abort(errTest)
		w.Abort(context.Canceled)
		w.start(nil, wait)
		wantStop(t, w.main.Checkpoint(), errTest)
		if !w.Tripped() {
			t.Error("the breaker was cleared")
		}
	})
}

func TestHaltedThreadsWaitAtTheirCheckpointUntilAborted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var turn ceval.Turn
		main, daemon := turn.NewThread(nil), turn.NewThread(nil)
		main.Acquire()
		main.HaltOthers()
		stopped := make(chan error)
		go func() {
			daemon.Acquire()
			err := daemon.Checkpoint()
			daemon.Release()
			stopped <- err
		}()
		if err := errors.Join(main.Sleep(time.Hour), main.Checkpoint()); err != nil {
			t.Errorf("the survivor was stopped: %v", err)
		}
		cause := errors.New("closed")
		turn.Abort(cause)
		main.Release()
		wantStop(t, <-stopped, cause)
	})
}

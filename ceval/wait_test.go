package ceval_test

import (
	"testing"
	"time"

	"github.com/subpy/subpy/ceval"
)

func TestWaitOutlastsANeedlessWake(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		ready, ended := false, false
		waiter := w.start(nil, func(th *ceval.Thread) {
			wantErr(t, th.Wait(ceval.Wait{}, func() bool { return ready }), nil)
			ended = true
		})
		for _, ready = range []bool{false, false, true} {
			waiter.Wake()
			w.settle()
			if ended != ready {
				t.Errorf("ready = %v, but ended = %v", ready, ended)
			}
		}
	})
}

func TestWaitEndsAtItsDeadline(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		for _, timeout := range []time.Duration{0, time.Minute, time.Second} {
			start := time.Now()
			wantErr(t, w.main.Wait(ceval.Wait{Deadline: w.main.Deadline(timeout)}, nil), ceval.ErrTimeout)
			if took := time.Since(start); took != timeout {
				t.Errorf("a wait of %v took %v", timeout, took)
			}
		}
		if deadline := w.main.Deadline(-1); !deadline.IsZero() {
			t.Errorf("a negative time-out ends at %v", deadline)
		}
	})
}

func TestSleepGoesOnAfterASignal(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		start := time.Now()
		time.AfterFunc(time.Second, func() { w.main.Interrupt(ceval.Signal | ceval.Collect) })
		wantErr(t, w.main.Sleep(time.Minute), nil)
		wantList(t, w.events.seen, ceval.Signal)
		if took := time.Since(start); took != time.Minute {
			t.Errorf("slept for %v", took)
		}
	})
}

func TestFailedSignalHandlerEndsAWait(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.events.react = func() error { return errTest }
		time.AfterFunc(time.Second, func() { w.main.Interrupt(ceval.Signal) })
		wantErr(t, w.main.Wait(ceval.Wait{}, nil), errTest)
	})
}

func TestUninterruptibleWaitPutsOffSignals(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		time.AfterFunc(time.Second, func() { w.main.Interrupt(ceval.Signal) })
		wait := ceval.Wait{Deadline: w.main.Deadline(time.Minute), Uninterruptible: true}
		wantErr(t, w.main.Wait(wait, nil), ceval.ErrTimeout)
		wantList(t, w.events.seen)
		wantErr(t, w.main.Checkpoint(), nil)
		wantList(t, w.events.seen, ceval.Signal)
	})
}

func TestWakeSurvivesAWaitInsideAHandler(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		ready := false
		w.events.react = func() error { return w.main.Sleep(time.Second) }
		w.start(nil, func(*ceval.Thread) {
			ready = true
			w.main.Wake()
		})
		w.main.Interrupt(ceval.Signal)
		wantErr(t, w.main.Wait(ceval.Wait{}, func() bool { return ready }), nil)
	})
}

func TestWaitListWakesThreadsOfAnotherTurn(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var list ceval.WaitList
		items := make(chan int, 1)
		other := new(world)
		var got []int
		other.start(nil, func(th *ceval.Thread) {
			wantErr(t, list.Wait(th, ceval.Wait{}, func() bool { return len(items) > 0 }), nil)
			got = append(got, <-items)
		})
		items <- 42
		list.WakeAll()
		other.running.Wait()
		wantList(t, got, 42)
	})
}

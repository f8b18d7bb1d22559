package ceval_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/subpy/subpy/ceval"
)

func TestLockIsNotReentrant(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var lock ceval.Lock
		wantErr(t, lock.Lock(w.main), nil)
		wantErr(t, lock.LockBefore(w.main, w.main.Deadline(time.Second)), ceval.ErrTimeout)
		if lock.Owner() != w.main {
			t.Error("the time-out changed the owner")
		}
		wantList(t, []bool{lock.Unlock(), lock.Unlock(), lock.Locked()}, true, false, false)
	})
}

func TestWaiterIsPassedOverOnlyOnce(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var lock ceval.Lock
		lock.TryLock(w.main)
		waiter := w.start(nil, func(th *ceval.Thread) { wantErr(t, lock.Lock(th), nil) })
		w.settle()
		var retaken []bool
		for range 2 {
			lock.Unlock()
			retaken = append(retaken, lock.TryLock(w.main))
		}
		wantList(t, retaken, true, false)
		w.join()
		if lock.Owner() != waiter {
			t.Error("the waiter did not get the lock")
		}
	})
}

func TestLockGoesToTheNextWaiterWhenTheFirstIsCancelled(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var lock ceval.Lock
		lock.TryLock(w.main)
		ctx, cancel := context.WithCancel(context.Background())
		w.start(nil, func(th *ceval.Thread) {
			th.SetContext(ctx)
			wantStop(t, lock.Lock(th), context.Canceled)
		})
		second := w.start(nil, func(th *ceval.Thread) { wantErr(t, lock.Lock(th), nil) })
		w.settle()
		cancel()
		time.Sleep(time.Second)
		lock.Unlock()
		w.join()
		if lock.Owner() != second {
			t.Error("the second waiter did not get the lock")
		}
	})
}

func TestLockExcludesAcrossSwitches(t *testing.T) {
	const threads, rounds = 6, 300
	var turn ceval.Turn
	var lock ceval.Lock
	var running sync.WaitGroup
	count := 0
	for range threads {
		th := turn.NewThread(nil)
		running.Go(func() {
			th.Acquire()
			defer th.Release()
			for range rounds {
				wantErr(t, lock.Lock(th), nil)
				before := count
				wantErr(t, th.Sleep(0), nil)
				count = before + 1
				lock.Unlock()
			}
		})
	}
	running.Wait()
	if count != threads*rounds {
		t.Errorf("counted %d, want %d", count, threads*rounds)
	}
}

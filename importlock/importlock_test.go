package importlock

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/ceval"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// runThreads runs each body as a thread of one interpreter, on a fake clock, and
// checks that no lock is left behind.
func runThreads(t *testing.T, bodies ...func(*Set, *ceval.Thread)) {
	synctest.Test(t, func(t *testing.T) {
		var (
			turn ceval.Turn
			set  Set
			wg   sync.WaitGroup
		)
		for _, body := range bodies {
			th := turn.NewThread(nil)
			wg.Go(func() {
				th.Acquire()
				defer th.Release()
				body(&set, th)
			})
			synctest.Wait()
		}
		wg.Wait()
		if len(set.modules) != 0 || len(set.waiting) != 0 || set.Import.Owner() != nil {
			t.Errorf("left behind: locks %v, waits %v, import lock %v", set.modules, set.waiting, set.Import.Owner())
		}
	})
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Error(err)
	}
}

func TestLocksAreReentrantAndOwned(t *testing.T) {
	runThreads(t, func(s *Set, th *ceval.Thread) {
		must(t, s.Acquire(th, "m"), s.Acquire(th, "m"), s.Import.Acquire(th), s.Import.Acquire(th))
		must(t, s.Release(th, "m"), s.Import.Release(th), th.Sleep(time.Second))
		if got := s.Held(); !slices.Equal(got, []string{"m"}) {
			t.Errorf("held: %v", got)
		}
		must(t, s.Release(th, "m"), s.Import.Release(th))
	}, func(s *Set, th *ceval.Thread) {
		for _, err := range []error{s.Release(th, "m"), s.Release(th, "other"), s.Import.Release(th)} {
			if err != ErrNotHeld {
				t.Errorf("got %v, want ErrNotHeld", err)
			}
		}
	})
}

func TestAwaitWaitsForTheModuleBody(t *testing.T) {
	loaded := false
	runThreads(t, func(s *Set, th *ceval.Thread) {
		must(t, s.Acquire(th, "m"), th.Sleep(time.Second))
		loaded = true
		must(t, s.Release(th, "m"))
	}, func(s *Set, th *ceval.Thread) {
		if must(t, s.Await(th, "m")); !loaded {
			t.Error("Await returned early")
		}
	})
}

func TestImportLockHoldsBackModuleLocks(t *testing.T) {
	runThreads(t, func(s *Set, th *ceval.Thread) {
		must(t, s.Import.Acquire(th), th.Sleep(time.Second))
		if held := s.Held(); held != nil {
			t.Errorf("another thread locked %v", held)
		}
		must(t, s.Import.Release(th))
	}, func(s *Set, th *ceval.Thread) {
		must(t, s.Acquire(th, "m"), th.Sleep(time.Minute), s.Release(th, "m"))
	})
}

func TestRingOfImportsFailsInExactlyOneThread(t *testing.T) {
	for size := 2; size <= 6; size++ {
		var cycles [][]string
		var ring []func(*Set, *ceval.Thread)
		for i := range size {
			own, next := fmt.Sprint(i), fmt.Sprint((i+1)%size)
			ring = append(ring, func(s *Set, th *ceval.Thread) {
				must(t, s.Acquire(th, own), th.Sleep(time.Second))
				err := s.Acquire(th, next)
				if deadlock, ok := errors.AsType[*DeadlockError](err); ok {
					cycles = append(cycles, deadlock.Cycle)
					must(t, s.Await(th, next))
				} else {
					must(t, err, s.Release(th, next))
				}
				must(t, s.Release(th, own))
			})
		}
		runThreads(t, ring...)
		if len(cycles) != 1 || len(cycles[0]) != size {
			t.Errorf("ring of %d: cycles %v", size, cycles)
		}
	}
}

func TestCancellationEndsAWait(t *testing.T) {
	runThreads(t, func(s *Set, th *ceval.Thread) {
		must(t, s.Acquire(th, "m"), th.Sleep(time.Hour), s.Release(th, "m"))
	}, func(s *Set, th *ceval.Thread) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		defer th.SetContext(th.SetContext(ctx))
		if err := s.Acquire(th, "m"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the deadline", err)
		}
	})
}

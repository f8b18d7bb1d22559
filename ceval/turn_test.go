package ceval_test

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/ceval"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A world is a turn on synctest's clock, held at first by the test's own thread.
type world struct {
	ceval.Turn
	main    *ceval.Thread
	events  recorder // the main thread's handler
	running sync.WaitGroup
}

func inWorld(t *testing.T, test func(*testing.T, *world)) {
	synctest.Test(t, func(t *testing.T) {
		w := new(world)
		w.main = w.NewThread(&w.events)
		w.main.Acquire()
		test(t, w)
		w.join()
		w.main.Release()
	})
}

// start runs f with the turn on a new thread, and returns once that thread can go no further.
func (w *world) start(h ceval.Handler, f func(*ceval.Thread)) *ceval.Thread {
	th := w.NewThread(h)
	w.running.Go(func() {
		th.Acquire()
		defer th.Release()
		f(th)
	})
	synctest.Wait()
	return th
}

// settle lets the other threads run until each has ended or waits.
func (w *world) settle() { w.main.Blocking(synctest.Wait) }

func (w *world) join() { w.main.Blocking(w.running.Wait) }

// A recorder lists the events it gets, and answers each with react, if that is set.
type recorder struct {
	seen  []ceval.Event
	react func() error
}

func (r *recorder) HandleEvent(e ceval.Event) error {
	r.seen = append(r.seen, e)
	if r.react == nil {
		return nil
	}
	return r.react()
}

var errTest = errors.New("a failure made by the test")

func wantErr(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got error %v, want %v", got, want)
	}
}

func wantList[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestThreadsGetTheTurnInTheOrderTheyAsked(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var order []uint64
		for range 3 {
			w.start(nil, func(th *ceval.Thread) { order = append(order, th.ID()) })
		}
		w.main.Release()
		w.main.Acquire()
		wantList(t, order, 2, 3, 4)
	})
}

func TestHolderIsAskedToYieldAfterTheSwitchInterval(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.SetSwitchInterval(time.Second)
		ran := false
		w.start(nil, func(*ceval.Thread) { ran = true })

		time.Sleep(time.Second - time.Nanosecond)
		wantErr(t, w.main.Checkpoint(), nil)
		if w.Tripped() || ran {
			t.Fatal("the turn was taken before the interval had passed")
		}
		time.Sleep(time.Nanosecond)
		synctest.Wait()
		if !w.Tripped() {
			t.Fatal("the breaker has not tripped")
		}
		wantErr(t, w.main.Checkpoint(), nil)
		if !ran || w.Tripped() {
			t.Errorf("after the checkpoint: ran = %v, tripped = %v", ran, w.Tripped())
		}
	})
}

func TestSwitchIntervalHasADefaultAndAFloor(t *testing.T) {
	var turn ceval.Turn
	initial := turn.SwitchInterval()
	turn.SetSwitchInterval(0)
	wantList(t, []time.Duration{initial, turn.SwitchInterval()}, 5*time.Millisecond, time.Microsecond)
}

func TestOnlyTheHolderRuns(t *testing.T) {
	const threads, rounds = 8, 2000
	var turn ceval.Turn
	turn.SetSwitchInterval(time.Microsecond)
	var running sync.WaitGroup
	count := 0
	for range threads {
		th := turn.NewThread(nil)
		running.Go(func() {
			th.Acquire()
			defer th.Release()
			for i := range rounds {
				count++
				if i%16 == 0 {
					th.Blocking(func() {})
				}
				wantErr(t, th.Checkpoint(), nil)
			}
		})
	}
	running.Wait()
	if count != threads*rounds {
		t.Errorf("counted %d, want %d", count, threads*rounds)
	}
}

func TestBlockingTakesTheTurnBackAfterAPanic(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		defer func() {
			_ = recover()
			ran := false
			w.start(nil, func(*ceval.Thread) { ran = true })
			if ran {
				t.Error("the turn was left free")
			}
		}()
		w.main.Blocking(func() { panic(errTest) })
	})
}

func TestUncontendedTurnAllocatesNothing(t *testing.T) {
	th := new(ceval.Turn).NewThread(nil)
	allocations := testing.AllocsPerRun(100, func() {
		th.Acquire()
		_ = th.Checkpoint()
		th.Release()
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestTryRunTakesOnlyAFreeTurn(t *testing.T) {
	var turn ceval.Turn
	isNested := true
	if !turn.TryRun(func() { isNested = turn.TryRun(func() {}) }) || isNested {
		t.Error("it should run once while the turn is free, and not while it is held")
	}
	thread := turn.NewThread(nil)
	thread.Acquire()
	defer thread.Release()
	if turn.TryRun(func() {}) {
		t.Error("it ran while a thread held the turn")
	}
}

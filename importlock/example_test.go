package importlock_test

import (
	"fmt"
	"sync"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/importlock"
)

// Modules a and b import each other, and two threads start at opposite ends.
func ExampleSet_deadlock() {
	var (
		turn  ceval.Turn
		locks importlock.Set
		wg    sync.WaitGroup
	)
	first, second := turn.NewThread(nil), turn.NewThread(nil)
	first.Acquire()
	fmt.Println("first locks a:", locks.Acquire(first, "a"))

	holdsB := make(chan struct{})
	wg.Go(func() {
		second.Acquire()
		defer second.Release()
		fmt.Println("second locks b:", locks.Acquire(second, "b"))
		close(holdsB)
		fmt.Println("second locks a:", locks.Acquire(second, "a")) // gives up the turn
	})
	first.Blocking(func() { <-holdsB })

	fmt.Println("first locks b:", locks.Acquire(first, "b"))
	fmt.Println("first unlocks a:", locks.Release(first, "a"))
	first.Release()
	wg.Wait()
	// Output:
	// first locks a: <nil>
	// second locks b: <nil>
	// first locks b: import deadlock: b -> a -> b
	// first unlocks a: <nil>
	// second locks a: <nil>
}

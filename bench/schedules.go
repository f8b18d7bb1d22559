package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"
)

const (
	schedulesName = "schedules"
	schedulesTree = "bench/races"

	subpySchedules   = 2000
	processesPerCore = 50

	racingScript = `
import sys, threading
sys.path.insert(0, sys.argv[1])
threads = [threading.Thread(target=__import__, args=[name]) for name in sys.argv[2:]]
for thread in threads: thread.start()
for thread in threads: thread.join()
assert set(sys.argv[2:]) <= sys.modules.keys()
`
)

var schedulesEntries = []string{"books", "music"}

// compareSchedules counts how often a second each can race the imports of a small tree, on all cores.
// subpy is timed as one run of its command. CPython needs a process for each try, and is spared the site module.
func (o options) compareSchedules(out io.Writer) error {
	var cpython, subpy float64
	for range o.repeats {
		reference, err := processRate(o.cpython)
		if err != nil {
			return err
		}
		// The command fails if it finds a race.
		_, took, err := measure(o.subpy, append([]string{"stress", "--schedules", fmt.Sprint(subpySchedules), "--path", schedulesTree}, schedulesEntries...)...)
		if err != nil {
			return err
		}
		cpython, subpy = max(cpython, reference), max(subpy, subpySchedules/took.wall.Seconds())
	}
	fmt.Fprintf(out, "\nracing imports, a second: CPython %.0f processes, subpy %.0f schedules, %.1f times as many\n",
		cpython, subpy, subpy/cpython)
	return nil
}

func processRate(python string) (perSecond float64, err error) {
	args := append([]string{"-I", "-S", "-c", racingScript, schedulesTree}, schedulesEntries...)
	failures := make([]error, runtime.GOMAXPROCS(0))
	start := time.Now()
	var cores sync.WaitGroup
	for i := range failures {
		cores.Go(func() {
			for n := 0; n < processesPerCore && failures[i] == nil; n++ {
				_, _, failures[i] = measure(python, args...)
			}
		})
	}
	cores.Wait()
	return float64(len(failures)*processesPerCore) / time.Since(start).Seconds(), errors.Join(failures...)
}

package main

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"
)

const (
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

// schedules is the seconds between two tries at racing the imports of a small tree, on all cores.
// subpy is timed as one run of its command. CPython needs a process for each try, and is spared the site module.
func (o options) schedules() pair {
	return pair{
		cpython: func() (float64, error) { return racingProcesses(o.cpython) },
		subpy: func() (float64, error) {
			// The command fails if it finds a race.
			start := time.Now()
			_, err := output(o.subpy, append([]string{"stress", "--schedules", fmt.Sprint(subpySchedules), "--path", schedulesTree}, schedulesEntries...)...)
			return time.Since(start).Seconds() / subpySchedules, err
		},
	}
}

func racingProcesses(python string) (secondsEach float64, err error) {
	args := append([]string{"-I", "-S", "-c", racingScript, schedulesTree}, schedulesEntries...)
	failures := make([]error, runtime.GOMAXPROCS(0))
	start := time.Now()
	var cores sync.WaitGroup
	for i := range failures {
		cores.Go(func() {
			for n := 0; n < processesPerCore && failures[i] == nil; n++ {
				_, failures[i] = output(python, args...)
			}
		})
	}
	cores.Wait()
	return time.Since(start).Seconds() / float64(len(failures)*processesPerCore), errors.Join(failures...)
}

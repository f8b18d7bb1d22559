package main

// What an interpreter costs. CPython's are those of concurrent.interpreters, and subpy's are made in this process.

import (
	"context"
	"errors"
	goruntime "runtime"
	"strconv"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

const interpretersScript = "bench/interpreters.py"

// hosted compares what interpreters.py prints, given args, with the result of a function that has a new runtime.
func (o options) hosted(subpy func(*runtime.Runtime) (float64, error), args ...string) pair {
	return pair{
		cpython: printedNumber(o.cpython, append([]string{interpretersScript}, args...)...),
		subpy:   withRuntime(subpy),
	}
}

func withRuntime(measure func(*runtime.Runtime) (float64, error)) sample {
	return func() (float64, error) {
		lib, err := stdlib.Load()
		if err != nil {
			return 0, err
		}
		rt, err := runtime.New(runtime.Config{Stdlib: lib})
		if err != nil {
			return 0, err
		}
		defer rt.Close()
		return measure(rt)
	}
}

// meanSeconds times count calls of step, after one that warms the caches.
func meanSeconds(count int, step func() error) (float64, error) {
	err := step()
	start := time.Now()
	for i := 0; i < count && err == nil; i++ {
		err = step()
	}
	return time.Since(start).Seconds() / float64(count), err
}

func start(rt *runtime.Runtime, source string) (*interp.Interpreter, error) {
	in, err := rt.NewInterpreter(context.Background(), interp.Config{})
	if err != nil {
		return nil, err
	}
	return in, in.Exec(context.Background(), source)
}

// lifecycle creates an interpreter, runs a statement and closes it. The counts give each some tenths of a second.
func (o options) lifecycle(statement string, cpythonCount, subpyCount int) pair {
	return o.hosted(func(rt *runtime.Runtime) (float64, error) {
		return meanSeconds(subpyCount, func() error {
			in, err := start(rt, statement)
			if in == nil {
				return err
			}
			return errors.Join(err, in.Close())
		})
	}, "lifecycle", statement, strconv.Itoa(cpythonCount))
}

func startMany(rt *runtime.Runtime, count int) (err error) {
	for i := 0; i < count && err == nil; i++ {
		_, err = start(rt, "x = 1")
	}
	return err
}

// idle is the size of an interpreter that has run one statement.
func (o options) idle() pair {
	const count = 5000
	inUse := func() float64 {
		var stats goruntime.MemStats
		goruntime.GC()
		goruntime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc + stats.StackInuse)
	}
	return o.hosted(func(rt *runtime.Runtime) (float64, error) {
		before := inUse()
		err := startMany(rt, count)
		return (inUse() - before) / count, err
	}, "idle", "50")
}

// call is a call of a trivial function from outside the interpreter.
func (o options) call() pair {
	return o.hosted(func(rt *runtime.Runtime) (float64, error) {
		in, err := start(rt, "def trivial(n): return n")
		if err != nil {
			return 0, err
		}
		return meanSeconds(100_000, func() error {
			_, err := interp.Call[int](context.Background(), in, "trivial", 7)
			return err
		})
	}, "call", "2000")
}

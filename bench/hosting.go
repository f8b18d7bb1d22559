package main

// What an interpreter costs. CPython's are those of concurrent.interpreters, and subpy's are made in this process.

import (
	"context"
	"errors"
	"os"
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

// A preparation is what a new interpreter is given and runs.
type preparation struct {
	statement string
	config    interp.Config
}

var (
	bare        = preparation{statement: "x = 1"}
	withImports = preparation{statement: "import json, re, dataclasses"}
	withFlask   = preparation{
		statement: "import flask; app = flask.Flask('shop')",
		config:    interp.Config{HostFiles: true, Env: os.Environ(), Options: interp.Options{UseEnv: true}},
	}
)

func (p preparation) start(rt *runtime.Runtime) (*interp.Interpreter, error) {
	in, err := rt.NewInterpreter(context.Background(), p.config)
	if err != nil {
		return nil, err
	}
	return in, in.Exec(context.Background(), p.statement)
}

// lifecycle creates an interpreter, runs a statement and closes it. The counts give each some tenths of a second.
func (o options) lifecycle(p preparation, cpythonCount, subpyCount int) pair {
	return o.hosted(func(rt *runtime.Runtime) (float64, error) {
		return meanSeconds(subpyCount, func() error {
			in, err := p.start(rt)
			if in == nil {
				return err
			}
			return errors.Join(err, in.Close())
		})
	}, "lifecycle", p.statement, strconv.Itoa(cpythonCount))
}

func (p preparation) startMany(rt *runtime.Runtime, count int) (err error) {
	for i := 0; i < count && err == nil; i++ {
		_, err = p.start(rt)
	}
	return err
}

// inUse is the size of the live heap and of the stacks.
func inUse() float64 {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.GC() // pools and cleanups let go of an earlier sample only now
	goruntime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// idle is the size of an interpreter that has run one statement. The code that all share is loaded first, and not counted.
func (o options) idle(p preparation, cpythonCount, subpyCount int) pair {
	return o.hosted(func(rt *runtime.Runtime) (float64, error) {
		if err := p.startMany(rt, 1); err != nil {
			return 0, err
		}
		before := inUse()
		err := p.startMany(rt, subpyCount)
		return (inUse() - before) / float64(subpyCount), err
	}, "idle", p.statement, strconv.Itoa(cpythonCount))
}

// sharedCode compares the runtime's code cache with the interpreter that filled it by loading Flask.
func sharedCode() pair {
	loaded := func(size func(*runtime.Runtime, *interp.Interpreter) int64) sample {
		return withRuntime(func(rt *runtime.Runtime) (float64, error) {
			in, err := withFlask.start(rt)
			if err != nil {
				return 0, err
			}
			return float64(size(rt, in)), nil
		})
	}
	return pair{
		reference: "objects",
		cpython:   loaded(func(_ *runtime.Runtime, in *interp.Interpreter) int64 { return in.Stats().Memory }),
		subpy:     loaded(func(rt *runtime.Runtime, _ *interp.Interpreter) int64 { return rt.Stats().CodeCache.Size }),
	}
}

// call is a call of a trivial function from outside the interpreter.
func (o options) call() pair {
	return o.hosted(func(rt *runtime.Runtime) (float64, error) {
		in, err := preparation{statement: "def trivial(n): return n"}.start(rt)
		if err != nil {
			return 0, err
		}
		return meanSeconds(100_000, func() error {
			_, err := interp.Call[int](context.Background(), in, "trivial", 7)
			return err
		})
	}, "call", "2000")
}

package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

const (
	lifecycleName      = "lifecycle"
	lifecycleStatement = "x = 1"

	// Enough interpreters for each to run for some tenths of a second, which includes several collections.
	cpythonLifecycles = 50
	subpyLifecycles   = 10_000
)

//go:embed lifecycle.py
var lifecycleScript string

// compareLifecycles times creating an interpreter, running one statement and closing it. CPython does
// so with concurrent.interpreters, and subpy in this process, with its Go API.
func (o options) compareLifecycles(out io.Writer) error {
	lib, err := stdlib.Load()
	if err != nil {
		return err
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	if err != nil {
		return err
	}
	defer rt.Close()

	cpython, subpy := math.Inf(1), math.Inf(1)
	for range o.repeats {
		reference, err := cpythonLifecycle(o.cpython)
		if err != nil {
			return err
		}
		took, err := subpyLifecycle(context.Background(), rt)
		if err != nil {
			return err
		}
		cpython, subpy = min(cpython, reference), min(subpy, took)
	}
	fmt.Fprintf(out, "\ncreate, run %q, close: CPython %.1f µs, subpy %.1f µs, ratio %.2g\n",
		lifecycleStatement, cpython*1e6, subpy*1e6, subpy/cpython)
	return nil
}

func cpythonLifecycle(python string) (seconds float64, err error) {
	output, _, err := measure(python, "-c", lifecycleScript, lifecycleStatement, strconv.Itoa(cpythonLifecycles))
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(output), 64)
}

func subpyLifecycle(ctx context.Context, rt *runtime.Runtime) (seconds float64, err error) {
	start := time.Now()
	for range subpyLifecycles {
		in, err := rt.NewInterpreter(ctx, interp.Config{})
		if err != nil {
			return 0, err
		}
		if err := errors.Join(in.Exec(ctx, lifecycleStatement), in.Close()); err != nil {
			return 0, err
		}
	}
	return time.Since(start).Seconds() / subpyLifecycles, nil
}

package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/subpy/subpy/stdlib"
)

// A sample takes one measurement, in seconds or bytes.
type sample func() (float64, error)

// A pair measures one thing on each.
type pair struct {
	cpython, subpy sample
	reference      string // what the first sample measures, if that is not CPython
}

// A figure is a benchmark that is not a program.
type figure struct {
	name, what string
	unit       string
	scale      float64 // units in a second or a byte
	pair
}

func (o options) figures() []figure {
	return []figure{
		{"lifecycle", `create, run "x = 1", close`, "µs", 1e6, o.lifecycle(bare, 40, 10_000)},
		{"imports", "the same, importing json, re, dataclasses", "ms", 1e3, o.lifecycle(withImports, 10, 60)},
		{"idle", "an idle interpreter", "KB", 1e-3, o.idle(bare, 50, 5000)},
		{"flask", "create, load Flask, close", "ms", 1e3, o.lifecycle(withFlask, 3, 10)},
		{"flask_idle", "an idle interpreter with Flask", "MB", 1e-6, o.idle(withFlask, 4, 10)},
		{"flask_code", "the code that those share", "MB", 1e-6, sharedCode()},
		{"walk", "gc.collect() with Flask", "ms", 1e3, pair{cpython: collect(o.cpython), subpy: collect(o.subpy)}},
		{"call", "a call from outside", "µs", 1e6, o.call()},
		{"copy_json", "copy, json.dumps, close; a subinterpreter", "µs", 1e6, o.copyAndDump()},
		{"copy_flask", "copy, a Flask request, close; a fork", "µs", 1e6, o.copyAndServe("shop")},
		{"copy_process", "the same; a new process", "µs", 1e6, o.copyOrStart()},
		{"copy_django", "copy, a Django request, close; a fork", "µs", 1e6, o.copyAndServe("django_shop")},
		{"copy_idle", "an idle copy with Flask; a fork", "KB", 1e-3, o.copySize(0)},
		{"copy_used", "the same after a request", "KB", 1e-3, o.copySize(1)},
		{"copy_alone", "an idle copy with Flask; a process", "KB", 1e-3, o.copyOrProcessSize()},
		{"copy_large", "copy_flask from a tenfold template", "µs", 1e6, copyOfLarger()},
		{"copy_crowd", fmt.Sprintf("a call's p99 among %d used copies", o.crowd), "µs", 1e6, o.callInCrowd()},
		{"tools_script", "copy, a script with a tool, close; a process", "µs", 1e6, o.scriptWithTool()},
		{"tools_wait", "1,000 tools that wait 200 ms", "ms", 1e3, thousandTools()},
		{"tools_call", "a call of a NonBlocking function", "ns", 1e9, toolInPlace()},
		{"wasm_kernel", "edit distance in WebAssembly", "ms", 1e3, kernelAndFallback()},
		{"wasm_native", "the same, against the C built natively", "ms", 1e3, kernelAndNative()},
		{"wasm_call", "a call of an empty WebAssembly function", "ns", 1e9, emptyWasmCall()},
		{"start", "the process of -c pass", "ms", 1e3, pair{cpython: startUp(o.cpython), subpy: startUp(o.subpy)}},
		{"compile", "compiling the standard library", "s", 1, pair{cpython: compileLibrary(o.cpython), subpy: compileLibrary(o.subpy)}},
		{"web", "a Flask request, under load", "µs", 1e6, o.served("shop:app", o.gunicorn, answerInterval)},
		{"isolate", "the same, with serve --isolate", "µs", 1e6, o.isolated("shop:app")},
		{"asgi", "a Starlette request, under load", "µs", 1e6, o.served("async_shop:app", o.uvicorn, answerInterval)},
		{"fastapi", "a validated FastAPI request, under load", "µs", 1e6, o.validated()},
		{"copy_api", "copy, a FastAPI request, close; a fork", "µs", 1e6, o.copyAndValidate()},
		{"django", "a Django server after load, as PSS", "MB", 1e-6, o.served("django_shop:app", o.gunicorn, memoryAfterLoad)},
		{"schedules", "a try at racing imports", "ms", 1e3, o.schedules()},
	}
}

func (o options) reportFigure(out io.Writer, f figure) error {
	cpython, subpy, err := o.lowest(f.cpython, f.subpy)
	if err != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	fmt.Fprintf(out, "%-11s %-42s %-7s %8.2f %-2s  subpy %7.2f %-2s  ratio %.3g\n",
		f.name, f.what, cmp.Or(f.reference, "CPython"), cpython*f.scale, f.unit, subpy*f.scale, f.unit, subpy/cpython)
	return nil
}

// lowest returns the best of the repeats of two samples, which take turns.
func (o options) lowest(first, second sample) (a, b float64, err error) {
	best := [2]float64{math.Inf(1), math.Inf(1)}
	for range o.repeats {
		for i, take := range []sample{first, second} {
			x, err := take()
			if err != nil {
				return 0, 0, err
			}
			best[i] = min(best[i], x)
		}
	}
	return best[0], best[1], nil
}

// printedNumber runs a script that measures itself.
func printedNumber(python string, args ...string) sample {
	return func() (float64, error) {
		printed, err := output(python, args...)
		if err != nil {
			return 0, err
		}
		return strconv.ParseFloat(strings.TrimSpace(printed), 64)
	}
}

func startUp(python string) sample {
	return func() (float64, error) {
		return meanSeconds(30, func() error {
			_, err := output(python, "-c", "pass")
			return err
		})
	}
}

// collect times one visit of every object. It is what subpy's search for a dropped file costs.
func collect(python string) sample {
	return printedNumber(python, "-c", withFlask.statement+"; import gc, timeit; print(timeit.timeit(gc.collect, number=50) / 50)")
}

func compileLibrary(python string) sample {
	return func() (float64, error) {
		lib, err := stdlib.Load()
		if err != nil {
			return 0, err
		}
		dir, err := os.MkdirTemp("", "library")
		if err != nil {
			return 0, err
		}
		defer os.RemoveAll(dir)
		if err := os.CopyFS(dir, lib); err != nil {
			return 0, err
		}
		return printedNumber(python, "bench/compile_library.py", dir)()
	}
}

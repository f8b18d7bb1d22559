package main

// What WebAssembly gains and costs, with a deadline on every call.

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	_ "github.com/subpy/subpy/ext/wasm"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

const (
	wasmExample = "examples/wasm"
	wordLength  = 1000
)

// words returns the same two at every call.
func words() (a, b string) {
	random, letters := rand.New(rand.NewPCG(1, 2)), make([]byte, 2*wordLength)
	for i := range letters {
		letters[i] = "ACGT"[random.IntN(4)]
	}
	return string(letters[:wordLength]), string(letters[wordLength:])
}

// timeWithWasm builds the guests, runs setup, and times runs of a statement that does count things.
func timeWithWasm(setup, statement string, runs, count int) sample {
	return withRuntime(func(rt *runtime.Runtime) (float64, error) {
		if _, err := output("make", "wasm", "bench/wasm/empty.wasm"); err != nil {
			return 0, err
		}
		in, err := preparation{setup, interp.Config{
			Path:   []string{"/example", "/bench"},
			Mounts: []interp.Mount{{At: "/example", FS: os.DirFS(wasmExample)}, {At: "/bench", FS: os.DirFS("bench/wasm")}},
		}}.start(rt)
		if err != nil {
			return 0, err
		}
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		seconds, err := meanSeconds(runs, func() error { return in.Exec(ctx, statement) })
		return seconds / float64(count), err
	})
}

// timeDistance times one of the example's modules.
func timeDistance(module string, runs int) sample {
	a, b := words()
	return timeWithWasm(fmt.Sprintf("from editdistance.%s import distance; a, b = %q, %q", module, a, b), "distance(a, b)", runs, 1)
}

func kernelAndFallback() pair {
	return pair{reference: "Python", cpython: timeDistance("_fallback", 3), subpy: timeDistance("_wrapper", 200)}
}

func kernelAndNative() pair {
	return pair{reference: "native", cpython: timeNativeKernel, subpy: timeDistance("_wrapper", 200)}
}

func timeNativeKernel() (float64, error) {
	dir, err := os.MkdirTemp("", "native")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "native")
	if _, err := output("clang", "-O2", "-o", program, "bench/wasm/native.c", wasmExample+"/editdistance/_kernel.c"); err != nil {
		return 0, err
	}
	a, b := words()
	return printedNumber(program, a, b)()
}

func emptyWasmCall() pair {
	const calls = 100_000
	loop := func(definition string) sample {
		return timeWithWasm(fmt.Sprintf("%s\ndef loop():\n    for _ in range(%d): empty()", definition, calls), "loop()", 5, calls)
	}
	return pair{reference: "Python", cpython: loop("def empty(): pass"), subpy: loop("from empty import empty")}
}

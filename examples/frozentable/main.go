// Command frozentable gives every interpreter a Python package through the host's frozen table.
// It needs no build step, no standard library and no files at run time.
//
//	go run ./examples/frozentable
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
)

// Without "all:", go:embed would leave out __init__.py.
//
//go:embed all:python
var files embed.FS

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	python, err := fs.Sub(files, "python")
	if err != nil {
		return err
	}
	modules, err := loader.FrozenTree(python)
	if err != nil {
		return err
	}
	rt, err := runtime.New(runtime.Config{Frozen: modules})
	if err != nil {
		return err
	}
	defer rt.Close()

	for _, zone := range []string{"home", "abroad", "moon"} {
		if err := printQuote(ctx, rt, zone); err != nil {
			return err
		}
	}
	fmt.Println("modules compiled:", rt.Stats().CodeCache.Misses)
	return nil
}

// printQuote asks a new interpreter. Only the first has to compile the package.
func printQuote(ctx context.Context, rt *runtime.Runtime, zone string) error {
	in, err := rt.NewInterpreter(ctx, interp.Config{})
	if err != nil {
		return err
	}
	defer in.Close()

	cents, err := interp.Call[int](ctx, in, "shipping:quote", zone, 2.5)
	if failure, ok := errors.AsType[*interp.Error](err); ok {
		fmt.Print(failure.Traceback())
		return nil
	} else if err != nil {
		return err
	}
	fmt.Printf("%s: %d cents\n", zone, cents)
	return nil
}

// Command wasm calls a Python package whose kernel is C, compiled to WebAssembly. From the root of the module:
//
//	make wasm && go run ./examples/wasm
//
// Until the kernel is built, the package uses its fallback in Python.
package main

import (
	"context"
	"embed"
	"fmt"
	"log"

	_ "github.com/subpy/subpy/ext/wasm"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

//go:embed all:editdistance
var files embed.FS

func main() {
	ctx := context.Background()
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	defer rt.Close()

	in := must(rt.NewInterpreter(ctx, interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: files}}}))
	defer in.Close()

	fmt.Println(must(interp.Call[int](ctx, in, "editdistance:distance", "kitten", "sitting")))
	log.Print("by ", must(interp.Eval[string](ctx, in, "__import__('editdistance').distance.__module__")))
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

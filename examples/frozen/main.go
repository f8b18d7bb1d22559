// Command frozen carries a Python application and the standard library in its own binary.
// It does not import package stdlib, and needs no disk.
//
//	go generate ./examples/frozen && go run ./examples/frozen
package main

import (
	"context"
	"embed"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
)

//go:generate go run github.com/subpy/subpy/cmd/subpy freeze -o dist/app.zip --path app --strict greeter

// Embedding the folder, and not the file, lets this package build before the archive is made.
//
//go:embed all:dist
var dist embed.FS

func main() {
	data, err := dist.ReadFile("dist/app.zip")
	if err != nil {
		log.Fatalf("%v: run go generate first", err)
	}
	if err := run(context.Background(), os.Stdout, data); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, data []byte) error {
	archive, err := loader.OpenArchive(data)
	if err != nil {
		return err
	}
	rt, err := runtime.New(runtime.Config{Archive: archive})
	if err != nil {
		return err
	}
	defer rt.Close()

	in, err := rt.NewInterpreter(ctx, interp.Config{})
	if err != nil {
		return err
	}
	receipt, err := interp.Call[string](ctx, in, "greeter:receipt", `{"name": "Ada", "prices": [0.10, 0.20, 12]}`)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(out, receipt)
	return err
}

// Command thousand starts 1,000 interpreters in one process. Each is a copy of one that has imported
// the package tally, keeps its own ledger, and answers calls from its own goroutine.
package main

import (
	"context"
	"embed"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

//go:embed app/tally/*.py
var app embed.FS

// A Summary is what tally.Summary, a dataclass, is copied into.
type Summary struct {
	Entries int
	Total   int
}

func main() {
	if err := run(context.Background(), os.Stdout, 1000); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, count int) error {
	lib, err := stdlib.Load()
	if err != nil {
		return err
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	if err != nil {
		return err
	}
	defer rt.Close()

	began := time.Now()
	template, err := newTemplate(ctx, rt)
	if err != nil {
		return err
	}
	defer template.Close()
	fmt.Fprintf(out, "imported tally once, in %v\n", time.Since(began).Round(time.Millisecond))

	began = time.Now()
	all := make([]*interp.Interpreter, count)
	for i := range all {
		all[i], err = template.NewInterpreter(ctx, interp.Config{}) // a copy needs no right to the files
		if err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "started %d copies in %v\n", count, time.Since(began).Round(time.Millisecond))

	began = time.Now()
	var group errgroup.Group
	for i, in := range all {
		group.Go(func() error { return exercise(ctx, in, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	fmt.Fprintf(out, "each kept its own ledger, in %v\n", time.Since(began).Round(time.Millisecond))

	ledger, err := interp.Call[string](ctx, all[count-1], "tally:dump")
	fmt.Fprintln(out, "the last one holds", ledger)
	return err
}

// newTemplate freezes an interpreter that has imported tally.
func newTemplate(ctx context.Context, rt *runtime.Runtime) (*runtime.Template, error) {
	in, err := rt.NewInterpreter(ctx, interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/", FS: app}}})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if err := in.Exec(ctx, "import tally"); err != nil {
		return nil, err
	}
	return rt.NewTemplate(ctx, in)
}

// exercise records two entries that only this interpreter gets, and checks that it has no others.
func exercise(ctx context.Context, in *interp.Interpreter, n int) error {
	if _, err := interp.Call[Summary](ctx, in, "tally:record", fmt.Sprintf("%d apples", n)); err != nil {
		return err
	}
	got, err := interp.Call[Summary](ctx, in, "tally:record", "1 pear")
	if want := (Summary{Entries: 2, Total: n + 1}); err == nil && got != want {
		return fmt.Errorf("interpreter %d has %+v, want %+v", in.ID(), got, want)
	}
	return err
}

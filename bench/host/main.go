// Command host runs a Python program as a Go program that embeds subpy would, with Go's collector left as it comes.
//
// Usage:
//
//	host PROGRAM
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: host PROGRAM")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "host:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, program string) error {
	source, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	lib, err := stdlib.Load()
	if err != nil {
		return err
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	if err != nil {
		return err
	}
	defer rt.Close()
	in, err := rt.NewInterpreter(ctx, interp.Config{
		Stdout: os.Stdout, Stderr: os.Stderr, HostFiles: true, Env: os.Environ(),
		Options: interp.Options{Args: []string{program}, Site: true, UseEnv: true},
	})
	if err != nil {
		return err
	}
	if err := in.Exec(ctx, string(source)); err != nil {
		return err
	}
	return in.Shutdown(ctx)
}

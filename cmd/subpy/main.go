// Command subpy runs Python programs, and takes the options of the command python.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/object"
)

//go:generate go run github.com/subpy/subpy/internal/pygen

// The exit codes of Python.
const (
	exitFailure   = 1
	exitUsage     = 2
	exitUnflushed = 120
)

func main() {
	tuneCollector()
	for _, c := range subcommands {
		if len(os.Args) > 1 && os.Args[1] == c.name {
			os.Exit(c.main(os.Args[2:]))
		}
	}
	os.Exit(runPython(os.Args))
}

// tuneCollector trades some memory for speed, since the process is ours. GOGC overrides it.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}

func runPython(args []string) int {
	inv, err := parseInvocation(args)
	switch {
	case err != nil:
		fmt.Fprintf(os.Stderr, "%v\n%s\nTry 'subpy -h' for more information.\n", err, synopsis)
		return exitUsage
	case inv.wantsHelp:
		fmt.Print(help, subcommandsHelp())
		return 0
	case inv.wantsVersion:
		fmt.Println("Python 3.14.6 (subpy)")
		return 0
	}
	status, err := inv.run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "subpy:", err)
		return exitFailure
	}
	return status
}

func (inv *invocation) run() (status int, err error) {
	library, err := inv.library()
	if err = errors.Join(err, inv.readEnvironment()); err != nil {
		return 0, err
	}
	rt, err := actor.NewRuntime(actor.RuntimeConfig{Library: library})
	if err != nil {
		return 0, err
	}
	main, err := rt.Start(inv.config)
	if err != nil {
		return 0, err
	}
	// The process is about to end, which releases everything faster than closing the runtime would.
	err = main.Do(context.Background(), func(t *object.Thread) error {
		status = (&program{invocation: inv, t: t}).run()
		return nil
	})
	return status, err
}

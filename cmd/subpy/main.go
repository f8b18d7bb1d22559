// Command subpy runs Python programs, and takes the options of the command python.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/subpy/subpy/cmd/subpy/internal/packages"
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// The exit codes of Python.
const (
	exitFailure   = 1
	exitUsage     = 2
	exitUnflushed = 120
)

func main() {
	tuneCollector(os.Args)
	stopProfile := startProfile()
	status := dispatch(os.Args)
	stopProfile()
	os.Exit(status)
}

func dispatch(args []string) int {
	for _, c := range subcommands {
		if len(args) > 1 && args[1] == c.name {
			return c.main(args[2:])
		}
	}
	return runPython(args)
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
	return inv.main()
}

// main returns the exit status.
func (inv *invocation) main() int {
	status, err := 0, inv.settleHashSeed()
	if err == nil {
		status, err = inv.run()
	}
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
	rt, err := actor.NewRuntime(actor.RuntimeConfig{Library: library, Frozen: packages.Frozen(), Modules: []*object.ModuleDef{packages.Module}})
	if err != nil {
		return 0, err
	}
	main, err := inv.start(rt)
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

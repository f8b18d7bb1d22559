package main

import (
	"errors"
	"flag"
	"os"

	"github.com/subpy/subpy/cmd/subpy/internal/packages"
)

const doctorHelp = `usage: subpy doctor [MODULE]

Says of each installed distribution whether it runs, runs by a fallback or on a built-in
core, or is blocked, and by which compiled file. It names the WebAssembly that each loads.
It looks where "subpy -c" would, so VIRTUAL_ENV and PYTHONPATH choose the environment.

It finds out by importing each one in a process of its own, which runs the code of the
packages with your rights.

With MODULE, it imports that from the current folder, and reports on it and on the
distributions that it loads.

The exit status is 1 if MODULE, or without one any distribution, does not run.
`

func defineDoctor(*flag.FlagSet) func([]string) error {
	return func(args []string) error {
		if len(args) > 1 || len(args) == 1 && !isModuleName(args[0]) {
			return usageError{errors.New("expected at most the name of one module, such as shop.web")}
		}
		inv, err := parseInvocation(append([]string{os.Args[0], "-P", "-m", packages.Doctor}, args...))
		if err != nil {
			return err
		}
		return exitError(inv.main())
	}
}

package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/subpy/subpy/cmd/subpy/internal/serve"
)

// A subcommand is a tool that the first argument names.
type subcommand struct {
	name, summary, help string
	// define declares the tool's flags, and returns the function that runs it on the other arguments.
	define func(flags *flag.FlagSet) func(args []string) error
}

var subcommands = []subcommand{
	{"doctor", "say which installed packages run, and what blocks the others", doctorHelp, defineDoctor},
	{"explain", "show where an import resolves, and why", explainHelp, defineExplain},
	{"freeze", "pack an application into an archive for go:embed", freezeHelp, defineFreeze},
	{"serve", "serve a WSGI or ASGI application over HTTP", serve.Help, defineServe},
	{"stress", "find, explain and replay import races", stressHelp, defineStress},
}

// A usageError is a mistake on a subcommand's command line.
type usageError struct{ error }

// subcommandsHelp ends the command's own help.
func subcommandsHelp() string {
	var text strings.Builder
	text.WriteString("\nTools, each with its own --help (to run a script of such a name, write ./NAME):\n\n")
	for _, c := range subcommands {
		fmt.Fprintf(&text, "  subpy %-8s %s\n", c.name, c.summary)
	}
	return text.String()
}

// main returns the exit status.
func (c subcommand) main(args []string) int {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	run := c.define(flags)
	args, err := parseMixed(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(c.help)
		return 0
	} else if err != nil {
		err = usageError{err}
	} else {
		err = run(args)
	}
	if status, ok := errors.AsType[exitError](err); ok || err == nil {
		return int(status)
	}
	fmt.Fprintf(os.Stderr, "subpy %s: %v\n", c.name, err)
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(os.Stderr, "Try 'subpy %s --help' for more information.\n", c.name)
		return exitUsage
	}
	return exitFailure
}

// parseMixed parses flags wherever they stand, and returns the other arguments.
func parseMixed(flags *flag.FlagSet, args []string) (others []string, err error) {
	for {
		if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
			return others, err
		}
		others, args = append(others, flags.Arg(0)), flags.Args()[1:]
	}
}

// repeated declares a flag that may be given many times.
func repeated(flags *flag.FlagSet, name string, values *[]string) {
	flags.Func(name, "", func(value string) error {
		*values = append(*values, value)
		return nil
	})
}

package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/subpy/subpy/internal/algo/termtext"
	"github.com/subpy/subpy/stress"
)

const loadHelp = `
usage: subpy stress --load [TIME] [--path DIR]... [--json] [MODULE]...

Tests subpy itself, with no scheduler: many interpreters and threads import while sources
are edited, .pyc files damaged, caches invalidated and interpreters closed. It works on a
temporary copy of each DIR, or on a generated tree if no MODULE is named.

  --duration TIME   how long it lasts, the same as a bare TIME (default: 30s)
  --interpreters N  how many work at once (default: 8)
  --threads N       how many import in each (default: 4)

The exit status is 1 if an invariant is violated or something leaks.
`

// loadFlags are the options of subpy stress --load.
type loadFlags struct {
	isOn   bool
	config stress.LoadConfig
}

func defineLoad(flags *flag.FlagSet) *loadFlags {
	f := &loadFlags{config: stress.LoadConfig{Logger: slog.Default()}}
	flags.BoolVar(&f.isOn, "load", false, "")
	flags.DurationVar(&f.config.Duration, "duration", 30*time.Second, "")
	flags.IntVar(&f.config.Interpreters, "interpreters", 8, "")
	flags.IntVar(&f.config.Threads, "threads", 4, "")
	return f
}

func (f *loadFlags) configure(path, args []string) error {
	c := &f.config
	if len(args) > 0 {
		if d, err := time.ParseDuration(args[0]); err == nil { // no module's name starts with a digit
			c.Duration, args = d, args[1:]
		}
	}
	switch {
	case c.Duration <= 0 || c.Interpreters <= 0 || c.Threads <= 0:
		return errors.New("a count or a time must be positive")
	case slices.ContainsFunc(args, func(name string) bool { return !isModuleName(name) }):
		return errors.New("expected the names of modules, such as shop.orders")
	case len(args) == 0 && len(path) > 0:
		return errors.New("expected a module to import from --path")
	case len(args) > 0 && len(path) == 0:
		path = []string{"."}
	}
	for _, dir := range path {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return fmt.Errorf("%s is not a folder", dir)
		}
	}
	c.Path, c.Modules = path, args
	return nil
}

func (f *loadFlags) run(path, args []string, asJSON bool) error {
	if err := f.configure(path, args); err != nil {
		return usageError{err}
	}
	inv, err := parseInvocation(os.Args[:1])
	if err != nil {
		return err
	}
	if f.config.Stdlib, err = inv.library(); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	report, err := stress.Load(ctx, f.config)
	if err != nil {
		return err
	}
	if asJSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	} else {
		for line := range strings.Lines(report.String()) { // a module chose the text of its errors
			fmt.Println(termtext.Escape(strings.TrimSuffix(line, "\n")))
		}
	}
	if err == nil && len(report.Violations) > 0 {
		return exitError(exitFailure)
	}
	return err
}

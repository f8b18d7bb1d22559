package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/subpy/subpy/internal/algo/termtext"
	"github.com/subpy/subpy/stress"
)

const stressHelp = `usage: subpy stress [--path DIR]... [--schedules N] [--seed S] [--json] MODULE...
       subpy stress [option] ... SCRIPT.py
       subpy stress [option] ... --replay FILE [SCRIPT.py]

Searches for import races. Each schedule imports the modules at once, one thread for each,
in a fresh interpreter, and switches threads at other points. Given one package, it picks
sets of its modules. A script is run as it is, and starts its own threads. The code can read
files and write in a scratch folder, but cannot use the network or start a process; its
output is discarded. The table [tool.subpy.stress] of ./pyproject.toml gives defaults.

What to test:

  --path DIR       look for modules in DIR, then where "subpy -c" would; may be repeated
  --exclude NAME   leave out a module of the package, or those that match a pattern such
                   as '*.migrations'; may be repeated
  --under-test MODULE
                   test an installed or standard module too, in place of importing it
                   once beforehand; may be repeated
  --no-preload     import nothing beforehand
  --stub MODULE    stand a mock in for a module, such as a compiled one; may be repeated

How to search:

  --schedules N    how many schedules to try (default: 1000, or fewer for a large program)
  --time DURATION  search for this long, such as 90s, or until --schedules are done
  --jobs N         how many to run at once (default: one for each core)
  --seed S         selects the schedules, and seeds hashes and random numbers (default: 0)
  --strategy pct|random|exhaustive
                   how to choose them: by what threads share and then by random priorities,
                   by random switches, or every one within the bound (default: pct)
  --preemptions N  the bound on forced switches, for pct and exhaustive (default: 2)
  --max-steps N    give up on a schedule after N steps with no new module (default: 1000000)
  --shard I/N      run only part I of N, counting from 1
  --replay FILE    run one schedule file again; add --path if the code has moved

What to report:

  --baseline FILE  accept the findings that FILE lists
  --write-baseline add this search's findings to that file
  --out DIR        where each finding's schedule file goes (default: stress-findings)
  --json           print {"findings": [{"kind": ...}, ...], ...} instead of the report
  --html FILE      also write a timeline, with one lane for each thread
  --sarif FILE     also write the findings for code scanning
  --repro FILE     also write a script that forces the first finding on CPython

Kinds of finding:

  deadlock   threads wait for each other, or a _DeadlockError reached the code
  partial    using a half-initialised module raised an exception
  error      another exception that no serial order raises
  serial     the code fails without any race
  invariant  the import system broke a promise of its own

Ctrl-C stops the search and reports what it has found. The exit status is 0 if the code is
clean, 1 on findings, 2 on bad usage, a missing module or any other failure to run, and 130
if the search was stopped before it found anything.
` + loadHelp

const exitInterrupted = 130

// searchFlags mean nothing to a replay.
var searchFlags = []string{
	"schedules", "seed", "strategy", "preemptions", "max-steps", "shard", "out",
	"exclude", "under-test", "no-preload", "stub", "jobs", "time", "write-baseline",
}

type stressCommand struct {
	stress.Config
	flags                     *flag.FlagSet
	dirs                      []string // as they were given
	replay, outDir, baseline  string
	html, sarif, repro        string
	wantsJSON, writesBaseline bool
	load                      *loadFlags
}

func defineStress(flags *flag.FlagSet) func([]string) error {
	c := &stressCommand{flags: flags, load: defineLoad(flags)}
	repeated(flags, "path", &c.dirs)
	flags.Func("schedules", "", countParser(&c.Schedules))
	flags.Uint64Var(&c.Seed, "seed", 0, "")
	flags.Func("strategy", "", c.parseStrategy)
	flags.Func("preemptions", "", countParser(&c.Preemptions))
	flags.Func("max-steps", "", countParser(&c.MaxSteps))
	flags.Func("shard", "", c.parseShard)
	flags.StringVar(&c.outDir, "out", "stress-findings", "")
	flags.StringVar(&c.replay, "replay", "", "")
	flags.BoolVar(&c.wantsJSON, "json", false, "")
	flags.StringVar(&c.html, "html", "", "")
	flags.StringVar(&c.sarif, "sarif", "", "")
	flags.StringVar(&c.repro, "repro", "", "")
	flags.StringVar(&c.baseline, "baseline", "", "")
	flags.BoolVar(&c.writesBaseline, "write-baseline", false, "")
	repeated(flags, "exclude", &c.Exclude)
	repeated(flags, "under-test", &c.UnderTest)
	repeated(flags, "stub", &c.Stubs)
	flags.BoolVar(&c.NoPreload, "no-preload", false, "")
	flags.Func("jobs", "", countParser(&c.Jobs))
	flags.Func("time", "", c.parseTime)
	return func(args []string) error { return stressFailure(c.run(args)) }
}

// stressFailure keeps exit status 1 for findings, and a program's text from acting on the terminal.
func stressFailure(err error) error {
	if _, isStatus := errors.AsType[exitError](err); isStatus || err == nil {
		return err
	}
	message := termtext.Escape(err.Error())
	if _, isUsage := errors.AsType[usageError](err); isUsage || errors.Is(err, stress.ErrUsage) {
		return usageError{errors.New(message)}
	}
	fmt.Fprintln(os.Stderr, "subpy stress:", message)
	return exitError(exitUsage)
}

func countParser(into *int) func(string) error {
	return func(text string) (err error) {
		if *into, err = strconv.Atoi(text); err != nil || *into < 1 {
			return errors.New("expected a whole number, 1 or more")
		}
		return nil
	}
}

func (c *stressCommand) parseStrategy(text string) error {
	c.Strategy = stress.Strategy(text)
	if !slices.Contains([]stress.Strategy{stress.PCT, stress.Random, stress.Exhaustive}, c.Strategy) {
		return errors.New("expected pct, random or exhaustive")
	}
	return nil
}

// parseTime takes a bare number to be seconds.
func (c *stressCommand) parseTime(text string) (err error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	if c.Duration, err = time.ParseDuration(text); err != nil || c.Duration <= 0 {
		return errors.New("expected a duration, such as 90s or 2m")
	}
	return nil
}

func (c *stressCommand) parseShard(text string) error {
	index, count, _ := strings.Cut(text, "/")
	s := &c.Shard
	if countParser(&s.Index)(index) != nil || countParser(&s.Count)(count) != nil || s.Index > s.Count {
		return errors.New("expected I/N with I from 1 to N, such as 2/4")
	}
	return nil
}

func (c *stressCommand) run(args []string) error {
	if c.load.isOn {
		if err := c.refuse("--load", slices.Concat(searchFlags, []string{"replay", "html", "sarif", "repro", "baseline"})...); err != nil {
			return usageError{err}
		}
		return c.load.run(c.dirs, args, c.wantsJSON)
	}
	args, err := c.readSettings(args)
	if err := cmp.Or(err, c.refuse("a search: add --load", "duration", "interpreters", "threads"), c.configure(args)); err != nil {
		return usageError{err}
	}
	if err := cmp.Or(c.locate(), c.readBaseline()); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal ends the process
	return c.searchAndPresent(ctx, cmp.Or(strings.Join(args, " "), c.replay))
}

// searchAndPresent returns an exitError unless the code is clean.
func (c *stressCommand) searchAndPresent(ctx context.Context, subject string) error {
	report, err := c.search(ctx)
	isInterrupted := err != nil && ctx.Err() != nil
	if isInterrupted {
		report = cmp.Or(report, &stress.Report{})
		report.Notes = append(report.Notes, "The search was interrupted.")
	} else if err != nil {
		return err
	}
	if c.writesBaseline {
		if err := c.writeBaseline(report); err != nil {
			return errors.Join(err, c.present(report, subject, isInterrupted))
		}
	}
	switch err := c.present(report, subject, isInterrupted); {
	case err != nil:
		return err
	case len(report.Findings) > 0:
		return exitError(exitFailure)
	case isInterrupted:
		return exitError(exitInterrupted)
	}
	return nil
}

// configure checks the command line, and tells a script from modules.
func (c *stressCommand) configure(args []string) error {
	for _, arg := range args {
		info, err := os.Stat(arg)
		switch isScript := strings.HasSuffix(arg, ".py") && (!isModuleName(arg) || err == nil && !info.IsDir()); {
		case isScript && len(args) == 1:
			c.Script = arg
		case isScript || !isModuleName(arg):
			return fmt.Errorf("%q is not the name of a module: for src/app.py, write --path src app", arg)
		default:
			c.Modules = append(c.Modules, arg)
		}
	}
	switch {
	case c.replay == "" && len(args) == 0:
		return errors.New("name the modules to import, a package or a script")
	case c.writesBaseline && c.baseline == "":
		return errors.New("--write-baseline needs --baseline FILE")
	case c.replay == "":
		return nil
	case len(c.Modules) > 0:
		return errors.New("--replay takes no modules: the schedule file names them")
	}
	return c.refuse("--replay", searchFlags...)
}

// refuse reports a flag that was given, but means nothing in a mode.
func (c *stressCommand) refuse(mode string, names ...string) (err error) {
	c.flags.Visit(func(f *flag.Flag) {
		if slices.Contains(names, f.Name) {
			err = fmt.Errorf("--%s does not go with %s", f.Name, mode)
		}
	})
	return err
}

// locate completes the configuration from the environment.
func (c *stressCommand) locate() error {
	inv, err := parseInvocation(os.Args[:1])
	if err != nil {
		return err
	}
	if c.Stdlib, err = inv.library(); err != nil {
		return err
	}
	c.Env = os.Environ()
	if c.replay != "" && len(c.dirs) == 0 { // the recorded path holds
		return nil
	}
	usual, err := inv.searchPath()
	if err != nil {
		return err
	}
	var path searchPath
	for _, dir := range c.dirs {
		if _, err := os.ReadDir(dir); err != nil {
			return fmt.Errorf("--path: %w", err)
		}
		path.add(dir, "")
	}
	for _, entry := range usual.entries {
		if entry.Path == usual.library {
			break
		}
		path.add(entry.Path, "")
	}
	c.SitePackages = usual.sites
	for _, entry := range path.entries {
		c.Path = append(c.Path, entry.Path)
	}
	return nil
}

func (c *stressCommand) search(ctx context.Context) (*stress.Report, error) {
	if c.replay == "" {
		var bar progressBar
		defer bar.clear()
		if isTerminal(os.Stderr) {
			c.Progress = bar.show
		}
		return stress.Explore(ctx, c.Config)
	}
	data, err := os.ReadFile(c.replay)
	if err != nil {
		return nil, err
	}
	schedule, err := stress.ParseSchedule(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.replay, err)
	}
	return stress.Replay(ctx, c.Config, schedule)
}

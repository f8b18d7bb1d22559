package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/tools/explain"
)

const explainHelp = `usage: subpy explain [option] ... MODULE

Shows where "import MODULE" resolves from the current folder: each entry of sys.path,
what is shadowed, and whether the cached .pyc file is fresh. It runs no Python, so it
does not see import hooks, or changes that code makes to sys.path or __path__.

These options mean what they do to subpy itself, as do PYTHONPATH and its kin:

  -E  -I  -O  -OO  -P  -s  -S
  -X frozen_modules=on|off
  -X pycache_prefix=DIR
  --check-hash-based-pycs default|always|never

The exit status is 1 if there is no module to load.
`

func defineExplain(flags *flag.FlagSet) func([]string) error {
	options := []string{os.Args[0]}
	for _, name := range []string{"E", "I", "O", "OO", "P", "s", "S"} {
		flags.BoolFunc(name, "", func(string) error {
			options = append(options, "-"+name)
			return nil
		})
	}
	for _, option := range []string{"-X", "--check-hash-based-pycs"} {
		flags.Func(strings.TrimLeft(option, "-"), "", func(value string) error {
			options = append(options, option, value)
			return nil
		})
	}
	return func(args []string) error {
		inv, err := parseInvocation(options)
		if err == nil && (len(args) != 1 || !isModuleName(args[0])) {
			err = errors.New("expected the name of one module, such as json.decoder")
		}
		if err != nil {
			return usageError{err}
		}
		return inv.explain(args[0])
	}
}

func isModuleName(name string) bool {
	return !strings.Contains(name, "/") && !slices.Contains(strings.Split(name, "."), "")
}

func (inv *invocation) explain(module string) error {
	path, err := inv.searchPath()
	if err != nil {
		return err
	}
	o := &inv.config.Options
	frozen, _ := o.XOption("frozen_modules")
	s := explain.Settings{Path: path.entries, Suffixes: suffixes(), OptionalFrozen: frozen != "off"}
	s.Loader.Optimize, s.Loader.HashCheck = o.Optimize, inv.config.Imports.HashCheck
	if prefix, _ := o.XOption("pycache_prefix"); prefix != "" {
		if s.Loader.Layout.Prefix, err = filepath.Abs(prefix); err != nil {
			return err
		}
	}
	text, isFound := explain.Import(module, s)
	fmt.Print(text)
	for _, pth := range path.unrun {
		fmt.Printf("note: %s has code, which was not run and may change this\n", pth)
	}
	if !isFound {
		return exitError(exitFailure)
	}
	return nil
}

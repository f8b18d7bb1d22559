package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/tools/freeze"
	"github.com/subpy/subpy/loader"
)

const freezeHelp = `usage: subpy freeze -o FILE [option] ... [MODULE] ...

Writes one reproducible archive of the modules and all that they import: whole packages
and distributions with their data, metadata and licences, and the standard library.
Modules are found as "subpy -c" would find them. None of them is run.
PACKAGE.* means a package and everything below it.

  -o FILE          the archive to write
  --path DIR       look for modules in DIR first
  --tree DIR       take every module and file in DIR
  --include MODULE take a module that is imported by a computed name
  --exclude MODULE leave out a module and everything below it
  --license FILE   add a licence
  --trim           take only the modules that import statements name
  --stdlib all|needed|none
                   how much of the standard library to take (default: all; with --trim, needed)
  --sources        keep the sources, so that tracebacks and inspect can show them
  --strict         fail if an imported module is not found, or a module does not compile
  -O, -OO          drop assertions, and docstrings too

--path, --tree, --include, --exclude and --license may be repeated.

To load the archive in Go:

  //go:embed app.zip
  var data []byte

  archive, err := loader.OpenArchive(data)
  rt, err := runtime.New(runtime.Config{Archive: archive})
`

type freezeCommand struct {
	freeze.Options
	output   string
	isStrict bool
	hasShare bool // --stdlib was given
}

func defineFreeze(flags *flag.FlagSet) func([]string) error {
	c := &freezeCommand{}
	flags.StringVar(&c.output, "o", "", "")
	flags.BoolVar(&c.Sources, "sources", false, "")
	flags.BoolVar(&c.Trim, "trim", false, "")
	flags.BoolVar(&c.isStrict, "strict", false, "")
	repeated(flags, "path", &c.Path)
	repeated(flags, "tree", &c.Trees)
	repeated(flags, "include", &c.Entries)
	repeated(flags, "exclude", &c.Exclude)
	repeated(flags, "license", &c.Licenses)
	for _, name := range []string{"O", "OO"} {
		flags.BoolFunc(name, "", func(string) error {
			c.Optimize = min(c.Optimize+len(name), 2)
			return nil
		})
	}
	flags.Func("stdlib", "", func(value string) error {
		share, ok := map[string]freeze.LibraryShare{"needed": freeze.NeededLibrary, "all": freeze.WholeLibrary, "none": freeze.NoLibrary}[value]
		if c.Share, c.hasShare = share, true; !ok {
			return errors.New("expected all, needed or none")
		}
		return nil
	})
	return c.run
}

func (c *freezeCommand) run(modules []string) error {
	c.Entries = append(c.Entries, modules...)
	if err := c.check(); err != nil {
		return usageError{err}
	}
	if !c.hasShare && !c.Trim {
		c.Share = freeze.WholeLibrary
	}
	if err := c.locate(); err != nil {
		return err
	}
	result, err := freeze.Freeze(c.Options)
	if err != nil {
		return err
	}
	for _, m := range result.Missing {
		fmt.Fprintf(os.Stderr, "subpy freeze: %s imports %s: %s\n", m.Importer, m.Module, m.Reason)
	}
	for _, fault := range result.Faults {
		fmt.Fprintln(os.Stderr, "subpy freeze:", fault)
	}
	if c.isStrict && len(result.Missing)+len(result.Faults) > 0 {
		return errors.New("modules are missing or do not compile; leave out those that are not needed with --exclude")
	}
	if err := loader.WriteAtomic(finder.OS{}, c.output, result.Data, 0o666); err != nil {
		return fmt.Errorf("writing %s: %w", c.output, err)
	}
	fmt.Printf("%s: %d modules, %d bytes\n", c.output, len(result.Modules), len(result.Data))
	if len(result.WithSources) > 0 {
		fmt.Printf("kept the sources, which may be read as files, of: %s\n", strings.Join(result.WithSources, " "))
	}
	for _, e := range result.Extensions {
		fmt.Printf("for module %s, the Go program needs: import _ %q\n", e.Module.Name, e.GoPackage)
	}
	if len(result.Wasm) > 0 {
		fmt.Printf("for the WebAssembly of %s, the Go program needs: import _ %q\n", strings.Join(result.Wasm, " "), importlib.WasmPackage)
	}
	return nil
}

func (c *freezeCommand) check() error {
	for _, name := range c.Entries {
		if info, err := os.Stat(name); !isModuleName(name) || strings.HasSuffix(name, ".py") && err == nil && !info.IsDir() {
			return fmt.Errorf("%q is not the name of a module: for src/app.py, write --path src app", name)
		}
	}
	switch {
	case c.output == "":
		return errors.New("-o FILE is required")
	case len(c.Entries) == 0 && len(c.Trees) == 0 && c.Share != freeze.WholeLibrary:
		return errors.New("nothing to freeze: name a module, or use --tree")
	}
	return nil
}

// locate completes the options from the environment.
func (c *freezeCommand) locate() (err error) {
	for _, dirs := range [][]string{c.Path, c.Trees} {
		for i, dir := range dirs {
			if _, err := os.ReadDir(dir); err != nil {
				return err
			}
			if dirs[i], err = filepath.Abs(dir); err != nil {
				return err
			}
		}
	}
	inv, err := parseInvocation(os.Args[:1])
	if err != nil {
		return err
	}
	path, err := inv.searchPath()
	if err != nil {
		return err
	}
	for _, entry := range path.entries {
		c.Path = append(c.Path, entry.Path)
	}
	c.Library, c.Suffixes = path.library, suffixes()
	c.Output, _ = os.Stat(c.output) // nil if it is new
	return nil
}

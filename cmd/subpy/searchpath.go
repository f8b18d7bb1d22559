package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/tools/explain"
	"github.com/subpy/subpy/internal/tools/pth"
	"github.com/subpy/subpy/stdlib"
)

// A searchPath is the sys.path of "subpy -c", worked out without running Python.
type searchPath struct {
	entries []explain.Entry
	library string
	sites   []string // the entries whose .pth files count
	unrun   []string // .pth files that have code, which may change the path further
}

const sitePackages = "lib/python3.14/site-packages"

var hidesSystemSite = regexp.MustCompile(`(?im)^\s*include-system-site-packages\s*=\s*false\s*$`)

// searchPath reads the environment, and returns the path that it and the options give.
func (inv *invocation) searchPath() (*searchPath, error) {
	library, err := inv.library()
	if err = errors.Join(err, inv.readEnvironment()); err != nil {
		return nil, err
	}
	if cached, ok := library.(*stdlib.Library); ok {
		if err := cached.Mend("."); err != nil {
			return nil, fmt.Errorf("%w\nSet XDG_CACHE_HOME to a folder of your own, or PYTHONHOME to an installation of Python 3.14.", err)
		}
	}
	p, o := &searchPath{library: library.Dir()}, &inv.config.Options
	if !o.SafePath {
		p.add(".", "current folder")
	}
	for _, entry := range o.Path {
		p.add(entry, "PYTHONPATH")
	}
	p.add(p.library, "standard library")
	if o.NoSite {
		return p, nil
	}
	if inv.config.Prefix != "" {
		p.addSite(filepath.Join(inv.config.Prefix, sitePackages), "virtual environment")
		if config, _ := os.ReadFile(filepath.Join(inv.config.Prefix, "pyvenv.cfg")); hidesSystemSite.Match(config) {
			return p, nil
		}
	}
	if base := userBase(); base != "" && !o.NoUserSite {
		p.addSite(filepath.Join(base, sitePackages), "user's site-packages")
	}
	p.addSite(filepath.Join(p.library, "site-packages"), "site-packages")
	return p, nil
}

func userBase() string {
	if base := os.Getenv("PYTHONUSERBASE"); base != "" {
		return base
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".local")
	}
	return ""
}

func (p *searchPath) add(entry, why string) {
	entry, err := filepath.Abs(entry)
	if err == nil && !slices.ContainsFunc(p.entries, func(e explain.Entry) bool { return e.Path == entry }) {
		p.entries = append(p.entries, explain.Entry{Path: entry, Why: why})
	}
}

// addSite adds a folder, if it exists, and those that its .pth files name.
func (p *searchPath) addSite(dir, why string) {
	if _, err := os.ReadDir(dir); err != nil {
		return
	}
	p.add(dir, why)
	p.sites = append(p.sites, dir)
	for _, file := range pth.Files(dir) {
		entries, code := pth.Read(file)
		for _, entry := range entries {
			p.add(entry, filepath.Base(file))
		}
		if code != nil {
			p.unrun = append(p.unrun, file)
		}
	}
}

// suffixes are the endings of the files that import recognises.
func suffixes() []finder.Suffix {
	all := []finder.Suffix{
		{Text: importlib.WasmSuffix, Kind: finder.Wasm}, {Text: ".py", Kind: finder.Source}, {Text: ".pyc", Kind: finder.Bytecode},
	}
	for _, text := range importlib.ExtensionSuffixes() {
		all = append(all, finder.Suffix{Text: text, Kind: finder.Extension})
	}
	return all
}

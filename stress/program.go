package stress

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/loader"
)

const (
	defaultMaxSteps = 1_000_000
	// codeCache is large because the code under test is also lowered for tracing, and each schedule needs it again.
	codeCache = 1 << 30
)

// A program is what all the runs of a search have in common.
type program struct {
	config  Config
	runtime *actor.Runtime
	dir     string   // the working directory
	path    []string // absolute
	script  string   // absolute, or empty
	source  []byte   // of the script

	site      []string // absolute
	underTest []string // modules, each with its submodules
	roots     []root   // the longest first
	// isVersion1 runs it as version 1 of the schedule file expects: from nothing, and with no step after a native call.
	isVersion1 bool

	work atomic.Int64 // of all its runs so far

	mu    sync.Mutex
	texts map[string][]string // the lines of files, for traced runs
}

func usage(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUsage, fmt.Sprintf(format, args...))
}

func newProgram(c Config) (*program, error) {
	names := slices.Concat(c.Modules, c.UnderTest, c.Stubs)
	badPattern := slices.IndexFunc(c.Exclude, func(pattern string) bool { _, err := path.Match(pattern, ""); return err != nil })
	switch bad := slices.IndexFunc(names, func(name string) bool { return !loader.IsModuleName(name) }); {
	case c.Stdlib == nil:
		return nil, usage("no standard library")
	case (len(c.Modules) == 0) == (c.Script == ""):
		return nil, usage("give either modules or a script")
	case bad >= 0:
		return nil, usage("%q is not the name of a module", names[bad])
	case badPattern >= 0:
		return nil, usage("%q is not a pattern", c.Exclude[badPattern])
	case c.MaxSteps < 0 || c.Jobs < 0 || c.Duration < 0:
		return nil, usage("the steps, the jobs and the duration cannot be negative")
	}
	c.MaxSteps, c.Jobs = cmp.Or(c.MaxSteps, defaultMaxSteps), cmp.Or(c.Jobs, runtime.GOMAXPROCS(0))
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	p := &program{config: c, dir: dir, texts: map[string][]string{}}
	if c.Script != "" {
		p.script = p.absolute(c.Script)
		if p.source, err = os.ReadFile(p.script); err != nil {
			return nil, fmt.Errorf("script %w: %w", ErrNotFound, err)
		}
		p.path = append(p.path, filepath.Dir(p.script))
	}
	for _, entry := range c.Path {
		p.path = append(p.path, p.absolute(entry))
	}
	for _, entry := range c.SitePackages {
		p.site = append(p.site, p.absolute(entry))
	}
	for _, name := range c.Modules {
		p.underTest = append(p.underTest, topOf(name))
	}
	p.underTest = slices.Compact(slices.Sorted(slices.Values(append(p.underTest, c.UnderTest...))))
	p.setRoots(slices.Concat(p.path, []string{actor.LibraryDir}, p.site))
	if p.runtime, err = actor.NewRuntime(actor.RuntimeConfig{Library: c.Stdlib, CodeCache: codeCache}); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUsage, err)
	}
	return p, nil
}

func (p *program) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(p.dir, name)
}

// machineFiles is the machine's file system, for reading. It follows every link, and hides
// cached bytecode, which may be stale.
type machineFiles struct{}

func (machineFiles) Open(name string) (fs.File, error) {
	if strings.Contains(name, "__pycache__/") {
		return nil, fs.ErrNotExist
	}
	return os.DirFS("/").Open(name)
}

func (machineFiles) Stat(name string) (fs.FileInfo, error) { return fs.Stat(os.DirFS("/"), name) }

// resolve returns where to read a path that the program sees.
func (p *program) resolve(name string) (fs.FS, string) {
	if rest, ok := strings.CutPrefix(name, actor.LibraryDir+"/"); ok {
		return p.config.Stdlib, rest
	}
	return machineFiles{}, strings.TrimPrefix(p.absolute(name), "/")
}

// line returns the text of a line, or "".
func (p *program) line(file string, number int) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	lines, ok := p.texts[file]
	if !ok {
		fsys, name := p.resolve(file)
		if info, err := fs.Stat(fsys, name); err == nil && info.Mode().IsRegular() {
			data, _ := fs.ReadFile(fsys, name) // a location can do without its text
			lines = strings.Split(strings.ToValidUTF8(string(withoutBOM(data)), "\uFFFD"), "\n")
		}
		p.texts[file] = lines
	}
	if number < 1 || number > len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[number-1])
}

// submodules lists the modules in a folder of a package, and in its subpackages, apart from tests and __main__.
func (p *program) submodules(pkg, folder string) (names []string) {
	const maxDepth = 16 // links may form a loop
	entries, _ := fs.ReadDir(p.resolve(folder))
	for _, entry := range entries {
		name, isModule := strings.CutSuffix(entry.Name(), ".py")
		if !isModule {
			name, isModule = strings.CutSuffix(name, importlib.WasmSuffix)
		}
		switch {
		case slices.Contains([]string{"__init__", "__main__", "test", "tests", "conftest"}, name):
		case strings.Contains(name, ".") || !loader.IsModuleName(name):
		case isModule:
			names = append(names, pkg+"."+name)
		case strings.Count(pkg, ".") < maxDepth:
			inner := path.Join(folder, name)
			holdsInit := func(suffix string) bool {
				_, err := fs.Stat(p.resolve(inner + "/__init__" + suffix))
				return err == nil
			}
			if holdsInit(".py") || holdsInit(importlib.WasmSuffix) {
				names = append(append(names, pkg+"."+name), p.submodules(pkg+"."+name, inner)...)
			}
		}
	}
	return names
}

package loader

import (
	"bytes"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/archive"
)

// ErrExcluded is the error for a frozen module that has no code.
var ErrExcluded = errors.New("excluded frozen module")

// A Frozen module is found by name, ahead of the search path. Its code comes from
// one of Code, Source and File. With none of them a package is empty, and importing
// any other module fails with [ErrExcluded]. [FrozenFile] and [FrozenTree] make
// entries from files.
type Frozen struct {
	Name    string // the full dotted name
	Package bool   // it may have submodules, which are entries of their own

	Code     []byte // marshalled code, without a .pyc header
	Deflated bool   // Code is compressed with DEFLATE
	Source   string // source text
	File     string // a source file, relative to the standard library
}

// OriginalName returns the name of the library module that f is made from: f.Name
// unless f is an alias. A leading "<" marks a package's __init__ file frozen as a
// plain module. A module from outside the library, given as Source, has none.
func (f *Frozen) OriginalName() string {
	switch {
	case f.Source != "":
		return ""
	case f.File == "":
		return f.Name
	}
	name, isInit := strings.CutSuffix(strings.TrimSuffix(f.File, ".py"), "/__init__")
	name = strings.ReplaceAll(name, "/", ".")
	if isInit && !f.Package {
		return "<" + name
	}
	return name
}

// Python's own frozen modules. They are compiled from the library on first use.
var (
	bootstrapModules = [...]Frozen{
		{Name: "_frozen_importlib", File: "importlib/_bootstrap.py"},
		{Name: "_frozen_importlib_external", File: "importlib/_bootstrap_external.py"},
		{Name: "zipimport", File: "zipimport.py"},
	}
	stdlibModules = [...]Frozen{
		{Name: "abc", File: "abc.py"},
		{Name: "codecs", File: "codecs.py"},
		{Name: "io", File: "io.py"},
		{Name: "_collections_abc", File: "_collections_abc.py"},
		{Name: "_sitebuiltins", File: "_sitebuiltins.py"},
		{Name: "genericpath", File: "genericpath.py"},
		{Name: "ntpath", File: "ntpath.py"},
		{Name: "posixpath", File: "posixpath.py"},
		{Name: "os", File: "os.py"},
		{Name: "site", File: "site.py"},
		{Name: "stat", File: "stat.py"},
		{Name: "importlib.util", File: "importlib/util.py"},
		{Name: "importlib.machinery", File: "importlib/machinery.py"},
		{Name: "runpy", File: "runpy.py"},
	}
	testModules = [...]Frozen{
		{Name: "__hello__", File: "__hello__.py"},
		{Name: "__hello_alias__", File: "__hello__.py"},
		{Name: "__phello_alias__", File: "__hello__.py", Package: true},
		{Name: "__phello_alias__.spam", File: "__hello__.py"},
		{Name: "__phello__", File: "__phello__/__init__.py", Package: true},
		{Name: "__phello__.__init__", File: "__phello__/__init__.py"},
		{Name: "__phello__.ham", File: "__phello__/ham/__init__.py", Package: true},
		{Name: "__phello__.ham.__init__", File: "__phello__/ham/__init__.py"},
		{Name: "__phello__.ham.eggs", File: "__phello__/ham/eggs.py"},
		{Name: "__phello__.spam", File: "__phello__/spam.py"},
		{Name: "__hello_only__", Source: "initialized = True\nprint('Hello world!')\n"},
	}
)

// A FrozenTable holds frozen modules in CPython's order of search: those that
// import itself needs, the host's, the standard library's and the test modules.
// It is immutable, and any goroutine may use it.
type FrozenTable struct {
	modules map[string]frozenEntry
}

type frozenEntry struct {
	*Frozen
	optional bool // hidden by -X frozen_modules=off
}

// NewFrozenTable returns a table of Python's frozen modules and a copy of the host's,
// which should pass [CheckFrozen]. Of two with one name, the first counts.
func NewFrozenTable(host ...Frozen) *FrozenTable {
	t := &FrozenTable{modules: make(map[string]frozenEntry)}
	t.add(bootstrapModules[:], false)
	t.add(host, false)
	t.add(stdlibModules[:], true)
	t.add(testModules[:], true)
	return t
}

func (t *FrozenTable) add(modules []Frozen, optional bool) {
	for _, f := range modules {
		if _, shadowed := t.modules[f.Name]; !shadowed {
			f.Code = bytes.Clone(f.Code)
			t.modules[f.Name] = frozenEntry{&f, optional}
		}
	}
}

// Find returns the named module, or nil. Without optional it ignores the
// standard library's and the test modules, as -X frozen_modules=off does.
func (t *FrozenTable) Find(name string, optional bool) *Frozen {
	if e := t.modules[name]; optional || !e.optional {
		return e.Frozen
	}
	return nil
}

// Names yields the names that [FrozenTable.Find] knows, sorted.
func (t *FrozenTable) Names(optional bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range slices.Sorted(maps.Keys(t.modules)) {
			if t.Find(name, optional) != nil && !yield(name) {
				return
			}
		}
	}
}

// LoadFrozen returns the code of a frozen module. The standard library is in the
// directory library of l.FS. What is made from Code or Source stays in l.Cache
// for good, under the address of f, which must not change afterwards.
func (l *Loader[C]) LoadFrozen(ctx context.Context, f *Frozen, library string) (C, error) {
	var e entry[C]
	var err error
	switch {
	case f.File != "":
		return l.loadFromLibrary(ctx, joinPath(library, f.File))
	case f.Code == nil && f.Source == "" && !f.Package:
		err = ErrExcluded
	case l.Cache == nil:
		e, err = l.thaw(f)
	default:
		e, err = l.Cache.get(ctx, frozenKey(f, l.Optimize), func() (entry[C], error) { return l.thaw(f) })
	}
	return e.code, err
}

// loadFromLibrary loads a source file or, if the library has no sources, the .pyc file in its place.
func (l *Loader[C]) loadFromLibrary(ctx context.Context, source string) (C, error) {
	code, err := l.LoadSource(ctx, source)
	if errors.Is(err, fs.ErrNotExist) {
		if _, statErr := l.FS.Stat(source + "c"); statErr == nil {
			return l.LoadBytecode(ctx, source+"c")
		}
	}
	return code, err
}

func (l *Loader[C]) thaw(f *Frozen) (e entry[C], err error) {
	if f.Code == nil {
		e.code, err = l.Compiler.Compile([]byte(f.Source), "<frozen "+f.Name+">", l.Optimize)
		return e, err
	}
	data := f.Code
	if f.Deflated {
		if data, err = inflate(data); err != nil {
			return e, err
		}
	}
	e.code, err = l.Compiler.Unmarshal(data)
	return e, err
}

// inflate has the same bound as an archive.
func inflate(deflated []byte) ([]byte, error) {
	limit := int64(archive.MaxExpanded(len(deflated)))
	data, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(deflated)), limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("it expands to more than %d bytes", limit)
	}
	return data, err
}

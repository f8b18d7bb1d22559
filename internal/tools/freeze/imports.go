package freeze

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/compiler/bytecode"
)

// requiredModules are those that loader.CheckLibrary looks for.
var requiredModules = []string{"os", "annotationlib"}

// engineImports are what Go code may import on behalf of any script. Codecs are all there, since data chooses them.
var engineImports = []string{
	"collections", "copyreg", "dataclasses", "datetime", "encodings.*", "functools", "importlib.machinery", "importlib.util", "inspect",
	"io", "linecache", "re", "string.templatelib", "tokenize", "traceback", "typing", "warnings", "zipimport",
}

// hiddenImports are what a module imports with no import statement: from Go, or by a computed name.
var hiddenImports = map[string][]string{
	"_asyncio":            {"asyncio", "asyncio.base_futures", "asyncio.base_tasks", "asyncio.coroutines", "asyncio.events", "asyncio.exceptions", "asyncio.runners", "weakref"},
	"_ctypes":             {"ctypes._layout"},
	"_datetime":           {"_strptime"},
	"_decimal":            {"_collections_abc", "collections", "locale", "numbers"},
	"_elementtree":        {"copy", "xml.etree.ElementPath"},
	"_interpqueues":       {"pickle", "runpy", "concurrent.interpreters._queues"},
	"_interpreters":       {"pickle", "runpy", "site"},
	"_json":               {"json.decoder"},
	"_multiprocessing":    {"multiprocessing.spawn"},
	"_pickle":             {"_compat_pickle", "codecs"},
	"_zoneinfo":           {"pickle", "weakref", "zoneinfo._common", "zoneinfo._tzpath"},
	"dbm":                 {"dbm.*"},
	"importlib.resources": {"importlib.readers"},
	"importlib_metadata":  {"importlib.metadata"},
	"importlib_resources": {"importlib.readers"},
	"time":                {"_strptime"},
	"xml.dom":             {"xml.dom.minidom"},
	"xml.sax":             {"xml.sax.expatreader"},
}

// madeAtRunTime are in sys.modules without a file.
var madeAtRunTime = []string{"__main__", "collections.abc"}

// tools are imported by the library only for its self-tests and prompts, and would bring most of it along.
var tools = []string{"_pyrepl", "doctest", "idlelib", "pdb", "pydoc", "test", "tkinter", "turtle", "unittest"}

// A statement is one import in some code.
type statement struct {
	module string
	level  int
	from   []string
	// isCertain means that it runs whenever its module does, and that nothing catches its failure.
	isCertain bool
}

// statements returns the imports of code and of all the code within it, whether or not they would run.
func statements(code *bytecode.Code) (found []statement, err error) {
	if err := code.Validate(); err != nil {
		return nil, err
	}
	instructions, err := bytecode.Decode(code)
	if err != nil {
		return nil, err
	}
	handlers, err := code.Handlers()
	if err != nil {
		return nil, err
	}
	certainFrom := 0 // a branch may skip what comes before
	for i, in := range instructions {
		if certainFrom = max(certainFrom, in.Target); in.Op.ExitsScope() {
			certainFrom = len(code.Instructions)
		}
		if in.Op == bytecode.ImportName && i >= 2 && in.Arg < len(code.Names) {
			level, _ := constant(code, instructions[i-2]).(bytecode.Int)
			s := statement{module: code.Names[in.Arg], level: int(level)}
			s.isCertain = in.Offset >= certainFrom && !slices.ContainsFunc(handlers, func(h bytecode.Handler) bool { return h.Start <= in.Offset && in.Offset < h.End })
			from, _ := constant(code, instructions[i-1]).(bytecode.Tuple)
			for _, item := range from {
				if name, ok := item.(bytecode.Str); ok {
					s.from = append(s.from, string(name))
				}
			}
			found = append(found, s)
		}
	}
	for _, c := range code.Consts {
		if inner, ok := c.(*bytecode.Code); ok {
			more, err := statements(inner)
			if err != nil {
				return nil, err
			}
			for _, s := range more {
				s.isCertain = false
				found = append(found, s)
			}
		}
	}
	return found, nil
}

// constant returns what an instruction loads, or nil.
func constant(code *bytecode.Code, in bytecode.Instruction) bytecode.Const {
	switch {
	case in.Op == bytecode.LoadSmallInt:
		return bytecode.Int(in.Arg)
	case in.Op == bytecode.LoadConst && in.Arg < len(code.Consts):
		return code.Consts[in.Arg]
	}
	return nil
}

// absolute returns the module that s names when it is in importer, or "" if it leads out of all packages.
func (s statement) absolute(importer *module) string {
	if s.level == 0 {
		return s.module
	}
	base := importer.Name
	if importer.Locations != nil {
		base += ".__init__"
	}
	if s.level > strings.Count(base, ".") {
		return ""
	}
	for range s.level {
		base = parentName(base)
	}
	return joinName(base, s.module)
}

// follow adds what a module imports.
func (f *freezer) follow(importer *module, code *bytecode.Code) error {
	found, err := statements(code)
	if err != nil {
		return err
	}
	skipsTools := importer.inLibrary && !slices.Contains(tools, topName(importer.Name))
	for _, s := range found {
		name := s.absolute(importer)
		if name == "" || name == "__main__" || skipsTools && slices.Contains(tools, topName(name)) {
			continue
		}
		if err := f.addImport(name, s.from); err != nil {
			return err
		}
		s.module, s.level = name, 0
		importer.imports = append(importer.imports, s)
	}
	if !importer.inLibrary {
		f.noteStrings(importer, code)
	}
	return f.addPatterns(hiddenImports[importer.Name])
}

func (f *freezer) addImport(name string, from []string) error {
	m, err := f.add(name)
	if m == nil || m.Locations == nil {
		return err
	}
	for _, item := range from {
		if item == "*" {
			err = f.addBelow(name, m.Locations, false) // __all__ may name any of them
		} else {
			_, err = f.add(joinName(name, item))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package freeze

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/compiler/bytecode"
)

// The functions that take the name of a module, and those that read the source of their argument.
var (
	importers     = []string{"__import__", "import_module", "find_spec", "resolve_name"}
	sourceReaders = []string{"getsource", "getsourcelines"}
)

// noteStrings notes what the constants of some code may refer to. In the application's own code any of them
// may be a setting that names a module. Elsewhere that would bring in much by chance, so it takes a call to import.
func (f *freezer) noteStrings(m *module, code *bytecode.Code) {
	uses := func(functions []string) bool {
		return slices.ContainsFunc(code.Names, func(name string) bool { return slices.Contains(functions, name) })
	}
	namesModules := m.isOwn || uses(importers)
	if uses(sourceReaders) {
		f.readsSource[topName(m.Name)] = true
	}
	var note func(constants []bytecode.Const)
	note = func(constants []bytecode.Const) {
		for _, c := range constants {
			switch c := c.(type) {
			case *bytecode.Code:
				f.noteStrings(m, c)
			case bytecode.Tuple:
				note(c)
			case bytecode.Str:
				text := string(c)
				if f.strings[text] = true; namesModules {
					f.mentioned[text] = true
				}
				if text == ".py" || strings.HasSuffix(text, "*.py") { // it may well look for its plug-ins so
					f.readsSource[topName(m.Name)] = true
				}
			}
		}
	}
	note(code.Consts)
}

var dottedName = regexp.MustCompile(`^[\pL_][\pL\pN_]*(\.[\pL\pN_]+)*`)

// addMentioned adds the modules and distributions that strings name, as in "shop.urls" or "shop.web:app".
func (f *freezer) addMentioned() error {
	for _, text := range slices.Sorted(maps.Keys(f.mentioned)) {
		if d := f.distributionNamed(normalized(text)); d != nil {
			f.take(d)
		}
		name := dottedName.FindString(text)
		if rest := text[len(name):]; name == "" || name == "__main__" || rest != "" && rest != "." && rest[0] != ':' {
			continue
		}
		// A folder is not enough, since any word may be the name of one.
		for ; name != ""; name = parentName(name) {
			if m, _ := f.resolve(name); m != nil && m.Kind != finder.Namespace && !m.inLibrary {
				if _, err := f.add(name); err != nil {
					return err
				}
				break
			}
		}
	}
	clear(f.mentioned)
	return nil
}

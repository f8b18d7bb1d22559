package interp

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/traceback"
)

// instantiate returns an exception of the class that e names. A class that cannot be found, or made from
// a message, gives way to its base. It returns nil if none is left.
func (e *Error) instantiate(t *object.Thread) *object.Exception {
	defer t.Release(t.Hold())
	lineage, isForeign := []traceback.Ancestor{{Name: e.Class}}, false
	if e.copied != nil && e.copied.Class == e.Class {
		lineage, isForeign = e.copied.Ancestors, true
	}
	for _, ancestor := range lineage {
		class := findClass(t, ancestor.Name, isForeign && !ancestor.IsNative)
		if class == nil || class == object.Cancelled {
			continue
		}
		for _, base := range class.MRO() {
			if base.Value().IsExceptionClass() {
				t.Hold(base.Value())
				if exc, err := t.Instantiate(base.Value(), t.FSDecode(e.Message)); err == nil {
					return exc
				}
			}
		}
	}
	return nil
}

// findClass returns the exception class with a name like those of Error.Class, or nil. It imports the module if need be.
func findClass(t *object.Thread, name string, isChosenByScript bool) *object.Type {
	name = strings.ToValidUTF8(name, "?")
	for _, module := range []string{"builtins", "__main__"} {
		if class := classIn(t, t.Interp.Modules.GetStr(t.NewStr(module)), name); class != nil {
			return class
		}
	}
	// A class may be nested in another, so any dot may end the module's name.
	for dot := strings.LastIndexByte(name, '.'); dot > 0; dot = strings.LastIndexByte(name[:dot], '.') {
		moduleName, path := name[:dot], name[dot+1:]
		module := t.Interp.Modules.GetStr(t.NewStr(moduleName))
		if module.IsNull() && (!isChosenByScript || declares(t, moduleName, path)) {
			module, _ = t.Import(moduleName) // if that fails, the class is not found
		}
		if class := classIn(t, module, path); class != nil {
			return class
		}
	}
	return nil
}

func classIn(t *object.Thread, module object.Value, path string) *object.Type {
	if module.IsAbsent() {
		return nil
	}
	found, err := attributePath(t, module, path)
	if err != nil || !found.IsExceptionClass() {
		return nil
	}
	t.Hold(found)
	return object.Unchecked[object.Type](found)
}

// declares reports whether a module's source has a statement for a class. A Go function may pass on one tenant's
// exception to another, and that must not run whichever of the other's scripts it names.
func declares(t *object.Thread, module, path string) bool {
	// Finding a module imports its parents, so each must be a package.
	var spec object.Value
	for end := range len(module) + 1 {
		if end < len(module) && module[end] != '.' {
			continue
		}
		if spec, _ = t.CallImported("importlib.util", names.find_spec, t.Text(module[:end])); spec.IsAbsent() {
			return false
		}
		t.Hold(spec)
		if folders, _ := t.LookupAttr(spec, names.submodule_search_locations); end < len(module) && folders.IsAbsent() {
			return false
		}
	}
	getSource, err := attributePath(t, spec, "loader.get_source")
	if err != nil {
		return false
	}
	t.Hold(getSource)
	result, _ := t.Call(getSource, t.Text(module))
	source, ok := object.AsStr(result.Or(object.None))
	class := path[strings.LastIndexByte(path, '.')+1:]
	return ok && strings.Contains(source.Text(), "class "+class+"(")
}

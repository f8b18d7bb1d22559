package vm

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

func (f *Frame) importName(t *object.Thread, name *object.Str, level, fromList object.Value) (object.Value, error) {
	importer, err := t.LookupItem(f.fn.builtins(), names.__import__.Value())
	switch {
	case err != nil:
		return object.Null, err
	case importer.IsNull():
		return object.Null, t.Errorf(object.ImportError, "__import__ not found")
	}
	if native, ok := object.AsBuiltin(importer); ok && native.Self == t.Interp.Builtins.Value() && native.Def.Name == "__import__" && level.IsSmallInt() {
		return t.Interp.Importer.Import(t, name, f.fn.Globals.Value(), fromList, int(level.SmallInt()))
	}
	locals := object.None
	if !f.hasVariables() {
		locals = f.liveLocals(t)
	}
	return t.Call(importer, name.Value(), f.fn.Globals.Value(), locals, fromList, level)
}

func importFrom(t *object.Thread, module object.Value, name *object.Str) (object.Value, error) {
	if v, err := t.LookupAttr(module, name); !v.IsNull() || err != nil {
		return v, err
	}
	parent, err := t.LookupAttr(module, names.__name__)
	if err != nil {
		return object.Null, err
	}
	// In a circular import, a submodule is in sys.modules before it is an attribute of its package.
	if s, ok := object.AsStr(parent.Or(object.None)); ok {
		if v := t.Interp.Modules.GetStr(t.NewStr(s.Text() + "." + name.Text())); !v.IsNull() {
			return v, nil
		}
	}
	return object.Null, cannotImport(t, module, parent, name)
}

// cannotImport words the ImportError, with a hint if shadowing or a circular import is the likely cause.
func cannotImport(t *object.Thread, module, moduleName object.Value, name *object.Str) error {
	shown, ok := object.AsStr(moduleName.Or(object.None))
	if !ok {
		moduleName, shown = object.Null, t.NewStr("<unknown module name>")
	}
	spec, err := t.LookupAttr(module, names.__spec__)
	if err != nil {
		return err
	}
	origin, err := t.OriginOf(spec, shown)
	if err != nil {
		return err
	}
	if m, ok := object.AsModule(module); ok && origin.File == "" {
		if file, ok := object.AsStr(m.Get(names.__file__).Or(object.None)); ok {
			origin.File = file.Text()
		}
	}
	file := t.Text(origin.File)
	source, hint := "%[2]s", "(%[4]s)"
	switch {
	case origin.ShadowsStdlib:
		hint = "(consider renaming %[3]s since it has the same name as the standard library module named %[2]s " +
			"and prevents importing that standard library module)"
	case origin.IsInitializing && origin.MayShadow:
		hint = "(consider renaming %[3]s if it has the same name as a library you intended to import)"
	case origin.IsInitializing:
		source, hint = "partially initialized module %[2]s", "(most likely due to a circular import) (%[4]s)"
		if origin.File == "" {
			hint = "(most likely due to a circular import)"
		}
	case origin.File == "":
		hint = "(unknown location)"
	}
	err = t.Errorf(object.ImportError, "cannot import name %[1]s from "+source+" "+hint, name.Value(), shown.Value(), file, origin.File)
	if e, ok := object.AsImportErrorObject(t.Exception(err).Value()); ok {
		if e.Name, e.NameFrom = moduleName, name.Value(); origin.File != "" {
			e.Path = file
		}
	}
	return err
}

func (f *Frame) importStar(t *object.Thread, module object.Value) error {
	namespace, err := f.localNamespace(t)
	if err != nil {
		return err
	}
	exported, declared, err := exportedNames(t, module)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(exported))
	for i := 0; ; i++ {
		item, err := t.GetItem(exported, object.Int(i))
		if object.Matches(err, object.IndexError) {
			return nil
		}
		if err == nil {
			err = t.Poll()
		}
		if err != nil {
			return err
		}
		name, ok := object.AsStr(item)
		if !ok {
			return badExport(t, module, item, declared)
		}
		if !declared && strings.HasPrefix(name.Text(), "_") {
			continue
		}
		value, err := t.GetAttr(module, name)
		if err == nil {
			err = t.SetItem(namespace, item, value)
		}
		if err != nil {
			return err
		}
	}
}

// exportedNames returns __all__, or else, with declared false, all the module's names.
func exportedNames(t *object.Thread, module object.Value) (exported object.Value, declared bool, err error) {
	if exported, err = t.LookupAttr(module, names.__all__); !exported.IsNull() || err != nil {
		return exported, true, err
	}
	dict, err := t.LookupAttr(module, names.__dict__)
	switch {
	case err != nil:
		return object.Null, false, err
	case dict.IsNull():
		return object.Null, false, t.Errorf(object.ImportError, "from-import-* object has no __dict__ and no __all__")
	}
	keys, err := t.ListOf(dict)
	return keys.Value(), false, err
}

func badExport(t *object.Thread, module, item object.Value, declared bool) error {
	v, err := t.GetAttr(module, names.__name__)
	if err != nil {
		return err
	}
	name, ok := object.AsStr(v)
	switch {
	case !ok:
		return t.TypeErrorf("module __name__ must be a string, not %s", v.TypeName())
	case declared:
		return t.TypeErrorf("Item in %s.__all__ must be str, not %s", name, item.TypeName())
	}
	return t.TypeErrorf("Key in %s.__dict__ must be str, not %s", name, item.TypeName())
}

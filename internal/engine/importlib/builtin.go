package importlib

import (
	"encoding/binary"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/loader"
)

var impModule = &object.ModuleDef{
	Name:      "_imp",
	Doc:       "The lowest level of the import system.",
	Functions: impFunctions,
	Constants: func(add func(string, object.Value)) { add("pyc_magic_number_token", object.Int(loader.Magic)) },
	Init: func(t *object.Thread, m *object.Module) error {
		m.Set(t, names.check_hash_based_pycs, hashCheckNames[systemKey.Get(t).config.HashCheck].Value())
		systemKey.Get(t).imp = m
		return nil
	},
}

var builtinOrigin = object.SharedStr("built-in").Value()

// isBuiltin returns 1 for a native module, -1 for one that cannot be made again, and otherwise 0.
//
//py:function imp.is_builtin(name, /)
func isBuiltin(t *object.Thread, name string) int {
	switch {
	case name == "sys" || name == "builtins":
		return -1
	case systemKey.Get(t).builtin(name) != nil:
		return 1
	}
	return 0
}

//py:function imp.create_builtin(spec, /)
func createBuiltin(t *object.Thread, spec object.Value) (object.Value, error) {
	r := begin(t)
	name := r.attr(spec, names.name)
	if !name.IsA(object.StrType) {
		return r.end(r.raise(object.TypeError, "name must be string, not %s", name.TypeName()))
	}
	switch def := r.sys.Native(r.text(name)); {
	case def == nil:
		return r.end(object.None)
	case def.Name == "sys":
		return r.end(t.Interp.Sys.Value())
	case def.Name == "builtins":
		return r.end(t.Interp.Builtins.Value())
	default:
		m := def.CreateForScript(t)
		if def.IsHosted() {
			r.sys.hosted = append(slices.DeleteFunc(r.sys.hosted, func(old *object.Module) bool { return old.Definition() == def }), m)
		}
		return r.end(m.Value())
	}
}

//py:function imp.exec_builtin(mod, /)
//py:function imp.exec_dynamic(mod, /)
func execBuiltin(t *object.Thread, module object.Value) (int, error) {
	if m, ok := object.AsModule(module); ok {
		return 0, m.Exec(t)
	}
	return 0, nil
}

func requireBuiltin(t *object.Thread, name object.Value) error {
	if s, ok := object.AsStr(name); ok && systemKey.Get(t).Native(s.Text()) != nil {
		return nil
	}
	return t.ImportErrorf(object.ImportError, name, object.Null, "%s is not a built-in module", name)
}

//py:function builtinImporter.find_spec(cls, fullname, path=None, target=None)
func findBuiltin(t *object.Thread, cls object.Value, name *object.Str, _, _ object.Value) (object.Value, error) {
	if isBuiltin(t, name.Text()) == 0 {
		return object.None, nil
	}
	return specFromLoader(t, name.Value(), cls, object.None, object.None)
}

//py:function builtinImporter.create_module(spec)
func createBuiltinModule(t *object.Thread, spec object.Value) (object.Value, error) {
	name, err := t.GetAttr(spec, names.name)
	if err == nil {
		err = requireBuiltin(t, name)
	}
	if err != nil {
		return object.Null, err
	}
	return createBuiltin(t, spec)
}

//py:function builtinImporter.exec_module(module)
func execBuiltinModule(t *object.Thread, module object.Value) error {
	_, err := execBuiltin(t, module)
	return err
}

//py:function builtinImporter.get_code(cls, fullname)
//py:function builtinImporter.get_source(cls, fullname)
func builtinSource(t *object.Thread, _, name object.Value) error { return requireBuiltin(t, name) }

//py:function builtinImporter.is_package(cls, fullname)
func isBuiltinPackage(t *object.Thread, _, name object.Value) (bool, error) {
	return false, requireBuiltin(t, name)
}

//py:function imp.source_hash(key, source)
func sourceHash(key int64, source []byte) []byte {
	return binary.LittleEndian.AppendUint64(nil, loader.SourceHash(uint64(key), source))
}

//py:function imp._fix_co_filename(code, path, /)
func fixFilename(code *vm.Code, path *object.Str) { code.SetFilename(path) }

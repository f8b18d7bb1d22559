// Package ctypes is the module _ctypes, with its data types and no foreign calls.
// All memory is Go slices, and addresses are numbers that stand for places in them.
package ctypes

import (
	"maps"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_ctypes",
	Doc:       "C data types, which the module ctypes exports.",
	Functions: functions,
	Types:     []*object.Type{fieldType, argumentError},
	Init:      initModule,
}

//py:exception ctypes.ArgumentError var=argumentError

func initModule(t *object.Thread, m *object.Module) error {
	for i, name := range [...]string{"FUNCFLAG_CDECL", "", "FUNCFLAG_PYTHONAPI", "FUNCFLAG_USE_ERRNO", "FUNCFLAG_USE_LASTERROR"} {
		if name != "" {
			m.Set(t, t.InternText(name), object.Int(1<<i))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(functionAddresses)) {
		m.Set(t, t.InternText(name), object.Int(functionAddresses[name]))
	}
	m.Set(t, names.RTLD_LOCAL, object.Int(0))
	m.Set(t, names.RTLD_GLOBAL, object.Int(0x100))
	m.Set(t, names.SIZEOF_TIME_T, object.Int(8))
	m.Set(t, names.__version__, t.Text("1.1.0"))
	for _, root := range [...]struct {
		name       string
		meta, base *object.Type
	}{
		{"_SimpleCData", metaType, simpleType}, {"Array", arrayMetaType, arrayType}, {"Structure", metaType, recordType},
		{"Union", metaType, unionType}, {"_Pointer", metaType, pointerType}, {"CFuncPtr", metaType, functionType},
	} {
		namespace := t.NewDict()
		namespace.SetStr(t, names.__module__, t.Text("_ctypes"))
		cls, err := t.NewClass(root.meta, t.InternText(root.name), t.NewTuple(root.base.Value()), namespace)
		if err != nil {
			return err
		}
		m.Set(t, t.InternText(root.name), cls.Value())
	}
	return nil
}

func unsupported(t *object.Thread, what string) error {
	return t.Errorf(object.NotImplementedError, "subpy's ctypes does not support %s", what)
}

// Importing ctypes opens the program itself, so that succeeds.
//
//py:function dlopen(name, flag=0, /)
func openLibrary(t *object.Thread, name object.Value, _ int) (int, error) {
	if name.IsNone() {
		return 0, nil
	}
	return 0, t.Errorf(object.OSError, "%s: subpy cannot load shared libraries", name)
}

//py:function resize(*args)
func resize(t *object.Thread, _ []object.Value) error { return unsupported(t, "resize") }

//py:function get_errno(*args)
//py:function set_errno(*args)
func needsCalls(t *object.Thread, _ []object.Value) error { return unsupported(t, "foreign calls") }

//py:function sizeof(obj, /)
func sizeOf(t *object.Thread, v object.Value) (int, error) {
	if l := layoutOf(v); l != nil {
		return l.size, nil
	}
	return 0, t.TypeErrorf("this type has no size")
}

//py:function alignment(obj, /)
func alignment(t *object.Thread, v object.Value) (int, error) {
	if l := layoutOf(v); l != nil {
		return l.align, nil
	}
	return 0, t.TypeErrorf("no alignment info")
}

// Anything but a simple value is exported as flat bytes.
//
//py:function buffer_info(obj, /)
func bufferInfo(t *object.Thread, _ object.Value) object.Value {
	return t.Pack(t.Text("B"), object.Int(0), t.Pack())
}

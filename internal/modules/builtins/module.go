// Package builtins is the module builtins.
package builtins

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is builtins.
var Module = &object.ModuleDef{
	Name:      "builtins",
	Doc:       "The functions, types and exceptions that every module can use without an import.",
	Functions: functions,
	Types: []*object.Type{
		object.BoolType, object.ByteArrayType, object.BytesType, object.ClassMethodType, object.ComplexType,
		object.DictType, object.EnumerateType, filterType, object.FloatType, object.FrozenSetType, object.IntType,
		object.ListType, mapperType, object.MemoryViewType, object.ObjectType, object.PropertyType, object.RangeType,
		object.ReversedType, object.SetType, object.SliceType, object.StaticMethodType, object.StrType,
		object.SuperType, object.TupleType, object.TypeType, zipperType,
	},
	Constants: addConstants,
	Init:      initModule,
}

func addConstants(add func(string, object.Value)) {
	add("None", object.None)
	add("Ellipsis", object.Ellipsis)
	add("NotImplemented", object.NotImplemented)
	add("False", object.False)
	add("True", object.True)
	for pending := []*object.Type{object.BaseException}; len(pending) > 0; pending = pending[1:] {
		if class := pending[0]; class.ModuleName() == "builtins" {
			add(class.Name, class.Value())
			pending = append(pending, class.BuiltinSubclasses()...)
		}
	}
	add("EnvironmentError", object.OSError.Value())
	add("IOError", object.OSError.Value())
}

func initModule(t *object.Thread, m *object.Module) error {
	m.Set(t, names.__debug__, object.Bool(t.Interp.Options.Optimize == 0))
	return nil
}

// sysAttr returns an attribute of sys that must exist.
func sysAttr(t *object.Thread, name *object.Str) (object.Value, error) {
	v, err := t.Interp.Sys.Lookup(t, name)
	if v.IsNull() && err == nil {
		err = t.Errorf(object.RuntimeError, "lost sys.%s", name)
	}
	return v, err
}

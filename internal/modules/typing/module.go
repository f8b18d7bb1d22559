// Package typing is the module _typing: type variables, type aliases and Generic.
//
// The functions with a leading underscore that CPython lacks serve the VM, for the syntax of type parameters.
package typing

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _typing.
var Module = &object.ModuleDef{
	Name:      "_typing",
	Doc:       "The parts of the typing module that the language itself uses.",
	Functions: functions,
	Types:     []*object.Type{typeVarType, typeVarTupleType, paramSpecType, paramSpecArgsType, paramSpecKwargsType, typeAliasType, object.UnionType},
	Constants: func(add func(string, object.Value)) { add("NoDefault", noDefault) },
	Init:      initModule,
}

//py:state
type state struct {
	generic *object.Type // outlives the module, so that importing it again gives the same class
}

var stateKey = object.NewStateKey[state]()

func initModule(t *object.Thread, m *object.Module) (err error) {
	s := stateKey.Get(t)
	if s.generic == nil {
		if s.generic, err = newGenericClass(t); err != nil {
			return err
		}
	}
	m.Set(t, names.Generic, s.generic.Value())
	return nil
}

// newGenericClass makes Generic, which Python code may change like any class of its own.
func newGenericClass(t *object.Thread) (*object.Type, error) {
	namespace := t.NewDict()
	namespace.SetStr(t, names.__module__, names.typing.Value())
	namespace.SetStr(t, names.__doc__, t.Text("The base of generic classes, as in class Stack[T] or class Stack(Generic[T])."))
	namespace.SetStr(t, names.__slots__, object.EmptyTuple.Value())
	for i := range genericFunctions {
		def := &genericFunctions[i]
		namespace.SetStr(t, t.InternText(def.Name), t.NewClassMethod(t.NewNativeMethod(def)))
	}
	class, err := t.NewClass(object.TypeType, names.Generic, object.EmptyTuple, namespace)
	if err != nil {
		return nil, err
	}
	class.Store(t, names.__slots__, object.Null)
	return class, nil
}

//py:function generic.__class_getitem__(cls, /, *args, **kwargs)
//py:doc Give a generic class its type arguments.
func genericSubscript(t *object.Thread, cls object.Value, args object.Args) (object.Value, error) {
	return delegate(t, names._generic_class_getitem, cls, args)
}

//py:function generic.__init_subclass__(cls, /, *args, **kwargs)
//py:doc Collect the type parameters of a new generic class.
func genericInitSubclass(t *object.Thread, cls object.Value, args object.Args) (object.Value, error) {
	return delegate(t, names._generic_init_subclass, cls, args)
}

// delegate calls a function of the library's typing module.
func delegate(t *object.Thread, name *object.Str, self object.Value, args object.Args) (object.Value, error) {
	fn, err := t.ImportAttr("typing", name)
	if err != nil {
		return object.Null, err
	}
	return t.CallWithSelf(fn, self, args.Values, args.Keywords)
}

//py:function _idfunc(x, /)
func identity(x object.Value) object.Value { return x }

// subscriptGeneric returns the base that class C[T] gets.
//
//py:function _subscript_generic(params, /)
func subscriptGeneric(t *object.Thread, params *object.Tuple) (object.Value, error) {
	args, err := unpackVariadics(t, params)
	if err != nil {
		return object.Null, err
	}
	return t.CallImported("typing", names._GenericAlias, stateKey.Get(t).generic.Value(), args.Value())
}

// unpackVariadics replaces each TypeVarTuple Ts with *Ts.
func unpackVariadics(t *object.Thread, params *object.Tuple) (*object.Tuple, error) {
	result := t.NewTuple(params.Items...)
	defer t.Release(t.Hold(result.Value()))
	for i, param := range result.Items {
		if param.Is(typeVarTupleType) {
			unpacked, err := unpack(t, param)
			if err != nil {
				return nil, err
			}
			result.Items[i] = unpacked
		}
	}
	return result, nil
}

// unpack is typing.Unpack[v].
func unpack(t *object.Thread, v object.Value) (object.Value, error) {
	form, err := t.ImportAttr("typing", names.Unpack)
	if err != nil {
		return object.Null, err
	}
	return t.GetItem(form, v)
}

//py:slot TypeVarTuple.Iter TypeAliasType.Iter
func iterateUnpacked(t *object.Thread, self object.Value) (object.Value, error) {
	unpacked, err := unpack(t, self)
	if err != nil {
		return object.Null, err
	}
	return t.Iter(t.Pack(unpacked))
}

// callerModule returns the name of the module whose code is running, or None.
func callerModule(t *object.Thread) object.Value {
	if globals := t.Globals(); globals != nil {
		return globals.GetStr(names.__name__).Or(object.None)
	}
	return object.None
}

// Package ast is the module _ast, and converts trees between its classes and package syntax.
//
// The classes belong to one interpreter, because the module ast and its users add attributes to
// them. Their descriptions are shared, and are read by reflection from the structs of package syntax.
package ast

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// The flags of compile that concern trees.
const (
	FlagOnlyAST       = 0x400
	FlagTypeComments  = 0x1000
	FlagTopLevelAwait = 0x2000
	FlagOptimizedAST  = 0x8000 | FlagOnlyAST
)

// Module describes the module.
var Module = &object.ModuleDef{
	Name: "_ast",
	Constants: func(add func(string, object.Value)) {
		add("PyCF_ALLOW_TOP_LEVEL_AWAIT", object.Int(FlagTopLevelAwait))
		add("PyCF_ONLY_AST", object.Int(FlagOnlyAST))
		add("PyCF_TYPE_COMMENTS", object.Int(FlagTypeComments))
		add("PyCF_OPTIMIZED_AST", object.Int(FlagOptimizedAST))
	},
	Init: initModule,
}

func initModule(t *object.Thread, m *object.Module) error {
	s, err := loadState(t)
	if err != nil {
		return err
	}
	for i, kind := range loadSchema().kinds {
		m.Set(t, kind.name, s.classes[i].Value())
	}
	return nil
}

// state holds an interpreter's classes. Both slices are indexed like schema.kinds.
//
//py:state
type state struct {
	classes    []*object.Type
	singletons []object.Value // the one instance that trees use of each operator and context
}

var stateKey = object.NewStateKey[state]()

func loadState(t *object.Thread) (*state, error) {
	s := stateKey.Get(t)
	for _, kind := range loadSchema().kinds[len(s.classes):] {
		base, namespace := object.ObjectType, kind.namespace(t)
		if kind.base != nil {
			base = s.classes[kind.base.index]
		}
		cls, err := t.NewClass(object.TypeType, kind.name, t.NewTuple(base.Value()), namespace)
		if err != nil {
			return nil, err
		}
		s.classes, s.singletons = append(s.classes, cls), append(s.singletons, object.Null)
	}
	return s, nil
}

func (s *state) singleton(t *object.Thread, k *kind) object.Value {
	if s.singletons[k.index].IsNull() {
		s.singletons[k.index] = t.NewInstance(s.classes[k.index])
	}
	return s.singletons[k.index]
}

// IsNode reports whether v is an instance of ast.AST.
func IsNode(t *object.Thread, v object.Value) bool {
	classes := stateKey.Get(t).classes
	return len(classes) > 0 && v.IsA(classes[0])
}

func (k *kind) namespace(t *object.Thread) *object.Dict {
	namespace := t.NewDictSized(8)
	namespace.SetStr(t, names._fields, k.fieldNames)
	namespace.SetStr(t, names.__match_args__, k.fieldNames)
	namespace.SetStr(t, names.__module__, names.ast.Value())
	namespace.SetStr(t, names.__doc__, k.doc)
	if !k.attributeNames.IsNull() {
		namespace.SetStr(t, names._attributes, k.attributeNames)
	}
	for _, name := range k.optionalNames {
		namespace.SetStr(t, name, object.None)
	}
	if k.base == nil {
		for i := range nodeFunctions {
			namespace.SetStr(t, t.InternText(nodeFunctions[i].Name), t.NewNativeMethod(&nodeFunctions[i]))
		}
	} else if k.variants == nil {
		types := (&fieldTypes{Header: t.Header(fieldTypesType), kind: k}).Value()
		namespace.SetStr(t, names._field_types, types)
		namespace.SetStr(t, names.__annotations__, types)
	}
	return namespace
}

// fieldTypes stands for a class's _field_types, which few programs read and is costly to build.
//
//py:type _ast._FieldTypes
type fieldTypes struct {
	object.Header
	kind  *kind `walk:"shared" copy:"shared"`
	types *object.Dict
}

//py:slot DescrGet
func (f *fieldTypes) get(t *object.Thread, _ object.Value, _ *object.Type) (object.Value, error) {
	if f.types != nil {
		return f.types.Value(), nil
	}
	types := t.NewDict()
	for _, field := range f.kind.fields {
		typ, err := field.pythonType(t)
		if err != nil {
			return object.Null, err
		}
		types.SetStr(t, field.name, typ)
	}
	f.types = types
	return types.Value(), nil
}

func (f *field) pythonType(t *object.Thread) (object.Value, error) {
	typ := object.ObjectType
	switch f.form {
	case formIdentifier, formString:
		typ = object.StrType
	case formInt:
		typ = object.IntType
	case formNode, formEnum:
		typ = stateKey.Get(t).classes[f.kind.index]
	}
	switch {
	case f.list:
		return t.NewGenericAlias(object.ListType.Value(), typ.Value()), nil
	case f.optional:
		return t.Binary(object.OpOr, typ.Value(), object.None)
	}
	return typ.Value(), nil
}

package object

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// TypeSpec describes a built-in type. Command pygen writes one for each //py:type.
type TypeSpec struct {
	Name      string
	Doc       string
	Signature string // of the constructor
	Flags     TypeFlags
	Layout    Layout // zero if instances are laid out like the first base's
	Slots     func(*Slots)
	Methods   []FuncDef
	Getters   []GetterDef
	// Attributes adds class attributes, which must be shared values.
	Attributes func(add func(name string, v Value))
}

type staticType struct {
	spec  *TypeSpec
	once  sync.Once
	dicts atomic.Pointer[staticDicts]
}

type staticDicts struct {
	own       *Dict
	inherited *Dict // own, merged with the namespaces of all ancestors
	labels    typeLabels
}

// Versions of built-in types lie below firstClassVersion, and an interpreter's own above.
const firstClassVersion = 1 << 20

var staticTypeCount atomic.Uint64

// Define fills in a built-in type. It must be called during package initialisation, after the
// bases are defined. With no bases, the type derives from object.
func (typ *Type) Define(spec *TypeSpec, bases ...*Type) *Type {
	typ.Header = SharedHeader(TypeType)
	typ.version = staticTypeCount.Add(1)
	typ.Name, typ.Flags, typ.static = spec.Name, spec.Flags, &staticType{spec: spec}
	if len(bases) == 0 && typ != ObjectType {
		bases = []*Type{ObjectType}
	}
	typ.bases, typ.mro = bases, []*Type{typ}
	for _, base := range bases {
		// Keeping the last occurrence of each ancestor is C3 for the diamonds of built-in types.
		typ.mro = append(slices.DeleteFunc(typ.mro, base.IsSubtype), base.mro...)
		base.subclasses = append(base.subclasses, typ)
	}
	if len(bases) > 0 {
		base := bases[0]
		typ.base, typ.native, typ.layout, typ.Slots = base, base.native, base.layout, base.Slots
		typ.Flags |= base.Flags & inheritedFlags
		if typ.Has(FlagSequence|FlagMapping) && spec.Flags&(FlagSequence|FlagMapping) != 0 {
			typ.Flags &^= (FlagSequence | FlagMapping) &^ spec.Flags
		}
		if base == ObjectType {
			typ.Slots.New, typ.Slots.Init = nil, nil
		}
	}
	if spec.Layout.size != 0 {
		typ.native, typ.layout = typ, spec.Layout
	}
	if typ.Has(FlagDict) {
		typ.Flags |= flagAttrs
	}
	if spec.Slots != nil {
		inheritedHash, inheritedCompare := typ.Slots.Hash, typ.Slots.Compare
		typ.Slots.Hash, typ.Slots.Compare = nil, nil
		typ.Slots.ownOperators()
		spec.Slots(&typ.Slots)
		if typ.Slots.Compare == nil { // as in Python, equality without a hash makes a type unhashable
			typ.Slots.Compare = inheritedCompare
			if typ.Slots.Hash == nil {
				typ.Slots.Hash = inheritedHash
			}
		}
		if typ.Slots.New == nil && typ.Slots.Init != nil {
			typ.Slots.New = newBlank
		}
		if typ.Has(FlagSubclassable) && typ.Slots.Init == nil && strings.HasSuffix(spec.Signature, "/)") {
			typ.leaveKeywordsToInit()
		} else if typ == ListType { // set, though alike, refuses them
			typ.leaveKeywordsToNew()
		}
	}
	switch typ {
	case ObjectType:
		typ.Flags |= flagObjectNew
	case TypeType:
		typ.Flags |= flagTypeNew | flagTypeCall | flagTypeGetAttr
	}
	return typ
}

// leaveKeywordsToInit makes a positional-only __new__ ignore keywords if a subclass has an __init__ to take them.
func (typ *Type) leaveKeywordsToInit() {
	strict := typ.Slots.New
	typ.Slots.New = func(t *Thread, cls *Type, args []Value, keywords *Tuple) (Value, error) {
		if keywords != nil && cls.Slots.Init != nil {
			args, keywords = Args{args, keywords}.Positional(), nil
		}
		return strict(t, cls, args, keywords)
	}
}

// leaveKeywordsToNew makes __init__ ignore keywords if a subclass has a __new__ to take them.
func (typ *Type) leaveKeywordsToNew() {
	strict := typ.Slots.Init
	typ.Slots.Init = func(t *Thread, self Value, args []Value, keywords *Tuple) error {
		if keywords != nil && self.Type().Lookup(names.__new__) != typ.Lookup(names.__new__) {
			args, keywords = Args{args, keywords}.Positional(), nil
		}
		return strict(t, self, args, keywords)
	}
}

// newBlank is the New slot of a built-in type that defines only Init.
func newBlank(t *Thread, cls *Type, _ []Value, _ *Tuple) (Value, error) {
	return t.NewInstance(cls), nil
}

func (typ *Type) staticDicts() *staticDicts {
	if dicts := typ.static.dicts.Load(); dicts != nil {
		return dicts
	}
	typ.static.once.Do(typ.buildStaticDicts)
	return typ.static.dicts.Load()
}

func (typ *Type) buildStaticDicts() {
	spec := typ.static.spec
	own := newSharedDict()
	add := func(name string, v Value) { own.SetStr(nil, SharedStr(name), v) }
	if spec.Slots != nil {
		slots := Slots{Operators: new(Operators)}
		spec.Slots(&slots)
		if slots.Init != nil && (typ.base == ObjectType || typ.base.Slots.New == nil) {
			slots.New = typ.Slots.New
		}
		typ.addSlotWrappers(&slots, add)
	}
	for i := range spec.Methods {
		add(spec.Methods[i].Name, typ.describeMethod(&spec.Methods[i]))
	}
	for i := range spec.Getters {
		add(spec.Getters[i].Name, typ.describeGetter(&spec.Getters[i]))
	}
	typ.addStandardAttributes(own)
	if spec.Attributes != nil {
		spec.Attributes(add)
	}

	inherited := newSharedDict()
	for _, ancestor := range slices.Backward(typ.mro) {
		namespace := own
		if ancestor != typ {
			namespace = ancestor.Dict()
		}
		for key, value := range namespace.All() {
			inherited.SetStr(nil, Unchecked[Str](key), value)
		}
	}
	name := SharedStr(typ.ShortName())
	labels := typeLabels{name, name, SharedTuple(typeValues(typ.bases)...), SharedTuple(typeValues(typ.mro)...)}
	typ.static.dicts.Store(&staticDicts{own, inherited, labels})
}

// addStandardAttributes adds what every built-in type has, unless it defines its own.
func (typ *Type) addStandardAttributes(own *Dict) {
	add := func(name *Str, v Value) {
		if own.GetStr(name).IsNull() {
			own.SetStr(nil, name, v)
		}
	}
	if typ.static.spec.Flags&FlagDict != 0 {
		add(names.__dict__, typ.describeGetter(&GetterDef{Name: "__dict__", Get: instanceDict, Set: replaceInstanceDict}))
	}
	_, doc := splitDoc("", typ.static.spec.Doc)
	add(names.__doc__, sharedTextOrNone(doc))
	// The types that module types only names are, like those of builtins, part of the language.
	if module := typ.ModuleName(); module != "builtins" && module != "types" {
		add(names.__module__, SharedStr(module).Value())
	}
}

func sharedTextOrNone(text string) Value {
	if text == "" {
		return None
	}
	return SharedStr(text).Value()
}

func typeValues(types []*Type) []Value {
	values := make([]Value, len(types))
	for i, typ := range types {
		values[i] = typ.Value()
	}
	return values
}

// BuiltinSubclasses returns the built-in types that derive directly from a built-in type.
func (typ *Type) BuiltinSubclasses() []*Type { return slices.Clip(typ.subclasses) }

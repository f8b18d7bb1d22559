package object

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/textops"
)

// declaredSlots is what a class's __slots__ asks for.
type declaredSlots struct {
	isPresent     bool
	members       []string // mangled and sorted
	dict, weakRef int      // how often each is named
}

func (t *Thread) readSlots(className string, namespace *Dict) (declaredSlots, error) {
	v := namespace.GetStr(names.__slots__)
	declared := declaredSlots{isPresent: !v.IsNull()}
	if v.IsNull() {
		return declared, nil
	}
	if _, ok := AsStr(v); ok {
		v = t.Pack(v)
	}
	for item, err := range t.Items(v) {
		if err != nil {
			return declared, err
		}
		switch name, ok := AsStr(item); {
		case !ok:
			return declared, t.TypeErrorf("__slots__ items must be strings, not '%s'", item.TypeName())
		case !textops.IsName(name.text):
			return declared, t.TypeErrorf("__slots__ must be identifiers")
		case name.Equal(names.__dict__):
			declared.dict++
		case name.Equal(names.__weakref__):
			declared.weakRef++
		default:
			declared.members = append(declared.members, manglePrivate(className, name.text))
			t.Charge(ValueSize)
		}
	}
	slices.Sort(declared.members)
	return declared, nil
}

func manglePrivate(className, name string) string {
	className = strings.TrimLeft(className, "_")
	if className == "" || !strings.HasPrefix(name, "__") || strings.HasSuffix(name, "__") {
		return name
	}
	return "_" + className + name
}

// hasVariableSize reports whether CPython stores items inside instances, which leaves no place for
// __slots__ or a weak reference. Nothing here needs the restriction, but programs can tell.
func (typ *Type) hasVariableSize() bool {
	return typ.HasLayout(IntType) || typ.HasLayout(TupleType) || typ.HasLayout(BytesType) || typ.native == TypeType
}

// layOut adds to a new class the storage that its base lacks, and the descriptors for it.
func (typ *Type) layOut(t *Thread, declared declaredSlots) error {
	mayAddDict := !typ.Has(FlagDict) && typ.native != TypeType
	mayAddWeakRef := !typ.Has(FlagWeakRef) && !typ.hasVariableSize()
	switch {
	case len(declared.members)+declared.dict+declared.weakRef > 0 && typ.hasVariableSize():
		return t.TypeErrorf("nonempty __slots__ not supported for subtype of '%s'", typ.base.Name)
	case declared.dict > 1 || declared.dict > 0 && !mayAddDict:
		return t.TypeErrorf("__dict__ slot disallowed: we already got one")
	case declared.weakRef > 1 || declared.weakRef > 0 && !mayAddWeakRef:
		return t.TypeErrorf("__weakref__ slot disallowed: we already got one")
	}
	if err := typ.addMembers(t, declared.members); err != nil {
		return err
	}
	var fromBases TypeFlags
	for _, base := range typ.bases {
		fromBases |= base.Flags
	}
	if mayAddDict && (!declared.isPresent || declared.dict > 0 || fromBases&FlagDict != 0) {
		typ.Flags |= FlagDict | flagAttrs
		typ.addGetter(t, names.__dict__, "dictionary for instance variables", instanceDict, replaceInstanceDict)
	}
	if mayAddWeakRef && (!declared.isPresent || declared.weakRef > 0 || fromBases&FlagWeakRef != 0) {
		typ.Flags |= FlagWeakRef
		typ.addGetter(t, names.__weakref__, "list of weak references to the object", instanceWeakRef, nil)
	}
	return nil
}

func (typ *Type) addMembers(t *Thread, members []string) error {
	for _, member := range members {
		isForTypeNew := member == "__qualname__" || member == "__classcell__" || member == "__classdictcell__"
		if name := t.InternText(member); !isForTypeNew && !typ.dict.GetStr(name).IsNull() {
			return t.ValueErrorf("%s in __slots__ conflicts with class variable", name.Value())
		}
	}
	if len(members) > 0 {
		typ.slotNames = members
		typ.slotCount += len(members)
		typ.slotHint = typ.slotCount
		typ.Flags |= flagAttrs
	}
	return nil
}

// describeMembers adds a descriptor for each of the class's own __slots__.
func (typ *Type) describeMembers(t *Thread) {
	for i, member := range typ.slotNames {
		if name := t.InternText(member); typ.dict.GetStr(name).IsNull() {
			descriptor := &SlotDescriptor{Header: t.Header(SlotDescriptorType), Owner: typ, Name: name, Index: typ.base.slotCount + i}
			typ.dict.SetStr(t, name, descriptor.Value())
		}
	}
}

func (typ *Type) addGetter(t *Thread, name *Str, doc string, get UnaryFunc, set func(t *Thread, self, value Value) error) {
	if typ.dict.GetStr(name).IsNull() {
		descriptor := &GetterDescriptor{t.Header(GetterDescriptorType), typ, &GetterDef{Name: name.text, Doc: doc, Get: get, Set: set}}
		typ.dict.SetStr(t, name, descriptor.Value())
	}
}

// solidBase returns the nearest class, among typ and its chain of __base__, that adds fields or __slots__.
func (typ *Type) solidBase() *Type {
	for typ != typ.native && len(typ.slotNames) == 0 {
		typ = typ.base
	}
	return typ
}

// isBuiltOn reports whether other is typ or in its chain of __base__.
func (typ *Type) isBuiltOn(other *Type) bool {
	for ; typ != nil; typ = typ.base {
		if typ == other {
			return true
		}
	}
	return false
}

// chooseBase checks the bases of a class, and finds the first whose layout includes all the others'.
func (t *Thread) chooseBase(values []Value) (bases []*Type, best *Type, err error) {
	bases = make([]*Type, len(values))
	for i, v := range values {
		base, ok := AsType(v)
		switch {
		case !ok:
			return nil, nil, t.TypeErrorf("bases must be types")
		case !base.Has(FlagSubclassable):
			return nil, nil, t.TypeErrorf("type '%s' is not an acceptable base type", base.Name)
		case best != nil && best.solidBase().isBuiltOn(base.solidBase()):
		case best == nil || base.solidBase().isBuiltOn(best.solidBase()):
			best = base
		default:
			return nil, nil, t.TypeErrorf("multiple bases have instance lay-out conflict")
		}
		bases[i] = base
	}
	return bases, best, nil
}

// isLaidOutLike reports whether an instance of typ can serve as one of other.
func (typ *Type) isLaidOutLike(other *Type) bool {
	if (typ.Flags^other.Flags)&(FlagDict|FlagWeakRef|flagAttrs) != 0 {
		return false
	}
	a, b := typ.solidBase(), other.solidBase()
	return a == b || len(a.slotNames) > 0 && slices.Equal(a.slotNames, b.slotNames) && a.base.solidBase() == b.base.solidBase()
}

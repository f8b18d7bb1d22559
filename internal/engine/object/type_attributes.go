package object

import (
	"fmt"
	"math/bits"
	"strings"
)

//py:slot GetAttr
func (typ *Type) getAttr(t *Thread, name *Str) (Value, error) {
	meta := typ.typ
	fromMeta := meta.Lookup(name)
	if !fromMeta.IsDataDescriptor() || fromMeta.Type().Slots.DescrGet == nil {
		if attr := typ.Lookup(name); !attr.IsNull() {
			return t.BindDescriptor(attr, Null, typ)
		}
	}
	if fromMeta.IsNull() {
		return Null, nil
	}
	return t.BindDescriptor(fromMeta, typ.Value(), meta)
}

// getAttrAsInstance is object.__getattribute__, to which a class's namespace is an ordinary __dict__.
func (typ *Type) getAttrAsInstance(t *Thread, name *Str) (Value, error) {
	if own := typ.Dict().GetStr(name); !own.IsNull() && !typ.typ.Lookup(name).IsDataDescriptor() {
		return own, nil
	}
	return t.GenericGetAttr(typ.Value(), name)
}

//py:slot SetAttr
func (typ *Type) setAttr(t *Thread, name *Str, value Value) error {
	if typ.IsShared() {
		return typ.immutable(t, name)
	}
	if descriptor := typ.typ.Lookup(name); descriptor.IsDataDescriptor() {
		return descriptor.Type().Slots.DescrSet(t, descriptor, typ.Value(), value)
	}
	if name.typ != StrType {
		name = t.NewStr(name.text)
	}
	if !typ.Store(t, t.Intern(name), value) {
		return t.NoAttribute(typ.Value(), name)
	}
	return nil
}

// Store sets an entry of the namespace of a class made at run time, and updates what depends on it.
// A null value deletes the entry; Store reports false if there was none.
//
// A counter kept in a class would void every cache of that class and its subclasses at each step. So a name whose plain
// value keeps changing becomes a variable, which no cache holds.
func (typ *Type) Store(t *Thread, name *Str, value Value) bool {
	const patience, maxVariables = 16, 32
	if isPlainAttribute(value) && isPlainAttribute(typ.dict.GetStr(name)) && !strings.HasPrefix(name.text, "__") {
		if typ.isVariable(name) {
			typ.dict.SetStr(t, name, value)
			return true
		}
		if typ.rebindings = min(typ.rebindings+1, patience); typ.rebindings == patience {
			if typ.variables == nil {
				typ.variables = new([]*Str)
			}
			if len(*typ.variables) < maxVariables {
				*typ.variables = append(*typ.variables, name)
			}
		}
	}
	if !value.IsNull() {
		if typ.dict.FindStr(name) < 0 && typ.dict.isFull() { // most classes get only a few more
			n := int(typ.dict.live)
			typ.dict.resize(t, n+n/4+2)
		}
		typ.dict.SetStr(t, name, value)
	} else if typ.dict.PopStr(name).IsNull() {
		return false
	}
	typ.Modified()
	if sp := specialNamed(name); sp != nil {
		for _, member := range typ.family() {
			member.updateSlot(sp)
		}
	}
	return true
}

// SetCollectionKind makes a class and its subclasses match either sequence or mapping patterns.
// It does nothing to a built-in type.
func (typ *Type) SetCollectionKind(kind TypeFlags) {
	if typ.IsShared() || typ.Flags&(FlagSequence|FlagMapping) == kind {
		return
	}
	for _, member := range typ.family() {
		member.Flags = member.Flags&^(FlagSequence|FlagMapping) | kind
	}
	typ.Modified()
}

func (typ *Type) immutable(t *Thread, name *Str) error {
	return t.TypeErrorf("cannot set %s attribute of immutable type '%s'", name.Value(), typ.Name)
}

// checkWritable vets an assignment to one of the attributes that a class cannot do without.
func (typ *Type) checkWritable(t *Thread, name *Str, value Value) error {
	switch {
	case typ.IsShared():
		return typ.immutable(t, name)
	case value.IsNull():
		return t.TypeErrorf("cannot delete '%s' attribute of immutable type '%s'", name, typ.Name)
	}
	return t.Audit("object.__setattr__", typ.Value(), name.Value(), value)
}

// ShortName returns __name__.
func (typ *Type) ShortName() string {
	if typ.static == nil {
		return typ.Name
	}
	return typ.Name[strings.LastIndexByte(typ.Name, '.')+1:]
}

// QualName returns __qualname__.
func (typ *Type) QualName() string {
	if typ.static == nil {
		return typ.labels.qualName.text
	}
	return typ.ShortName()
}

// ModuleName returns __module__, or the empty string if that is not a str.
func (typ *Type) ModuleName() string {
	if typ.static != nil {
		if dot := strings.LastIndexByte(typ.Name, '.'); dot >= 0 {
			return typ.Name[:dot]
		}
		return "builtins"
	}
	if module, ok := AsStr(typ.dict.GetStr(names.__module__).Or(None)); ok {
		return module.text
	}
	return ""
}

// FullName returns the qualified name, after the module unless that is builtins or __main__.
func (typ *Type) FullName() string {
	if module := typ.ModuleName(); module != "" && module != "builtins" && module != "__main__" {
		return module + "." + typ.QualName()
	}
	return typ.QualName()
}

func (typ *Type) reprName() string {
	if module := typ.ModuleName(); module != "" && module != "builtins" {
		return module + "." + typ.QualName()
	}
	return typ.Name
}

//py:slot Repr
func (typ *Type) repr() string { return fmt.Sprintf("<class '%s'>", typ.reprName()) }

func (typ *Type) currentLabels() *typeLabels {
	if typ.static != nil {
		return &typ.staticDicts().labels
	}
	return &typ.labels
}

//py:getter __name__
func (typ *Type) getName() *Str { return typ.currentLabels().name }

//py:getter __qualname__
func (typ *Type) getQualName() *Str { return typ.currentLabels().qualName }

//py:getter __bases__
func (typ *Type) getBases() *Tuple { return typ.currentLabels().bases }

//py:getter __base__
func (typ *Type) getBase() *Type { return typ.base }

//py:getter __mro__
func (typ *Type) getMRO(t *Thread) *Tuple {
	labels := typ.currentLabels()
	if labels.mro == nil && typ.mro != nil {
		labels.mro = t.NewTuple(typeValues(typ.mro)...)
	}
	return labels.mro
}

func (typ *Type) checkLabel(t *Thread, name *Str, value Value) (*Str, error) {
	if err := typ.checkWritable(t, name, value); err != nil {
		return nil, err
	}
	label, ok := AsStr(value)
	if !ok {
		return nil, t.TypeErrorf("can only assign string to %s.%s, not '%s'", typ.Name, name, value.TypeName())
	}
	return label, nil
}

//py:setter __name__
func (typ *Type) setName(t *Thread, value Value) error {
	name, err := typ.checkLabel(t, names.__name__, value)
	if err == nil {
		err = t.checkClassName(name)
	}
	if err == nil {
		typ.Name, typ.labels.name = name.text, name
	}
	return err
}

//py:setter __qualname__
func (typ *Type) setQualName(t *Thread, value Value) error {
	name, err := typ.checkLabel(t, names.__qualname__, value)
	if err == nil {
		typ.labels.qualName = name
	}
	return err
}

// ownEntry returns an entry that is not inherited and that no built-in type has, or raises AttributeError.
func (typ *Type) ownEntry(t *Thread, name *Str) (Value, error) {
	if !typ.IsShared() {
		if v := typ.dict.GetStr(name); !v.IsNull() {
			return v, nil
		}
	}
	return Null, t.Errorf(AttributeError, "%s", name)
}

func (typ *Type) setOwnEntry(t *Thread, name *Str, value Value) error {
	err := typ.checkWritable(t, name, value)
	if err == nil {
		typ.Store(t, name, value)
	}
	return err
}

//py:getter __module__
func (typ *Type) getModule(t *Thread) (Value, error) {
	if typ.IsShared() {
		return t.InternText(typ.ModuleName()).Value(), nil
	}
	return typ.ownEntry(t, names.__module__)
}

//py:setter __module__
func (typ *Type) setModule(t *Thread, value Value) error {
	err := typ.setOwnEntry(t, names.__module__, value)
	if err == nil {
		typ.Store(t, names.__firstlineno__, Null) // it is a line of the old module
	}
	return err
}

//py:getter __doc__
func (typ *Type) getDoc(t *Thread) (Value, error) {
	if typ.IsShared() {
		_, doc := splitDoc("", typ.static.spec.Doc)
		return t.textOrNone(doc), nil
	}
	return t.BindDescriptor(typ.dict.GetStr(names.__doc__).Or(None), Null, typ)
}

//py:setter __doc__
func (typ *Type) setDoc(t *Thread, value Value) error {
	return typ.setOwnEntry(t, names.__doc__, value)
}

//py:getter __type_params__
func (typ *Type) getTypeParams() Value {
	if typ.IsShared() {
		return EmptyTuple.Value()
	}
	return typ.dict.GetStr(names.__type_params__).Or(EmptyTuple.Value())
}

//py:setter __type_params__
func (typ *Type) setTypeParams(t *Thread, value Value) error {
	return typ.setOwnEntry(t, names.__type_params__, value)
}

//py:getter __abstractmethods__
func (typ *Type) getAbstractMethods(t *Thread) (Value, error) {
	return typ.ownEntry(t, names.__abstractmethods__)
}

//py:setter __abstractmethods__
func (typ *Type) setAbstractMethods(t *Thread, value Value) error {
	if typ.IsShared() {
		return typ.immutable(t, names.__abstractmethods__)
	}
	isAbstract, err := t.Truth(value.Or(False))
	if err != nil {
		return err
	}
	if !typ.Store(t, names.__abstractmethods__, value) {
		return t.Errorf(AttributeError, "__abstractmethods__")
	}
	typ.setFlag(FlagAbstract, isAbstract)
	return nil
}

// textSignature finds a class's at the start of its docstring, in the form "Name(a, b)\n--\n\n".
//
//py:getter __text_signature__
func (typ *Type) textSignature(t *Thread) Value {
	switch {
	case typ == ObjectType:
		return t.Text("()")
	case typ == TypeType, typ == RangeType, typ == SliceType, typ == SuperType, typ.IsShared() && typ.HasLayout(BaseException):
		return None // no one signature describes them
	case typ.IsShared():
		signature, _ := splitDoc(typ.static.spec.Signature, typ.static.spec.Doc)
		return t.textOrNone(signature)
	}
	if doc, ok := AsStr(typ.dict.GetStr(names.__doc__).Or(None)); ok {
		if head, _, ok := strings.Cut(doc.text, ")\n--\n\n"); ok && strings.HasPrefix(head, typ.Name+"(") {
			return t.Text(head[len(typ.Name):] + ")")
		}
	}
	return None
}

//py:getter __dict__
func (typ *Type) dictProxy(t *Thread) Value { return t.NewMappingProxy(typ.visibleDict(t).Value()) }

//py:getter __basicsize__
func (typ *Type) basicSize() int { return typ.layout.size + typ.slotCount*ValueSize }

//py:getter __itemsize__
func (typ *Type) itemSize() int {
	switch {
	case typ.HasLayout(BytesType):
		return 1
	case typ.HasLayout(IntType):
		return bits.UintSize / 8
	case typ.hasVariableSize():
		return ValueSize
	}
	return 0
}

// dictOffset is -1, as in CPython, for a __dict__ that has no fixed place.
//
//py:getter __dictoffset__
func (typ *Type) dictOffset() int { return -boolToCount(typ.Has(FlagDict) || typ.native == TypeType) }

//py:getter __weakrefoffset__
func (typ *Type) weakRefOffset() int { return -boolToCount(typ.Has(FlagWeakRef)) }

// cFlags answers with the bits of CPython's tp_flags, which copyreg and inspect read.
//
//py:getter __flags__
func (typ *Type) cFlags() int {
	flags := 0
	for bit, isSet := range [...]bool{
		3:  typ.Has(FlagWeakRef) && !typ.builtInBase().Has(FlagWeakRef),
		4:  typ.Has(FlagDict) && !typ.builtInBase().Has(FlagDict),
		5:  typ.Has(FlagSequence),
		6:  typ.Has(FlagMapping),
		7:  typ.Slots.New == nil,
		8:  typ.IsShared(),
		9:  !typ.IsShared(),
		10: typ.Has(FlagSubclassable),
		12: typ.mro != nil,
		14: !typ.IsShared() || typ.layout.walk != nil,
		17: typ.Has(FlagMethodDescriptor),
		20: typ.Has(FlagAbstract),
		22: typ.Has(FlagMatchSelf),
		24: typ.HasLayout(IntType),
		25: typ.HasLayout(ListType),
		26: typ.HasLayout(TupleType),
		27: typ.HasLayout(BytesType),
		28: typ.HasLayout(StrType),
		29: typ.HasLayout(DictType),
		30: typ.HasLayout(BaseException),
		31: typ.HasLayout(TypeType),
	} {
		flags |= boolToCount(isSet) << bit
	}
	return flags
}

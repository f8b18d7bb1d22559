package object

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

//py:slot Call
func (typ *Type) call(t *Thread, args Args) (Value, error) {
	switch {
	case typ == TypeType && len(args.Positional()) == 1 && len(args.Values) > 1:
		return Null, t.TypeErrorf("type() takes no keyword arguments")
	case typ == TypeType && len(args.Positional()) == 1:
		return args.Values[0].Type().Value(), nil
	case typ == TypeType && len(args.Positional()) != 3:
		return Null, t.TypeErrorf("type() takes 1 or 3 arguments")
	case typ == ListType && args.Keywords == nil && len(args.Values) == 1 && args.Values[0].Type().IsShared():
		l, err := t.ListOf(args.Values[0])
		return valueUnless(l.Value(), err)
	case typ.Slots.New == nil:
		return Null, t.TypeErrorf("cannot create '%s' instances", typ.Name)
	case typ.Slots.Finalize != nil && t.Interp.Heap.IsSweepOwed(): // a native loop that makes these reaches no other checkpoint
		if err := t.Interp.Collector.Checkpoint(t); err != nil {
			return Null, err
		}
	}
	v, err := typ.Slots.New(t, typ, args.Values, args.Keywords)
	if err != nil {
		return Null, err
	}
	if init := v.Type().Slots.Init; init != nil && v.IsA(typ) {
		mark := t.Hold(v)
		err = init(t, v, args.Values, args.Keywords)
		t.Release(mark)
	}
	return valueUnless(v, err)
}

//py:new type(*args, **kwargs)
func typeNew(t *Thread, meta *Type, args Args) (Value, error) {
	positional := args.Positional()
	if len(positional) != 3 {
		return Null, t.TypeErrorf("type.__new__() takes exactly 3 arguments (%d given)", len(positional))
	}
	for i, want := range [...]*Type{StrType, TupleType, DictType} {
		if !positional[i].Type().HasLayout(want) {
			return Null, t.TypeErrorf("type.__new__() argument %d must be %s, not %s", i+1, want.Name, positional[i].TypeName())
		}
	}
	name, bases, namespace := Unchecked[Str](positional[0]), Unchecked[Tuple](positional[1]), Unchecked[Dict](positional[2])
	if err := t.refuseMROEntries(bases.Items); err != nil {
		return Null, err
	}
	winner, err := t.CalculateMetaclass(meta, bases.Items)
	if err != nil {
		return Null, err
	}
	if winner != meta && !winner.Has(flagTypeNew) && winner.Slots.New != nil {
		return winner.Slots.New(t, winner, args.Values, args.Keywords)
	}
	cls, err := t.makeClass(winner, name, bases, namespace, Args{args.Values[3:], args.Keywords})
	if err != nil {
		return Null, err
	}
	return cls.Value(), nil
}

//py:init (*args, **kwargs)
func (*Type) init(t *Thread, args Args) error {
	switch n := len(args.Positional()); {
	case n == 1 && len(args.Values) > 1:
		return t.TypeErrorf("type.__init__() takes no keyword arguments")
	case n != 1 && n != 3:
		return t.TypeErrorf("type.__init__() takes 1 or 3 arguments")
	}
	return nil
}

//py:classmethod type.__prepare__(*args, **kwargs)
//py:doc ($type, name, bases, /, **kwds)
//py:doc --
//py:doc Return the namespace in which the body of a class statement runs.
func typePrepare(t *Thread, _ Value, _ Args) *Dict { return t.NewDict() }

func (t *Thread) refuseMROEntries(bases []Value) error {
	for _, base := range bases {
		if _, ok := AsType(base); ok {
			continue
		}
		switch entries, err := t.LookupAttr(base, names.__mro_entries__); {
		case err != nil:
			return err
		case !entries.IsNull():
			return t.TypeErrorf("type() doesn't support MRO entry resolution; use types.new_class()")
		}
	}
	return nil
}

// CalculateMetaclass returns the most derived among meta and the classes of bases.
func (t *Thread) CalculateMetaclass(meta *Type, bases []Value) (*Type, error) {
	for _, base := range bases {
		switch candidate := base.Type(); {
		case meta.IsSubtype(candidate):
		case candidate.IsSubtype(meta):
			meta = candidate
		default:
			return nil, t.TypeErrorf("metaclass conflict: the metaclass of a derived class " +
				"must be a (non-strict) subclass of the metaclasses of all its bases")
		}
	}
	return meta, nil
}

// NewClass is type.__new__(meta, name, bases, namespace). It calls neither __new__ nor __init__ of a metaclass.
func (t *Thread) NewClass(meta *Type, name *Str, bases *Tuple, namespace *Dict) (*Type, error) {
	meta, err := t.CalculateMetaclass(meta, bases.Items)
	if err != nil {
		return nil, err
	}
	return t.makeClass(meta, name, bases, namespace, Args{})
}

// makeClass passes keywords on to __init_subclass__.
func (t *Thread) makeClass(meta *Type, name *Str, bases *Tuple, namespace *Dict, keywords Args) (*Type, error) {
	if !meta.HasLayout(TypeType) {
		return nil, t.TypeErrorf("bases must be types")
	}
	if err := t.checkClassName(name); err != nil {
		return nil, err
	}
	dict, err := t.copyNamespace(namespace)
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(dict.Value(), name.Value(), bases.Value()))
	// Reading __slots__ can run Python code, so it comes before anything is derived from the bases.
	declared, err := t.readSlots(name.text, dict)
	if err != nil {
		return nil, err
	}
	cls, err := t.allocateClass(meta, name, bases, dict)
	if err != nil {
		return nil, err
	}
	t.Hold(cls.Value())
	if err := cls.layOut(t, declared); err != nil {
		return nil, err
	}
	if err := cls.completeNamespace(t); err != nil {
		return nil, err
	}
	if err := cls.link(t); err != nil {
		return nil, err
	}
	if err := cls.announceNames(t); err != nil {
		return nil, err
	}
	return cls, cls.announceToBases(t, keywords)
}

func (t *Thread) checkClassName(name *Str) error {
	if strings.IndexByte(name.text, 0) >= 0 {
		return t.ValueErrorf("type name must not contain null characters")
	}
	return t.checkEncodable(name)
}

// checkEncodable raises UnicodeEncodeError for a lone surrogate.
func (t *Thread) checkEncodable(s *Str) error {
	if !s.IsASCII() {
		for _, r := range wtf8.Runes(s.text) {
			if wtf8.IsSurrogate(r) {
				_, err := t.CallMethod(t.Text(s.text), names.encode)
				return err
			}
		}
	}
	return nil
}

// copyNamespace respects the order of a subclass of dict, such as OrderedDict.
func (t *Thread) copyNamespace(namespace *Dict) (*Dict, error) {
	if namespace.typ.Lookup(names.__iter__) == DictType.Lookup(names.__iter__) {
		return namespace.copyWithRoom(t, 3), nil // for __dict__, __weakref__ and __doc__
	}
	dict := t.NewDict()
	defer t.Release(t.Hold(dict.Value()))
	return dict, dict.Merge(t, namespace.Value())
}

// allocateClass returns a class that is laid out and behaves like its base, and has no MRO yet.
func (t *Thread) allocateClass(meta *Type, name *Str, bases *Tuple, dict *Dict) (*Type, error) {
	if len(bases.Items) == 0 {
		bases = t.NewTuple(ObjectType.Value())
	}
	baseTypes, base, err := t.chooseBase(bases.Items)
	if err != nil {
		return nil, err
	}
	cls := New[Type](t, meta)
	cls.interp, cls.version = t.Interp, t.Interp.nextVersion()
	cls.serial = cls.version
	cls.Name, cls.dict, cls.labels = name.text, dict, typeLabels{name: name, qualName: name, bases: bases}
	cls.base, cls.bases = base, baseTypes
	cls.native, cls.layout, cls.slotCount, cls.slotHint = base.native, base.layout, base.slotCount, base.slotCount
	cls.Slots = base.Slots
	cls.Flags = FlagSubclassable | base.Flags&(inheritedFlags|flagObjectNew|flagTypeNew|flagTypeCall|flagTypeGetAttr)
	return cls, nil
}

// completeNamespace adds the entries that every class has, and takes out those meant for type.__new__.
func (typ *Type) completeNamespace(t *Thread) error {
	dict := typ.dict
	if globals := t.Globals(); globals != nil && dict.GetStr(names.__module__).IsNull() {
		if module := globals.GetStr(names.__name__); !module.IsNull() {
			dict.SetStr(t, names.__module__, module)
		}
	}
	if v := dict.PopStr(names.__qualname__); !v.IsNull() {
		qualName, ok := AsStr(v)
		if !ok {
			return t.TypeErrorf("type __qualname__ must be a str, not %s", v.TypeName())
		}
		typ.labels.qualName = qualName
	}
	if err := typ.fillCell(t, names.__classcell__, typ.Value()); err != nil {
		return err
	}
	if err := typ.fillCell(t, names.__classdictcell__, dict.Value()); err != nil {
		return err
	}
	typ.describeMembers(t)
	if doc := dict.GetStr(names.__doc__); doc.IsNull() {
		dict.SetStr(t, names.__doc__, None)
	} else if text, ok := AsStr(doc); ok {
		if err := t.checkEncodable(text); err != nil {
			return err
		}
	}
	if !dict.GetStr(names.__eq__).IsNull() && dict.GetStr(names.__hash__).IsNull() {
		dict.SetStr(t, names.__hash__, None)
	}
	typ.decorateImplicitly(t, names.__new__, (*Thread).NewStaticMethod)
	typ.decorateImplicitly(t, names.__init_subclass__, (*Thread).NewClassMethod)
	typ.decorateImplicitly(t, names.__class_getitem__, (*Thread).NewClassMethod)
	return nil
}

func (typ *Type) decorateImplicitly(t *Thread, name *Str, decorate func(*Thread, Value) Value) {
	if fn := typ.dict.GetStr(name); !fn.IsNull() && !fn.IsShared() && fn.Type().Has(FlagMethodDescriptor) {
		typ.dict.SetStr(t, name, decorate(t, fn))
	}
}

func (typ *Type) fillCell(t *Thread, name *Str, contents Value) error {
	v := typ.dict.PopStr(name)
	if v.IsNull() {
		return nil
	}
	cell, ok := AsCell(v)
	if !ok {
		return t.TypeErrorf("%s must be a nonlocal cell, not %s", name, v.Type().Value())
	}
	cell.Contents = contents
	return nil
}

// link gives a new class its ancestors, and what it inherits from them.
func (typ *Type) link(t *Thread) error {
	if err := typ.computeMRO(t); err != nil {
		return err
	}
	typ.inheritSlots()
	for _, ancestor := range typ.mro {
		if kind := ancestor.Flags & (FlagSequence | FlagMapping); ancestor != typ && kind != 0 {
			typ.Flags = typ.Flags&^(FlagSequence|FlagMapping) | kind
			break
		}
	}
	if typ.Has(flagCustomMRO) {
		typ.leaveBases() // mro() may have assigned __bases__
	}
	typ.joinBases()
	t.Interp.classes = append(t.Interp.classes, typ)
	return nil
}

// announceNames calls __set_name__ on the values of a new class's namespace.
func (typ *Type) announceNames(t *Thread) error {
	mark := t.Hold()
	defer t.Release(mark)
	hasOddKey := false
	for key, value := range typ.dict.All() {
		hasOddKey = hasOddKey || !key.Type().HasLayout(StrType)
		typ.adoptNativeMethod(value)
		if !value.Type().Lookup(names.__set_name__).IsNull() {
			t.Hold(key, value)
		}
	}
	pairs := t.heldSince(mark)
	if hasOddKey {
		if err := t.Warn(RuntimeWarning, "non-string key in the __dict__ of class %s", typ.Name); err != nil {
			return err
		}
	}
	for pair := range slices.Chunk(pairs, 2) {
		key, value := pair[0], pair[1]
		if _, err := t.CallSpecial(value, names.__set_name__, typ.Value(), key); err != nil {
			exc := t.Exception(err)
			t.Hold(exc.Value())
			note, err := t.Sprintf("Error calling __set_name__ on '%s' instance %s in '%s'", value.TypeName(), key, typ.Name)
			if err != nil {
				return err
			}
			t.AddNote(exc, note)
			return exc
		}
	}
	return nil
}

// adoptNativeMethod gives a native method the qualified name that a def statement would have.
func (typ *Type) adoptNativeMethod(v Value) {
	if v.Is(ClassMethodType) || v.Is(StaticMethodType) {
		v = decoratorWrapped(v)
	}
	if v.Is(nativeMethodType) && Unchecked[nativeMethod](v).owner == nil {
		Unchecked[nativeMethod](v).owner = typ
	}
}

// announceToBases calls __init_subclass__.
func (typ *Type) announceToBases(t *Thread, keywords Args) error {
	if len(keywords.Values) == 0 && searchAfter(typ, typ, names.__init_subclass__) == ObjectType.Lookup(names.__init_subclass__) {
		return nil
	}
	hook, err := t.SuperAttr(typ, typ.Value(), names.__init_subclass__)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(hook))
	_, err = t.CallVector(hook, keywords.Values, keywords.Keywords)
	return err
}

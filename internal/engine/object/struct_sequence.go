package object

import "slices"

// structSequence is a tuple whose items also have names, and which may have further fields that
// are only attributes. Its type is only the template from which NewStructSequence makes others.
//
//py:type structseq base=TupleType
type structSequence struct {
	Tuple
	fields []Value // starts with Items
}

// NewStructSequence defines a type of named tuples. It must be called during package initialisation.
// The first visible fields are the tuple's items; those of them that have no name are "".
func NewStructSequence(name string, fields []string, visible int) *Type {
	spec := *structSequenceType.static.spec
	spec.Name, spec.Signature, spec.Getters = name, "(iterable=(), /)", make([]GetterDef, 0, len(fields))
	for i, field := range fields {
		if field != "" {
			get := func(_ *Thread, self Value) (Value, error) { return Unchecked[structSequence](self).fields[i], nil }
			spec.Getters = append(spec.Getters, GetterDef{Name: field, Get: get, IsField: true})
		}
	}
	spec.Attributes = func(add func(string, Value)) {
		var positional []Value
		for _, field := range fields[:visible] {
			if field != "" {
				positional = append(positional, SharedStr(field).Value())
			}
		}
		add("n_sequence_fields", Int(visible))
		add("n_fields", Int(len(fields)))
		add("n_unnamed_fields", Int(visible-len(positional)))
		add("__match_args__", SharedTuple(positional...).Value())
	}
	return new(Type).Define(&spec, TupleType)
}

// structShape returns how many fields a struct sequence type has, how many are items, and how
// many of those have no name.
func (typ *Type) structShape() (total, visible, unnamed int) {
	count := func(name *Str) int { return int(typ.native.Lookup(name).SmallInt()) }
	return count(names.n_fields), count(names.n_sequence_fields), count(names.n_unnamed_fields)
}

func (s *structSequence) fill(typ *Type, values []Value) {
	total, visible, _ := typ.structShape()
	s.fields = make([]Value, total)
	for i := copy(s.fields, values); i < total; i++ {
		s.fields[i] = None
	}
	s.Items = s.fields[:visible:visible]
}

// NewStructSequence returns an instance of a type from NewStructSequence. Omitted fields are None.
func (t *Thread) NewStructSequence(typ *Type, fields ...Value) Value {
	s := New[structSequence](t, typ)
	s.fill(typ, fields)
	t.Charge(SliceSize(s.fields))
	return s.Value()
}

// SharedStructSequence is NewStructSequence for a value that every interpreter may see.
func SharedStructSequence(typ *Type, fields ...Value) Value {
	s := &structSequence{Tuple: Tuple{Header: SharedHeader(typ)}}
	s.fill(typ, fields)
	return s.Value()
}

// StructFields returns all the fields of v, which must be a struct sequence.
func StructFields(v Value) []Value { return Unchecked[structSequence](v).fields }

//py:new structseq(sequence, dict=?)
func structSequenceNew(t *Thread, cls *Type, sequence, extra Value) (Value, error) {
	if cls.native == structSequenceType {
		return Null, t.TypeErrorf("cannot create '%s' instances", cls.Name)
	}
	if !sequence.IsIterable() {
		return Null, t.TypeErrorf("constructor requires a sequence")
	}
	given, err := t.TupleOf(sequence)
	if err != nil {
		return Null, err
	}
	total, visible, _ := cls.structShape()
	switch n := len(given.Items); {
	case n != total && total == visible:
		return Null, t.TypeErrorf("%s() takes a %d-sequence (%d-sequence given)", cls.Name, total, n)
	case n < visible:
		return Null, t.TypeErrorf("%s() takes an at least %d-sequence (%d-sequence given)", cls.Name, visible, n)
	case n > total:
		return Null, t.TypeErrorf("%s() takes an at most %d-sequence (%d-sequence given)", cls.Name, total, n)
	}
	result := t.NewStructSequence(cls, given.Items...)
	if extra.IsNull() {
		return result, nil
	}
	named, ok := AsDict(extra)
	if !ok {
		return Null, t.TypeErrorf("%s() takes a dict as second arg, if any", cls.Name)
	}
	if Unchecked[structSequence](result).setNamed(len(given.Items), named) != nil {
		return Null, t.TypeErrorf("%s() got duplicate or unexpected field name(s)", cls.Name)
	}
	return result, nil
}

// namedFields describes the fields that have names. They line up with the end of s.fields.
func (s *structSequence) namedFields() []GetterDef { return s.typ.native.static.spec.Getters }

// setNamed sets fields, from the one at first on, and returns the names that match none of those.
func (s *structSequence) setNamed(first int, values *Dict) (unknown []Value) {
	named := s.namedFields()
	for key, value := range values.All() {
		name, ok := AsStr(key)
		i := slices.IndexFunc(named, func(field GetterDef) bool { return ok && field.Name == name.text })
		if at := i + len(s.fields) - len(named); i >= 0 && at >= first {
			s.fields[at] = value
		} else {
			unknown = append(unknown, key)
		}
	}
	return unknown
}

//py:slot Repr
func (s *structSequence) repr(t *Thread) (Value, error) {
	w, comma := t.NewReprWriter(s.typ.Name+"("), ""
	for i, item := range s.Items {
		w.Write(comma+s.namedFields()[i].Name+"=", item)
		comma = ", "
	}
	return w.Finish(")")
}

//py:method __reduce__()
func (s *structSequence) reduce(t *Thread) Value {
	named, hidden := s.namedFields(), s.fields[len(s.Items):]
	extra := t.NewDictSized(len(hidden))
	for i, field := range named[len(named)-len(hidden):] {
		extra.SetStr(t, t.InternText(field.Name), hidden[i])
	}
	return t.Pack(s.typ.Value(), t.Pack(t.Pack(s.Items...), extra.Value()))
}

//py:method __replace__(**changes)
func (s *structSequence) replace(t *Thread, changes *Dict) (Value, error) {
	if _, _, unnamed := s.typ.structShape(); unnamed > 0 {
		return Null, t.TypeErrorf("__replace__() is not supported for %s because it has unnamed field(s)", s.typ.Name)
	}
	result := t.NewStructSequence(s.typ, s.fields...)
	if changes == nil {
		return result, nil
	}
	if unknown := Unchecked[structSequence](result).setNamed(0, changes); unknown != nil {
		return Null, t.TypeErrorf("got unexpected field name(s): %s", t.NewList(unknown).Value())
	}
	return result, nil
}

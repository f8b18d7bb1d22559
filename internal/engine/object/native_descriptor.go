package object

import "fmt"

// MethodDescriptor is an unbound method of a native type.
//
//py:type method_descriptor method
type MethodDescriptor struct {
	Header
	Owner *Type    `py:"__objclass__"`
	Def   *FuncDef `walk:"shared" copy:"shared"`
}

// classMethodDescriptor is an unbound class method of a native type.
//
//py:type classmethod_descriptor
type classMethodDescriptor struct {
	Header
	owner *Type    `py:"__objclass__"`
	def   *FuncDef `walk:"shared" copy:"shared"`
}

// GetterDescriptor is a computed attribute of a native type.
//
//py:type getset_descriptor
type GetterDescriptor struct {
	Header
	Owner *Type      `py:"__objclass__"`
	Def   *GetterDef `walk:"shared" copy:"shared"`
}

// SlotDescriptor is one name of a class's __slots__, or a field of a native type.
//
//py:type member_descriptor
type SlotDescriptor struct {
	Header
	Owner *Type      `py:"__objclass__"`
	Name  *Str       `py:"__name__"`
	Index int        // in the Attrs of an instance of Owner; -1 for a field
	Field *GetterDef `walk:"shared" copy:"shared"` // nil unless it is a field
}

// describeMethod returns what stands for def in the namespace of the built-in type.
func (typ *Type) describeMethod(def *FuncDef) Value {
	switch def.Kind {
	case KindClassMethod:
		return (&classMethodDescriptor{SharedHeader(classMethodDescriptorType), typ, def}).Value()
	case KindStaticMethod:
		return (&Builtin{Header: SharedHeader(BuiltinType), Def: def, Self: typ.Value()}).Value()
	}
	return (&MethodDescriptor{SharedHeader(MethodDescriptorType), typ, def}).Value()
}

// describeGetter is describeMethod for an attribute.
func (typ *Type) describeGetter(def *GetterDef) Value {
	if def.IsField {
		return (&SlotDescriptor{SharedHeader(SlotDescriptorType), typ, SharedStr(def.Name), -1, def}).Value()
	}
	return (&GetterDescriptor{SharedHeader(GetterDescriptorType), typ, def}).Value()
}

func (t *Thread) misappliedDescriptor(name string, owner *Type, instance Value) error {
	return t.TypeErrorf("descriptor '%s' for '%s' objects doesn't apply to a '%s' object", name, owner.Name, instance.TypeName())
}

// reduceToAttribute pickles an object as getattr(holder, name).
func (t *Thread) reduceToAttribute(holder, name Value) (Value, error) {
	getattr, err := t.ImportAttr("builtins", names.getattr)
	if err != nil {
		return Null, err
	}
	return t.Pack(getattr, t.Pack(holder, name)), nil
}

//py:slot DescrGet
func (d *MethodDescriptor) get(t *Thread, instance Value, _ *Type) (Value, error) {
	switch {
	case instance.IsNull():
		return d.Value(), nil
	case !instance.Type().Extends(d.Owner):
		return Null, t.misappliedDescriptor(d.Def.Name, d.Owner, instance)
	}
	return t.NewBuiltin(d.Def, instance).Value(), nil
}

//py:slot Call
func (d *MethodDescriptor) call(t *Thread, args Args) (Value, error) {
	if len(args.Positional()) == 0 {
		return Null, t.TypeErrorf("unbound method %s() needs an argument", d.qualName())
	}
	self := args.Values[0]
	if !self.Type().Extends(d.Owner) {
		return Null, t.misappliedDescriptor(d.Def.Name, d.Owner, self)
	}
	return d.Def.Call(t, self, args.Values[1:], args.Keywords)
}

//py:slot Repr
func (d *MethodDescriptor) repr() string {
	return fmt.Sprintf("<method '%s' of '%s' objects>", d.Def.Name, d.Owner.Name)
}

//py:getter __name__
func (d *MethodDescriptor) name() string { return d.Def.Name }

//py:getter __qualname__
func (d *MethodDescriptor) qualName() string { return d.Owner.QualName() + "." + d.Def.Name }

//py:getter __doc__
func (d *MethodDescriptor) doc(t *Thread) Value { return t.textOrNone(d.Def.docString()) }

//py:getter __text_signature__
func (d *MethodDescriptor) signature(t *Thread) Value { return t.textOrNone(d.Def.textSignature()) }

//py:method __reduce__()
func (d *MethodDescriptor) reduce(t *Thread) (Value, error) {
	return t.reduceToAttribute(d.Owner.Value(), t.Text(d.Def.Name))
}

func (d *classMethodDescriptor) check(t *Thread, cls *Type) error {
	if !cls.Extends(d.owner) {
		return t.TypeErrorf("descriptor '%s' requires a subtype of '%s' but received '%s'", d.def.Name, d.owner.Name, cls.Name)
	}
	return nil
}

//py:slot DescrGet
func (d *classMethodDescriptor) get(t *Thread, _ Value, cls *Type) (Value, error) {
	return valueUnless(t.NewBuiltin(d.def, cls.Value()).Value(), d.check(t, cls))
}

//py:slot Call
func (d *classMethodDescriptor) call(t *Thread, args Args) (Value, error) {
	if len(args.Positional()) == 0 {
		return Null, t.TypeErrorf("descriptor '%s' of '%s' object needs an argument", d.def.Name, d.owner.Name)
	}
	cls, ok := AsType(args.Values[0])
	if !ok {
		return Null, t.TypeErrorf("descriptor '%s' for type '%s' needs a type, not a '%s' as arg 2",
			d.def.Name, d.owner.Name, args.Values[0].TypeName())
	}
	if err := d.check(t, cls); err != nil {
		return Null, err
	}
	return d.def.Call(t, cls.Value(), args.Values[1:], args.Keywords)
}

//py:slot Repr
func (d *classMethodDescriptor) repr() string {
	return fmt.Sprintf("<method '%s' of '%s' objects>", d.def.Name, d.owner.Name)
}

//py:getter __name__
func (d *classMethodDescriptor) name() string { return d.def.Name }

//py:getter __qualname__
func (d *classMethodDescriptor) qualName() string { return d.owner.QualName() + "." + d.def.Name }

//py:getter __doc__
func (d *classMethodDescriptor) doc(t *Thread) Value { return t.textOrNone(d.def.docString()) }

//py:getter __text_signature__
func (d *classMethodDescriptor) signature(t *Thread) Value {
	return t.textOrNone(d.def.textSignature())
}

//py:slot DescrGet
func (d *GetterDescriptor) get(t *Thread, instance Value, _ *Type) (Value, error) {
	switch {
	case instance.IsNull():
		return d.Value(), nil
	case !instance.Type().Extends(d.Owner):
		return Null, t.misappliedDescriptor(d.Def.Name, d.Owner, instance)
	case d.Def.Get == nil:
		return Null, t.Errorf(AttributeError, "attribute '%s' of '%s' objects is not readable", d.Def.Name, d.Owner.Name)
	}
	return d.Def.Get(t, instance)
}

//py:slot DescrSet
func (d *GetterDescriptor) set(t *Thread, instance, value Value) error {
	switch {
	case !instance.Type().Extends(d.Owner):
		return t.misappliedDescriptor(d.Def.Name, d.Owner, instance)
	case d.Def.Set == nil:
		return t.Errorf(AttributeError, "attribute '%s' of '%s' objects is not writable", d.Def.Name, d.Owner.Name)
	}
	return d.Def.Set(t, instance, value)
}

//py:slot Repr
func (d *GetterDescriptor) repr() string {
	return fmt.Sprintf("<attribute '%s' of '%s' objects>", d.Def.Name, d.Owner.Name)
}

//py:getter __name__
func (d *GetterDescriptor) name() string { return d.Def.Name }

//py:getter __qualname__
func (d *GetterDescriptor) qualName() string { return d.Owner.QualName() + "." + d.Def.Name }

//py:getter __doc__
func (d *GetterDescriptor) doc(t *Thread) Value { return t.textOrNone(d.Def.Doc) }

// IsSlotOf reports whether d is a __slots__ member that instances of typ have, at d.Index.
func (d *SlotDescriptor) IsSlotOf(typ *Type) bool {
	return d.Field == nil && d.Index < typ.slotCount && typ.IsSubtype(d.Owner)
}

func (d *SlotDescriptor) isFieldOf(typ *Type) bool { return d.Field != nil && typ.Extends(d.Owner) }

//py:slot DescrGet
func (d *SlotDescriptor) get(t *Thread, instance Value, _ *Type) (Value, error) {
	switch {
	case instance.IsNull():
		return d.Value(), nil
	case d.isFieldOf(instance.Type()):
		return d.Field.Get(t, instance)
	case !d.IsSlotOf(instance.Type()):
		return Null, t.misappliedDescriptor(d.Name.text, d.Owner, instance)
	}
	if v := *instance.Attrs().Slot(d.Index); !v.IsNull() {
		return v, nil
	}
	return Null, t.AttributeErrorf(instance, d.Name, "'%s' object has no attribute '%s'", instance.Type().FullName(), d.Name)
}

//py:slot DescrSet
func (d *SlotDescriptor) set(t *Thread, instance, value Value) error {
	switch isField := d.isFieldOf(instance.Type()); {
	case isField && d.Field.Set == nil:
		return t.Errorf(AttributeError, "readonly attribute")
	case isField:
		return d.Field.Set(t, instance, value)
	case !d.IsSlotOf(instance.Type()):
		return t.misappliedDescriptor(d.Name.text, d.Owner, instance)
	}
	slot := instance.Attrs().Slot(d.Index)
	if value.IsNull() && slot.IsNull() {
		return t.Errorf(AttributeError, "%s", d.Name)
	}
	*slot = value
	return nil
}

//py:slot Repr
func (d *SlotDescriptor) repr() string {
	return fmt.Sprintf("<member '%s' of '%s' objects>", d.Name, d.Owner.Name)
}

//py:getter __qualname__
func (d *SlotDescriptor) qualName() string { return d.Owner.QualName() + "." + d.Name.text }

//py:getter __doc__
func (d *SlotDescriptor) doc(t *Thread) Value {
	if d.Field == nil {
		return None
	}
	return t.textOrNone(d.Field.Doc)
}

//py:method __reduce__()
func (d *SlotDescriptor) reduce(t *Thread) (Value, error) {
	return t.reduceToAttribute(d.Owner.Value(), d.Name.Value())
}

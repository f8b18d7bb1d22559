package object

import (
	"fmt"
	"strings"
)

// slotWrapper is a special method of a built-in type, which calls the type's slot.
//
//py:type wrapper_descriptor method
type slotWrapper struct {
	Header
	owner   *Type    `py:"__objclass__"`
	special *special `walk:"shared" copy:"shared"`
	index   int      // in special.methods
}

// boundSlot is a slotWrapper bound to an instance.
//
//py:type method-wrapper
type boundSlot struct {
	Header
	wrapper *slotWrapper
	self    Value `py:"__self__"`
}

// addSlotWrappers adds a special method for each of own, the slots that the built-in type defines itself.
func (typ *Type) addSlotWrappers(own *Slots, add func(string, Value)) {
	all := specials()
	for i := range all {
		sp := &all[i]
		for index, name := range sp.methods {
			// The generic behaviour, which a nil slot stands for, is object's.
			isGeneric := typ == ObjectType && (sp.slot == slotInit || sp.slot == slotSetAttr || name == names.__getattribute__)
			switch {
			case sp.slot == slotHash && typ.Slots.Hash == nil && own.Compare != nil:
				add(name.text, None)
			case !isGeneric && !own.provides(sp, index):
			case sp.slot == slotNew:
				add(name.text, newConstructor(typ))
			default:
				add(name.text, (&slotWrapper{SharedHeader(slotWrapperType), typ, sp, index}).Value())
			}
		}
	}
}

//py:getter __name__
func (w *slotWrapper) name() *Str { return w.special.methods[w.index] }

//py:getter __qualname__
func (w *slotWrapper) qualName() string { return w.owner.QualName() + "." + w.name().text }

//py:getter __doc__
func (w *slotWrapper) doc() string {
	switch sp := w.special; {
	case sp.slot == slotInit:
		return "Initialize self.  See help(type(self)) for accurate signature."
	case sp.slot == slotIter, sp.slot == slotNext:
		return fmt.Sprintf("Implement %s(self).", strings.Trim(w.name().text, "_"))
	case sp.slot == slotCompare:
		return fmt.Sprintf("Return self%svalue.", CompareOp(w.index))
	case sp.slot == slotInPlace:
		return fmt.Sprintf("Return self%svalue.", binaryOps[sp.op].inPlaceSymbol)
	case sp.slot == slotBinary && sp.op != OpPow && sp.op != OpDivMod:
		return fmt.Sprintf([...]string{"Return self%svalue.", "Return value%sself."}[w.index], binaryOps[sp.op].symbol)
	}
	return fmt.Sprintf("Implement the special method %s.", w.name())
}

//py:getter __text_signature__
func (w *slotWrapper) signature() string {
	params, _, _ := w.parameters()
	if w.takesAnything() {
		return "($self, /, *args, **kwargs)"
	}
	return "($self" + params + ", /)"
}

func (w *slotWrapper) takesAnything() bool {
	return w.special.slot == slotInit || w.special.slot == slotCall
}

// parameters spells those after self, and says how many arguments they take.
func (w *slotWrapper) parameters() (spelling string, least, most int) {
	switch sp := w.special; sp.slot {
	case slotGetAttr:
		return ", name", 1, 1
	case slotSetAttr:
		return [...]string{", name, value", ", name"}[w.index], 2 - w.index, 2 - w.index
	case slotDescrSet:
		return [...]string{", instance, value", ", instance"}[w.index], 2 - w.index, 2 - w.index
	case slotDescrGet:
		return ", instance, owner=None", 1, 2
	case slotGetItem, slotDelItem, slotContains:
		return ", key", 1, 1
	case slotSetItem:
		return ", key, value", 2, 2
	case slotBuffer:
		return ", flags", 1, 1
	case slotBinary, slotInPlace, slotCompare:
		if sp.slot == slotBinary && sp.op == OpPow {
			return ", value, mod=None", 1, 2
		}
		return ", value", 1, 1
	}
	return "", 0, 0
}

//py:slot Repr
func (w *slotWrapper) repr() string {
	return fmt.Sprintf("<slot wrapper '%s' of '%s' objects>", w.name(), w.owner.Name)
}

//py:method __reduce__()
func (w *slotWrapper) reduce(t *Thread) (Value, error) {
	return t.reduceToAttribute(w.owner.Value(), w.name().Value())
}

//py:slot DescrGet
func (w *slotWrapper) get(t *Thread, instance Value, _ *Type) (Value, error) {
	switch {
	case instance.IsNull():
		return w.Value(), nil
	case !instance.Type().Extends(w.owner):
		return Null, t.misappliedDescriptor(w.name().text, w.owner, instance)
	}
	return (&boundSlot{t.Header(boundSlotType), w, instance}).Value(), nil
}

//py:slot Call
func (w *slotWrapper) call(t *Thread, args Args) (Value, error) {
	if len(args.Positional()) == 0 {
		return Null, t.TypeErrorf("descriptor '%s' of '%s' object needs an argument", w.name(), w.owner.Name)
	}
	self := args.Values[0]
	if !self.Type().Extends(w.owner) {
		return Null, t.TypeErrorf("descriptor '%s' requires a '%s' object but received a '%s'", w.name(), w.owner.Name, self.TypeName())
	}
	return w.invoke(t, self, args.Values[1:], args.Keywords)
}

func (w *slotWrapper) checkArguments(t *Thread, args []Value, keywords *Tuple) error {
	_, least, most := w.parameters()
	switch n := len(args); {
	case keywords != nil && len(keywords.Items) > 0:
		return t.TypeErrorf("wrapper %s() takes no keyword arguments", w.name())
	case least <= n && n <= most:
		return nil
	case least != most && w.special.slot == slotBinary:
		return t.TypeErrorf("expected %d or %d arguments, got %d", least, most, n)
	case least != most && n < least:
		return t.TypeErrorf("%s expected at least %s, got %d", w.name(), Plural(least, "argument"), n)
	case least != most:
		return t.TypeErrorf("%s expected at most %s, got %d", w.name(), Plural(most, "argument"), n)
	case least == 2:
		return t.TypeErrorf("%s expected 2 arguments, got %d", w.name(), n)
	default:
		return t.TypeErrorf("expected %s, got %d", Plural(least, "argument"), n)
	}
}

// invoke calls the slot for self, which is an instance of the owner.
func (w *slotWrapper) invoke(t *Thread, self Value, args []Value, keywords *Tuple) (Value, error) {
	if !w.takesAnything() {
		if err := w.checkArguments(t, args, keywords); err != nil {
			return Null, err
		}
	}
	s := &w.owner.Slots
	switch id := w.special.slot; id {
	case slotInit:
		if s.Init == nil {
			return noneUnless(objectInit(t, self, args))
		}
		return noneUnless(s.Init(t, self, args, keywords))
	case slotCall:
		if err := t.Enter(); err != nil { // self can be another wrapper
			return Null, err
		}
		result, err := s.Call(t, self, args, keywords)
		t.Leave()
		return result, err
	case slotFinalize:
		return noneUnless(s.Finalize(t, self))
	case slotGetAttr:
		return w.getAttr(t, self, args[0])
	case slotSetAttr:
		return noneUnless(w.setAttr(t, self, args[0], secondOrNull(args)))
	case slotDescrGet:
		return w.descrGet(t, self, args[0], secondOrNull(args))
	case slotDescrSet:
		return noneUnless(s.DescrSet(t, self, args[0], secondOrNull(args)))
	case slotHash:
		hash, err := s.Hash(t, self)
		return valueUnless(Int(hash), err)
	case slotCompare:
		return s.Compare(t, self, args[0], CompareOp(w.index))
	case slotBool:
		truth, err := s.Bool(t, self)
		return valueUnless(Bool(truth), err)
	case slotLen:
		n, err := s.Len(t, self)
		return valueUnless(Int(n), err)
	case slotGetItem:
		return s.GetItem(t, self, args[0])
	case slotSetItem:
		return noneUnless(s.SetItem(t, self, args[0], args[1]))
	case slotDelItem:
		return noneUnless(s.DelItem(t, self, args[0]))
	case slotContains:
		found, err := s.Contains(t, self, args[0])
		return valueUnless(Bool(found), err)
	case slotBuffer:
		return t.callBufferSlot(s.Buffer, self, args[0])
	case slotBinary:
		return w.binary(t, self, args[0], secondOrNull(args))
	case slotInPlace:
		return w.operate(t, s.InPlace[w.special.op], s.InPlaceConcat, s.InPlaceRepeat, self, args[0])
	case slotNext:
		item, err := s.Next(t, self)
		if item.IsNull() && err == nil {
			return Null, t.Raise(t.NewException(StopIteration))
		}
		return item, err
	default:
		return (*s.unary(id))(t, self)
	}
}

func valueUnless(v Value, err error) (Value, error) {
	if err != nil {
		return Null, err
	}
	return v, nil
}

func noneUnless(err error) (Value, error) { return valueUnless(None, err) }

func secondOrNull(args []Value) Value {
	if len(args) < 2 {
		return Null
	}
	return args[1]
}

// AttrName checks that v can be the name of an attribute.
func (t *Thread) AttrName(v Value) (*Str, error) {
	name, ok := AsStr(v)
	if !ok {
		return nil, t.TypeErrorf("attribute name must be string, not '%s'", v.TypeName())
	}
	return name, nil
}

func (w *slotWrapper) getAttr(t *Thread, self, key Value) (Value, error) {
	name, err := t.AttrName(key)
	if err != nil {
		return Null, err
	}
	var v Value
	s := &w.owner.Slots
	if s.GetAttr != nil {
		v, err = s.GetAttr(t, self, name)
	} else if cls, ok := AsType(self); ok {
		v, err = cls.getAttrAsInstance(t, name)
	} else {
		v, err = t.GenericGetAttr(self, name)
	}
	if s.GetAttrFallback != nil && isMissingAttr(v, err) {
		v, err = s.GetAttrFallback(t, self, name)
	}
	switch {
	case !v.IsNull() || err != nil:
		return v, err
	case w.owner == ObjectType:
		return Null, t.AttributeErrorf(self, name, "'%s' object has no attribute '%s'", self.TypeName(), name)
	}
	return Null, t.NoAttribute(self, name)
}

func (w *slotWrapper) setAttr(t *Thread, self, key, value Value) error {
	name, err := t.AttrName(key)
	switch {
	case err != nil:
		return err
	case self.Type().native == TypeType && w.owner.native != TypeType:
		return t.TypeErrorf("can't apply this %s to %s object", w.name(), self.TypeName())
	case w.owner.Slots.SetAttr == nil:
		return t.GenericSetAttr(self, name, value)
	}
	return w.owner.Slots.SetAttr(t, self, name, value)
}

func (w *slotWrapper) descrGet(t *Thread, self, instance, owner Value) (Value, error) {
	if instance.IsNone() {
		instance = Null
	}
	cls, isType := AsType(owner.Or(None))
	switch {
	case isType:
	case instance.IsNull() && owner.IsAbsent():
		return Null, t.TypeErrorf("__get__(None, None) is invalid")
	case !owner.IsAbsent() && (w.owner == classMethodDescriptorType || w.owner == ClassMethodType):
		return Null, t.TypeErrorf("descriptor '__get__' needs a type, not a '%s' as arg 2", owner.TypeName())
	default:
		cls = instance.Or(owner).Type()
	}
	return w.owner.Slots.DescrGet(t, self, instance, cls)
}

func (w *slotWrapper) binary(t *Thread, self, other, modulus Value) (Value, error) {
	s, op, isReflected := &w.owner.Slots, w.special.op, w.index == 1
	switch {
	case modulus.IsAbsent() && isReflected:
		return w.operate(t, s.Reflected[op], nil, s.Repeat, self, other)
	case modulus.IsAbsent():
		return w.operate(t, s.Binary[op], s.Concat, s.Repeat, self, other)
	case s.PowMod == nil:
		return NotImplemented, nil
	case isReflected:
		return s.PowMod(t, other, self, modulus)
	}
	return s.PowMod(t, self, other, modulus)
}

// operate calls an arithmetic slot or, if that is nil, the sequence slot for the same operator.
func (w *slotWrapper) operate(t *Thread, number, concat BinaryFunc, repeat func(*Thread, Value, int) (Value, error), self, other Value) (Value, error) {
	switch {
	case number != nil:
		return number(t, self, other)
	case w.special.op == OpAdd:
		return concat(t, self, other)
	}
	count, err := t.ToSize(other, OverflowError)
	if err != nil {
		return Null, err
	}
	return repeat(t, self, max(count, 0))
}

//py:slot Call
func (b *boundSlot) call(t *Thread, args Args) (Value, error) {
	return b.wrapper.invoke(t, b.self, args.Values, args.Keywords)
}

//py:slot Repr
func (b *boundSlot) repr(t *Thread) string {
	return fmt.Sprintf("<method-wrapper '%s' of %s object at %#x>", b.wrapper.name(), b.self.TypeName(), t.Address(b.self))
}

//py:slot Compare
func (b *boundSlot) compare(other Value, op CompareOp) Value {
	c, ok := asBoundSlot(other)
	if !ok || !op.IsEquality() {
		return NotImplemented
	}
	return Bool((b.wrapper == c.wrapper && b.self == c.self) == (op == OpEq))
}

//py:slot Hash
func (b *boundSlot) hash(t *Thread) int64 { return t.IdentityHash(b.self) ^ b.wrapper.name().Hash() }

//py:method __reduce__()
func (b *boundSlot) reduce(t *Thread) (Value, error) {
	return t.reduceToAttribute(b.self, b.wrapper.name().Value())
}

//py:getter __objclass__
func (b *boundSlot) owner() *Type { return b.wrapper.owner }

//py:getter __name__
func (b *boundSlot) name() *Str { return b.wrapper.name() }

//py:getter __qualname__
func (b *boundSlot) qualName() string { return b.wrapper.qualName() }

//py:getter __doc__
func (b *boundSlot) doc() string { return b.wrapper.doc() }

//py:getter __text_signature__
func (b *boundSlot) signature() string { return b.wrapper.signature() }

// newConstructor returns the __new__ of a built-in type.
func newConstructor(typ *Type) Value {
	def := &FuncDef{
		Name:      "__new__",
		Signature: "($type, *args, **kwargs)",
		Doc:       "Create and return a new object.  See help(type) for accurate signature.",
		Kind:      kindConstructor,
		Call:      callConstructor,
	}
	return (&Builtin{Header: SharedHeader(BuiltinType), Def: def, Self: typ.Value()}).Value()
}

// constructorOwner returns the built-in type whose __new__ method is, or nil.
func constructorOwner(method Value) *Type {
	if b, ok := AsBuiltin(method); ok && b.Def.Kind == kindConstructor {
		return Unchecked[Type](b.Self)
	}
	return nil
}

// callConstructor refuses a class whose instances another built-in type has to set up.
func callConstructor(t *Thread, self Value, args []Value, keywords *Tuple) (Value, error) {
	owner := Unchecked[Type](self)
	if len(Args{args, keywords}.Positional()) == 0 {
		return Null, t.TypeErrorf("%s.__new__(): not enough arguments", owner.Name)
	}
	cls, ok := AsType(args[0])
	if !ok {
		return Null, t.TypeErrorf("%s.__new__(X): X is not a type object (%s)", owner.Name, args[0].TypeName())
	}
	if !cls.IsSubtype(owner) {
		return Null, t.TypeErrorf("%s.__new__(%s): %[2]s is not a subtype of %[1]s", owner.Name, cls.Name)
	}
	switch builtIn := cls.builtInBase(); {
	case builtIn == owner:
	case builtIn.Slots.New == nil:
		return Null, t.TypeErrorf("cannot create '%s' instances", cls.Name)
	case constructorOwner(builtIn.Lookup(names.__new__)) != owner:
		return Null, t.TypeErrorf("%s.__new__(%s) is not safe, use %s.__new__()", owner.Name, cls.Name, builtIn.Name)
	}
	return owner.Slots.New(t, cls, args[1:], keywords)
}

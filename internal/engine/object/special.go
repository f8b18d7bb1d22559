package object

import (
	"slices"
	"strings"
	"sync"
)

// A special ties a slot to the special methods that stand for it. Built-in types get the methods
// from their slots (special_wrapper.go), and classes get slots from their methods (special_dispatch.go).
type special struct {
	slot    slotID
	op      BinaryOp // of slotBinary and slotInPlace
	methods []*Str
}

type slotID uint8

const (
	slotNew slotID = iota
	slotInit
	slotCall
	slotFinalize
	slotGetAttr // and GetAttrFallback
	slotSetAttr
	slotDescrGet
	slotDescrSet
	slotHash
	slotCompare
	slotBool
	slotLen
	slotGetItem
	slotSetItem
	slotDelItem
	slotContains
	slotBuffer
	slotBinary  // and Reflected, Concat and Repeat
	slotInPlace // and InPlaceConcat and InPlaceRepeat

	// The rest are all a UnaryFunc.
	slotRepr
	slotStr
	slotIter
	slotNext
	slotAwait
	slotAIter
	slotANext
	slotIndex
	slotInt
	slotFloat
	slotNeg
	slotPos
	slotAbs
	slotInvert
)

// compareMethods is indexed by CompareOp.
var compareMethods = []*Str{names.__lt__, names.__le__, names.__eq__, names.__ne__, names.__gt__, names.__ge__}

// specials lists every special, in the order in which a built-in type's namespace shows them.
var specials = sync.OnceValue(func() []special {
	of := func(slot slotID, methods ...*Str) special { return special{slot: slot, methods: methods} }
	all := []special{
		of(slotNew, names.__new__), of(slotRepr, names.__repr__), of(slotHash, names.__hash__),
		of(slotCall, names.__call__), of(slotStr, names.__str__),
		of(slotGetAttr, names.__getattribute__, names.__getattr__), of(slotSetAttr, names.__setattr__, names.__delattr__),
		of(slotCompare, compareMethods...), of(slotIter, names.__iter__), of(slotNext, names.__next__),
		of(slotDescrGet, names.__get__), of(slotDescrSet, names.__set__, names.__delete__),
		of(slotInit, names.__init__), of(slotFinalize, names.__del__), of(slotBuffer, names.__buffer__),
		of(slotAwait, names.__await__), of(slotAIter, names.__aiter__), of(slotANext, names.__anext__),
		of(slotNeg, names.__neg__), of(slotPos, names.__pos__), of(slotAbs, names.__abs__),
		of(slotBool, names.__bool__), of(slotInvert, names.__invert__),
		of(slotInt, names.__int__), of(slotFloat, names.__float__), of(slotIndex, names.__index__),
		of(slotLen, names.__len__), of(slotGetItem, names.__getitem__), of(slotSetItem, names.__setitem__),
		of(slotDelItem, names.__delitem__), of(slotContains, names.__contains__),
	}
	for op, spelling := range binaryOps {
		all = append(all, special{slotBinary, BinaryOp(op), []*Str{spelling.method, spelling.reflected}})
		if spelling.inPlace != nil {
			all = append(all, special{slotInPlace, BinaryOp(op), []*Str{spelling.inPlace}})
		}
	}
	return all
})

var specialsByName = sync.OnceValue(func() map[string]*special {
	all := specials()
	byName := make(map[string]*special, 2*len(all))
	for i := range all {
		for _, method := range all[i].methods {
			byName[method.text] = &all[i]
		}
	}
	return byName
})

// specialNamed returns the special that has a method with some name, or nil.
func specialNamed(name *Str) *special {
	if !strings.HasPrefix(name.text, "__") {
		return nil
	}
	return specialsByName()[name.text]
}

// unary returns the slot id, which must be slotRepr or a later one.
func (s *Slots) unary(id slotID) *UnaryFunc {
	return [...]*UnaryFunc{
		&s.Repr, &s.Str, &s.Iter, &s.Next, &s.Await, &s.AIter, &s.ANext,
		&s.Index, &s.Int, &s.Float, &s.Neg, &s.Pos, &s.Abs, &s.Invert,
	}[id-slotRepr]
}

// provides reports whether the slots implement the i-th method of sp.
func (s *Slots) provides(sp *special, i int) bool {
	switch sp.slot {
	case slotNew:
		return s.New != nil
	case slotInit:
		return s.Init != nil
	case slotCall:
		return s.Call != nil
	case slotFinalize:
		return s.Finalize != nil
	case slotGetAttr: // a built-in type's fallback is part of its __getattribute__
		return i == 0 && (s.GetAttr != nil || s.GetAttrFallback != nil)
	case slotSetAttr:
		return s.SetAttr != nil
	case slotDescrGet:
		return s.DescrGet != nil
	case slotDescrSet:
		return s.DescrSet != nil
	case slotHash:
		return s.Hash != nil
	case slotCompare:
		return s.Compare != nil
	case slotBool:
		return s.Bool != nil
	case slotLen:
		return s.Len != nil
	case slotGetItem:
		return s.GetItem != nil
	case slotSetItem:
		return s.SetItem != nil
	case slotDelItem:
		return s.DelItem != nil
	case slotContains:
		return s.Contains != nil
	case slotBuffer:
		return s.Buffer != nil
	case slotBinary:
		return sp.op == OpMul && s.Repeat != nil || i == 1 && s.Reflected[sp.op] != nil ||
			i == 0 && (s.Binary[sp.op] != nil || sp.op == OpAdd && s.Concat != nil)
	case slotInPlace:
		return s.InPlace[sp.op] != nil || sp.op == OpAdd && s.InPlaceConcat != nil || sp.op == OpMul && s.InPlaceRepeat != nil
	}
	return *s.unary(sp.slot) != nil
}

var noSlots = Slots{Operators: new(Operators)}

// take copies the slots that sp stands for.
func (s *Slots) take(sp *special, from *Slots) {
	switch sp.slot {
	case slotNew:
		s.New = from.New
	case slotInit:
		s.Init = from.Init
	case slotCall:
		s.Call = from.Call
	case slotFinalize:
		s.Finalize = from.Finalize
	case slotGetAttr:
		s.GetAttr, s.GetAttrFallback = from.GetAttr, from.GetAttrFallback
	case slotSetAttr:
		s.SetAttr = from.SetAttr
	case slotDescrGet:
		s.DescrGet = from.DescrGet
	case slotDescrSet:
		s.DescrSet = from.DescrSet
	case slotHash:
		s.Hash = from.Hash
	case slotCompare:
		s.Compare = from.Compare
	case slotBool:
		s.Bool = from.Bool
	case slotLen:
		s.Len = from.Len
	case slotGetItem:
		s.GetItem = from.GetItem
	case slotSetItem:
		s.SetItem = from.SetItem
	case slotDelItem:
		s.DelItem = from.DelItem
	case slotContains:
		s.Contains = from.Contains
	case slotBuffer:
		s.Buffer = from.Buffer
	case slotBinary:
		s.Binary[sp.op], s.Reflected[sp.op] = from.Binary[sp.op], from.Reflected[sp.op]
		switch sp.op {
		case OpAdd:
			s.Concat = from.Concat
		case OpMul:
			s.Repeat = from.Repeat
		}
	case slotInPlace:
		s.InPlace[sp.op] = from.InPlace[sp.op]
		switch sp.op {
		case OpAdd:
			s.InPlaceConcat = from.InPlaceConcat
		case OpMul:
			s.InPlaceRepeat = from.InPlaceRepeat
		}
	default:
		*s.unary(sp.slot) = *from.unary(sp.slot)
	}
}

// inheritSlots sets the slots of a new class. It starts from its base's, and looks only at the
// namespaces that the base does not see.
func (typ *Type) inheritSlots() {
	if typ.Has(flagCustomMRO) || typ.base.Has(flagCustomMRO) {
		typ.updateAllSlots()
		return
	}
	var buffer [16]*special
	updated := buffer[:0]
	for _, ancestor := range typ.mro {
		if ancestor != typ && (len(typ.bases) == 1 || typ.base.IsSubtype(ancestor)) {
			continue
		}
		for key := range ancestor.Dict().All() {
			if name, ok := AsStr(key); ok {
				if sp := specialNamed(name); sp != nil && !slices.Contains(updated, sp) {
					typ.updateSlot(sp)
					updated = append(updated, sp)
				}
			}
		}
	}
}

func (typ *Type) updateAllSlots() {
	all := specials()
	for i := range all {
		typ.updateSlot(&all[i])
	}
}

// updateSlot makes a class's slot agree with its methods. Where those are all wrappers of one
// built-in type's slot, the class gets that slot itself.
func (typ *Type) updateSlot(sp *special) {
	switch sp.slot {
	case slotNew:
		typ.updateNew()
		return
	case slotGetAttr:
		typ.updateGetAttr(sp)
		return
	}
	if (sp.slot == slotBinary || sp.slot == slotInPlace) && !typ.Has(flagOwnOperators) {
		typ.Slots.ownOperators()
		typ.Flags |= flagOwnOperators
	}
	owner, isNative := typ.slotOwner(sp, len(sp.methods))
	switch {
	case !isNative:
		typ.Slots.take(sp, &noSlots)
		typ.installDispatcher(sp)
	case owner != nil:
		typ.Slots.take(sp, &owner.Slots)
	case sp.slot == slotRepr || sp.slot == slotStr || sp.slot == slotCompare: // these are never nil
		typ.Slots.take(sp, &ObjectType.Slots)
	default:
		typ.Slots.take(sp, &noSlots)
	}
	if sp.slot == slotCall {
		typ.setFlag(flagTypeCall, owner == TypeType)
	}
}

// slotOwner returns the built-in type whose wrappers the first n methods of sp are, or nil if the
// class has none of them. It reports false if they are anything else.
func (typ *Type) slotOwner(sp *special, n int) (owner *Type, isNative bool) {
	for _, name := range sp.methods[:n] {
		method := typ.search(name)
		if method.IsNull() {
			continue
		}
		wrapper, ok := asSlotWrapper(method)
		if !ok || wrapper.name() != name || owner != nil && owner != wrapper.owner || !typ.Extends(wrapper.owner) {
			return nil, false
		}
		owner = wrapper.owner
	}
	return owner, true
}

func (typ *Type) updateNew() {
	method, builtIn := typ.search(names.__new__), typ.builtInBase()
	isNative := method.IsNull() || constructorOwner(method) != nil
	if isNative {
		typ.Slots.New = builtIn.Slots.New
	} else {
		typ.Slots.New = dispatchNew
	}
	typ.setFlag(flagObjectNew, isNative && builtIn == ObjectType)
	typ.setFlag(flagTypeNew, isNative && builtIn == TypeType)
}

func (typ *Type) updateGetAttr(sp *special) {
	slots := &typ.Slots
	owner, _ := typ.slotOwner(sp, 1)
	if owner != nil {
		slots.take(sp, &owner.Slots)
	} else {
		slots.GetAttr, slots.GetAttrFallback = dispatchGetAttr, nil
	}
	typ.setFlag(flagTypeGetAttr, owner == TypeType)
	switch native := slots.GetAttrFallback; {
	case typ.search(names.__getattr__).IsNull():
	case native == nil:
		slots.GetAttrFallback = dispatchGetAttrFallback
	default:
		slots.GetAttrFallback = func(t *Thread, self Value, name *Str) (Value, error) {
			if v, err := native(t, self, name); !isMissingAttr(v, err) {
				return v, err
			}
			return dispatchGetAttrFallback(t, self, name)
		}
	}
}

// isMissingAttr reports whether an attribute look-up ended in null or AttributeError.
func isMissingAttr(v Value, err error) bool {
	return err == nil && v.IsNull() || Matches(err, AttributeError)
}

package object

// installDispatcher points a class's slot at the function that calls its special methods.
func (typ *Type) installDispatcher(sp *special) {
	s, name := &typ.Slots, sp.methods[0]
	switch sp.slot {
	case slotInit:
		s.Init = dispatchInit
	case slotCall:
		s.Call = dispatchCall
	case slotFinalize:
		s.Finalize = dispatchFinalize
	case slotSetAttr:
		s.SetAttr = dispatchSetAttr
	case slotDescrGet:
		s.DescrGet = dispatchDescrGet
	case slotDescrSet:
		s.DescrSet = dispatchDescrSet
	case slotHash:
		if !typ.search(name).IsNone() {
			s.Hash = dispatchHash
		}
	case slotCompare:
		s.Compare = dispatchCompare
	case slotBool:
		s.Bool = dispatchBool
	case slotLen:
		s.Len = dispatchLen
	case slotGetItem:
		s.GetItem = dispatchGetItem
	case slotSetItem:
		s.SetItem = dispatchSetItem
	case slotDelItem:
		s.DelItem = dispatchDelItem
	case slotContains:
		s.Contains = dispatchContains
	case slotBuffer:
		s.Buffer = bufferFromMethod
	case slotIter:
		s.Iter = dispatchIter
	case slotBinary:
		s.Binary[sp.op], s.Reflected[sp.op] = typ.operatorDispatcher(name), typ.operatorDispatcher(sp.methods[1])
	case slotInPlace:
		s.InPlace[sp.op] = typ.operatorDispatcher(name)
	default:
		*s.unary(sp.slot) = func(t *Thread, self Value) (Value, error) { return t.dispatch(self, name) }
	}
}

func (typ *Type) operatorDispatcher(name *Str) BinaryFunc {
	if typ.search(name).IsNull() {
		return nil
	}
	return func(t *Thread, self, other Value) (Value, error) { return t.dispatchOperator(self, name, other) }
}

// dispatch calls a special method that the class of self should have.
func (t *Thread) dispatch(self Value, name *Str, args ...Value) (Value, error) {
	return t.dispatchVector(self, name, args, nil)
}

func (t *Thread) dispatchVector(self Value, name *Str, args []Value, keywords *Tuple) (Value, error) {
	method := self.head.typ.Lookup(name)
	if method.IsNull() {
		return Null, t.Errorf(AttributeError, "%s", name)
	}
	return t.CallUnbound(method, self, args, keywords)
}

func (t *Thread) dispatchOperator(self Value, name *Str, other Value) (Value, error) {
	result, err := t.CallSpecial(self, name, other)
	if result.IsNull() && err == nil {
		return NotImplemented, nil
	}
	return result, err
}

// dispatchUnlessNone is dispatch for a method that a class may set to None, to refuse the operation.
func (t *Thread) dispatchUnlessNone(refusal string, self Value, name *Str, args ...Value) (Value, error) {
	method := self.head.typ.Lookup(name)
	if method.IsAbsent() {
		return Null, t.TypeErrorf(refusal, self.TypeName())
	}
	return t.CallUnbound(method, self, args, nil)
}

func dispatchNew(t *Thread, cls *Type, args []Value, keywords *Tuple) (Value, error) {
	method, err := t.GetAttr(cls.Value(), names.__new__)
	if err != nil {
		return Null, err
	}
	return t.CallWithSelf(method, cls.Value(), args, keywords)
}

func dispatchInit(t *Thread, self Value, args []Value, keywords *Tuple) error {
	result, err := t.dispatchVector(self, names.__init__, args, keywords)
	if err == nil && !result.IsNone() {
		return t.TypeErrorf("__init__() should return None, not '%s'", result.TypeName())
	}
	return err
}

func dispatchCall(t *Thread, self Value, args []Value, keywords *Tuple) (Value, error) {
	return t.dispatchVector(self, names.__call__, args, keywords)
}

func dispatchFinalize(t *Thread, self Value) error {
	method, err := t.LookupSpecial(self, names.__del__)
	if method.IsNull() {
		return err
	}
	unbound := self.head.typ.Lookup(names.__del__).Or(method)
	defer t.Release(t.Hold(unbound))
	if _, err = t.Call(method); err == nil {
		return nil
	}
	defer t.Release(t.HoldError(err))
	message, reprErr := t.Sprintf("Exception ignored while calling deallocator %s", unbound)
	if reprErr != nil {
		return err
	}
	t.Unraisable(err, message, Null)
	return nil
}

func dispatchGetAttr(t *Thread, self Value, name *Str) (Value, error) {
	return t.CallSpecial(self, names.__getattribute__, name.Value())
}

func dispatchGetAttrFallback(t *Thread, self Value, name *Str) (Value, error) {
	return t.CallSpecial(self, names.__getattr__, name.Value())
}

func dispatchSetAttr(t *Thread, self Value, name *Str, value Value) error {
	return t.dispatchStore(self, names.__setattr__, names.__delattr__, name.Value(), value)
}

func dispatchDescrSet(t *Thread, self, instance, value Value) error {
	return t.dispatchStore(self, names.__set__, names.__delete__, instance, value)
}

// dispatchStore calls the method set, or the method remove if value is null.
func (t *Thread) dispatchStore(self Value, set, remove *Str, target, value Value) (err error) {
	if value.IsNull() {
		_, err = t.dispatch(self, remove, target)
	} else {
		_, err = t.dispatch(self, set, target, value)
	}
	return err
}

func dispatchDescrGet(t *Thread, self, instance Value, owner *Type) (Value, error) {
	method := self.head.typ.Lookup(names.__get__)
	switch {
	case method.IsNull():
		return self, nil
	case owner == nil:
		return t.Call(method, self, instance.Or(None), None)
	}
	return t.Call(method, self, instance.Or(None), owner.Value())
}

func dispatchHash(t *Thread, self Value) (int64, error) {
	result, err := t.dispatchUnlessNone("unhashable type: '%s'", self, names.__hash__)
	if err != nil {
		return 0, err
	}
	if !result.IsInt() {
		return 0, t.TypeErrorf("__hash__ method should return an integer")
	}
	switch small, large := result.IntParts(); {
	case large != nil:
		return t.Hash(t.BigInt(large))
	case small == -1:
		return -2, nil
	default:
		return small, nil
	}
}

func dispatchCompare(t *Thread, self, other Value, op CompareOp) (Value, error) {
	method := self.head.typ.Lookup(compareMethods[op])
	if !method.IsNull() && method.Type().Has(FlagMethodDescriptor) {
		return t.Call(method, self, other)
	}
	defer t.Release(t.Hold(self, other))
	method, err := t.LookupSpecial(self, compareMethods[op])
	switch {
	case isMissingAttr(method, err):
		return NotImplemented, nil
	case err != nil:
		return Null, err
	}
	return t.Call(method, other)
}

func dispatchBool(t *Thread, self Value) (bool, error) {
	result, err := t.dispatchUnlessNone("'%s' cannot be interpreted as a boolean", self, names.__bool__)
	if err == nil && !result.IsBool() {
		return false, t.TypeErrorf("__bool__ should return bool, returned %s", result.TypeName())
	}
	return result == True, err
}

func dispatchLen(t *Thread, self Value) (int, error) {
	result, err := t.dispatch(self, names.__len__)
	if err != nil {
		return 0, err
	}
	if result, err = t.Index(result); err != nil {
		return 0, err
	}
	if small, large := result.IntParts(); large == nil && small < 0 || large != nil && large.Sign() < 0 {
		return 0, t.ValueErrorf("__len__() should return >= 0")
	}
	return t.ToSize(result, OverflowError)
}

func dispatchGetItem(t *Thread, self, key Value) (Value, error) {
	return t.dispatch(self, names.__getitem__, key)
}

func dispatchSetItem(t *Thread, self, key, value Value) error {
	_, err := t.dispatch(self, names.__setitem__, key, value)
	return err
}

func dispatchDelItem(t *Thread, self, key Value) error {
	_, err := t.dispatch(self, names.__delitem__, key)
	return err
}

func dispatchContains(t *Thread, self, item Value) (bool, error) {
	result, err := t.dispatchUnlessNone("'%s' object is not a container", self, names.__contains__, item)
	if err != nil {
		return false, err
	}
	return t.Truth(result)
}

func dispatchIter(t *Thread, self Value) (Value, error) {
	return t.dispatchUnlessNone("'%s' object is not iterable", self, names.__iter__)
}

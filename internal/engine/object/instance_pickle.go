package object

//py:method object.__reduce__()
//py:doc Help pickle and copy to rebuild the object.
func objectReduce(t *Thread, self Value) (Value, error) {
	return t.CallImported("copyreg", names._reduce_ex, self, Int(0))
}

//py:method object.__reduce_ex__(protocol, /)
//py:doc Help pickle and copy to rebuild the object, under a given protocol.
func objectReduceEx(t *Thread, self Value, protocol int32) (Value, error) {
	if self.Type().Lookup(names.__reduce__) != ObjectType.Lookup(names.__reduce__) {
		if reduce, err := t.LookupAttr(self, names.__reduce__); err != nil {
			return Null, err
		} else if !reduce.IsNull() {
			return t.Call(reduce)
		}
	}
	switch {
	case protocol < 2:
		return t.CallImported("copyreg", names._reduce_ex, self, Int(protocol))
	case self.Type().Slots.New == nil:
		return Null, t.TypeErrorf("cannot pickle '%s' object", self.TypeName())
	}
	return t.reduceToNew(self)
}

// reduceToNew describes self as a call of __new__, a state, and the items of a list or dict.
func (t *Thread) reduceToNew(self Value) (Value, error) {
	args, kwargs, err := t.newArguments(self)
	if err != nil {
		return Null, err
	}
	result := t.NewTuple(None, None, None, None, None)
	defer t.Release(t.Hold(result.Value()))
	class, builder := self.Type().Value(), names.__newobj__
	switch {
	case kwargs != nil && kwargs.Len() > 0:
		builder, result.Items[1] = names.__newobj_ex__, t.Pack(class, args.Value(), kwargs.Value())
	case args != nil:
		result.Items[1] = t.Pack(append([]Value{class}, args.Items...)...)
	default:
		result.Items[1] = t.Pack(class)
	}
	if result.Items[0], err = t.ImportAttr("copyreg", builder); err != nil {
		return Null, err
	}
	isList, isDict := self.Type().HasLayout(ListType), self.Type().HasLayout(DictType)
	if result.Items[2], err = t.stateOf(self, args == nil && !isList && !isDict); err != nil {
		return Null, err
	}
	switch {
	case isList:
		result.Items[3], err = t.Iter(self)
	case isDict:
		if result.Items[4], err = t.CallMethod(self, names.items); err == nil {
			result.Items[4], err = t.Iter(result.Items[4])
		}
	}
	return valueUnless(result.Value(), err)
}

// newArguments returns what self wants passed to __new__. Either may be nil.
func (t *Thread) newArguments(self Value) (*Tuple, *Dict, error) {
	both, err := t.CallSpecial(self, names.__getnewargs_ex__)
	if err != nil {
		return nil, nil, err
	}
	if !both.IsNull() {
		return t.splitNewArguments(both)
	}
	positional, err := t.CallSpecial(self, names.__getnewargs__)
	if positional.IsNull() {
		return nil, nil, err
	}
	args, ok := AsTuple(positional)
	if !ok {
		return nil, nil, t.TypeErrorf("__getnewargs__ should return a tuple, not '%s'", positional.TypeName())
	}
	return args, nil, nil
}

func (t *Thread) splitNewArguments(both Value) (*Tuple, *Dict, error) {
	pair, ok := AsTuple(both)
	if !ok {
		return nil, nil, t.TypeErrorf("__getnewargs_ex__ should return a tuple, not '%s'", both.TypeName())
	}
	if len(pair.Items) != 2 {
		return nil, nil, t.ValueErrorf("__getnewargs_ex__ should return a tuple of len 2, not %d", len(pair.Items))
	}
	args, ok := AsTuple(pair.Items[0])
	if !ok {
		return nil, nil, t.TypeErrorf("first item of the tuple returned by __getnewargs_ex__ must be a tuple, not '%s'", pair.Items[0].TypeName())
	}
	kwargs, ok := AsDict(pair.Items[1])
	if !ok {
		return nil, nil, t.TypeErrorf("second item of the tuple returned by __getnewargs_ex__ must be a dict, not '%s'", pair.Items[1].TypeName())
	}
	return args, kwargs, nil
}

// stateOf is self.__getstate__(). If the state is all there is to rebuild self from, the default
// method is not enough for an object with native fields.
func (t *Thread) stateOf(self Value, mustBeWhole bool) (Value, error) {
	if !mustBeWhole || self.Type().layout.size <= ObjectType.layout.size {
		return t.CallMethod(self, names.__getstate__)
	}
	method, err := t.GetAttr(self, names.__getstate__)
	if err != nil {
		return Null, err
	}
	if b, ok := AsBuiltin(method); ok && b.Self == self && b.Def == Unchecked[MethodDescriptor](ObjectType.Lookup(names.__getstate__)).Def {
		return Null, t.TypeErrorf("cannot pickle '%s' object", self.TypeName())
	}
	return t.Call(method)
}

//py:method object.__getstate__()
//py:doc Return the object's __dict__ and the values of its __slots__, for pickle and copy.
func objectGetState(t *Thread, self Value) (Value, error) {
	state := None
	if self.Type().Has(FlagDict) && self.Attrs().shape != nil {
		if d := t.InstanceDict(self); d.Len() > 0 {
			state = d.Value()
		}
	}
	defer t.Release(t.Hold(state))
	members, err := self.Type().pickledSlotNames(t)
	if members == nil || len(members.Items) == 0 {
		return valueUnless(state, err)
	}
	slots := t.NewDict()
	t.Hold(slots.Value())
	if err := t.collectSlotValues(self, members, slots); err != nil || slots.Len() == 0 {
		return valueUnless(state, err)
	}
	return t.Pack(state, slots.Value()), nil
}

func (t *Thread) collectSlotValues(self Value, members *List, into *Dict) error {
	count := len(members.Items)
	for member, err := range t.Items(members.Value()) {
		if err != nil {
			return err
		}
		name, err := t.AttrName(member)
		if err != nil {
			return err
		}
		switch value, err := t.LookupAttr(self, name); {
		case err != nil:
			return err
		case len(members.Items) != count:
			return t.Errorf(RuntimeError, "__slotnames__ changed size during iteration")
		case !value.IsNull():
			into.SetStr(t, name, value)
		}
	}
	return nil
}

// pickledSlotNames returns the list that copyreg keeps in __slotnames__, or nil.
func (typ *Type) pickledSlotNames(t *Thread) (*List, error) {
	if typ.IsShared() {
		return nil, nil
	}
	members := typ.dict.GetStr(names.__slotnames__)
	if members.IsNull() {
		var err error
		if members, err = t.CallImported("copyreg", names._slotnames, typ.Value()); err != nil {
			return nil, err
		}
	}
	list, ok := AsList(members)
	if !ok && !members.IsNone() {
		return nil, t.TypeErrorf("%s.__slotnames__ should be a list or None, not %s", typ.Name, members.TypeName())
	}
	return list, nil
}

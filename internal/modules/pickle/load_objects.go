package pickle

import "github.com/subpy/subpy/internal/engine/object"

// combine runs an instruction that consumes count items. They stay on the stack meanwhile, where
// the heap walk sees them.
func (u *unpickler) combine(t *object.Thread, code byte, count int) (v object.Value, err error) {
	s, modifies := &u.stack, false
	switch code {
	case opAppend, opAppends, opSetItem, opSetItems, opAddItems, opBuild:
		modifies, err = true, s.require(t, count+1)
	default:
		err = s.require(t, count)
	}
	if err != nil {
		return object.Null, err
	}
	base := len(s.items) - count
	if operands := s.items[base:len(s.items):len(s.items)]; modifies {
		err = modify(t, code, s.items[base-1], operands)
	} else {
		v, err = u.create(t, code, operands)
	}
	s.items = s.items[:base]
	return v, err
}

// create runs an instruction that makes a value, or for POP_MARK nothing, of its operands.
func (u *unpickler) create(t *object.Thread, code byte, operands []object.Value) (object.Value, error) {
	switch code {
	case opTuple:
		return t.Pack(operands...), nil
	case opList:
		return t.NewListCopy(operands).Value(), nil
	case opDict:
		d := t.NewDict().Value()
		return d, setItems(t, d, operands, "DICT")
	case opFrozenSet:
		return t.Call(object.FrozenSetType.Value(), t.Pack(operands...))
	case opReduce:
		args, ok := object.AsTuple(operands[1])
		if !ok {
			return object.Null, t.TypeErrorf("argument list must be a tuple")
		}
		return t.Call(operands[0], args.Items...)
	case opNewObj, opNewObjEx:
		return allocate(t, operands)
	case opStackGlobal:
		if !operands[0].Is(object.StrType) || !operands[1].Is(object.StrType) {
			return object.Null, t.Errorf(unpicklingError, "STACK_GLOBAL requires str")
		}
		return u.resolve(t, global{operands[0], operands[1]})
	case opObj:
		if len(operands) == 0 {
			return object.Null, u.stack.require(t, len(u.stack.items)+1)
		}
		return instantiate(t, operands[0], operands[1:])
	case opInst:
		cls, err := u.loadGlobal(t, "ascii")
		if err != nil {
			return object.Null, err
		}
		return instantiate(t, cls, operands)
	case opBinPersID:
		return t.CallMethod(u.Value(), names.persistent_load, operands[0])
	case opReadOnlyBuffer:
		return readOnly(t, operands[0])
	}
	return object.Null, nil
}

// allocate calls a class's __new__, given the class, arguments and perhaps keywords.
func allocate(t *object.Thread, operands []object.Value) (object.Value, error) {
	opcode, cls := "NEWOBJ", operands[0]
	var kwargs *object.Dict
	if len(operands) == 3 {
		opcode = "NEWOBJ_EX"
		kwargs, _ = object.AsDict(operands[2])
	}
	args, ok := object.AsTuple(operands[1])
	switch {
	case !cls.IsA(object.TypeType):
		return object.Null, t.Errorf(unpicklingError, "%s class argument must be a type, not %s", opcode, cls.TypeName())
	case !ok:
		return object.Null, t.Errorf(unpicklingError, "%s args argument must be a tuple, not %s", opcode, operands[1].TypeName())
	case len(operands) == 3 && kwargs == nil:
		return object.Null, t.Errorf(unpicklingError, "%s kwargs argument must be a dict, not %s", opcode, operands[2].TypeName())
	}
	method, err := t.GetAttr(cls, names.__new__)
	if err != nil {
		return object.Null, err
	}
	if kwargs == nil {
		return t.CallWithSelf(method, cls, args.Items, nil)
	}
	return t.CallDict(method, append([]object.Value{cls}, args.Items...), kwargs)
}

// instantiate makes an instance as Python 2 did for its classic classes.
func instantiate(t *object.Thread, cls object.Value, args []object.Value) (object.Value, error) {
	if len(args) == 0 && cls.IsA(object.TypeType) {
		hook, err := t.LookupAttr(cls, names.__getinitargs__)
		if err != nil {
			return object.Null, err
		}
		if hook.IsNull() {
			return t.CallMethod(cls, names.__new__, cls)
		}
	}
	return t.Call(cls, args...)
}

func readOnly(t *object.Thread, buffer object.Value) (object.Value, error) {
	view, err := t.NewMemoryView(buffer)
	if err != nil {
		return object.Null, err
	}
	defer view.Release(t)
	if already, err := t.GetAttr(view.Value(), names.readonly); err != nil || already == object.Bool(true) {
		return buffer, err
	}
	return t.CallMethod(view.Value(), names.toreadonly)
}

// modify runs an instruction that puts its operands in the target below them.
func modify(t *object.Thread, code byte, target object.Value, operands []object.Value) error {
	switch {
	case len(operands) == 0:
		return nil
	case code == opBuild:
		return build(t, target, operands[0])
	case code == opSetItem, code == opSetItems:
		return setItems(t, target, operands, "SETITEMS")
	case code == opAddItems:
		if set, ok := object.AsSet(target); ok {
			return set.Update(t, t.Pack(operands...))
		}
		return callForEach(t, target, names.add, operands)
	case target.Is(object.ListType):
		return object.Unchecked[object.List](target).AppendAll(t, operands)
	}
	extend, err := t.LookupAttr(target, names.extend)
	if err != nil {
		return err
	}
	if extend.IsNull() {
		return callForEach(t, target, names.append, operands)
	}
	_, err = t.Call(extend, t.NewListCopy(operands).Value())
	return err
}

func callForEach(t *object.Thread, target object.Value, name *object.Str, items []object.Value) error {
	method, err := t.GetAttr(target, name)
	for i := 0; i < len(items) && err == nil; i++ {
		_, err = t.Call(method, items[i])
	}
	return err
}

func setItems(t *object.Thread, target object.Value, operands []object.Value, opcode string) (err error) {
	if len(operands)%2 != 0 {
		return t.Errorf(unpicklingError, "odd number of items for %s", opcode)
	}
	if target.Is(object.DictType) && len(operands) <= 2*batchSize {
		d := object.Unchecked[object.Dict](target)
		d.Expect(t, len(operands)/2)
		for i := 0; i < len(operands) && err == nil; i += 2 {
			err = d.Set(t, operands[i], operands[i+1])
		}
		return err
	}
	for i := 0; i < len(operands) && err == nil; i += 2 {
		if err = t.Poll(); err == nil {
			err = t.SetItem(target, operands[i], operands[i+1])
		}
	}
	return err
}

// build gives an instance its state: through __setstate__, or as a dict, or a pair of dict and slots.
func build(t *object.Thread, instance, state object.Value) error {
	setState, err := t.LookupAttr(instance, names.__setstate__)
	if err != nil {
		return err
	}
	if !setState.IsNull() {
		_, err = t.Call(setState, state)
		return err
	}
	pair, ok := object.AsTuple(state)
	if !ok || len(pair.Items) != 2 {
		return restoreDict(t, instance, state)
	}
	if err := restoreDict(t, instance, pair.Items[0]); err != nil {
		return err
	}
	slots, ok := object.AsDict(pair.Items[1])
	if !ok {
		return t.Errorf(unpicklingError, "slot state is not a dictionary")
	}
	for key, value := range slots.All() {
		name, err := t.AttrName(key)
		if err != nil {
			return err
		}
		if err := t.SetAttr(instance, name, value); err != nil {
			return err
		}
	}
	return nil
}

func restoreDict(t *object.Thread, instance, state object.Value) error {
	if state.IsNone() {
		return nil
	}
	entries, ok := object.AsDict(state)
	if !ok {
		return t.Errorf(unpicklingError, "state is not a dictionary")
	}
	// Asking for __dict__ would turn the instance's slots into a dict, and slow every later access.
	typ := instance.Type()
	plain := typ.Has(object.FlagDict) && typ.HasPlainGetAttr() && typ.Lookup(names.__dict__).Or(object.None).Is(object.GetterDescriptorType)
	for key, value := range entries.All() {
		if key.Is(object.StrType) {
			name := t.Intern(object.Unchecked[object.Str](key))
			if key = name.Value(); plain {
				t.SetOwnAttr(instance, name, value)
				continue
			}
		}
		dict, err := t.GetAttr(instance, names.__dict__)
		if err != nil {
			return err
		}
		if err := t.SetItem(dict, key, value); err != nil {
			return err
		}
	}
	return nil
}

package pickle

import "github.com/subpy/subpy/internal/engine/object"

// saveObject saves v as a dispatch table or its own __reduce_ex__ directs.
func (p *pickler) saveObject(t *object.Thread, v object.Value) (err error) {
	if p.dispatchTable.IsNull() {
		if p.dispatchTable, err = t.ImportAttr("copyreg", names.dispatch_table); err != nil {
			return err
		}
	}
	var reducer, reduced object.Value
	if table, ok := object.AsPlainDict(p.dispatchTable); ok {
		reducer, err = table.Get(t, v.Type().Value())
	} else {
		reducer, err = t.LookupItem(p.dispatchTable, v.Type().Value())
	}
	switch {
	case err != nil:
	case !reducer.IsNull():
		reduced, err = t.Call(reducer, v)
	case v.IsA(object.TypeType):
		return p.saveGlobal(t, v, object.Null)
	default:
		reduced, err = p.reduce(t, v)
	}
	if err != nil {
		return err
	}
	return p.saveReduced(t, v, reduced)
}

func (p *pickler) reduce(t *object.Thread, v object.Value) (object.Value, error) {
	if typ := v.Type(); typ.HasPlainGetAttr() && typ.Lookup(names.__reduce_ex__) == object.ObjectType.Lookup(names.__reduce_ex__) {
		return t.CallMethod(v, names.__reduce_ex__, object.Int(p.protocol)) // which makes no bound method
	}
	method, err := t.LookupAttr(v, names.__reduce_ex__)
	if err != nil {
		return object.Null, err
	}
	if !method.IsNull() {
		return t.Call(method, object.Int(p.protocol))
	}
	if method, err = t.LookupAttr(v, names.__reduce__); err != nil {
		return object.Null, err
	}
	if method.IsNull() {
		return object.Null, t.Errorf(picklingError, "Can't pickle %s object", typeName(v))
	}
	return t.Call(method)
}

// A recipe is the tuple that __reduce__ returns. What it leaves out is None.
type recipe struct {
	callable, args, state, items, entries, stateSetter object.Value
}

func parseRecipe(t *object.Thread, reduced object.Value) (recipe, error) {
	tuple, ok := object.AsTuple(reduced)
	if !ok {
		return recipe{}, t.Errorf(picklingError, "__reduce__ must return a string or tuple, not %s", typeName(reduced))
	}
	parts := [6]object.Value{2: object.None, object.None, object.None, object.None}
	if len(tuple.Items) < 2 || len(tuple.Items) > len(parts) {
		return recipe{}, t.Errorf(picklingError, "tuple returned by __reduce__ must contain 2 through 6 elements")
	}
	copy(parts[:], tuple.Items)
	r := recipe{parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]}
	wrong := func(ordinal, want string, got object.Value) error {
		return t.Errorf(picklingError, "%s item of the tuple returned by __reduce__ must be %s, not %s", ordinal, want, typeName(got))
	}
	switch {
	case !r.callable.IsCallable():
		return r, wrong("first", "callable", r.callable)
	case !r.args.IsA(object.TupleType):
		return r, wrong("second", "a tuple", r.args)
	case !r.items.IsNone() && !r.items.IsIterator():
		return r, wrong("fourth", "an iterator", r.items)
	case !r.entries.IsNone() && !r.entries.IsIterator():
		return r, wrong("fifth", "an iterator", r.entries)
	case !r.stateSetter.IsNone() && !r.stateSetter.IsCallable():
		return r, wrong("sixth", "callable", r.stateSetter)
	}
	return r, nil
}

// saveReduced saves v, given the result of its __reduce__.
func (p *pickler) saveReduced(t *object.Thread, v, reduced object.Value) error {
	t.Hold(reduced)
	if reduced.IsA(object.StrType) {
		return p.saveGlobal(t, v, reduced)
	}
	r, err := parseRecipe(t, reduced)
	if err == nil {
		err = p.saveConstruction(t, v, r)
	}
	if err == nil {
		p.settle(v)
		err = p.saveContents(t, v, r)
	}
	return note(t, err, v, "object")
}

// saveCall saves v as the result of a call.
func (p *pickler) saveCall(t *object.Thread, v, callable object.Value, args ...object.Value) error {
	err := p.saveApplication(t, v, callable, t.Pack(args...))
	p.settle(v)
	return err
}

// settle memoizes v, unless its arguments have built it already: then that one takes its place.
func (p *pickler) settle(v object.Value) {
	if p.isMemoized(v) {
		p.out.op(opPop)
		p.recall(v)
	} else {
		p.memoize(v)
	}
}

func (p *pickler) saveApplication(t *object.Thread, v, callable, args object.Value) error {
	t.Hold(callable, args)
	if err := p.save(t, callable); err != nil {
		return note(t, err, v, "reconstructor")
	}
	err := p.save(t, args)
	p.out.op(opReduce)
	return note(t, err, v, "reconstructor arguments")
}

func (p *pickler) saveConstruction(t *object.Thread, v object.Value, r recipe) error {
	if p.protocol >= 2 {
		name, err := t.LookupAttr(r.callable, names.__name__)
		if err != nil {
			return err
		}
		if s, ok := object.AsStr(name.Or(object.None)); ok {
			switch args := object.Unchecked[object.Tuple](r.args).Items; s.Text() {
			case "__newobj__":
				return p.saveNew(t, v, args)
			case "__newobj_ex__":
				return p.saveNewWithKeywords(t, v, args)
			}
		}
	}
	return p.saveApplication(t, v, r.callable, r.args)
}

func (p *pickler) saveNew(t *object.Thread, v object.Value, args []object.Value) error {
	if len(args) == 0 {
		return t.Errorf(picklingError, "__newobj__ expected at least 1 argument, got 0")
	}
	cls := args[0]
	if !cls.IsA(object.TypeType) {
		return t.Errorf(picklingError, "first argument to __newobj__() must be a class, not %s", typeName(cls))
	}
	actual, err := t.LookupAttr(v, names.__class__)
	if err != nil {
		return err
	}
	if actual = actual.Or(v.Type().Value()); actual != cls {
		return t.Errorf(picklingError, "first argument to __newobj__() must be %s, not %s", actual, cls)
	}
	if err := p.save(t, cls); err != nil {
		return note(t, err, v, "class")
	}
	err = p.save(t, t.Pack(args[1:]...))
	p.out.op(opNewObj)
	return note(t, err, v, "__new__ arguments")
}

func (p *pickler) saveNewWithKeywords(t *object.Thread, v object.Value, parts []object.Value) error {
	if len(parts) != 3 {
		return t.Errorf(picklingError, "__newobj_ex__ expected 3 arguments, got %d", len(parts))
	}
	cls, args, kwargs := parts[0], parts[1], parts[2]
	switch {
	case !cls.IsA(object.TypeType):
		return t.Errorf(picklingError, "first argument to __newobj_ex__() must be a class, not %s", typeName(cls))
	case !args.IsA(object.TupleType):
		return t.Errorf(picklingError, "second argument to __newobj_ex__() must be a tuple, not %s", typeName(args))
	case !kwargs.IsA(object.DictType):
		return t.Errorf(picklingError, "third argument to __newobj_ex__() must be a dict, not %s", typeName(kwargs))
	case p.protocol < 4:
		return p.savePartialNew(t, v, cls, object.Unchecked[object.Tuple](args), object.Unchecked[object.Dict](kwargs))
	}
	if err := p.save(t, cls); err != nil {
		return note(t, err, v, "class")
	}
	err := p.saveAll(t, args, kwargs)
	p.out.op(opNewObjEx)
	return note(t, err, v, "__new__ arguments")
}

// savePartialNew passes keywords to __new__ in a protocol that has no opcode for it.
func (p *pickler) savePartialNew(t *object.Thread, v, cls object.Value, args *object.Tuple, kwargs *object.Dict) error {
	partial, err := t.ImportAttr("functools", names.partial)
	if err != nil {
		return err
	}
	allocate, err := t.GetAttr(cls, names.__new__)
	if err != nil {
		return err
	}
	bound, err := t.CallDict(partial, append([]object.Value{allocate, cls}, args.Items...), kwargs)
	if err != nil {
		return err
	}
	return p.saveApplication(t, v, bound, t.Pack())
}

// saveContents saves what is put in v after it is made.
func (p *pickler) saveContents(t *object.Thread, v object.Value, r recipe) (err error) {
	if !r.items.IsNone() {
		err = p.saveIterated(t, r.items, opAppend, opAppends, func(index int, item object.Value) error {
			if err := p.save(t, item); err != nil {
				return noteItem(t, err, v, object.Int(index))
			}
			return nil
		})
	}
	if err == nil && !r.entries.IsNone() {
		err = p.saveIterated(t, r.entries, opSetItem, opSetItems, func(_ int, item object.Value) error {
			pair, ok := object.AsTuple(item)
			if !ok || len(pair.Items) != 2 {
				return t.TypeErrorf("dict items iterator must return 2-tuples")
			}
			return p.saveEntry(t, v, pair.Items[0], pair.Items[1])
		})
	}
	switch {
	case err != nil, r.state.IsNone():
		return err
	case r.stateSetter.IsNone():
		err = p.save(t, r.state)
		p.out.op(opBuild)
		return note(t, err, v, "state")
	}
	if err := p.save(t, r.stateSetter); err != nil {
		return note(t, err, v, "state setter")
	}
	err = p.saveAll(t, v, r.state)
	p.out.op(opTuple2)
	p.out.op(opReduce)
	p.out.op(opPop)
	return note(t, err, v, "state")
}

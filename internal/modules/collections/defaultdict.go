package collections

import "github.com/subpy/subpy/internal/engine/object"

//py:type collections.defaultdict base=object.DictType subclassable generic
//py:doc A dict that calls a factory to supply the value of a missing key.
type defaultDict struct {
	object.Dict
	factory object.Value `py:"default_factory,writable"`
}

//py:init defaultdict(default_factory=None, /, *args, **kwargs)
func (d *defaultDict) init(t *object.Thread, factory object.Value, args []object.Value, kwargs *object.Dict) error {
	if !factory.IsNone() && !factory.IsCallable() {
		return t.TypeErrorf("first argument must be callable or None")
	}
	d.factory = factory
	if err := object.DictType.Slots.Init(t, d.Value(), args, nil); err != nil || kwargs == nil {
		return err
	}
	return d.Merge(t, kwargs.Value())
}

//py:method __missing__(key, /)
//py:doc Store what the factory returns under key, and return it.
func (d *defaultDict) missing(t *object.Thread, key object.Value) (object.Value, error) {
	if d.factory.IsAbsent() {
		return object.Null, t.KeyError(key)
	}
	value, err := t.Call(d.factory)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(value))
	return d.SetDefault(t, key, value)
}

// like returns an instance of d's class with its factory and the given entries.
func (d *defaultDict) like(t *object.Thread, entries object.Value) (object.Value, error) {
	return t.Call(d.Type().Value(), d.factory.Or(object.None), entries)
}

//py:method copy()
//py:method __copy__()
//py:doc Return a new dictionary with the same factory and entries.
func (d *defaultDict) copy(t *object.Thread) (object.Value, error) { return d.like(t, d.Value()) }

//py:slot defaultdict.Or symmetric
func defaultDictUnion(t *object.Thread, a, b object.Value) (object.Value, error) {
	if !a.IsA(object.DictType) || !b.IsA(object.DictType) {
		return object.NotImplemented, nil
	}
	d, ok := asDefaultDict(a)
	if !ok {
		d = object.Unchecked[defaultDict](b)
	}
	result, err := d.like(t, a)
	if err != nil {
		return object.Null, err
	}
	entries, ok := object.AsDict(result)
	if !ok {
		return object.Null, t.TypeErrorf("%s() did not return a dict", d.Type().Name)
	}
	return result, entries.Merge(t, b)
}

//py:slot Repr
func (d *defaultDict) repr(t *object.Thread) (string, error) {
	entries, err := object.DictType.Slots.Repr(t, d.Value())
	if err != nil {
		return "", err
	}
	factory, text := d.factory.Or(object.None), "..."
	if t.EnterRepr(factory) {
		text, err = t.ReprText(factory)
		t.LeaveRepr()
	}
	return d.Type().ShortName() + "(" + text + ", " + object.Unchecked[object.Str](entries).Text() + ")", err
}

//py:method __reduce__()
func (d *defaultDict) reduce(t *object.Thread) (object.Value, error) {
	args := object.EmptyTuple.Value()
	if !d.factory.IsAbsent() {
		args = t.Pack(d.factory)
	}
	return reduceMapping(t, d.Value(), args, object.None)
}

func reduceMapping(t *object.Thread, self, args, state object.Value) (object.Value, error) {
	defer t.Release(t.Hold(args, state))
	items, err := t.CallMethod(self, names.items)
	if err == nil {
		items, err = t.Iter(items)
	}
	if err != nil {
		return object.Null, err
	}
	return t.Pack(self.Type().Value(), args, state, object.None, items), nil
}

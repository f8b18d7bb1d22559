// Package functools is the module _functools.
package functools

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_functools",
	Doc:       "Tools for callables, which the module functools exports.",
	Functions: functions,
	Types:     []*object.Type{placeholderType, partialType, lruCacheType},
	Constants: func(add func(string, object.Value)) { add("Placeholder", gap) },
}

//py:function reduce(function, iterable, /, initial=?)
//py:doc Combine the items of an iterable from left to right, by a function of two arguments.
func reduce(t *object.Thread, function, iterable, initial object.Value) (object.Value, error) {
	iterator, err := t.Iter(iterable)
	if object.Matches(err, object.TypeError) {
		err = t.TypeErrorf("reduce() arg 2 must support iteration")
	}
	if err != nil {
		return object.Null, err
	}
	for total := initial; ; {
		mark := t.Hold(iterator, total)
		item, err := t.Next(iterator)
		ended := item.IsNull()
		if !ended && !total.IsNull() && err == nil {
			item, err = t.Call(function, total, item)
		}
		switch t.Release(mark); {
		case err != nil:
			return object.Null, err
		case ended && total.IsNull():
			return object.Null, t.TypeErrorf("reduce() of empty iterable with no initial value")
		case ended:
			return total, nil
		}
		total = item
	}
}

// keyWrapper orders objects by a three-way comparison. Calling one wraps an object.
//
//py:type functools.KeyWrapper
type keyWrapper struct {
	object.Header
	comparison object.Value
	wrapped    object.Value `py:"obj,writable"`
}

//py:function cmp_to_key(mycmp)
//py:doc Return a sort key that orders by a function whose result is negative, zero or positive.
func cmpToKey(t *object.Thread, comparison object.Value) *keyWrapper {
	return &keyWrapper{Header: t.Header(keyWrapperType), comparison: comparison}
}

var wrapSignature = object.Signature{Name: "K", Params: []string{"obj"}, Positional: 1, Required: 1}

//py:slot Call
func (k *keyWrapper) wrap(t *object.Thread, args object.Args) (*keyWrapper, error) {
	var bound [1]object.Value
	if _, _, err := wrapSignature.Bind(t, bound[:], args.Values, args.Keywords); err != nil {
		return nil, err
	}
	return &keyWrapper{t.Header(keyWrapperType), k.comparison, bound[0]}, nil
}

//py:slot Compare
func (k *keyWrapper) compare(t *object.Thread, v object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := asKeyWrapper(v)
	switch {
	case !ok:
		return object.Null, t.TypeErrorf("other argument must be K instance")
	case k.wrapped.IsNull() || other.wrapped.IsNull():
		return object.Null, t.Errorf(object.AttributeError, "object")
	}
	order, err := t.Call(k.comparison, k.wrapped, other.wrapped)
	switch {
	case err != nil:
		return object.Null, err
	case order.IsSmallInt():
		return object.Bool(op.Holds(int(order.SmallInt()))), nil
	}
	return t.RichCompare(op, order, object.Int(0))
}

//py:getter __text_signature__
func (k *keyWrapper) signature() string { return "(obj)" }

// bind is the __get__ of a callable that becomes a method, as a function does.
//
//py:slot partial.DescrGet _lru_cache_wrapper.DescrGet
func bind(t *object.Thread, self, instance object.Value, _ *object.Type) object.Value {
	if instance.IsAbsent() {
		return self
	}
	return t.NewMethod(self, instance).Value()
}

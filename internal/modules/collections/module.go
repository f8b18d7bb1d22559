// Package collections is the module _collections.
package collections

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_collections",
	Doc:       "Specialised containers, which the module collections exports.",
	Functions: functions,
	Types: []*object.Type{
		dequeType, dequeIteratorType, dequeReverseIteratorType, defaultDictType, orderedDictType, tupleGetterType,
	},
}

//py:function _count_elements(mapping, iterable, /)
//py:doc Add one to mapping[item] for each item of an iterable.
func countElements(t *object.Thread, mapping, iterable object.Value) error {
	counts, direct := object.AsDict(mapping)
	for _, name := range []*object.Str{names.get, names.__setitem__} {
		direct = direct && mapping.Type().Lookup(name) == object.DictType.Lookup(name)
	}
	for item, err := range t.Items(iterable) {
		if err != nil {
			return err
		}
		if direct {
			err = counts.Increment(t, item)
		} else {
			err = countInMapping(t, mapping, item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func countInMapping(t *object.Thread, mapping, item object.Value) error {
	count, err := t.CallMethod(mapping, names.get, item, object.Int(0))
	if err == nil {
		count, err = t.Binary(object.OpAdd, count, object.Int(1))
	}
	if err != nil {
		return err
	}
	return t.SetItem(mapping, item, count)
}

// tupleGetter is a field of a named tuple.
//
//py:type collections._tuplegetter
type tupleGetter struct {
	object.Header
	index int
	doc   object.Value `py:"__doc__,writable"`
}

//py:new _tuplegetter(index, doc, /)
func newTupleGetter(t *object.Thread, cls *object.Type, index int, doc object.Value) *tupleGetter {
	return &tupleGetter{t.Header(cls), index, doc}
}

//py:slot DescrGet
func (g *tupleGetter) get(t *object.Thread, instance object.Value, _ *object.Type) (object.Value, error) {
	if instance.IsAbsent() {
		return g.Value(), nil
	}
	tuple, ok := object.AsTuple(instance)
	switch {
	case !ok:
		return object.Null, t.TypeErrorf("descriptor for index '%d' for tuple subclasses doesn't apply to a '%s' object", g.index, instance.TypeName())
	case uint(g.index) >= uint(len(tuple.Items)):
		return object.Null, t.Errorf(object.IndexError, "tuple index out of range")
	}
	return tuple.Items[g.index], nil
}

//py:slot DescrSet
func (g *tupleGetter) set(t *object.Thread, _, value object.Value) error {
	if value.IsNull() {
		return t.Errorf(object.AttributeError, "can't delete attribute")
	}
	return t.Errorf(object.AttributeError, "can't set attribute")
}

//py:slot Repr
func (g *tupleGetter) repr(t *object.Thread) (string, error) {
	return t.Sprintf("_tuplegetter(%d, %s)", g.index, g.doc.Or(object.None))
}

//py:method __reduce__()
func (g *tupleGetter) reduce(t *object.Thread) object.Value {
	return t.Pack(g.Type().Value(), t.Pack(object.Int(g.index), g.doc.Or(object.None)))
}

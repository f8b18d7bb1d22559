package gc

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:function is_tracked(obj, /)
func isTracked(v object.Value) bool {
	switch v.Type() {
	case object.IntType, object.FloatType, object.ComplexType, object.StrType, object.BytesType, object.ByteArrayType, object.ObjectType:
		return false
	}
	return !v.IsShared()
}

//py:function is_finalized(obj, /)
func isFinalized(v object.Value) bool { return v.IsFinalized() }

func containers(t *object.Thread) []object.Value {
	return slices.DeleteFunc(t.Objects(), func(v object.Value) bool { return !isTracked(v) })
}

//py:function get_objects(generation=None)
func getObjects(t *object.Thread, given object.Value) (*object.List, error) {
	const all = -1
	if given.IsNone() {
		given = object.Int(all)
	}
	generation, err := t.ToInt(given)
	if err == nil {
		err = t.Audit("gc.get_objects", object.Int(generation))
	}
	switch {
	case err != nil:
		return nil, err
	case generation >= generations:
		return nil, t.ValueErrorf("generation parameter must be less than the number of available generations (%d)", generations)
	case generation < all:
		return nil, t.ValueErrorf("generation parameter cannot be negative")
	}
	return t.NewList(containers(t)), nil
}

//py:function get_referents(*objs)
func getReferents(t *object.Thread, objects []object.Value) (*object.List, error) {
	if err := t.Audit("gc.get_referents", t.NewTuple(objects...).Value()); err != nil {
		return nil, err
	}
	referents := t.NewList(nil)
	for _, v := range objects {
		if err := referents.AppendAll(t, object.Referents(v)); err != nil {
			return nil, err
		}
	}
	return referents, nil
}

//py:function get_referrers(*objs)
func getReferrers(t *object.Thread, objects []object.Value) (*object.List, error) {
	if err := t.Audit("gc.get_referrers", t.NewTuple(objects...).Value()); err != nil {
		return nil, err
	}
	referrers := t.NewList(nil)
	for _, candidate := range containers(t) {
		if err := t.Poll(); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(object.Referents(candidate), func(v object.Value) bool { return slices.Contains(objects, v) }) {
			referrers.Append(t, candidate)
		}
	}
	return referrers, nil
}

//py:function freeze()
func freeze(t *object.Thread) { stateKey.Get(t).frozen = len(containers(t)) }

//py:function unfreeze()
func unfreeze(t *object.Thread) { stateKey.Get(t).frozen = 0 }

//py:function get_freeze_count()
func getFreezeCount(t *object.Thread) int { return stateKey.Get(t).frozen }

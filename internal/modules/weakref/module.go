// Package weakref is the module _weakref.
package weakref

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _weakref.
var Module = &object.ModuleDef{
	Name:      "_weakref",
	Doc:       "Weak references and proxies.",
	Functions: functions,
	Types:     []*object.Type{object.WeakRefType, object.WeakProxyType, object.CallableWeakProxyType},
	Constants: func(add func(string, object.Value)) { add("ref", object.WeakRefType.Value()) },
}

//py:function getweakrefcount(object, /)
func count(t *object.Thread, v object.Value) int { return len(t.WeakLinks(v)) }

//py:function getweakrefs(object, /)
func list(t *object.Thread, v object.Value) *object.List { return t.NewList(t.WeakLinks(v)) }

//py:function proxy(object, callback=?, /)
//py:doc (object, callback=None, /)
//py:doc --
func proxy(t *object.Thread, v, callback object.Value) (object.Value, error) {
	return t.NewWeakProxy(v, callback)
}

//py:function _remove_dead_weakref(dct, key, /)
func removeIfDead(t *object.Thread, dict *object.Dict, key object.Value) error {
	v, err := dict.Get(t, key)
	if v.IsNull() {
		return err
	}
	ref, ok := object.AsWeakRef(v)
	switch {
	case !ok:
		return t.TypeErrorf("not a weakref")
	case ref.Target().IsNull():
		_, err = dict.Pop(t, key)
	}
	return err
}

// Package operator is the module _operator.
package operator

import (
	"crypto/subtle"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_operator",
	Doc:       "Python's operators as functions, which the module operator exports.",
	Functions: functions,
	Types:     []*object.Type{attrGetterType, itemGetterType, methodCallerType},
}

//py:function truth(a, /)
//py:doc bool(a)
func truth(a bool) bool { return a }

//py:function not_(a, /)
//py:doc not a
func not(a bool) bool { return !a }

//py:function is_(a, b, /)
//py:doc a is b
func is(a, b object.Value) bool { return a == b }

//py:function is_not(a, b, /)
//py:doc a is not b
func isNot(a, b object.Value) bool { return a != b }

//py:function is_none(a, /)
//py:doc a is None
func isNone(a object.Value) bool { return a.IsNone() }

//py:function is_not_none(a, /)
//py:doc a is not None
func isNotNone(a object.Value) bool { return !a.IsNone() }

//py:function index(a, /)
//py:doc a.__index__()
func index(t *object.Thread, a object.Value) (object.Value, error) { return t.Index(a) }

//py:function call(obj, /, *args, **kwargs)
//py:doc obj(*args, **kwargs)
func call(t *object.Thread, callable object.Value, args object.Args) (object.Value, error) {
	return t.CallVector(callable, args.Values, args.Keywords)
}

//py:function _compare_digest(a, b, /)
//py:doc a == b for ASCII strings or bytes-like objects, in a time that does not depend on their contents.
func CompareDigest(t *object.Thread, a, b object.Value) (bool, error) {
	x, xIsStr := object.AsStr(a)
	y, yIsStr := object.AsStr(b)
	switch {
	case xIsStr && yIsStr && x.IsASCII() && y.IsASCII():
		return subtle.ConstantTimeCompare(object.ViewBytes(x.Text()), object.ViewBytes(y.Text())) == 1, nil
	case xIsStr && yIsStr:
		return false, t.TypeErrorf("comparing strings with non-ASCII characters is not supported")
	case !a.HasBuffer() && !b.HasBuffer():
		return false, t.TypeErrorf("unsupported operand types(s) or combination of types: '%s' and '%s'", a.TypeName(), b.TypeName())
	}
	left, err := t.ToBytes(a)
	if err != nil {
		return false, err
	}
	right, err := t.ToBytes(b)
	return subtle.ConstantTimeCompare(left, right) == 1, err
}

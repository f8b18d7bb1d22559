package typing

import "github.com/subpy/subpy/internal/engine/object"

//py:type typing.TypeAliasType
//py:doc The alias that a type statement defines. Its value is computed on first use.
type typeAlias struct {
	object.Header
	name    *object.Str   `py:"__name__"`
	params  *object.Tuple `py:"__type_params__"`
	meaning lazy
	module  object.Value // null if it is that of the function that computes the meaning
}

//py:new TypeAliasType(name, value, *, type_params=?)
func newTypeAlias(t *object.Thread, cls *object.Type, name *object.Str, value, params object.Value) (*typeAlias, error) {
	tuple, ok := object.AsTuple(params.Or(object.EmptyTuple.Value()))
	if !ok {
		return nil, t.TypeErrorf("type_params must be a tuple")
	}
	defaultSeen := false
	for _, param := range tuple.Items {
		p, err := toParameter(t, param)
		if err != nil {
			return nil, err
		}
		if defaultSeen && !hasDefault(p) {
			return nil, t.TypeErrorf("non-default type parameter '%s' follows default type parameter", param)
		}
		defaultSeen = hasDefault(p)
	}
	return &typeAlias{t.Header(cls), name, tuple, lazy{value: value}, callerModule(t)}, nil
}

//py:function _typealias(name, params=None, compute_value=None)
func implicitTypeAlias(t *object.Thread, name *object.Str, params *object.Tuple, compute object.Value) *typeAlias {
	if params == nil {
		params = object.EmptyTuple
	}
	return &typeAlias{Header: t.Header(typeAliasType), name: name, params: params, meaning: lazy{evaluate: compute}}
}

//py:slot Repr
//py:method __reduce__()
func (a *typeAlias) repr() *object.Str { return a.name }

//py:getter __value__
func (a *typeAlias) getValue(t *object.Thread) (object.Value, error) {
	return a.meaning.get(t, object.None)
}

//py:getter evaluate_value
func (a *typeAlias) evaluator(t *object.Thread) object.Value { return a.meaning.evaluator(t) }

//py:getter __parameters__
func (a *typeAlias) parameters(t *object.Thread) (*object.Tuple, error) {
	return unpackVariadics(t, a.params)
}

//py:getter __module__
func (a *typeAlias) getModule(t *object.Thread) (object.Value, error) {
	if a.module.IsNull() {
		return t.GetAttr(a.meaning.evaluate, names.__module__)
	}
	return a.module, nil
}

//py:slot GetItem
func (a *typeAlias) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	if len(a.params.Items) == 0 {
		return object.Null, t.TypeErrorf("Only generic type aliases are subscriptable")
	}
	return t.NewGenericAlias(a.Value(), key), nil
}

//py:slot TypeAliasType.Or symmetric
func unionWithAlias(t *object.Thread, a, b object.Value) (object.Value, error) {
	for _, operand := range [...]object.Value{a, b} {
		if !operand.IsUnionable() && !operand.Is(typeAliasType) {
			return object.NotImplemented, nil
		}
	}
	return t.NewUnion(a, b)
}

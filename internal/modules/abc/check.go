package abc

import "github.com/subpy/subpy/internal/engine/object"

//py:function _abc_instancecheck(self, instance, /)
func instanceCheck(t *object.Thread, class, instance object.Value) (object.Value, error) {
	r, err := recordOf(t, class)
	if err != nil {
		return object.Null, err
	}
	claimed, err := t.GetAttr(instance, names.__class__)
	if err != nil {
		return object.Null, err
	}
	actual := instance.Type()
	switch isHonest := claimed == actual.Value(); {
	case r.accepted.has(claimed):
		return object.True, nil
	case isHonest && r.rejectedAsOf == cacheToken(t) && r.rejected.has(claimed):
		return object.False, nil
	case !isHonest:
		verdict, err := t.CallMethod(class, names.__subclasscheck__, claimed)
		if err != nil {
			return object.Null, err
		}
		if isSubclass, err := t.Truth(verdict); isSubclass || err != nil {
			return verdict, err
		}
	}
	return t.CallMethod(class, names.__subclasscheck__, actual.Value())
}

//py:function _abc_subclasscheck(self, subclass, /)
func subclassCheck(t *object.Thread, class, subclass object.Value) (bool, error) {
	sub, ok := object.AsType(subclass)
	if !ok {
		return false, t.TypeErrorf("issubclass() arg 1 must be a class")
	}
	r, err := recordOf(t, class)
	if err != nil {
		return false, err
	}
	if now := cacheToken(t); r.rejectedAsOf < now {
		r.rejected, r.rejectedAsOf = classCache{}, now
	}
	if isAccepted := r.accepted.has(subclass); isAccepted || r.rejected.has(subclass) {
		return isAccepted, nil
	}
	defer t.Release(t.Hold(r.Value()))
	verdict, err := r.decide(t, class, sub)
	switch {
	case err != nil:
	case verdict:
		r.accepted.add(t, sub)
	default:
		r.rejected.add(t, sub)
	}
	return verdict, err
}

// decide asks the class's hook, and then looks for sub among its real and its registered descendants.
func (r *record) decide(t *object.Thread, class object.Value, sub *object.Type) (bool, error) {
	switch verdict, err := t.CallMethod(class, names.__subclasshook__, sub.Value()); {
	case err != nil || verdict.IsBool():
		return verdict == object.True, err
	case !verdict.IsNotImplemented():
		return false, t.Errorf(object.AssertionError, "__subclasshook__ must return either False, True, or NotImplemented")
	}
	if typ, ok := object.AsType(class); ok && sub.IsSubtype(typ) || r.registry.has(sub.Value()) {
		return true, nil
	}
	if found, err := derivesFromAny(t, sub, t.NewList(r.registry.classes()).Value()); found || err != nil {
		return found, err
	}
	children, err := t.CallMethod(class, names.__subclasses__)
	if err != nil {
		return false, err
	}
	if _, ok := object.AsList(children); !ok {
		return false, t.TypeErrorf("__subclasses__() must return a list")
	}
	return derivesFromAny(t, sub, children)
}

func derivesFromAny(t *object.Thread, sub *object.Type, classes object.Value) (bool, error) {
	for class, err := range t.Items(classes) {
		if err != nil {
			return false, err
		}
		if found, err := t.IsSubclass(sub.Value(), class); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

// runMatchOp runs the instructions of patterns. The subject is in the deepest slot.
func runMatchOp(t *object.Thread, op bytecode.Op, arg int, slots []object.Value) error {
	subject := slots[0]
	switch op {
	case bytecode.GetLen:
		n, err := t.Len(subject)
		return store(&slots[1])(object.Int(n), err)
	case bytecode.MatchMapping:
		slots[1] = object.Bool(subject.Type().Has(object.FlagMapping))
	case bytecode.MatchSequence:
		slots[1] = object.Bool(subject.Type().Has(object.FlagSequence))
	case bytecode.MatchKeys:
		keys, ok := object.AsTuple(slots[1])
		if !ok {
			return badOperand(t, "a tuple", slots[1])
		}
		return store(&slots[2])(matchKeys(t, subject, keys.Items))
	case bytecode.MatchClass:
		keywords, ok := object.AsTuple(slots[2])
		if !ok {
			return badOperand(t, "a tuple", slots[2])
		}
		return store(&slots[0])(matchClass(t, subject, slots[1], arg, keywords.Items))
	}
	return nil
}

// matchKeys returns a tuple of the subject's values for keys, or None if one is missing.
func matchKeys(t *object.Thread, subject object.Value, keys []object.Value) (object.Value, error) {
	missing, values, seen := t.NewInstance(object.ObjectType), t.MakeTuple(len(keys)), t.NewDict()
	defer t.Release(t.Hold(values.Value()))
	for i, key := range keys {
		if err := seen.Set(t, key, object.None); err != nil {
			return object.Null, err
		}
		if seen.Len() == i {
			return object.Null, t.ValueErrorf("mapping pattern checks duplicate key (%s)", key)
		}
		// get, unlike indexing, adds no key to a defaultdict.
		value, err := t.CallMethod(subject, names.get, key, missing)
		if err != nil || value == missing {
			return object.None, err
		}
		values.Items[i] = value
	}
	return values.Value(), nil
}

// matchClass returns a tuple of the attributes that a class pattern names, or None if it does not match.
func matchClass(t *object.Thread, subject, pattern object.Value, positional int, keywords []object.Value) (object.Value, error) {
	class, ok := object.AsType(pattern)
	if !ok {
		return object.Null, t.TypeErrorf("called match pattern must be a class")
	}
	if is, err := t.IsInstance(subject, pattern); !is || err != nil {
		return object.None, err
	}
	attributes, err := positionalAttributes(t, class, positional)
	if err != nil {
		return object.Null, err
	}
	attributes = append(attributes, keywords...)
	values := t.MakeTuple(len(attributes))
	defer t.Release(t.Hold(values.Value()))
	for i, attribute := range attributes {
		if attribute.IsNull() {
			values.Items[i] = subject
			continue
		}
		if !attribute.Is(object.StrType) {
			return object.Null, t.TypeErrorf("__match_args__ elements must be strings (got %s)", attribute.TypeName())
		}
		name := object.Unchecked[object.Str](attribute)
		for _, earlier := range attributes[:i] {
			if !earlier.IsNull() && name.Equal(object.Unchecked[object.Str](earlier)) {
				return object.Null, t.TypeErrorf("%s() got multiple sub-patterns for attribute %s", class.Name, attribute)
			}
		}
		if values.Items[i], err = t.LookupAttr(subject, name); values.Items[i].IsNull() {
			return object.None, err
		}
	}
	return values.Value(), nil
}

// positionalAttributes returns the names that count positional sub-patterns stand for. Null stands for the subject itself.
func positionalAttributes(t *object.Thread, class *object.Type, count int) ([]object.Value, error) {
	if count == 0 {
		return nil, nil
	}
	var attributes []object.Value
	switch declared, err := t.LookupAttr(class.Value(), names.__match_args__); {
	case err != nil:
		return nil, err
	case !declared.IsNull() && !declared.Is(object.TupleType):
		return nil, t.TypeErrorf("%s.__match_args__ must be a tuple (got %s)", class.Name, declared.TypeName())
	case !declared.IsNull():
		attributes = object.Unchecked[object.Tuple](declared).Items
	case class.Has(object.FlagMatchSelf):
		attributes = []object.Value{object.Null}
	}
	if count > len(attributes) {
		return nil, t.TypeErrorf("%s() accepts %s (%d given)", class.Name, object.Plural(len(attributes), "positional sub-pattern"), count)
	}
	return attributes[:count:count], nil
}

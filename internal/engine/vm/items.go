package vm

// The less common paths of indexing, slicing, unpacking and filling containers.

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// getItem returns v[key], or the frame of a __getitem__ that will.
func (s *stack) getItem(t *object.Thread, v, key object.Value) (object.Value, *Frame, error) {
	if method := pythonMethod(v, names.__getitem__); method != nil {
		f, err := s.enter(t, method, v, []object.Value{key}, nil)
		return object.Null, f, err
	}
	item, err := getItem(t, v, key)
	return item, nil, err
}

func getItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	if v.Is(object.DictType) {
		item, err := object.Unchecked[object.Dict](v).Get(t, key)
		if item.IsNull() && err == nil {
			err = t.KeyError(key)
		}
		return item, err
	}
	if i := int(key.SmallInt()); key.IsSmallInt() {
		if items, _ := v.ExactItems(); i < 0 && i >= -len(items) {
			return items[len(items)+i], nil
		}
		if v.Is(object.StrType) {
			if s := object.Unchecked[object.Str](v); s.IsASCII() && uint(i) < uint(s.Len()) {
				return t.Char(rune(s.Text()[i])).Value(), nil
			}
		}
	}
	return t.GetItem(v, key)
}

func setItem(t *object.Thread, v, key, value object.Value) error {
	if v.Is(object.DictType) {
		return object.Unchecked[object.Dict](v).Set(t, key, value)
	}
	return t.SetItem(v, key, value)
}

// contains returns whether "item in container" is want.
func contains(t *object.Thread, container, item object.Value, want bool) (object.Value, error) {
	switch container.Type() {
	case object.DictType:
		value, err := object.Unchecked[object.Dict](container).Get(t, item)
		return object.Bool(value.IsNull() != want), err
	case object.SetType, object.FrozenSetType:
		found, err := object.Unchecked[object.Set](container).Contains(t, item)
		return object.Bool(found == want), err
	}
	found, err := t.Contains(container, item)
	return object.Bool(found == want), err
}

func addToList(t *object.Thread, list, item object.Value) error {
	if !list.Is(object.ListType) {
		return badOperand(t, "a list", list)
	}
	return object.Unchecked[object.List](list).Push(t, item)
}

func addToDict(t *object.Thread, dict, key, value object.Value) error {
	if !dict.Is(object.DictType) {
		return badOperand(t, "a dict", dict)
	}
	return object.Unchecked[object.Dict](dict).Set(t, key, value)
}

func addToSet(t *object.Thread, set, item object.Value) error {
	if !set.Is(object.SetType) {
		return badOperand(t, "a set", set)
	}
	return object.Unchecked[object.Set](set).Add(t, item)
}

// getSlice is v[start:stop] or v[start:stop:step].
func (s *stack) getSlice(t *object.Thread, v object.Value, bounds []object.Value) (object.Value, error) {
	if len(bounds) == 3 {
		return t.GetItem(v, s.sliceFor(t, v, bounds[0], bounds[1], bounds[2]))
	}
	items, isSequence := v.ExactItems()
	length := len(items)
	if v.Is(object.StrType) {
		length, isSequence = object.Unchecked[object.Str](v).Len(), true
	}
	from, fromOK := plainBound(bounds[0], 0, length)
	to, toOK := plainBound(bounds[1], length, length)
	switch to = max(from, to); {
	case !isSequence || !fromOK || !toOK || to-from == length && !v.Is(object.ListType):
		return t.GetItem(v, s.sliceFor(t, v, bounds[0], bounds[1], object.None))
	case v.Is(object.ListType):
		return t.NewListCopy(items[from:to]).Value(), nil
	case v.Is(object.TupleType):
		return t.Pack(items[from:to]...), nil
	}
	return object.Unchecked[object.Str](v).Substring(t, from, to).Value(), nil
}

// sliceFor returns a slice to index v with. It is the same one each time if no Python code can see it or run meanwhile.
func (s *stack) sliceFor(t *object.Thread, v, start, stop, step object.Value) object.Value {
	isPlain := func(bound object.Value) bool { return bound.IsSmallInt() || bound.IsNone() }
	switch v.Type() {
	case object.ListType, object.TupleType, object.StrType, object.BytesType, object.ByteArrayType:
		if s.slice != nil && isPlain(start) && isPlain(stop) && isPlain(step) {
			s.slice.Start, s.slice.Stop, s.slice.Step = start, stop, step
			return s.slice.Value()
		} else if s.slice == nil {
			s.slice = t.NewSlice(object.None, object.None, object.None)
		}
	}
	return t.NewSlice(start, stop, step).Value()
}

// setSlice is v[start:stop] = items, without a slice object if a list gets as many items as it loses.
func setSlice(t *object.Thread, v, start, stop, items object.Value) error {
	if replacement, ok := items.ExactItems(); ok && v.Is(object.ListType) {
		list := object.Unchecked[object.List](v).Items
		from, fromOK := plainBound(start, 0, len(list))
		if to, toOK := plainBound(stop, len(list), len(list)); fromOK && toOK && to-from == len(replacement) {
			copy(list[from:], replacement)
			return nil
		}
	}
	return t.SetItem(v, t.NewSlice(start, stop, object.None).Value(), items)
}

func plainBound(v object.Value, omitted, length int) (int, bool) {
	switch n := int(v.SmallInt()); {
	case !v.IsSmallInt():
		return omitted, v.IsNone()
	case n < 0:
		return max(n+length, 0), true
	default:
		return min(n, length), true
	}
}

// unpack spreads an iterable over targets, last item first. If star is not negative, that many
// items come before a list of the surplus.
func unpack(t *object.Thread, v object.Value, targets []object.Value, star int) error {
	items, ok := v.PlainItems()
	if !ok {
		if !v.IsIterable() {
			return t.TypeErrorf("cannot unpack non-iterable %s object", v.TypeName())
		}
		list := t.MakeList(len(targets))
		list.Items = list.Items[:0]
		defer t.Release(t.Hold(list.Value()))
		for item, err := range t.Items(v) {
			if err != nil {
				return err
			}
			if list.Append(t, item); star < 0 && len(list.Items) > len(targets) {
				break
			}
		}
		items = list.Items
	}
	switch {
	case star < 0 && len(items) > len(targets):
		return tooManyValues(t, v, len(targets))
	case star < 0 && len(items) < len(targets):
		return t.ValueErrorf("not enough values to unpack (expected %d, got %d)", len(targets), len(items))
	case star >= 0 && len(items) < len(targets)-1:
		return t.ValueErrorf("not enough values to unpack (expected at least %d, got %d)", len(targets)-1, len(items))
	case star >= 0:
		after := len(items) - (len(targets) - 1 - star)
		targets[len(targets)-1-star] = t.NewListCopy(items[star:after]).Value()
		storeReversed(targets[:len(items)-after], items[after:])
		items = items[:star]
	}
	storeReversed(targets, items)
	return nil
}

// storeReversed puts items at the end of targets, last first.
func storeReversed(targets, items []object.Value) {
	for i, item := range items {
		targets[len(targets)-1-i] = item
	}
}

func tooManyValues(t *object.Thread, v object.Value, expected int) error {
	if v.Is(object.ListType) || v.Is(object.TupleType) || v.Is(object.DictType) {
		if n, _ := t.Len(v); n > expected { // the length of these cannot fail
			return t.ValueErrorf("too many values to unpack (expected %d, got %d)", expected, n)
		}
	}
	return t.ValueErrorf("too many values to unpack (expected %d)", expected)
}

// unpacksResult reports whether the result of the instruction pc goes nowhere but into an Unpack of count items.
func unpacksResult(pc *lower.Instr, count int) bool {
	use := next(pc)
	return use.Op == lower.Unpack && int(use.C) == count && use.A == pc.A && use.B == pc.A
}

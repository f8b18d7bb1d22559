package object

// DictView is a view of a dict's keys. The views of its values and items embed it.
//
//py:type dict_keys
type DictView struct {
	Header
	Dict *Dict
	Part DictPart
}

// DictValuesView is a view of a dict's values.
//
//py:type dict_values
type DictValuesView struct{ DictView }

// DictItemsView is a view of a dict's items.
//
//py:type dict_items
type DictItemsView struct{ DictView }

//py:method keys()
//py:doc Return a live, set-like view of the keys.
func (d *Dict) keys(t *Thread) Value { return (&DictView{t.Header(DictViewType), d, DictKeys}).Value() }

//py:method values()
//py:doc Return a live view of the values.
func (d *Dict) values(t *Thread) Value {
	return (&DictView{t.Header(DictValuesViewType), d, DictValues}).Value()
}

//py:method items()
//py:doc Return a live, set-like view of the (key, value) pairs.
func (d *Dict) items(t *Thread) Value {
	return (&DictView{t.Header(DictItemsViewType), d, DictItems}).Value()
}

//py:slot dict_keys.Len
//py:slot dict_values.Len
//py:slot dict_items.Len
func (v *DictView) length() int { return v.Dict.Len() }

//py:slot dict_keys.Iter
//py:slot dict_values.Iter
//py:slot dict_items.Iter
func (v *DictView) iter(t *Thread) Value { return v.Dict.forward(t, v.Part) }

//py:method dict_keys.__reversed__()
//py:method dict_values.__reversed__()
//py:method dict_items.__reversed__()
func (v *DictView) reversed(t *Thread) Value { return v.Dict.backward(t, v.Part) }

//py:getter dict_keys.mapping
//py:getter dict_values.mapping
//py:getter dict_items.mapping
func (v *DictView) mapping(t *Thread) Value { return t.NewMappingProxy(v.Dict.Value()) }

//py:slot dict_keys.Repr
//py:slot dict_values.Repr
//py:slot dict_items.Repr
func (v *DictView) repr(t *Thread) (Value, error) {
	if !t.EnterRepr(v.Value()) {
		return t.Text("..."), nil
	}
	defer t.LeaveRepr()
	items, err := t.ListOf(v.Value())
	if err != nil {
		return Null, err
	}
	w := t.NewReprWriter(v.typ.Name)
	w.Write("(", items.Value())
	return w.Finish(")")
}

//py:slot dict_keys.Contains
//py:slot dict_items.Contains
func (v *DictView) contains(t *Thread, item Value) (bool, error) {
	if v.Part == DictKeys {
		return v.Dict.Contains(t, item)
	}
	pair, ok := AsTuple(item)
	if !ok || len(pair.Items) != 2 {
		return false, nil
	}
	value, err := v.Dict.Get(t, pair.Items[0])
	if value.IsNull() {
		return false, err
	}
	return t.Equal(value, pair.Items[1])
}

func isSetLikeView(v Value) bool { return v.IsA(DictViewType) || v.IsA(DictItemsViewType) }

func isSetLike(v Value) bool {
	_, ok := AsAnySet(v)
	return ok || isSetLikeView(v)
}

// allContained reports whether "item in container" is want for every item of iterable.
func (t *Thread) allContained(iterable, container Value, want bool) (bool, error) {
	for item, err := range t.Items(iterable) {
		if err != nil {
			return false, err
		}
		if found, err := t.Contains(container, item); found != want || err != nil {
			return false, err
		}
	}
	return true, nil
}

//py:slot dict_keys.Compare
//py:slot dict_items.Compare
func (v *DictView) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	if !isSetLike(other) {
		return NotImplemented, nil
	}
	size, err := t.Len(other)
	if err != nil {
		return Null, err
	}
	return compareAsSets(op, v.Dict.Len(), size, func(swapped bool) (bool, error) {
		if swapped {
			return t.allContained(other, v.Value(), true)
		}
		return t.allContained(v.Value(), other, true)
	})
}

//py:method dict_keys.isdisjoint(other, /)
//py:method dict_items.isdisjoint(other, /)
//py:doc Return whether the view and an iterable have nothing in common.
func (v *DictView) isDisjoint(t *Thread, other Value) (bool, error) {
	if isSetLike(other) {
		if size, err := t.Len(other); err != nil {
			return false, err
		} else if size > v.Dict.Len() {
			return t.allContained(v.Value(), other, false)
		}
	}
	return t.allContained(other, v.Value(), false)
}

// combineViews applies an in-place set operation to set(a) and b.
func (t *Thread) combineViews(a, b Value, operation func(*Set, *Thread, Value) error) (Value, error) {
	if a.Is(DictViewType) && Unchecked[DictView](a).Dict.typ == DictType {
		a = Unchecked[DictView](a).Dict.Value() // whose hashes are known
	}
	result := t.NewSet()
	defer t.Release(t.Hold(result.Value()))
	if err := result.Update(t, a); err != nil {
		return Null, err
	}
	return result.Value(), operation(result, t, b)
}

//py:slot dict_keys.Or symmetric
//py:slot dict_items.Or symmetric
func dictViewUnion(t *Thread, a, b Value) (Value, error) { return t.combineViews(a, b, (*Set).Update) }

//py:slot dict_keys.Sub symmetric
//py:slot dict_items.Sub symmetric
func dictViewDifference(t *Thread, a, b Value) (Value, error) {
	return t.combineViews(a, b, (*Set).subtract)
}

//py:slot dict_keys.Xor symmetric
//py:slot dict_items.Xor symmetric
func dictViewSymmetricDifference(t *Thread, a, b Value) (Value, error) {
	if !a.IsA(DictItemsViewType) || !b.IsA(DictItemsViewType) {
		return t.combineViews(a, b, (*Set).toggle)
	}
	// Items that both have need not be hashable.
	result := t.NewSet()
	defer t.Release(t.Hold(result.Value()))
	if err := result.addFiltered(t, b, a, false); err != nil {
		return Null, err
	}
	return result.Value(), result.addFiltered(t, a, b, false)
}

//py:slot dict_keys.And symmetric
//py:slot dict_items.And symmetric
func dictViewIntersection(t *Thread, view, other Value) (Value, error) {
	if !isSetLikeView(view) {
		view, other = other, view
	}
	size := Unchecked[DictView](view).Dict.Len()
	if other.Is(SetType) && size <= Unchecked[Set](other).Len() {
		return Unchecked[Set](other).intersection(t, []Value{view})
	}
	if isSetLikeView(other) && Unchecked[DictView](other).Dict.Len() > size {
		view, other = other, view
	}
	result := t.NewSet()
	defer t.Release(t.Hold(result.Value()))
	return result.Value(), result.addFiltered(t, other, view, true)
}

// addFiltered adds the items of iterable for which "item in container" is want.
func (s *Set) addFiltered(t *Thread, iterable, container Value, want bool) error {
	for item, err := range t.Items(iterable) {
		if err != nil {
			return err
		}
		found, err := t.Contains(container, item)
		if err == nil && found == want {
			err = s.Add(t, item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package datetime

import "github.com/subpy/subpy/internal/engine/object"

// This file is what the native time zones of other modules need.

// NewSeconds returns a timedelta.
func NewSeconds(t *object.Thread, seconds int64) object.Value {
	return deltaOf(t, seconds*second).Value()
}

// WallSeconds returns the whole seconds from 1970 to the fields of v, and its fold, if it is a datetime.
func WallSeconds(v object.Value) (seconds int64, fold, ok bool) {
	d, ok := asDatetime(v)
	if !ok {
		return 0, false, false
	}
	seconds, _ = floorDivide(d.wall(), second)
	return seconds, d.fold != 0, true
}

// Localize is fromutc for a zone that can look up a moment in UTC, in seconds since 1970. The
// offset is a timedelta, and fold says that clocks have shown the resulting time before.
func (z *TZInfo) Localize(t *object.Thread, v object.Value, lookUp func(moment int64) (offset object.Value, fold bool)) (object.Value, error) {
	if _, err := z.own(t, v); err != nil {
		return object.Null, err
	}
	moment, _, _ := WallSeconds(v)
	offset, fold := lookUp(moment)
	local, err := t.Binary(object.OpAdd, v, offset)
	switch {
	case err != nil || !fold:
		return local, err
	case v.Is(datetimeType): // so the sum is new
		clockOf(local).fold = 1
		return local, nil
	}
	defer t.Release(t.Hold(local))
	replace, err := t.GetAttr(local, names.replace)
	if err != nil {
		return object.Null, err
	}
	t.Hold(replace)
	return t.CallVector(replace, []object.Value{object.Int(1)}, foldKeyword)
}

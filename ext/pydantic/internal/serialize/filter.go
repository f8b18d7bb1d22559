package serialize

import (
	"cmp"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A filter is the arguments include and exclude, as they apply to the parts of one value. Either may be null or None.
type filter struct{ include, exclude object.Value }

func (f filter) isEmpty() bool { return f.include.IsNull() && f.exclude.IsNull() }

// A fixedFilter is the sets of indices or keys that a schema includes and excludes.
type fixedFilter struct{ include, exclude schema.Ref }

// choose decides whether the part under key is kept, and returns the filter for its own parts.
// The caller holds key, and uses the filter before it runs any Python code.
func (r *run) choose(f filter, fixed fixedFilter, key object.Value) (inner filter, isKept bool, err error) {
	if f.isEmpty() && fixed == (fixedFilter{}) {
		return filter{}, true, r.t.Poll()
	}
	return r.applyFilter(f, fixed, key)
}

func (r *run) applyFilter(f filter, fixed fixedFilter, key object.Value) (inner filter, isKept bool, err error) {
	if err := r.t.Poll(); err != nil {
		return filter{}, false, err
	}
	if !f.exclude.IsAbsent() {
		if inner.exclude, err = r.entry(f.exclude, key, "exclude"); err != nil || isWhole(inner.exclude) {
			return filter{}, false, err
		}
	}
	defer r.t.Release(r.t.Hold(inner.exclude))
	if !f.include.IsAbsent() {
		entry, err := r.entry(f.include, key, "include")
		if err != nil || !entry.IsNull() {
			if !isWhole(entry) {
				inner.include = entry
			}
			return inner, err == nil, err
		}
		if ok, err := r.fixedHas(fixed.include, key); !ok {
			return filter{}, false, err
		}
	}
	if !inner.exclude.IsNull() {
		return inner, true, nil
	}
	if fixed.include != 0 {
		if ok, err := r.fixedHas(fixed.include, key); !ok {
			return filter{}, false, err
		}
	}
	isExcluded, err := r.fixedHas(fixed.exclude, key)
	return filter{}, !isExcluded && err == nil, err
}

func (r *run) fixedHas(set schema.Ref, key object.Value) (bool, error) {
	if set == 0 {
		return false, nil
	}
	return r.t.Contains(r.table.At(set), key)
}

// isWhole reports whether an entry of a filter stands for all of a part.
func isWhole(entry object.Value) bool { return entry == object.True || entry == object.Ellipsis }

// entry returns what one side of a filter says of key, or null.
func (r *run) entry(side, key object.Value, name string) (object.Value, error) {
	if d, ok := object.AsDict(side); ok {
		own, err := d.Get(r.t, key)
		if err != nil {
			return object.Null, err
		}
		all := d.GetStr(names.__all__)
		if own.IsNull() || all.IsNull() {
			return own.Or(all), nil
		}
		return r.merge(own, all)
	}
	for _, k := range [...]object.Value{key, names.__all__.Value()} {
		if found, err := r.contains(side, k, name); found || err != nil {
			return object.True, err
		}
	}
	return object.Null, nil
}

// contains asks a set, or anything else that has __contains__.
func (r *run) contains(side, key object.Value, name string) (bool, error) {
	if set, ok := object.AsSet(side); ok {
		return set.Contains(r.t, key)
	}
	found, err := r.t.CallMethod(side, names.__contains__, key)
	switch {
	case err == nil:
		return r.t.Truth(found)
	case isFatal(err):
		return false, err
	}
	return false, r.t.TypeErrorf("`%s` argument must be a set or dict.", name)
}

const filterDemand = "`include` and `exclude` must be of type `dict[str | int, <recursive> | ...] | set[str | int | ...]`"

// merge adds to the entry for one key what the entry for "__all__" says.
func (r *run) merge(own, all object.Value) (object.Value, error) {
	if isWhole(own) || isWhole(all) {
		return own, nil
	}
	t := r.t
	defer t.Release(t.Hold(own, all))
	if err := t.Enter(); err != nil {
		return object.Null, err
	}
	defer t.Leave()
	merged, err := r.entriesOf(own, filterDemand)
	if err != nil {
		return object.Null, err
	}
	common, err := r.entriesOf(all, "'__all__' key of "+filterDemand)
	if err != nil {
		return object.Null, err
	}
	for key, entry := range common.All() {
		earlier, err := merged.Get(t, key)
		if err == nil && !earlier.IsNull() {
			entry, err = r.merge(earlier, entry)
		}
		if err == nil {
			t.Hold(entry)
			err = cmp.Or(merged.Set(t, key, entry), t.Poll())
		}
		if err != nil {
			return object.Null, err
		}
	}
	return merged.Value(), nil
}

// entriesOf returns and holds a new dict that says what a set or dict does.
func (r *run) entriesOf(side object.Value, demand string) (*object.Dict, error) {
	var entries *object.Dict
	if d, ok := object.AsDict(side); ok {
		entries = d.Copy(r.t)
	} else if side.IsA(object.SetType) {
		v, err := r.t.DictFromKeys(object.DictType, side, object.Ellipsis)
		if err != nil {
			return nil, err
		}
		entries = object.Unchecked[object.Dict](v)
	} else {
		return nil, r.t.TypeErrorf("%s", demand)
	}
	r.t.Hold(entries.Value())
	return entries, nil
}

// unsized is the length of an iterator.
const unsized = -1

// forLength returns and holds the filter for a sequence, in which each index is taken modulo the length.
func (r *run) forLength(f filter, length int) (_ filter, err error) {
	if f.isEmpty() || length == 0 {
		return f, nil
	}
	if f.include, err = r.wrapIndices(f.include, length); err == nil {
		f.exclude, err = r.wrapIndices(f.exclude, length)
	}
	return f, err
}

func (r *run) wrapIndices(side object.Value, length int) (object.Value, error) {
	if side.IsNull() || !side.IsA(object.DictType) && !side.IsA(object.SetType) {
		return side, nil
	}
	t := r.t
	entries, err := r.entriesOf(side, filterDemand)
	if err != nil {
		return object.Null, err
	}
	wrapped := t.NewDictSized(entries.Len())
	t.Hold(wrapped.Value())
	for key, entry := range entries.All() {
		switch {
		case !key.IsInt():
		case length != unsized:
			key, err = t.Binary(object.OpMod, key, object.Int(length))
		case key.IntSign() < 0:
			err = t.ValueErrorf("Negative indices cannot be used to exclude items on unsized iterables")
		}
		if err == nil {
			t.Hold(key)
			err = cmp.Or(wrapped.Set(t, key, entry), t.Poll())
		}
		if err != nil {
			return object.Null, err
		}
	}
	return wrapped.Value(), nil
}

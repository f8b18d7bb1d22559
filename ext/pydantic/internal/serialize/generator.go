package serialize

import "github.com/subpy/subpy/internal/engine/object"

type generator struct {
	named
	item  node
	fixed fixedFilter
}

func (n *generator) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	switch {
	case !v.IsIterator() || r.output == asKey:
		return r.misfit(n.label(), v, f)
	case r.output == asPython:
		return (&lazyIterator{Header: r.t.Header(lazyIteratorType), node: n, place: r.here(), filter: f, source: v}).Value(), nil
	}
	out := r.openArray(0)
	for i := 0; ; i++ {
		item, err := r.t.Next(v)
		if err != nil {
			return object.Null, err
		} else if item.IsNull() {
			return out.closeArray()
		}
		if i == 0 {
			r.t.Hold(item)
			f, err = r.forLength(f, unsized)
		}
		if err == nil {
			err = out.itemAt(i, n.item, item, f, n.fixed)
		}
		if err != nil {
			return object.Null, err
		}
	}
}

// A lazyIterator serializes each item of an iterator when it is asked for.
//
//py:type pydantic_core._pydantic_core.SerializationIterator iterator
type lazyIterator struct {
	object.Header
	node   *generator `walk:"shared" copy:"shared"`
	place  place
	filter filter
	source object.Value
	index  int `py:"index"`
}

//py:slot Next
func (it *lazyIterator) next(t *object.Thread) (object.Value, error) {
	r, err := start(t, &it.place)
	if err != nil {
		return object.Null, err
	}
	defer r.end()
	for mark := t.Hold(); ; t.Release(mark) {
		item, err := t.Next(it.source)
		if err != nil || item.IsNull() {
			return object.Null, err
		}
		t.Hold(item)
		it.index++
		inner, isKept, err := r.chooseIndex(it.filter, it.node.fixed, object.Int(it.index-1))
		if err != nil {
			return object.Null, err
		} else if isKept {
			return r.finish(r.serialize(it.node.item, item, inner))
		}
	}
}

// chooseIndex is choose for an index of a sequence whose length is not known.
func (r *run) chooseIndex(f filter, fixed fixedFilter, index object.Value) (inner filter, isKept bool, err error) {
	if f, err = r.forLength(f, unsized); err != nil {
		return filter{}, false, err
	}
	return r.choose(f, fixed, index)
}

//py:slot Repr
func (it *lazyIterator) repr(t *object.Thread) (string, error) {
	return t.Sprintf("SerializationIterator(index=%d, iterator=%s)", it.index, it.source)
}

package serialize

import (
	"strconv"

	"github.com/subpy/subpy/internal/engine/object"
)

// itemAt adds the item at an index of a sequence, unless it is filtered out. The filter comes from forLength.
func (g *group) itemAt(index int, n node, v object.Value, f filter, fixed fixedFilter) error {
	if f.isEmpty() && fixed == (fixedFilter{}) {
		return g.item(n, v, f)
	}
	mark := g.t.Hold(v)
	inner, isKept, err := g.applyFilter(f, fixed, object.Int(index))
	if isKept && err == nil {
		err = g.item(n, v, inner)
	}
	g.t.Release(mark)
	return err
}

type list struct {
	named
	item  node
	fixed fixedFilter
}

func (n *list) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	l, ok := object.AsList(v)
	if !ok || r.output == asKey {
		return r.misfit(n.label(), v, f)
	}
	length := len(l.Items)
	f, err := r.forLength(f, length)
	if err != nil {
		return object.Null, err
	}
	out := r.openArray(length)
	for i := 0; i < min(length, len(l.Items)); i++ {
		if err := out.itemAt(i, n.item, l.Items[i], f, n.fixed); err != nil {
			return object.Null, err
		}
	}
	return out.closeArray()
}

type tuple struct {
	named
	items    []node
	variadic int // the index of the schema that repeats, or -1
	fixed    fixedFilter
}

func (n *tuple) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	given, ok := object.AsTuple(v)
	if !ok {
		return r.misfit(n.label(), v, f)
	}
	length := len(given.Items)
	if n.variadic < 0 && length != len(n.items) {
		if err := n.checkLength(r, length); err != nil {
			return object.Null, err
		}
	}
	f, err := r.forLength(f, length)
	if err != nil {
		return object.Null, err
	}
	out := r.openArray(length)
	for i, item := range given.Items {
		if n.variadic < 0 && i == len(n.items) {
			r.warn(r.unexpected("Unexpected extra items present in tuple"))
		}
		if err := out.itemAt(i, n.schemaAt(i, length), item, f, n.fixed); err != nil {
			return object.Null, err
		}
	}
	if n.variadic < 0 && length < len(n.items) && !r.is212 {
		r.warn(r.unexpected("Unexpected too few items present in tuple"))
	}
	switch r.output {
	case asPython:
		return r.t.NewTuple(out.list.Items...).Value(), nil
	case asKey:
		return r.str(r.t.NewStr(",").Join(r.t, out.list.Items))
	}
	return out.closeArray()
}

func (n *tuple) checkLength(r *run, length int) error {
	if r.check != strictCheck {
		return nil
	}
	return &r.unexpected("Expected " + strconv.Itoa(len(n.items)) + " items, but got " + strconv.Itoa(length)).Exception
}

func (n *tuple) schemaAt(i, length int) node {
	if n.variadic >= 0 && i >= n.variadic {
		repeats := max(length+1-len(n.items), 0)
		i = max(i+1-repeats, n.variadic)
	}
	if i >= len(n.items) {
		return anything
	}
	return n.items[i]
}

// A set is the node of sets or of frozensets. Their items have no index, so a filter passes on to each.
type set struct {
	named
	class *object.Type
	item  node
}

func (n *set) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	if !v.IsA(n.class) || r.output == asKey {
		return r.misfit(n.label(), v, f)
	}
	given, _ := object.AsAnySet(v)
	if n == anySet || n == anyFrozenSet {
		f = filter{}
	}
	out := r.openArray(given.Len())
	for item, err := range r.t.Items(v) {
		if err == nil {
			err = out.item(n.item, item, f)
		}
		if err != nil {
			return object.Null, err
		}
	}
	if r.output == asPython {
		return r.t.Call(n.class.Value(), out.list.Value())
	}
	return out.closeArray()
}

type dict struct {
	named
	key, value node
	fixed      fixedFilter
}

func (n *dict) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	given, ok := object.AsDict(v)
	if !ok || r.output == asKey {
		return r.misfit(n.label(), v, f)
	}
	out := r.openObject(given.Len())
	err := r.eachEntry(given, func(key, value object.Value) error {
		inner, isKept, err := r.choose(f, n.fixed, key)
		if err != nil || !isKept {
			return err
		}
		if !inner.isEmpty() {
			r.t.Hold(inner.include, inner.exclude)
		}
		switch {
		case r.isJSON():
			key, err = r.key(n.key, key)
		case n != anyDict || !r.is212:
			key, err = r.serialize(n.key, key, filter{})
		}
		if err != nil {
			return err
		}
		r.t.Hold(key)
		return out.member(key, n.value, value, inner)
	})
	if err != nil {
		return object.Null, err
	}
	return out.closeObject()
}

// key returns the str that stands for v as the key of a JSON object.
func (r *run) key(n node, v object.Value) (object.Value, error) {
	if v.Is(object.StrType) {
		s, isScalar := n.(*scalar)
		if isScalar && s.kind == strKind || n == anything && object.Unchecked[object.Str](v).IsASCII() {
			return v, nil
		}
	}
	return r.as(asKey, n, v, filter{})
}

// eachEntry calls visit for the entries of d, which it holds meanwhile. What visit holds is released after each call.
func (r *run) eachEntry(d *object.Dict, visit func(key, value object.Value) error) error {
	length := d.Len()
	for key, value, next := d.NextEntry(0); !key.IsNull(); key, value, next = d.NextEntry(next) {
		mark := r.t.Hold(key, value)
		err := visit(key, value)
		r.t.Release(mark)
		if err != nil {
			return err
		}
		if d.Len() != length {
			return r.t.Errorf(object.RuntimeError, "dictionary changed size during iteration")
		}
	}
	return nil
}

package validate

import (
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/outline"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

type generatorNode struct {
	label
	collection
	item  node // nil if items are not checked
	style failure.Style
}

func (c *compiler) generator(d, config schema.Dict) node {
	item := c.orAny(d, names.items_schema, config)
	n := &generatorNode{label: c.generic("generator", item.name()), collection: collectionOf("Generator", d, config), style: failure.StyleOf(config)}
	if !isAny(item) {
		n.item = item
	}
	return n
}

// A lazyItems validates the items of an iterable as they are asked for.
//
//py:type pydantic_core._pydantic_core.ValidatorIterator iterator
type lazyItems struct {
	object.Header
	plan            *generatorNode `walk:"shared" copy:"shared"`
	saved           suspended
	input, iterator object.Value
	kind            input.Kind
	index           int `py:"index"`
}

func (n *generatorNode) validate(s *state, v object.Value) (object.Value, error) {
	if s.IsJSONKey() {
		return s.validateAs(input.JSON, n, v)
	}
	if s.Kind == input.Strings {
		return s.reject(failure.IterableType, v)
	}
	if s.Kind == input.JSON && v.IsIterable() {
		list, err := s.T.ListOf(v)
		if err != nil {
			return object.Null, err
		}
		v = list.Value()
		defer s.T.Release(s.T.Hold(v))
	}
	iterator, err := s.T.Iter(v)
	if failure.IsOrdinary(err) {
		return s.reject(failure.IterableType, v)
	} else if err != nil {
		return object.Null, err
	}
	items := &lazyItems{Header: s.T.Header(lazyItemsType), plan: n, saved: s.suspend(), input: v, iterator: iterator, kind: s.Kind}
	s.T.Charge(object.SizeOf(items))
	return items.Value(), nil
}

//py:slot Next
func (l *lazyItems) next(t *object.Thread) (object.Value, error) {
	if err := t.Enter(); err != nil {
		return object.Null, err
	}
	defer t.Leave()
	item, err := t.Next(l.iterator)
	if err != nil {
		return object.Null, err
	}
	n, source := l.plan, input.Python
	if item.IsNull() {
		if l.index < n.least {
			err = n.checkSize(t, l.input, l.index)
		}
	} else if l.index++; n.exceededBy(l.index) {
		err = n.tooLong(t, l.input, n.most, -1)
	} else if n.item != nil {
		s, index := l.saved.resume(t), l.index-1
		defer s.end()
		item, err = s.validateAs(l.kind, n.item, item)
		err = failure.At(t, err, object.Int(index))
	}
	if err != nil {
		return object.Null, n.style.Raise(t, err, names.ValidatorIterator.Value(), source)
	}
	return item, nil
}

//py:slot Repr Str
func (l *lazyItems) repr(t *object.Thread) (string, error) {
	return outline.Of("ValidatorIterator(index=%, schema=%)", l.index, describer{t, l.saved.table}.optional(l.plan.item)).Line(t)
}

package validate

import (
	"cmp"

	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A mapping is the input of a dict or of something with fields.
type mapping struct {
	value        object.Value
	dict         *object.Dict // if its entries may be read directly
	isAttributes bool         // it is any object, whose attributes are read
}

// asMapping reports whether v is a dict or, in lax mode, another mapping.
func (s *state) asMapping(v object.Value, isStrict bool) (m mapping, ok bool, err error) {
	if v.Is(object.DictType) {
		return mapping{value: v, dict: object.Unchecked[object.Dict](v)}, true, nil
	}
	if ok = v.IsA(object.DictType); !ok && !s.IsStrict(isStrict) {
		ok, err = mappingClass.includes(s.T, v)
	}
	return mapping{value: v}, ok, err
}

// entries steps through a mapping.
type entries struct {
	mapping
	position int
	pairs    *object.List // of what is no plain dict
	held     object.Mark
}

// entries holds things that its caller releases.
func (m mapping) entries(t *object.Thread) (entries, error) {
	e := entries{mapping: m, held: t.Hold(object.Null, object.Null)}
	if m.dict != nil {
		return e, nil
	}
	view, err := t.CallMethod(m.value, names.items)
	if err == nil && !view.IsIterable() {
		err = t.TypeErrorf("%s.items() returned a non-iterable (type %s)", m.value.TypeName(), view.TypeName())
	} else if err == nil {
		t.Hold(view)
		e.pairs, err = t.ListOf(view)
	}
	if err != nil {
		return e, failure.Caused(t, failure.MappingType, m.value, err)
	}
	t.Hold(e.pairs.Value())
	return e, nil
}

// next returns an entry, which it holds. The key is null at the end, and with an error.
func (e *entries) next(s *state) (key, value object.Value, err error) {
	t := s.T
	if e.dict != nil {
		key, value, e.position = e.dict.NextEntry(e.position)
	} else if e.position < len(e.pairs.Items) {
		pair, ok := object.AsTuple(e.pairs.Items[e.position])
		if e.position++; !ok || len(pair.Items) != 2 {
			return key, value, failure.New(t, failure.MappingType, e.value, t.Text("Mapping items must be tuples of (key, value) pairs"))
		}
		key, value = pair.Items[0], pair.Items[1]
	}
	t.Rehold(e.held, key)
	t.Rehold(e.held+1, value)
	if err = t.Poll(); s.Kind == input.Strings && !key.IsNull() {
		if err == nil && !key.IsA(object.StrType) {
			err = failure.New(t, failure.StringType, key)
		}
		err = cmp.Or(err, checkStrings(t, value))
	}
	if err != nil {
		return object.Null, object.Null, err
	}
	return key, value, nil
}

func (e *entries) isLast() bool {
	if e.dict == nil {
		return e.position >= len(e.pairs.Items)
	}
	key, _, _ := e.dict.NextEntry(e.position)
	return key.IsNull()
}

// checkStrings rejects what cannot be part of the input of validate_strings.
func checkStrings(t *object.Thread, v object.Value) error {
	if v.IsA(object.StrType) || v.IsA(object.DictType) {
		return nil
	}
	return failure.New(t, failure.StringType, v)
}

// keyKind is the kind of a mapping's keys.
func (s *state) keyKind() input.Kind {
	if s.Kind == input.JSON {
		return input.Strings
	}
	return s.Kind
}

type dictNode struct {
	label
	collection
	key, value node
}

func (c *compiler) dict(d, config schema.Dict) node {
	key, value := c.orAny(d, names.keys_schema, config), c.orAny(d, names.values_schema, config)
	return &dictNode{c.generic("dict", key.name(), value.name()), collectionOf("Dictionary", d, config), key, value}
}

// store holds a new value while its key, which the caller holds, is hashed.
func store(t *object.Thread, d *object.Dict, key, value object.Value) error {
	mark := t.Hold(value)
	err := d.Set(t, key, value)
	t.Release(mark)
	return err
}

var keyMarker = object.SharedStr("[key]").Value()

func (n *dictNode) validate(s *state, v object.Value) (object.Value, error) {
	m, ok, err := s.asMapping(v, n.isStrict)
	if err != nil {
		return object.Null, err
	} else if !ok {
		return s.reject(failure.DictType, v)
	}
	partial := s.partial
	v, err = n.validateEntries(s, m, partial)
	s.partial = partial
	return v, err
}

func (n *dictNode) validateEntries(s *state, m mapping, partial jsonparse.PartialMode) (object.Value, error) {
	t, size := s.T, 0
	errs := failure.Collect(t)
	defer errs.Close()
	from, err := m.entries(t)
	if err != nil {
		return object.Null, err
	}
	if m.dict != nil {
		size = m.dict.Len()
	}
	output := t.NewDictSized(size)
	heldKey := t.Hold(object.Null, output.Value())
	for {
		key, value, err := from.next(s)
		if err != nil {
			return object.Null, err
		} else if key.IsNull() {
			break
		}
		s.partial = jsonparse.PartialOff
		newKey, err := s.validateAs(s.keyKind(), n.key, key)
		if err != nil && err == failure.ErrOmit {
			continue
		} else if err == nil {
			t.Rehold(heldKey, newKey)
		} else if err = errs.Add(err, key, keyMarker); err != nil {
			return object.Null, err
		}
		if n.failsFast && errs.Failed() {
			break
		}
		isCut := partial != jsonparse.PartialOff && from.isLast()
		if isCut {
			s.partial = partial
		}
		switch value, err = n.value.validate(s, value); {
		case err == nil && !errs.Failed():
			err = store(t, output, newKey, value)
		case err == nil, err == failure.ErrOmit, isCut && failure.Is(err):
			continue
		default:
			err = errs.Add(err, key)
		}
		if err != nil {
			return object.Null, err
		}
	}
	if errs.Failed() {
		return object.Null, errs.Err()
	}
	return output.Value(), n.checkSize(t, m.value, output.Len())
}

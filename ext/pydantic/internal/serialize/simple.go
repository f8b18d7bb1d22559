package serialize

import (
	"slices"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// This file has the nodes that pass a value on, or that only test it.

type nullable struct{ inner node }

func (*nullable) label() string { return "nullable" }

func (n *nullable) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	if v.IsNone() {
		return r.scalar(noneKind, v, formats{})
	}
	return r.serialize(n.inner, v, f)
}

type withDefault struct {
	inner          node
	value, factory schema.Ref // a factory that needs the other fields is left out
}

func (*withDefault) label() string { return "default" }

func (n *withDefault) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	return r.serialize(n.inner, v, f)
}

// isDefault reports whether v equals the default.
func (n *withDefault) isDefault(r *run, v object.Value) (_ bool, err error) {
	value := r.table.At(n.value)
	if n.factory != 0 {
		value, err = r.t.Call(r.table.At(n.factory))
	}
	if err != nil || value.IsNull() {
		return false, err
	}
	r.t.Hold(value)
	return r.t.Compare(object.OpEq, v, value)
}

type jsonOrPython struct {
	named
	json, python node
}

func (n *jsonOrPython) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	if r.output == asText || r.output == asKey {
		return r.serialize(n.json, v, f)
	}
	return r.serialize(n.python, v, f)
}

// embeddedJSON is the node of a value that was validated from a string of JSON. For a round trip it becomes one again.
type embeddedJSON struct{ inner node }

func (*embeddedJSON) label() string { return "json" }

func (n *embeddedJSON) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	switch {
	case !r.roundTrip && r.output == asKey:
		return r.infer(v, f)
	case !r.roundTrip:
		return r.serialize(n.inner, v, f)
	}
	outer := r.writer
	r.writer = writer{}
	_, err := r.as(asText, n.inner, v, f)
	text := r.text
	r.writer = outer
	if unexpectedIn(err) != nil && r.check != unchecked {
		return object.Null, &r.unexpected("").Exception
	} else if err != nil {
		return object.Null, textFailure(r.t, err)
	}
	return r.string(object.ViewString(text))
}

// A definition is a schema that others refer to by name, and that may refer to itself.
type definition struct {
	name  string
	inner node
}

func (*definition) label() string { return "definition-ref" }

func (n *definition) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	if err := r.visit(v, n); err != nil {
		return object.Null, err
	}
	result, err := r.exactly(n.inner, v, f)
	r.leave()
	return result, err
}

type literal struct {
	named
	ints   []int64
	strs   []string
	others schema.Ref // a list
}

func (n *literal) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	if r.check != unchecked {
		if ok, err := n.has(r, v); err != nil {
			return object.Null, err
		} else if !ok {
			return r.misfit(n.label(), v, f)
		}
	}
	return r.infer(v, f)
}

func (n *literal) has(r *run, v object.Value) (bool, error) {
	if number, ok := smallInt(v); ok && slices.Contains(n.ints, number) {
		return true, nil
	}
	if s, ok := object.AsStr(v); ok && slices.Contains(n.strs, s.Text()) {
		return true, nil
	}
	return r.fixedHas(n.others, v)
}

// smallInt returns the number in an int that is not a bool, if it fits.
func smallInt(v object.Value) (int64, bool) {
	if !v.IsInt() || v.IsBool() {
		return 0, false
	}
	small, large := v.IntParts()
	return small, large == nil
}

type enum struct {
	class schema.Ref
	value node
}

func (*enum) label() string { return "enum" }

func (n *enum) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	if v.Type().Value() != r.table.At(n.class) {
		return r.misfit(n.label(), v, f)
	}
	return r.enumMember(n.value, v, f)
}

// enumMember outputs a member of an enumeration. In JSON it is what n makes of its value.
func (r *run) enumMember(n node, v object.Value, f filter) (object.Value, error) {
	if !r.isJSON() {
		return v, nil
	}
	value, err := r.t.GetAttr(v, names.value)
	if err != nil {
		return object.Null, err
	}
	return r.serialize(n, value, f)
}

type missingSentinel struct{}

func (missingSentinel) label() string { return "missing-sentinel" }

func (n missingSentinel) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	switch {
	case r.output == asKey:
		return r.misfit(n.label(), v, f)
	case r.output == asText:
		return object.Null, textError(textErrorPrefix + "'MISSING' can't be serialized to JSON")
	case v != r.library.missing:
		return object.Null, &r.unexpected("Expected 'MISSING' sentinel").Exception
	}
	return v, nil
}

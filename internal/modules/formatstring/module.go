// Package formatstring is the module _string: the parser of str.format templates, for string.Formatter.
package formatstring

import (
	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines _string.
var Module = &object.ModuleDef{Name: "_string", Doc: "Parses the templates of str.format.", Functions: functions}

func textOf(t *object.Thread, v object.Value) (string, error) {
	s, ok := object.AsStr(v)
	if !ok {
		return "", t.TypeErrorf("expected str, got %s", v.TypeName())
	}
	return s.Text(), nil
}

// part copies a piece of a template, so that it does not keep the whole alive.
func part(t *object.Thread, text string) object.Value {
	return t.BuiltStr(object.ViewBytes(text)).Value()
}

//py:type formatteriterator iterator
type segmentIterator struct {
	object.Header
	rest string
}

//py:function formatter_parser(template, /)
//py:doc Iterate over the (literal, field name, format spec, conversion) parts of a template.
func parse(t *object.Thread, template object.Value) (*segmentIterator, error) {
	text, err := textOf(t, template)
	return &segmentIterator{t.Header(segmentIteratorType), text}, err
}

//py:slot Next
func (it *segmentIterator) next(t *object.Thread) (_ object.Value, err error) {
	if it.rest == "" {
		return object.Null, nil
	}
	var segment textops.Segment
	if it.rest, err = segment.Parse(it.rest); err != nil {
		return object.Null, t.TemplateError(err)
	}
	name, spec, conversion := object.None, object.None, object.None
	if segment.HasField {
		name, spec = part(t, segment.Name), part(t, segment.Spec)
	}
	if segment.Conversion != 0 {
		conversion = t.Char(segment.Conversion).Value()
	}
	return t.Pack(part(t, segment.Literal), name, spec, conversion), nil
}

//py:type fieldnameiterator iterator
type accessorIterator struct {
	object.Header
	rest string
}

//py:function formatter_field_name_split(name, /)
//py:doc Return the argument in a field name, and an iterator over its (is attribute, key) accessors.
func splitFieldName(t *object.Thread, name object.Value) (object.Value, error) {
	text, err := textOf(t, name)
	if err != nil {
		return object.Null, err
	}
	argument, accessors := textops.SplitFieldName(text)
	index, err := textops.FieldIndex(argument)
	rest := &accessorIterator{t.Header(accessorIteratorType), accessors}
	return t.Pack(key(t, argument, index), rest.Value()), t.TemplateError(err)
}

func key(t *object.Thread, name string, index int) object.Value {
	if index >= 0 {
		return object.Int(index)
	}
	return part(t, name)
}

//py:slot Next
func (it *accessorIterator) next(t *object.Thread) (object.Value, error) {
	if it.rest == "" {
		return object.Null, nil
	}
	accessor, rest, err := textops.NextAccessor(it.rest)
	if it.rest = rest; err != nil {
		return object.Null, t.TemplateError(err)
	}
	return t.Pack(object.Bool(accessor.IsAttribute), key(t, accessor.Name, accessor.Index)), nil
}

package object

import (
	"strconv"

	"github.com/subpy/subpy/internal/algo/numfmt"
	"github.com/subpy/subpy/internal/algo/textops"
)

//py:method __format__(format_spec, /)
func (s *Str) formatWithSpec(t *Thread, text string) (*Str, error) {
	if text == "" {
		return t.Str(s.Value())
	}
	spec, err := numfmt.ParseSpec(text, s.typ.Name, 's')
	if err != nil {
		return nil, t.ValueErrorf("%v", err)
	}
	spec.Precision = min(spec.Precision, s.Len())
	b, err := t.GrowBuffer(make([]byte, 0, maxInlineStr), textops.Size(len(s.text), spec.MaxGrowth(), 1))
	if err != nil {
		return nil, err
	}
	if b, err = spec.AppendString(b, s.text, s.Len()); err != nil {
		return nil, t.ValueErrorf("%v", err)
	}
	if ViewString(b) == s.text {
		return s.Exact(t), nil
	}
	return t.BuiltStr(b), nil
}

//py:method format(*args, **kwargs)
//py:doc Return the text with each field in braces replaced by a formatted argument.
func (s *Str) format(t *Thread, args Args) (*Str, error) {
	f := braceFormatter{t: t, args: args, positional: args.Positional()}
	if len(args.Values)-len(f.positional) > 32 {
		f.keywords = args.KeywordDict(t)
	}
	return f.format(s)
}

//py:method format_map(mapping, /)
//py:doc Like format, but look the names of fields up in mapping.
func (s *Str) formatMap(t *Thread, mapping Value) (*Str, error) {
	f := braceFormatter{t: t, mapping: mapping}
	return f.format(s)
}

// braceFormatter is one call of str.format, or, if it has a mapping, of str.format_map.
type braceFormatter struct {
	t          *Thread
	args       Args
	positional []Value
	keywords   *Dict // those in args, if they are too many to scan
	mapping    Value

	automatic int  // how many fields had no name
	manual    bool // some field had a number
}

// maxSpecNesting allows fields in a specification, but none in the specifications of those.
const maxSpecNesting = 1

func (f *braceFormatter) format(template *Str) (*Str, error) {
	b, err := f.expand(make([]byte, 0, 2*maxInlineStr), template.text, 0)
	if err != nil {
		return nil, f.t.TemplateError(err)
	}
	if ViewString(b) == template.text {
		return template.Exact(f.t), nil
	}
	return f.t.BuiltStr(b), nil
}

// TemplateError turns a textops.Error into a ValueError, and returns other errors as they are.
func (t *Thread) TemplateError(err error) error {
	if fault, ok := err.(textops.Error); ok {
		return t.ValueErrorf("%s", string(fault))
	}
	return err
}

func (f *braceFormatter) expand(b []byte, template string, nesting int) (_ []byte, err error) {
	if nesting > maxSpecNesting {
		return nil, textops.Error("Max string recursion exceeded")
	}
	var segment textops.Segment
	for template != "" && err == nil {
		if template, err = segment.Parse(template); err != nil {
			return nil, err
		}
		if b, err = f.t.AppendText(b, segment.Literal); err == nil && segment.HasField {
			b, err = f.appendField(b, &segment, nesting)
		}
		if err == nil {
			err = f.t.Poll()
		}
	}
	return b, err
}

func (f *braceFormatter) appendField(b []byte, field *textops.Segment, nesting int) ([]byte, error) {
	t := f.t
	v, err := f.resolve(field.Name)
	if err != nil {
		return nil, err
	}
	if v.IsSmallInt() && field.Spec == "" && field.Conversion == 0 {
		return strconv.AppendInt(b, v.SmallInt(), 10), t.Poll()
	}
	defer t.Release(t.Hold(v))
	if field.Conversion != 0 {
		converted, err := t.convertField(v, field.Conversion)
		if err != nil {
			return nil, err
		}
		v = converted.Value()
		t.Hold(v)
	}
	spec := t.NewStr(field.Spec)
	if field.Nested {
		expanded, err := f.expand(nil, field.Spec, nesting+1)
		if err != nil {
			return nil, err
		}
		spec = t.BuiltStr(expanded)
	}
	text, err := t.Format(v, spec)
	if err != nil {
		return nil, err
	}
	return t.AppendText(b, text.text)
}

// convertField applies the conversion s, r or a.
func (t *Thread) convertField(v Value, conversion rune) (*Str, error) {
	switch {
	case conversion == 's':
		return t.Str(v)
	case conversion == 'r':
		return t.Repr(v)
	case conversion == 'a':
		return t.ASCII(v)
	case conversion > ' ' && conversion <= '~':
		return nil, t.ValueErrorf("Unknown conversion specifier %c", conversion)
	}
	return nil, t.ValueErrorf(`Unknown conversion specifier \x%x`, conversion)
}

// resolve evaluates the name of a field: an argument, then any attributes and items.
func (f *braceFormatter) resolve(name string) (Value, error) {
	argument, accessors := textops.SplitFieldName(name)
	v, err := f.argument(argument)
	for accessors != "" && err == nil {
		var accessor textops.Accessor
		if accessor, accessors, err = textops.NextAccessor(accessors); err == nil {
			v, err = f.access(v, accessor)
		}
	}
	return v, err
}

func (f *braceFormatter) access(v Value, accessor textops.Accessor) (Value, error) {
	t := f.t
	defer t.Release(t.Hold(v))
	if err := t.Poll(); err != nil {
		return Null, err
	}
	switch {
	case accessor.IsAttribute:
		return t.GetAttr(v, t.NewStr(accessor.Name))
	case accessor.Index >= 0:
		return t.GetItem(v, Int(accessor.Index))
	}
	return t.GetItem(v, t.Text(accessor.Name))
}

func (f *braceFormatter) argument(name string) (Value, error) {
	index, err := textops.FieldIndex(name)
	switch {
	case err != nil:
		return Null, err
	case name == "" && f.manual:
		return Null, textops.Error("cannot switch from manual field specification to automatic field numbering")
	case name == "":
		index = f.automatic
		f.automatic++
	case index < 0:
		return f.keyword(name)
	case f.automatic > 0:
		return Null, textops.Error("cannot switch from automatic field numbering to manual field specification")
	default:
		f.manual = true
	}
	switch {
	case !f.mapping.IsNull():
		return Null, textops.Error("Format string contains positional fields")
	case index >= len(f.positional):
		return Null, f.t.Errorf(IndexError, "Replacement index %d out of range for positional args tuple", index)
	}
	return f.positional[index], nil
}

func (f *braceFormatter) keyword(name string) (Value, error) {
	if !f.mapping.IsNull() {
		return f.t.GetItem(f.mapping, f.t.Text(name))
	}
	if f.keywords != nil {
		return f.t.GetItem(f.keywords.Value(), f.t.Text(name))
	}
	for i, v := range f.args.Values[len(f.positional):] {
		if Unchecked[Str](f.args.Keywords.Items[i]).text == name {
			return v, nil
		}
	}
	return Null, f.t.KeyError(f.t.Text(name))
}

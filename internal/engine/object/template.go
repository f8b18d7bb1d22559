package object

import "slices"

// template is the value of a t-string. It has one string more than it has interpolations.
//
//py:type string.templatelib.Template generic
//py:doc The literal strings and the interpolations of a t-string.
type template struct {
	Header
	strings        *Tuple `py:"strings"`
	interpolations *Tuple `py:"interpolations"`
}

// NewTemplate is BUILD_TEMPLATE. It checks its arguments, since bytecode may come from anywhere.
func (t *Thread) NewTemplate(strings, interpolations *Tuple) (Value, error) {
	hasOtherThan := func(typ *Type, items *Tuple) bool {
		return slices.ContainsFunc(items.Items, func(v Value) bool { return !v.Type().HasLayout(typ) })
	}
	if len(strings.Items) != len(interpolations.Items)+1 ||
		hasOtherThan(StrType, strings) || hasOtherThan(interpolationType, interpolations) {
		return Null, t.Errorf(SystemError, "malformed template")
	}
	return (&template{t.Header(templateType), strings, interpolations}).Value(), nil
}

//py:new Template(*args)
func templateNew(t *Thread, _ *Type, parts []Value) (Value, error) {
	var strings, interpolations []Value
	start := 0
	for i := 0; i <= len(parts); i++ {
		if i < len(parts) && !parts[i].Is(interpolationType) {
			if !parts[i].IsA(StrType) {
				return Null, t.TypeErrorf("Template.__new__ *args need to be of type 'str' or 'Interpolation', got %s",
					parts[i].Type().FullName())
			}
			continue
		}
		joined, err := t.JoinStrs(parts[start:i])
		if err != nil {
			return Null, err
		}
		strings, start = append(strings, joined.Value()), i+1
		if i < len(parts) {
			interpolations = append(interpolations, parts[i])
		}
	}
	return t.NewTemplate(t.NewTuple(strings...), t.NewTuple(interpolations...))
}

//py:getter values
func (tp *template) values(t *Thread) *Tuple {
	values := t.MakeTuple(len(tp.interpolations.Items))
	for i, v := range tp.interpolations.Items {
		values.Items[i] = Unchecked[interpolation](v).value
	}
	return values
}

//py:slot Repr
func (tp *template) repr(t *Thread) (string, error) {
	return t.Sprintf("Template(strings=%s, interpolations=%s)", tp.strings.Value(), tp.interpolations.Value())
}

//py:slot Concat
func (tp *template) concat(t *Thread, other Value) (Value, error) {
	right, ok := asTemplate(other)
	if !ok {
		return Null, t.TypeErrorf(`can only concatenate string.templatelib.Template (not "%s") to string.templatelib.Template`,
			other.Type().FullName())
	}
	last := len(tp.interpolations.Items)
	if err := t.ReserveItems(last+len(right.strings.Items), 2*ValueSize); err != nil {
		return Null, err
	}
	seam, err := t.JoinStrs([]Value{tp.strings.Items[last], right.strings.Items[0]})
	if err != nil {
		return Null, err
	}
	strings := slices.Concat(tp.strings.Items[:last], []Value{seam.Value()}, right.strings.Items[1:])
	return t.NewTemplate(t.NewTuple(strings...), t.NewTuple(slices.Concat(tp.interpolations.Items, right.interpolations.Items)...))
}

//py:method __reduce__()
func (tp *template) reduce(t *Thread) (Value, error) {
	unpickle, err := t.ImportAttr("string.templatelib", names._template_unpickle)
	if err != nil {
		return Null, err
	}
	return t.Pack(unpickle, t.Pack(tp.strings.Value(), tp.interpolations.Value())), nil
}

//py:type string.templatelib.TemplateIter iterator
type templateIterator struct {
	Header
	source   *template
	position int // strings are at even positions, and interpolations at odd ones
}

//py:slot Iter
func (tp *template) iter(t *Thread) *templateIterator {
	return &templateIterator{Header: t.Header(templateIteratorType), source: tp}
}

//py:slot Next
func (it *templateIterator) next() Value {
	for it.position <= 2*len(it.source.interpolations.Items) {
		i := it.position
		it.position++
		if i%2 == 1 {
			return it.source.interpolations.Items[i/2]
		}
		if text := it.source.strings.Items[i/2]; Unchecked[Str](text).text != "" {
			return text
		}
	}
	return Null
}

//py:type string.templatelib.Interpolation generic attrs=interpolationAttributes
//py:doc One expression in a t-string, with its value.
type interpolation struct {
	Header
	value      Value `py:"value"`
	expression Value `py:"expression"`
	conversion Value `py:"conversion"`
	formatSpec Value `py:"format_spec"`
}

func interpolationAttributes(add func(name string, v Value)) {
	add("__match_args__", SharedTuple(names.value.Value(), names.expression.Value(), names.conversion.Value(), names.format_spec.Value()).Value())
}

// NewInterpolation is BUILD_INTERPOLATION. conversion is None, "s", "r" or "a", and spec is a str.
func (t *Thread) NewInterpolation(value, expression, conversion, spec Value) Value {
	return (&interpolation{t.Header(interpolationType), value, expression, conversion, spec}).Value()
}

//py:new Interpolation(value, expression='', conversion=None, format_spec='')
func interpolationNew(t *Thread, _ *Type, value Value, expression *Str, conversion Value, spec *Str) (Value, error) {
	switch letter, ok := AsStr(conversion); {
	case conversion.IsNone():
	case !ok:
		return Null, t.TypeErrorf("Interpolation() argument 'conversion' must be str, not %s", conversion.Type().FullName())
	case letter.text != "s" && letter.text != "r" && letter.text != "a":
		return Null, t.ValueErrorf("Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'")
	}
	return t.NewInterpolation(value, expression.Value(), conversion, spec.Value()), nil
}

//py:slot Repr
func (in *interpolation) repr(t *Thread) (string, error) {
	return t.Sprintf("Interpolation(%s, %s, %s, %s)", in.value, in.expression, in.conversion, in.formatSpec)
}

//py:method __reduce__()
func (in *interpolation) reduce(t *Thread) Value {
	return t.Pack(interpolationType.Value(), t.Pack(in.value, in.expression, in.conversion, in.formatSpec))
}

package failure

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/outline"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/algo/numfmt"
	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/engine/object"
)

// typeName returns the line's type.
func (l *line) typeName() string {
	if l.kind == nil {
		return object.Unchecked[object.Str](l.context[0]).Text()
	}
	return l.kind.name
}

// contextDict returns the line's context as a new dict, or nil if it has none.
func (l *line) contextDict(t *object.Thread) *object.Dict {
	if l.given != nil {
		return l.given.Copy(t)
	}
	if l.kind == nil || len(l.kind.fields) == 0 {
		return nil
	}
	d := t.NewDictSized(len(l.kind.fields))
	for i, f := range l.kind.fields {
		d.SetStr(t, t.NewStr(f.name), l.context[i])
	}
	return d
}

func (l *line) message(t *object.Thread, isJSON bool) (string, error) {
	if l.kind == nil {
		return fillCustom(t, object.Unchecked[object.Str](l.context[1]).Text(), l.given)
	}
	template := l.kind.template
	if isJSON {
		template = l.kind.jsonTemplate
	}
	if len(l.kind.fields) == 0 {
		return template, nil
	}
	var b strings.Builder
	plural := "s"
	for {
		before, rest, found := strings.Cut(template, "{")
		if b.WriteString(before); !found {
			return b.String(), nil
		}
		var name string
		name, template, _ = strings.Cut(rest, "}")
		i := slices.IndexFunc(l.kind.fields, func(f field) bool { return f.name == name })
		if i < 0 { // expected_plural, which follows its number
			b.WriteString(plural)
			continue
		}
		text, err := l.kind.fields[i].format(t, l.context[i])
		if err != nil {
			return "", err
		}
		if b.WriteString(text); l.context[i] == object.Int(1) {
			plural = ""
		}
	}
}

func (f field) format(t *object.Thread, v object.Value) (string, error) {
	switch {
	case f.class == optionalCountField && v.IsNone():
		return "more", nil
	case f.class == numberField && v.IsA(object.FloatType):
		number, _ := object.AsFloat(v)
		return FormatFloat(number), nil
	}
	return t.StrText(v)
}

// FormatFloat writes a float as the core does: with no exponent, and no point if it is whole.
func FormatFloat(f float64) string {
	if math.IsInf(f, 0) {
		return numfmt.ReprFloat(f)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// fillCustom replaces each {key} of the context, one key after another.
func fillCustom(t *object.Thread, message string, context *object.Dict) (string, error) {
	if context == nil {
		return message, nil
	}
	for key, v := range context.All() {
		name, ok := object.AsStr(key)
		if !ok {
			return "", schema.WrongType(t, key, "str")
		}
		hole := "{" + name.Text() + "}"
		if !strings.Contains(message, hole) {
			continue
		}
		if s, ok := object.AsStr(v); ok {
			v = s.Exact(t).Value()
		} else if v.IsInt() {
			v = t.BigInt(v.Big())
		}
		text, err := t.StrText(v)
		if err == nil {
			err = t.Reserve(textops.ReplacedSize(message, hole, text, strings.Count(message, hole)))
		}
		if err != nil {
			return "", err
		}
		message = strings.ReplaceAll(message, hole, text)
	}
	return message, nil
}

// knownLine checks a type and a context that Python code gave.
func knownLine(t *object.Thread, name string, context *object.Dict) (line, error) {
	l := line{kind: kindNamed(name), given: context}
	if l.kind == nil {
		return l, t.KeyError(t.Text("Invalid error type: '" + name + "'"))
	}
	for i, f := range l.kind.fields {
		v := object.Null
		if context != nil {
			v = context.GetStr(t.NewStr(f.name))
		}
		if v.IsNull() {
			return l, t.TypeErrorf("%s: '%s' required in context", l.kind.title(), f.name)
		}
		var err error
		if l.context[i], err = f.convert(t, v); IsOrdinary(err) {
			return l, t.TypeErrorf("%s: '%s' context value must be a %s", l.kind.title(), f.name, fieldClassNames[f.class])
		} else if err != nil {
			return l, err
		}
	}
	return l, nil
}

var fieldClassNames = [...]string{
	textField: "String", countField: "usize", optionalCountField: "Option<usize>", offsetField: "i32", numberField: "Number",
}

func (f field) convert(t *object.Thread, v object.Value) (object.Value, error) {
	s, isStr := object.AsStr(v)
	switch {
	case f.class == anyField, f.class == optionalCountField && v.IsNone():
		return v, nil
	case isStr && (f.class == textField || f.class == numberField):
		return s.Exact(t).Value(), nil
	case f.class == textField:
		return v, schema.WrongType(t, v, "str")
	case f.class == numberField && v.IsInt():
		return t.BigInt(v.Big()), nil
	case f.class == numberField:
		number, err := t.ToFloat(v)
		return object.Float(number), err
	}
	n, err := t.ToInt(v)
	if n < 0 && f.class != offsetField {
		err = t.ValueErrorf("a count is negative")
	}
	return object.Int(n), err
}

// kindNamed returns nil if there is no such kind.
func kindNamed(name string) *Kind {
	if i := slices.IndexFunc(kinds, func(k *Kind) bool { return k.name == name }); i >= 0 {
		return kinds[i]
	}
	return nil
}

// title is the kind's name in camel case.
func (k *Kind) title() string { return outline.Camel(k.name) }

//py:function list_all_errors()
//py:doc Describe every known type of error.
func listAllErrors(t *object.Thread) (*object.List, error) {
	list := t.NewList(nil)
	defer t.Release(t.Hold(list.Value()))
	for _, k := range kinds {
		if k == StringNotASCII && release.Is212(t) {
			continue
		}
		example, entry := line{kind: k}, t.NewDict()
		list.Append(t, entry.Value())
		for i, f := range k.fields {
			switch f.class {
			case textField:
				example.context[i] = object.EmptyStr.Value()
			case anyField, optionalCountField:
				example.context[i] = object.None
			default:
				example.context[i] = object.Int(0)
			}
		}
		message, err := example.message(t, false)
		jsonMessage, jsonErr := example.message(t, true)
		if err = cmp.Or(err, jsonErr); err != nil {
			return nil, err
		}
		entry.SetStr(t, names.type_, t.Text(k.name))
		entry.SetStr(t, names.message_template_python, t.Text(k.template))
		entry.SetStr(t, names.example_message_python, t.Text(message))
		if k.jsonTemplate != k.template {
			entry.SetStr(t, names.message_template_json, t.Text(k.jsonTemplate))
			entry.SetStr(t, names.example_message_json, t.Text(jsonMessage))
		}
		entry.SetStr(t, names.example_context, dictOrNone(example.contextDict(t)))
	}
	return list, nil
}

func dictOrNone(d *object.Dict) object.Value {
	if d == nil {
		return object.None
	}
	return d.Value()
}

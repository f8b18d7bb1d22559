package failure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type pydantic_core._pydantic_core.ValidationError base=object.ValueError subclassable
type validationError struct {
	object.Exception
	title      object.Value `py:"title"`
	lines      []line
	source     input.Kind
	hidesInput bool
}

// A Style says how a validator presents its errors.
type Style struct{ HidesInput, HasCause bool }

// StyleOf reads a config.
func StyleOf(config schema.Dict) Style {
	return Style{config.Flag(names.hide_input_in_errors).Or(false), config.Flag(names.validation_error_cause).Or(false)}
}

// Raise turns what a validator returned into an exception.
func (style Style) Raise(t *object.Thread, err error, title object.Value, source input.Kind) error {
	found, ok := err.(*Lines)
	switch {
	case err == ErrOmit:
		return schema.Errorf(t, "Uncaught Omit error, please check your usage of `default` validators.")
	case err == ErrUseDefault:
		return schema.Errorf(t, "Uncaught `PydanticUseDefault` exception: "+
			"the error was raised in a field validator and no default value is available for that field.")
	case !ok:
		return err
	}
	e := object.New[validationError](t, validationErrorType)
	e.title, e.lines, e.source, e.hidesInput = title, found.lines, source, style.HidesInput
	if style.HasCause {
		if err := e.groupCauses(t); err != nil {
			return err
		}
	}
	return t.Raise(&e.Exception)
}

// groupCauses makes the exceptions of the user's functions the cause of e.
func (e *validationError) groupCauses(t *object.Thread) error {
	causes := t.NewList(nil)
	defer t.Release(t.Hold(e.Value(), causes.Value()))
	for _, l := range e.lines {
		if l.kind != ValueError && l.kind != AssertionError {
			continue
		}
		if cause, ok := object.AsException(l.context[0]); ok {
			t.AddNote(cause, "\nPydantic: cause of loc: "+cmp.Or(l.dottedPath(), "root"))
			causes.Append(t, cause.Value())
		}
	}
	if len(causes.Items) == 0 {
		return nil
	}
	group, err := t.Call(object.BaseExceptionGroup.Value(), t.Text("Pydantic User Code Exceptions"), causes.Value())
	if err == nil {
		e.Cause, e.SuppressContext = object.Unchecked[object.Exception](group), true
	}
	return err
}

//py:new ValidationError(title, line_errors, input_type="python", hide_input=False)
func newValidationError(t *object.Thread, cls *object.Type, title, details object.Value, source string, hidesInput bool) (object.Value, error) {
	kind := slices.Index(input.KindNames[:], source)
	if kind < 0 {
		return object.Null, t.ValueErrorf("Invalid error mode: %s", source)
	}
	e := object.New[validationError](t, cls)
	e.title, e.source, e.hidesInput = title, input.Kind(kind), hidesInput
	defer t.Release(t.Hold(e.Value()))
	for entry, err := range t.Items(details) {
		if err == nil {
			err = e.add(t, entry)
		}
		if err != nil {
			return object.Null, err
		}
	}
	return e.Value(), nil
}

//py:classmethod ValidationError.from_exception_data(title, line_errors, input_type="python", hide_input=False)
//py:doc Make a ValidationError from a list of error details.
func fromExceptionData(t *object.Thread, cls *object.Type, title, details object.Value, source string, hidesInput bool) (object.Value, error) {
	if !details.IsA(object.ListType) {
		return object.Null, schema.WrongArgument(t, "line_errors", details, "list")
	}
	return t.Call(cls.Value(), title, details, t.Text(source), object.Bool(hidesInput))
}

// add appends the line that an InitErrorDetails describes.
func (e *validationError) add(t *object.Thread, entry object.Value) (err error) {
	r := schema.Reader{T: t}
	d := r.Open(entry).Need(names.type_)
	if r.Err != nil {
		return r.Err
	}
	var l line
	if custom, ok := asCustomError(d.Get(names.type_)); ok {
		l = custom.line
	} else if name, ok := object.AsStr(d.Get(names.type_)); !ok {
		return t.TypeErrorf("`type` should be a `str` or `PydanticCustomError`")
	} else if context := d.Instance(names.ctx, object.DictType); r.Err != nil {
		return r.Err
	} else if l, err = knownLine(t, name.Text(), object.Unchecked[object.Dict](context)); err != nil {
		return err
	}
	l.input = d.Get(names.input).Or(object.None)
	path := d.Get(names.loc).Or(object.EmptyTuple.Value())
	if !path.IsA(object.TupleType) && !path.IsA(object.ListType) {
		return t.TypeErrorf("Location must be a list or tuple of strings and ints")
	}
	one := single(t, l)
	t.Hold(one.Value())
	steps, err := t.TupleOf(path)
	if err != nil {
		return err
	}
	if err := At(t, one, steps.Items...); !Is(err) {
		return err
	}
	if e.lines, err = object.Grow(t, e.lines, 1); err == nil {
		e.lines = append(e.lines, one.lines[0])
	}
	return err
}

//py:method error_count()
//py:doc Return the number of errors.
func (e *validationError) errorCount() int { return len(e.lines) }

//py:method errors(*, include_url=True, include_context=True, include_input=True)
//py:doc Return a dict of details for each error.
func (e *validationError) details(t *object.Thread, withURL, withContext, withInput bool) (*object.List, error) {
	return e.entries(t, withURL, false, withContext, withInput)
}

func (e *validationError) entries(t *object.Thread, withKnownURL, withCustomURL, withContext, withInput bool) (*object.List, error) {
	site, err := siteOf(t)
	if err != nil {
		return nil, err
	}
	list := t.NewList(nil)
	defer t.Release(t.Hold(list.Value()))
	for i := range e.lines {
		l := &e.lines[i]
		message, err := l.message(t, e.source != input.Python)
		if err = cmp.Or(err, t.Poll()); err != nil {
			return nil, err
		}
		d, path := t.NewDictSized(6), t.NewTuple(l.path...)
		slices.Reverse(path.Items)
		d.SetStr(t, names.type_, t.Text(l.typeName()))
		d.SetStr(t, names.loc, path.Value())
		d.SetStr(t, names.msg, t.Text(message))
		if withInput {
			d.SetStr(t, names.input, l.input)
		}
		if context := l.contextDict(t); withContext && context != nil && (l.kind == nil || context.Len() > 0) {
			d.SetStr(t, names.ctx, context.Value())
		}
		if withCustomURL || withKnownURL && l.kind != nil {
			d.SetStr(t, names.url, t.Text(site.prefix+l.typeName()))
		}
		list.Append(t, d.Value())
	}
	return list, nil
}

//py:method json(*, indent=None, include_url=True, include_context=True, include_input=True)
//py:doc Return the result of errors() as JSON.
func (e *validationError) json(t *object.Thread, indent object.Value, withURL, withContext, withInput bool) (object.Value, error) {
	list, err := e.entries(t, withURL, withURL, withContext, withInput) // unlike errors(), it gives a custom error a URL
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(list.Value()))
	toJSON, err := t.ImportAttr("pydantic_core._pydantic_core", names.to_json)
	if err != nil {
		return object.Null, err
	}
	keywords := t.NewTuple(names.indent.Value(), names.serialize_unknown.Value())
	t.Hold(keywords.Value())
	data, err := t.CallVector(toJSON, []object.Value{list.Value(), indent, object.True}, keywords)
	if object.Matches(err, object.ValueError) {
		text, err := t.StrText(t.Exception(err).Value())
		if err != nil {
			return object.Null, err
		}
		return object.Null, t.ValueErrorf("Error serializing ValidationError to JSON: %s", strings.TrimPrefix(text, "Error serializing to JSON: "))
	} else if err != nil {
		return object.Null, err
	}
	return t.Decode(data, "utf-8", "strict")
}

//py:method __reduce__()
func (e *validationError) reduce(t *object.Thread) (object.Value, error) {
	site, err := siteOf(t)
	if err != nil {
		return object.Null, err
	}
	list, err := e.details(t, site.isShown, true, true)
	if err != nil {
		return object.Null, err
	}
	arguments := t.Pack(e.title, list.Value(), t.Text(input.KindNames[e.source]), object.Bool(e.hidesInput))
	defer t.Release(t.Hold(arguments))
	restore, err := t.GetAttr(e.Value(), names.from_exception_data)
	if err != nil {
		return object.Null, err
	}
	return t.Pack(restore, arguments), nil
}

package validate

import (
	"slices"

	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// Types is this package's part of the module.
var Types = []*object.Type{validatorType, someType, argsKwargsType}

//py:type pydantic_core._pydantic_core.SchemaValidator
//py:doc Validates data against a core schema.
type validator struct {
	object.Header
	root           node          `walk:"shared" copy:"shared"`
	definitions    []*definition `walk:"shared" copy:"shared"`
	table          *schema.Table
	schema, config object.Value
	title          object.Value `py:"title"`
	style          failure.Style
	cache          jsonparse.CacheMode
}

//py:new SchemaValidator(schema, config=None, _use_prebuilt=True)
func newValidator(t *object.Thread, cls *object.Type, root, settings object.Value, reusesValidators bool) (*validator, error) {
	c := compiler{Reader: schema.Reader{T: t, Table: schema.NewTable(t)}, reusesValidators: reusesValidators, byRef: map[string]*definition{}}
	v := object.New[validator](t, cls)
	v.table, v.schema, v.config = c.Table, root, object.None
	defer t.Release(t.Hold(v.Value()))
	config := c.Open(object.Null)
	if d, ok := object.AsDict(settings); ok {
		if config = c.Open(settings); d.Len() > 0 {
			v.config = settings
		}
	} else if !settings.IsNone() {
		return nil, schema.WrongArgument(t, "config", settings, "dict")
	}
	v.root = c.compile(root, config)
	c.finish(v.root)
	v.definitions, v.style = c.definitions, failure.StyleOf(config)
	if v.title = config.Get(names.title); v.title.IsAbsent() {
		v.title = t.Text(v.root.name())
	}
	if c.Err != nil {
		return nil, c.Err
	}
	var err error
	v.cache, err = jsonparse.CacheModeOf(t, "cache_strings", config.Get(names.cache_strings))
	return v, err
}

// options are the keyword arguments of a call. One that the method lacks is null.
type options struct{ strict, extra, fromAttributes, context, self, partial, byAlias, byName object.Value }

// begin returns the state for a call, which the caller ends even if there is an error.
func (v *validator) begin(t *object.Thread, source input.Kind, o *options) (s *state, err error) {
	s = begin(t, v.table)
	s.Kind, s.Source, s.cache, s.context = source, source, v.cache, o.context
	if !o.self.IsAbsent() {
		s.self = o.self
	}
	flag := func(name string, v object.Value) schema.Flag {
		if v.IsAbsent() {
			return schema.Unset
		} else if !v.IsBool() && err == nil {
			err = schema.WrongArgument(t, name, v, "bool")
		} else if v == object.True {
			return schema.On
		}
		return schema.Off
	}
	s.Strict, s.fromAttributes = flag("strict", o.strict), flag("from_attributes", o.fromAttributes)
	s.byAlias, s.byName = flag("by_alias", o.byAlias), flag("by_name", o.byName)
	if err == nil && !o.partial.IsNull() && o.partial != object.False {
		s.partial, err = jsonparse.PartialModeOf(t, "allow_partial", o.partial)
	}
	if err == nil && !o.extra.IsAbsent() {
		s.extra, err = extraArgument(t, o.extra)
	}
	return s, err
}

func extraArgument(t *object.Thread, v object.Value) (extraPolicy, error) {
	name, ok := object.AsStr(v)
	if !ok {
		return extraUnset, schema.WrongArgument(t, "extra", v, "str")
	}
	if i := slices.Index(extraPolicies, name.Text()); i > 0 {
		return extraPolicy(i), nil
	}
	return extraUnset, t.ValueErrorf("SchemaError: Invalid extra_behavior: `%s`", name.Text())
}

// run validates data, and leaves an error as the nodes gave it.
func (v *validator) run(t *object.Thread, source input.Kind, data object.Value, o *options) (object.Value, error) {
	s, err := v.begin(t, source, o)
	defer s.end()
	switch {
	case err != nil:
	case source == input.JSON:
		data, err = s.parse(data)
	case source == input.Strings:
		err = checkStrings(t, data)
	}
	if err != nil {
		return object.Null, err
	}
	return s.validateHeld(v.root, data)
}

func (v *validator) validate(t *object.Thread, source input.Kind, data object.Value, o *options) (object.Value, error) {
	result, err := v.run(t, source, data, o)
	if err != nil {
		return object.Null, v.style.Raise(t, err, v.title, source)
	}
	return result, nil
}

//py:method validate_python(input, *, strict=None, extra=None, from_attributes=None, context=None, self_instance=None, allow_partial=False, by_alias=None, by_name=None)
//py:doc Validate a Python object, and return the result.
func (v *validator) validatePython(t *object.Thread,
	data, strict, extra, fromAttributes, context, self, partial, byAlias, byName object.Value,
) (object.Value, error) {
	return v.validate(t, input.Python, data, &options{strict, extra, fromAttributes, context, self, partial, byAlias, byName})
}

//py:method validate_json(input, *, strict=None, extra=None, context=None, self_instance=None, allow_partial=False, by_alias=None, by_name=None)
//py:doc Parse and validate a JSON document, and return the result.
func (v *validator) validateJSON(t *object.Thread, data, strict, extra, context, self, partial, byAlias, byName object.Value) (object.Value, error) {
	return v.validate(t, input.JSON, data, &options{strict, extra, object.Null, context, self, partial, byAlias, byName})
}

//py:method validate_strings(input, *, strict=None, extra=None, context=None, allow_partial=False, by_alias=None, by_name=None)
//py:doc Validate a str or nested dicts of them, and return the result.
func (v *validator) validateStrings(t *object.Thread, data, strict, extra, context, partial, byAlias, byName object.Value) (object.Value, error) {
	return v.validate(t, input.Strings, data, &options{strict, extra, object.Null, context, object.Null, partial, byAlias, byName})
}

//py:method isinstance_python(input, *, strict=None, extra=None, from_attributes=None, context=None, self_instance=None, by_alias=None, by_name=None)
//py:doc Report whether a Python object is valid.
func (v *validator) isInstance(t *object.Thread, data, strict, extra, fromAttributes, context, self, byAlias, byName object.Value) (bool, error) {
	_, err := v.run(t, input.Python, data, &options{strict, extra, fromAttributes, context, self, object.Null, byAlias, byName})
	if err == nil || failure.Is(err) {
		return err == nil, nil
	}
	return false, v.style.Raise(t, err, v.title, input.Python)
}

//py:method validate_assignment(obj, field_name, field_value, *, strict=None, extra=None, from_attributes=None, context=None, by_alias=None, by_name=None)
//py:doc Validate a new value for a field of an object, and store it.
func (v *validator) validateAssignment(t *object.Thread, target, name object.Value,
	value, strict, extra, fromAttributes, context, byAlias, byName object.Value,
) (object.Value, error) {
	s, err := v.begin(t, input.Python, &options{strict, extra, fromAttributes, context, object.Null, object.Null, byAlias, byName})
	defer s.end()
	if err == nil {
		s.fieldName, err = schema.StrArgument(t, "field_name", name)
	}
	if err == nil {
		target, err = s.assign(v.root, target, assignment{s.fieldName, value})
	}
	return target, v.style.Raise(t, err, v.title, input.Python)
}

//py:method get_default_value(*, strict=None, context=None)
//py:doc Return the schema's default in a Some, or None if it has none.
func (v *validator) defaultValue(t *object.Thread, strict, context object.Value) (*some, error) {
	s, err := v.begin(t, input.Python, &options{strict: strict, context: context})
	defer s.end()
	var value object.Value
	if err == nil {
		value, err = s.defaultOf(v.root)
	}
	if err != nil || value.IsNull() {
		return nil, v.style.Raise(t, err, v.title, input.Python)
	}
	return newSome(t, someType, value), nil
}

//py:method __reduce__()
func (v *validator) reduce(t *object.Thread) object.Value {
	if release.Is212(t) {
		return t.Pack(v.Type().Value(), t.Pack(v.schema, v.config))
	}
	return t.Pack(v.Type().Value(), t.Pack(v.schema, v.config, object.False))
}

//py:type pydantic_core._pydantic_core.Some attrs=someAttributes
//py:doc Holds a value, which may be None.
type some struct {
	object.Header
	value object.Value `py:"value"`
}

func someAttributes(add func(string, object.Value)) {
	add("__match_args__", object.SharedTuple(names.value.Value()).Value())
}

//py:new Some(value)
func newSome(t *object.Thread, cls *object.Type, value object.Value) *some {
	s := object.New[some](t, cls)
	s.value = value
	return s
}

//py:classmethod Some.__class_getitem__(item, /)
func someOf(cls *object.Type, _ object.Value) object.Value { return cls.Value() }

//py:slot Repr
func (s *some) repr(t *object.Thread) (string, error) { return t.Sprintf("Some(%s)", s.value) }

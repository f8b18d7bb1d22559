package serialize

import (
	"cmp"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// arguments turns the arguments of a call into the start of a run. It keeps its first error.
type arguments struct {
	place
	layout writer
	filter filter
	t      *object.Thread
	err    error
}

func (a *arguments) fail(err error) { a.err = cmp.Or(a.err, err) }

// instance returns v if it is an instance of cls, and otherwise null.
func (a *arguments) instance(name string, v object.Value, cls *object.Type) object.Value {
	if v.IsA(cls) {
		return v
	}
	a.fail(schema.WrongArgument(a.t, name, v, cls.Name))
	return object.Null
}

func (a *arguments) optional(name string, v object.Value, cls *object.Type) object.Value {
	if v.IsAbsent() {
		return object.Null
	}
	return a.instance(name, v, cls)
}

func (a *arguments) bool(name string, v object.Value) bool {
	return v != object.False && a.instance(name, v, object.BoolType) == object.True
}

func (a *arguments) flag(name string, v object.Value) schema.Flag {
	flag, err := schema.ToFlag(a.t, v)
	if err != nil {
		a.fail(schema.WrongArgument(a.t, name, v, "bool"))
	}
	return flag
}

// word returns a str, or nil after an error.
func (a *arguments) word(name string, v object.Value) *object.Str {
	s, _ := object.AsStr(a.instance(name, v, object.StrType).Or(object.None))
	return s
}

func noneAsNull(v object.Value) object.Value {
	if v.IsAbsent() {
		return object.Null
	}
	return v
}

func toSize(t *object.Thread, v object.Value) (int, error) {
	n, err := t.ToInt(v)
	if err == nil && n < 0 {
		err = t.Errorf(object.OverflowError, "can't convert negative int to unsigned")
	}
	return n, err
}

func (a *arguments) setMode(mode object.Value) {
	a.mode = names.python
	if !mode.IsAbsent() {
		a.mode = cmp.Or(a.word("mode", mode), a.mode)
	}
	if a.mode.Text() == "json" {
		a.output, a.objects = asJSONable, asJSONable
	}
}

func (a *arguments) setLayout(indent, onlyASCII object.Value) {
	a.mode, a.output, a.objects = names.json, asText, asJSONable
	if !indent.IsAbsent() {
		width, err := toSize(a.t, indent)
		a.fail(err)
		a.layout.indent, a.layout.isPretty = min(width, object.MaxSize), true
	}
	a.layout.onlyASCII = a.bool("ensure_ascii", onlyASCII)
}

func (a *arguments) setCommon(include, exclude, byAlias, none, roundTrip, fallback, asAny, polymorphic, context object.Value) {
	a.filter = filter{noneAsNull(include), noneAsNull(exclude)}
	a.fallback, a.context = noneAsNull(fallback), noneAsNull(context)
	a.byAlias = a.flag("by_alias", byAlias)
	a.excludeNone = a.bool("exclude_none", none)
	a.roundTrip = a.bool("round_trip", roundTrip)
	a.asAny = a.bool("serialize_as_any", asAny)
	a.polymorphic = a.flag("polymorphic_serialization", polymorphic)
}

// setSchema takes what only the methods of a SchemaSerializer have.
func (a *arguments) setSchema(s *Serializer, unset, defaults, computed, warnings object.Value) {
	a.table, a.formats = s.table, s.plan.formats
	a.excludeUnset = a.bool("exclude_unset", unset)
	a.excludeDefaults = a.bool("exclude_defaults", defaults)
	a.excludeComputed = a.bool("exclude_computed_fields", computed)
	var word string
	if s, ok := object.AsStr(warnings); ok {
		word = s.Text()
	}
	switch {
	case warnings == object.True || word == "warn":
	case warnings == object.False || word == "none":
		a.warningMode = noWarnings
	case word == "error":
		a.warningMode = warningsAreErrors
	default:
		a.fail(a.t.TypeErrorf("argument 'warnings': Invalid warnings parameter, should be `'none'`, `'warn'`, `'error'` or a `bool`"))
	}
}

// setInference takes what only the functions have.
func (a *arguments) setInference(timedeltas, temporals, bytes, infNaN, unknown object.Value) {
	a.unknownAsStr, a.warningMode = a.bool("serialize_unknown", unknown), noWarnings
	r := schema.Reader{T: a.t}
	defer a.t.Release(a.t.HoldError(a.err))
	a.formats = formats{
		temporalFormat(cmp.Or(temporalChoice.pick(&r, a.word("temporal_mode", temporals)), timedeltaChoice.pick(&r, a.word("timedelta_mode", timedeltas)))),
		bytesFormat(bytesChoice.pick(&r, a.word("bytes_mode", bytes))),
		infNaNFormat(infNaNChoice.pick(&r, a.word("inf_nan_mode", infNaN))),
	}
	a.fail(r.Err)
}

func (a *arguments) start() (*run, error) {
	if a.err != nil {
		return nil, a.err
	}
	return start(a.t, &a.place)
}

func (a *arguments) toObjects(n node, v object.Value) (object.Value, error) {
	r, err := a.start()
	if err != nil {
		return object.Null, err
	}
	defer r.end()
	return r.finish(r.serialize(n, v, a.filter))
}

func (a *arguments) toText(n node, v object.Value) (object.Value, error) {
	r, err := a.start()
	if err != nil {
		return object.Null, err
	}
	defer r.end()
	a.layout.text = r.text
	r.writer = a.layout
	if _, err := r.serialize(n, v, a.filter); err != nil {
		return object.Null, textFailure(a.t, err)
	}
	text, err := a.t.CopyBytes(r.text)
	if err != nil {
		return object.Null, err
	}
	return r.finish(text.Value(), nil)
}

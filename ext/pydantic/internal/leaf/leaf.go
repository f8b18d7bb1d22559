// Package leaf has the validators that parse text: dates, times and durations, UUIDs, decimals,
// complex numbers, URLs and patterns, with the classes that they make.
package leaf

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

import (
	"unicode/utf8"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// Types are this package's classes in the core's module.
var Types = []*object.Type{URLType, MultiHostURLType, TzInfoType}

// Functions are this package's functions in the core's module.
var Functions = functions

// Compile returns the plan for a schema of the given type, or nil if it is no leaf. It reports errors to the reader.
func Compile(typ string, d, config schema.Dict) input.Leaf {
	switch typ {
	case "date", "time", "datetime":
		return compileMoment(typ, d, config)
	case "timedelta":
		return compileDuration(d, config)
	case "uuid":
		return compileUUID(d, config)
	case "decimal":
		return compileDecimal(d, config)
	case "complex":
		return &complexLeaf{basicsOf(typ, d, config)}
	case "url", "multi-host-url":
		return compileURL(typ, d, config)
	}
	return nil
}

// basics are what every leaf has.
type basics struct {
	name     string
	isStrict bool
}

func basicsOf(name string, d, config schema.Dict) basics {
	return basics{name, d.Setting(config, names.strict).Or(false)}
}

func (b *basics) Name() string { return b.name }

// wantsInstance reports whether nothing will do but an instance of the leaf's class.
func (b *basics) wantsInstance(m *input.Mode) bool {
	return m.Kind == input.Python && m.IsStrict(b.isStrict)
}

// floorForText records a match by parsing, which is lax where the input could have been an instance, and for the key of a JSON object.
func floorForText(m *input.Mode) {
	if m.Kind == input.Python || m.IsJSONKey() {
		m.Floor(input.Lax)
	} else {
		m.Floor(input.Strict)
	}
}

// isHugeInJSON reports whether v is an integer from JSON that has more than 18 digits, which pydantic treats as a type of its own.
func isHugeInJSON(m *input.Mode, v object.Value) bool {
	const limit = 1e18
	return m.Kind == input.JSON && v.IsInt() && !v.IsBool() && (!v.IsSmallInt() || v.SmallInt() >= limit || v.SmallInt() <= -limit)
}

// textOf returns the contents of a str or bytes. It rejects a str that has surrogates.
func textOf(t *object.Thread, v object.Value) (text string, ok bool, err error) {
	if s, ok := object.AsStr(v); ok {
		if !s.IsASCII() && !utf8.ValidString(s.Text()) {
			return "", true, failure.New(t, failure.StringUnicode, v)
		}
		return s.Text(), true, nil
	}
	if b, ok := object.AsBytes(v); ok {
		return b.Data(), true, nil
	}
	return "", false, nil
}

func reject(t *object.Thread, kind *failure.Kind, v object.Value, context ...object.Value) (object.Value, error) {
	return object.Null, failure.New(t, kind, v, context...)
}

// keepImported adds an attribute of a module to the table.
func keepImported(d schema.Dict, module string, name *object.Str) schema.Ref {
	v, err := d.T.ImportAttr(module, name)
	d.Fail(err)
	return d.Keep(v)
}

// A bound is a constraint on the order of values.
type bound[T any] struct {
	op    object.CompareOp
	kind  *failure.Kind
	limit T
}

// boundsOf reads a schema's bounds, in the order that they are checked. convert rejects a limit that is not of the class.
func boundsOf[T any](d schema.Dict, class string, convert func(object.Value) (T, error)) (bounds []bound[T]) {
	add := func(key *object.Str, op object.CompareOp, kind *failure.Kind) {
		if d.Has(key) && d.Err == nil {
			limit, err := convert(d.Get(key))
			d.Fail(uncoercible(d.T, err, key, class))
			bounds = append(bounds, bound[T]{op, kind, limit})
		}
	}
	add(names.le, object.OpLe, failure.LessThanEqual)
	add(names.lt, object.OpLt, failure.LessThan)
	add(names.ge, object.OpGe, failure.GreaterThanEqual)
	add(names.gt, object.OpGt, failure.GreaterThan)
	return bounds
}

// uncoercible turns the rejection of a constraint into an exception.
func uncoercible(t *object.Thread, err error, key *object.Str, class string) error {
	if failure.Is(err) {
		return t.ValueErrorf("'%s' must be coercible to a %s instance", key.Text(), class)
	}
	return err
}

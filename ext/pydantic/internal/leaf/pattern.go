package leaf

import (
	"cmp"

	"github.com/subpy/subpy/ext/pydantic/internal/dialect"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A Pattern is the pattern of a str schema. It never changes.
type Pattern struct {
	// Source is the text of the pattern, for the context of an error.
	Source string
	native *dialect.Pattern
	python schema.Ref // a re.Pattern, if native is nil
}

// CompilePattern returns the pattern of a str schema, or nil if it has none. It reports errors to the reader.
func CompilePattern(d, config schema.Dict) *Pattern {
	t, v, engine := d.T, d.Get(names.pattern), "rust-regex"
	if v.IsNull() {
		return nil
	}
	if name := cmp.Or(d.Str(names.regex_engine), config.Str(names.regex_engine)); name != nil {
		engine = name.Text()
	}
	defer t.Release(t.Hold(v))
	source, err := sourceOf(t, v)
	if err != nil {
		d.Fail(err)
		return nil
	}
	p := &Pattern{Source: source}
	switch {
	case !v.IsA(object.StrType): // only its own engine knows its flags
		p.python = d.Keep(v)
	case engine == "python-re":
		v, err = t.CallImported("re", names.compile, v)
		p.python = d.Keep(v)
	case engine != "rust-regex":
		err = schema.Errorf(t, "Invalid regex engine: %s", engine)
	default:
		p.native, err = compileNative(d, source)
	}
	d.Fail(err)
	return p
}

// sourceOf returns the text of a str or of a compiled pattern.
func sourceOf(t *object.Thread, v object.Value) (_ string, err error) {
	source := v
	if !v.IsA(object.StrType) {
		if source, err = t.LookupAttr(v, names.pattern); err != nil {
			return "", err
		}
	}
	if s, ok := object.AsStr(source.Or(object.None)); ok {
		return s.Text(), nil
	}
	text, err := t.StrText(v)
	if err != nil {
		return "", err
	}
	return "", schema.Errorf(t, "Invalid pattern, must be str or re.Pattern: %s", text)
}

func compileNative(d schema.Dict, source string) (*dialect.Pattern, error) {
	native, err := dialect.Compile(source, d.T)
	if fault, ok := err.(dialect.Error); ok {
		return nil, schema.Errorf(d.T, "%s", string(fault))
	} else if err != nil {
		return nil, err
	}
	return native, d.Table.Spend(d.T, native.Size())
}

// Search reports whether the pattern matches anywhere in s.
func (p *Pattern) Search(m *input.Mode, s *object.Str) (bool, error) {
	if p.native != nil {
		return p.native.Search(s.Text(), m.T)
	}
	defer m.T.Release(m.T.Hold(s.Value()))
	match, err := m.T.CallMethod(m.Table.At(p.python), names.search, s.Value())
	return !match.IsNone(), err
}

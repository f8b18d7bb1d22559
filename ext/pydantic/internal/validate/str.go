package validate

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/leaf"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// isUnicode reports whether s has no lone surrogate.
func isUnicode(s *object.Str) bool { return s.IsASCII() || utf8.ValidString(s.Text()) }

// lengths bounds a size. A negative bound is none.
type lengths struct{ least, most int }

func lengthsOf(d schema.Dict) lengths {
	return lengths{d.Size(names.min_length), d.Size(names.max_length)}
}

func (l lengths) exist() bool { return l.least >= 0 || l.most >= 0 }

func (l lengths) exceededBy(size int) bool { return l.most >= 0 && size > l.most }

// checkText is for a str or bytes.
func (l lengths) checkText(t *object.Thread, v object.Value, size int, tooShort, tooLong *failure.Kind) error {
	switch {
	case size < l.least:
		return failure.New(t, tooShort, v, object.Int(l.least))
	case l.exceededBy(size):
		return failure.New(t, tooLong, v, object.Int(l.most))
	}
	return nil
}

type strNode struct {
	label
	lengths
	isStrict, coercesNumbers        bool
	isConstrained                   bool
	strips, lowers, uppers, isASCII bool
	pattern                         *leaf.Pattern
}

func (c *compiler) str(d, config schema.Dict) node {
	flag := func(key, configKey *object.Str) bool { return cmp.Or(d.Flag(key), config.Flag(configKey)).Or(false) }
	n := &strNode{
		label: "str",
		lengths: lengths{
			schema.Dict.Size(either(d, names.min_length, config, names.str_min_length)),
			schema.Dict.Size(either(d, names.max_length, config, names.str_max_length)),
		},
		isStrict:       isStrict(d, config),
		coercesNumbers: d.Setting(config, names.coerce_numbers_to_str).Or(false),
		strips:         flag(names.strip_whitespace, names.str_strip_whitespace),
		lowers:         flag(names.to_lower, names.str_to_lower),
		uppers:         flag(names.to_upper, names.str_to_upper),
		isASCII:        !release.Is212(c.T) && d.Flag(names.ascii_only).Or(false),
	}
	n.pattern = leaf.CompilePattern(d, config)
	if n.isConstrained = n.exist() || n.strips || n.lowers || n.uppers || n.isASCII || n.pattern != nil; n.isConstrained {
		n.label = "constrained-str"
	}
	return n
}

func (n *strNode) validate(s *state, v object.Value) (_ object.Value, err error) {
	result := v
	if !v.Is(object.StrType) {
		before := s.Exactness
		if result, err = s.text(v, n.isStrict, n.coercesNumbers); err != nil {
			return s.rejected(before, err)
		}
	} else if s.Kind != input.Python {
		s.Floor(input.Strict) // JSON has no better way to write a date or a UUID
	}
	if n.isConstrained {
		return n.constrain(s, v, object.Unchecked[object.Str](result))
	}
	return result, nil
}

func (n *strNode) constrain(s *state, v object.Value, str *object.Str) (object.Value, error) {
	t := s.T
	if !isUnicode(str) {
		return s.reject(failure.StringUnicode, v)
	}
	if n.strips {
		str = str.Part(t, strings.TrimSpace(str.Text()))
	}
	if n.isASCII && !str.IsASCII() {
		return s.reject(failure.StringNotASCII, v)
	}
	if err := n.checkText(t, v, str.Len(), failure.StringTooShort, failure.StringTooLong); err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(str.Value()))
	if n.pattern != nil {
		if ok, err := n.pattern.Search(&s.Mode, str); err != nil {
			return object.Null, err
		} else if !ok {
			return s.reject(failure.StringPatternMismatch, v, t.Text(n.pattern.Source))
		}
	}
	switch {
	case n.lowers:
		return t.CallMethod(str.Value(), names.lower)
	case n.uppers:
		return t.CallMethod(str.Value(), names.upper)
	}
	return str.Value(), nil
}

// text converts v to an exact str.
func (s *state) text(v object.Value, isStrict, coercesNumbers bool) (object.Value, error) {
	t := s.T
	if str, ok := object.AsStr(v); ok {
		s.Floor(input.Strict)
		return str.Exact(t).Value(), nil
	}
	if !s.mayCoerce(isStrict) {
		return s.reject(failure.StringType, v)
	}
	if data, ok := bytesOf(v); ok {
		if !utf8.ValidString(data) {
			return s.reject(failure.StringUnicode, v)
		}
		return t.Text(data), nil
	}
	shown := object.Null
	if coercesNumbers && !v.IsBool() {
		if f, ok := object.AsFloat(v); ok && s.Kind == input.JSON {
			return t.Text(failure.FormatFloat(f)), nil
		}
		if isDecimal, err := decimalClass.includes(t, v); err != nil {
			return object.Null, err
		} else if isDecimal || v.IsInt() || v.IsA(object.FloatType) {
			shown = v
		}
	}
	if shown.IsNull() {
		isMember, err := enumClass.includes(t, v)
		if err == nil && !isMember {
			return s.reject(failure.StringType, v)
		} else if err == nil {
			shown, err = t.GetAttr(v, names.value)
		}
		if err != nil {
			return object.Null, err
		}
	}
	defer t.Release(t.Hold(shown))
	str, err := t.Str(shown)
	if err != nil {
		return object.Null, err
	}
	return str.Exact(t).Value(), nil
}

package validate

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/algo/numfmt"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// numeral returns the text of a str or a bytes that may spell a number or a boolean. Bytes that are not text fail as unparsable.
func (s *state) numeral(v object.Value, unparsable *failure.Kind) (text string, ok bool, err error) {
	if str, ok := object.AsStr(v); ok {
		if !isUnicode(str) {
			return "", false, failure.New(s.T, failure.StringUnicode, v)
		}
		return str.Text(), true, nil
	}
	if data, ok := object.AsBytes(v); ok {
		if !utf8.ValidString(data.Data()) {
			return "", false, failure.New(s.T, unparsable, v)
		}
		return data.Data(), true, nil
	}
	return "", false, nil
}

// mayCoerce reports whether a value of another type may be converted, and records that it is.
func (s *state) mayCoerce(isStrict bool) bool {
	switch {
	case s.IsJSONKey(): // even strict mode parses it, but a union prefers to leave it a str
	case s.Kind == input.Strings:
		s.Floor(input.Strict)
		return true
	case s.IsStrict(isStrict):
		return false
	}
	s.Floor(input.Lax)
	return true
}

// rejected returns err, and takes back what a failed conversion recorded. A default or a handler may yet make a match of it.
func (s *state) rejected(before input.Exactness, err error) (object.Value, error) {
	s.Exactness = before
	return object.Null, err
}

// floatOf converts through __float__ or __index__, if v has one that works.
func floatOf(t *object.Thread, v object.Value) (f float64, ok bool, err error) {
	if !v.IsNumber() {
		return 0, false, nil
	}
	if f, err = t.ToFloat(v); failure.IsOrdinary(err) {
		return 0, false, nil
	}
	return f, err == nil, err
}

type boolNode struct {
	label
	isStrict bool
}

func (n *boolNode) validate(s *state, v object.Value) (object.Value, error) {
	if v.IsBool() {
		return v, nil
	}
	before := s.Exactness
	v, err := n.convert(s, v)
	if err != nil {
		return s.rejected(before, err)
	}
	return v, nil
}

func (n *boolNode) convert(s *state, v object.Value) (object.Value, error) {
	if !s.mayCoerce(n.isStrict) {
		return s.reject(failure.BoolType, v)
	}
	text, isText, err := s.numeral(v, failure.BoolParsing)
	if err != nil {
		return object.Null, err
	}
	if isText {
		if flag := parseBool(text); !flag.IsNull() {
			return flag, nil
		}
		return s.reject(failure.BoolParsing, v)
	}
	switch f, ok, err := floatOf(s.T, v); {
	case err != nil:
		return object.Null, err
	case ok && (f == 0 || f == 1):
		return object.Bool(f == 1), nil
	case v.IsSmallInt(), ok && f == math.Trunc(f) && math.Abs(f) < 1<<63:
		return s.reject(failure.BoolParsing, v)
	}
	return s.reject(failure.BoolType, v)
}

// parseBool returns null for a text that is no boolean.
func parseBool(text string) object.Value {
	if len(text) <= len("false") && wtf8.IsASCII(text) {
		switch strings.ToLower(text) {
		case "0", "f", "n", "no", "off", "false":
			return object.False
		case "1", "t", "y", "on", "yes", "true":
			return object.True
		}
	}
	return object.Null
}

// truth returns a bool as a number.
func truth(v object.Value) int64 {
	n, _ := v.IntParts()
	return n
}

// A bound is one constraint on a number.
type bound struct {
	kind  *failure.Kind
	op    object.CompareOp
	limit schema.Ref
}

// bounds reads the constraints in the order in which they are checked.
func (c *compiler) bounds(d schema.Dict, convert func(key *object.Str, v object.Value) object.Value) (all []bound) {
	for _, b := range [...]struct {
		key  *object.Str
		kind *failure.Kind
		op   object.CompareOp
	}{
		{names.multiple_of, failure.MultipleOf, object.OpEq},
		{names.le, failure.LessThanEqual, object.OpLe}, {names.lt, failure.LessThan, object.OpLt},
		{names.ge, failure.GreaterThanEqual, object.OpGe}, {names.gt, failure.GreaterThan, object.OpGt},
	} {
		if d.Has(b.key) && c.Err == nil {
			all = append(all, bound{b.kind, b.op, c.Keep(convert(b.key, d.Get(b.key)))})
		}
	}
	return all
}

type intNode struct {
	label
	isStrict bool
	bounds   []bound
}

func (c *compiler) integer(d, config schema.Dict) node {
	n := &intNode{label: "int", isStrict: isStrict(d, config)}
	n.bounds = c.bounds(d, func(key *object.Str, v object.Value) object.Value {
		s := begin(c.T, c.Table)
		defer s.end()
		limit, err := s.integer(v, false)
		if failure.Is(err) || err == nil && !limit.IsInt() {
			err = c.T.ValueErrorf("'%s' must be coercible to an integer", key.Text())
		}
		c.Fail(err)
		return limit
	})
	if n.bounds != nil {
		n.label = "constrained-int"
	}
	return n
}

func (n *intNode) validate(s *state, v object.Value) (_ object.Value, err error) {
	number := v
	if !v.IsSmallInt() {
		before := s.Exactness
		if number, err = s.integer(v, n.isStrict); err != nil {
			return s.rejected(before, err)
		}
		defer s.T.Release(s.T.Hold(number))
	}
	for _, b := range n.bounds {
		if !number.IsInt() { // the value of an enum's member
			return s.reject(failure.IntParsingSize, number)
		}
		limit, holds := s.at(b.limit), false
		if b.kind != failure.MultipleOf {
			holds = b.op.Holds(object.CompareInts(number, limit))
		} else if rest, err := s.T.Binary(object.OpMod, number, limit); err != nil {
			return object.Null, err
		} else {
			holds = rest.IntSign() == 0
		}
		if !holds {
			return s.reject(b.kind, v, limit)
		}
	}
	return number, nil
}

func (s *state) integer(v object.Value, isStrict bool) (object.Value, error) {
	t := s.T
	switch {
	case v.Is(object.IntType):
		return v, nil
	case v.IsInt() && !v.IsBool():
		s.Floor(input.Strict)
		return t.BigInt(v.Big()), nil
	case !s.mayCoerce(isStrict):
		return s.reject(failure.IntType, v)
	case v.IsBool():
		return object.Int(truth(v)), nil
	case v.Is(object.FloatType):
		f, _ := object.AsFloat(v)
		return s.wholeFloat(v, f)
	}
	if text, ok, err := s.numeral(v, failure.IntParsing); err != nil {
		return object.Null, err
	} else if ok {
		return s.parseInt(v, text)
	}
	for _, class := range [...]library{decimalClass, fractionClass} {
		if ok, err := class.includes(t, v); err != nil {
			return object.Null, err
		} else if ok {
			return s.wholeRatio(v)
		}
	}
	if f, ok, err := floatOf(t, v); err != nil {
		return object.Null, err
	} else if ok {
		return s.wholeFloat(v, f)
	}
	if ok, err := enumClass.includes(t, v); err != nil {
		return object.Null, err
	} else if ok {
		return t.GetAttr(v, names.value)
	}
	return s.reject(failure.IntType, v)
}

func (s *state) wholeFloat(v object.Value, f float64) (object.Value, error) {
	switch {
	case math.IsInf(f, 0) || math.IsNaN(f):
		return s.reject(failure.FiniteNumber, v)
	case f != math.Trunc(f):
		return s.reject(failure.IntFromFloat, v)
	case math.Abs(f) >= 1<<63:
		return s.reject(failure.IntParsingSize, v)
	}
	return object.Int(int64(f)), nil
}

func (s *state) wholeRatio(v object.Value) (object.Value, error) {
	ratio, err := s.T.CallMethod(v, names.as_integer_ratio)
	if object.Matches(err, object.ValueError) || object.Matches(err, object.OverflowError) {
		return s.reject(failure.FiniteNumber, v)
	} else if err != nil {
		return object.Null, err
	}
	if pair, _ := ratio.ExactItems(); len(pair) == 2 && pair[1] == object.Int(1) {
		return pair[0], nil
	}
	return s.reject(failure.IntFromFloat, v)
}

const maxIntDigits = 4300

// parseInt allows space around the number, a sign, leading zeros, single underscores and a fraction of zeros.
func (s *state) parseInt(v object.Value, text string) (object.Value, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return object.Int(n), nil
	}
	text = strings.TrimSpace(text)
	if whole, fraction, _ := strings.Cut(text, "."); fraction != "" && strings.Trim(fraction, "0") == "" {
		text = whole
	}
	text, isNegative := strings.CutPrefix(text, "-")
	if !isNegative {
		text = strings.TrimPrefix(text, "+")
	}
	digits, ok := withoutUnderscores(text)
	if rest := strings.TrimLeft(digits, "0123456789"); rest != "" && len(digits)-len(rest) > maxIntDigits {
		return s.reject(failure.IntParsingSize, v)
	} else if !ok || digits == "" || rest != "" {
		return s.reject(failure.IntParsing, v)
	}
	if digits = cmp.Or(strings.TrimLeft(digits, "0"), "0"); isNegative {
		digits = "-" + digits
	}
	if len(digits) > maxIntDigits {
		return s.reject(failure.IntParsingSize, v)
	}
	n, _ := new(big.Int).SetString(digits, 10)
	return s.T.BigInt(n), nil
}

// withoutUnderscores fails if one is first, last or doubled.
func withoutUnderscores(text string) (string, bool) {
	ok := !strings.HasPrefix(text, "_") && !strings.HasSuffix(text, "_") && !strings.Contains(text, "__")
	return strings.ReplaceAll(text, "_", ""), ok
}

type floatNode struct {
	label
	isStrict, allowsInfNaN bool
	bounds                 []bound
}

func (c *compiler) float(d, config schema.Dict) node {
	n := &floatNode{label: "float", isStrict: isStrict(d, config), allowsInfNaN: d.Setting(config, names.allow_inf_nan).Or(true)}
	n.bounds = c.bounds(d, func(_ *object.Str, v object.Value) object.Value {
		limit, err := c.T.ToFloat(v)
		c.Fail(err)
		return object.Float(limit)
	})
	if n.bounds != nil {
		n.label = "constrained-float"
	}
	return n
}

func (n *floatNode) validate(s *state, v object.Value) (_ object.Value, err error) {
	result := v
	if !v.Is(object.FloatType) {
		before := s.Exactness
		if result, err = s.float(v, n.isStrict); err != nil {
			return s.rejected(before, err)
		}
	}
	f, _ := object.AsFloat(result)
	if !n.allowsInfNaN && (math.IsInf(f, 0) || math.IsNaN(f)) {
		return s.reject(failure.FiniteNumber, v)
	}
	for _, b := range n.bounds {
		if limit, _ := object.AsFloat(s.at(b.limit)); !b.admits(f, limit) {
			return s.reject(b.kind, v, s.at(b.limit))
		}
	}
	return result, nil
}

func (b bound) admits(f, limit float64) bool {
	if b.kind == failure.MultipleOf {
		const tolerance = 1e-9
		miss := math.Abs(f - float64(math.Round(f/limit)*limit))
		return miss <= tolerance || math.IsNaN(miss)
	}
	return !math.IsNaN(f) && !math.IsNaN(limit) && b.op.Holds(cmp.Compare(f, limit))
}

func (s *state) float(v object.Value, isStrict bool) (object.Value, error) {
	if v.IsBool() || v.IsA(object.StrType) || v.IsA(object.BytesType) {
		if !s.mayCoerce(isStrict) {
			return s.reject(failure.FloatType, v)
		}
		if text, ok, err := s.numeral(v, failure.FloatParsing); err != nil {
			return object.Null, err
		} else if ok {
			return s.parseFloat(v, text)
		}
	}
	f, ok, err := floatOf(s.T, v)
	switch {
	case err != nil:
		return object.Null, err
	case !ok && s.Kind == input.JSON && v.IsInt():
		f = math.Inf(v.IntSign())
	case !ok:
		return s.reject(failure.FloatType, v)
	}
	s.Floor(input.Strict)
	return object.Float(f), nil
}

func (s *state) parseFloat(v object.Value, text string) (object.Value, error) {
	ok := true
	if strings.Contains(text, "_") {
		text, ok = withoutUnderscores(text)
	} else {
		text = strings.TrimSpace(text)
	}
	if ok && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		if f, ok := numfmt.ParseFloat(text); ok {
			return object.Float(f), nil
		}
	}
	return s.reject(failure.FloatParsing, v)
}

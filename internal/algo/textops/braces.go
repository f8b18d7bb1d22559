package textops

import (
	"math"
	"strings"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// A Segment of a str.format template is literal text, perhaps followed by a replacement field.
type Segment struct {
	Literal    string
	Name       string
	Spec       string
	Conversion rune // 0 if there is none
	HasField   bool
	Nested     bool // Spec has replacement fields of its own
}

// Parse reads the first segment of a template that is not empty, and returns the rest.
//
//	segment: text ["{{" | "}}" | "{" name ["!" conversion] [":" spec] "}"]
func (seg *Segment) Parse(template string) (rest string, err error) {
	i := 0
	if len(template) > pace.Stride {
		i = skipPlainStretches(template)
	}
	for i < len(template) && template[i] != '{' && template[i] != '}' {
		i++
	}
	*seg = Segment{Literal: template[:i]}
	if i == len(template) {
		return "", nil
	}
	brace, rest := template[i], template[i+1:]
	switch {
	case rest != "" && rest[0] == brace:
		seg.Literal = template[:i+1]
		return rest[1:], nil
	case rest == "" || brace == '}':
		return "", Error("Single '" + string(brace) + "' encountered in format string")
	}
	seg.HasField = true
	return seg.parseField(rest)
}

// skipPlainStretches quickly finds an offset that is at most a short stretch before the first brace.
func skipPlainStretches(s string) (i int) {
	const stretch = 256
	for i+stretch <= len(s) && !strings.Contains(s[i:i+stretch], "{") && !strings.Contains(s[i:i+stretch], "}") {
		i += stretch
	}
	return i
}

func (seg *Segment) parseField(s string) (rest string, err error) {
	end, err := fieldNameEnd(s)
	if err != nil {
		return "", err
	}
	seg.Name, s = s[:end], s[end:]
	if s[0] == '!' {
		if len(s) == 1 {
			return "", Error("end of string while looking for conversion specifier")
		}
		conversion, size := wtf8.DecodeRune(s[1:])
		seg.Conversion, s = conversion, s[1+size:]
	}
	switch {
	case s == "":
		return "", errUnmatchedBrace
	case s[0] == '}':
		return s[1:], nil
	case s[0] != ':':
		return "", Error("expected ':' after conversion specifier")
	}
	return seg.parseSpec(s[1:])
}

const errUnmatchedBrace = Error("unmatched '{' in format spec")

func fieldNameEnd(s string) (int, error) {
	inBrackets := false
	for i := range len(s) {
		switch c := s[i]; {
		case inBrackets || c == '[':
			inBrackets = c != ']'
		case c == '{':
			return 0, Error("unexpected '{' in field name")
		case c == '}' || c == ':' || c == '!':
			return i, nil
		}
	}
	return 0, Error("expected '}' before end of string")
}

func (seg *Segment) parseSpec(s string) (rest string, err error) {
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '{':
			seg.Nested = true
			depth++
		case '}':
			if depth--; depth < 0 {
				seg.Spec = s[:i]
				return s[i+1:], nil
			}
		}
	}
	return "", errUnmatchedBrace
}

// SplitFieldName separates the argument of a field from the accessors that follow it.
func SplitFieldName(name string) (argument, accessors string) {
	for i := range len(name) {
		if name[i] == '.' || name[i] == '[' {
			return name[:i], name[i:]
		}
	}
	return name, ""
}

// FieldIndex returns the value of an argument or key that is made of decimals, or else -1.
func FieldIndex(name string) (int, error) {
	if name == "" {
		return -1, nil
	}
	index := 0
	for _, r := range wtf8.Runes(name) {
		digit := ucd.Decimal(r)
		if digit < 0 {
			return -1, nil
		}
		if index > (math.MaxInt-digit)/10 {
			return 0, Error("Too many decimal digits in format string")
		}
		index = index*10 + digit
	}
	return index, nil
}

// An Accessor is one ".attribute" or "[key]" in the name of a field.
type Accessor struct {
	Name        string
	Index       int // the value of a numeric key, or else -1
	IsAttribute bool
}

// NextAccessor reads the first of the accessors, which must not be empty.
func NextAccessor(accessors string) (a Accessor, rest string, err error) {
	switch accessors[0] {
	case '.':
		a.IsAttribute, a.Index = true, -1
		a.Name, rest = SplitFieldName(accessors[1:])
	case '[':
		var closed bool
		if a.Name, rest, closed = strings.Cut(accessors[1:], "]"); !closed {
			return a, "", Error("Missing ']' in format string")
		}
		a.Index, err = FieldIndex(a.Name)
	default:
		return a, "", Error("Only '.' or '[' may follow ']' in format field specifier")
	}
	if a.Name == "" {
		err = Error("Empty attribute in format string")
	}
	return a, rest, err
}

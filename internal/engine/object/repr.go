package object

import (
	"fmt"
	"slices"
	"strings"
)

// Repr is repr(v).
func (t *Thread) Repr(v Value) (*Str, error) { return t.describe(v.head.typ.Slots.Repr, v, "__repr__") }

// Str is str(v).
func (t *Thread) Str(v Value) (*Str, error) {
	if v.Is(StrType) {
		return Unchecked[Str](v), nil
	}
	return t.describe(v.head.typ.Slots.Str, v, "__str__")
}

func (t *Thread) describe(slot UnaryFunc, v Value, method string) (*Str, error) {
	if err := t.Poll(); err != nil {
		return nil, err
	}
	if err := t.Enter(); err != nil {
		return nil, err
	}
	result, err := slot(t, v)
	t.Leave()
	if err != nil {
		return nil, err
	}
	s, ok := AsStr(result)
	if !ok {
		return nil, t.TypeErrorf("%s returned non-string (type %s)", method, result.TypeName())
	}
	return s, nil
}

// ReprText is repr(v) as a Go string.
func (t *Thread) ReprText(v Value) (string, error) { return textOf(t.Repr(v)) }

// StrText is str(v) as a Go string.
func (t *Thread) StrText(v Value) (string, error) { return textOf(t.Str(v)) }

func textOf(s *Str, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return s.text, nil
}

// Sprintf is fmt.Sprintf, except that each argument of type Value stands for its repr.
func (t *Thread) Sprintf(format string, args ...any) (string, error) {
	if text, ok := fillPlainly(format, args); ok {
		return text, nil
	}
	args = slices.Clone(args)
	defer t.Release(t.Hold())
	for _, arg := range args {
		if v, ok := arg.(Value); ok {
			t.Hold(v)
		}
	}
	for i, arg := range args {
		if v, ok := arg.(Value); ok {
			text, err := t.ReprText(v)
			if err != nil {
				return "", err
			}
			args[i] = text
		}
	}
	return fmt.Sprintf(format, args...), nil
}

// fillPlainly is Sprintf for nothing but %s of text. Programs catch such errors in their inner loops, and fmt doubles their cost.
func fillPlainly(format string, args []any) (string, bool) {
	var room [128]byte
	text := room[:0]
	for _, arg := range args {
		before, after, _ := strings.Cut(format, "%")
		if !strings.HasPrefix(after, "s") {
			return "", false
		}
		text, format = append(text, before...), after[1:]
		switch arg := arg.(type) {
		case string:
			text = append(text, arg...)
		case *Str:
			text = append(text, arg.text...)
		default:
			return "", false
		}
	}
	if len(args) == 0 {
		return format, !strings.Contains(format, "%")
	}
	return string(append(text, format...)), !strings.Contains(format, "%")
}

// EnterRepr reports whether v may be described, which it may not if its repr is already in
// progress on this thread. After true, call LeaveRepr.
func (t *Thread) EnterRepr(v Value) bool {
	if slices.Contains(t.describing, v) {
		return false
	}
	t.describing = append(t.describing, v)
	return true
}

// LeaveRepr ends the innermost EnterRepr.
func (t *Thread) LeaveRepr() {
	last := len(t.describing) - 1
	t.describing[last] = Null
	t.describing = t.describing[:last]
}

// Format is format(v, spec).
func (t *Thread) Format(v Value, spec *Str) (*Str, error) {
	if spec.text == "" && (v.Is(StrType) || v.Is(IntType) || v.Is(FloatType)) {
		return t.Str(v)
	}
	switch v.Type() {
	case StrType:
		return Unchecked[Str](v).formatWithSpec(t, spec.text)
	case IntType:
		return intFormat(t, v, spec.text)
	case FloatType:
		return floatFormat(t, v, spec.text)
	}
	result, err := t.CallSpecial(v, names.__format__, spec.Value())
	switch {
	case err != nil:
		return nil, err
	case result.IsNull():
		return nil, t.TypeErrorf("Type %s doesn't define __format__", v.TypeName())
	}
	s, ok := AsStr(result)
	if !ok {
		return nil, t.TypeErrorf("__format__ must return a str, not %s", result.TypeName())
	}
	return s, nil
}

package object

import (
	"cmp"
	"math"

	"github.com/subpy/subpy/internal/algo/textops"
)

//py:slot Repr
func (s *Str) repr(t *Thread) (*Str, error) {
	if err := t.ReserveItems(len(s.text), 1); err != nil {
		return nil, err
	}
	quoted, err := textops.Unicode.Quote(s.text, t)
	if err != nil {
		return nil, err
	}
	if len(quoted) > MaxSize {
		return nil, t.NoMemory()
	}
	return t.NewStr(quoted), nil
}

//py:slot Str
func (s *Str) str(t *Thread) *Str { return s.Exact(t) }

//py:slot Hash
func (s *Str) hashSlot() int64 { return s.Hash() }

//py:slot Len
func (s *Str) lenSlot() int { return s.Len() }

//py:slot Compare
func (s *Str) compare(other Value, op CompareOp) Value {
	right, ok := AsStr(other)
	switch {
	case !ok:
		return NotImplemented
	case op.IsEquality():
		return Bool((s.text == right.text) == (op == OpEq))
	}
	return Bool(op.Holds(cmp.Compare(s.text, right.text)))
}

//py:slot Contains
func (s *Str) contains(t *Thread, item Value) (bool, error) {
	sub, ok := AsStr(item)
	if !ok {
		return false, t.TypeErrorf("'in <string>' requires string as left operand, not %s", item.TypeName())
	}
	i, err := textops.Index(s.text, sub.text, t)
	return i >= 0, err
}

//py:slot Concat
func (s *Str) concat(t *Thread, other Value) (*Str, error) {
	right, ok := AsStr(other)
	if !ok {
		return nil, t.TypeErrorf(`can only concatenate str (not "%s") to str`, other.TypeName())
	}
	return t.ConcatStr(s, right)
}

//py:slot Repeat
func (s *Str) repeat(t *Thread, count int) (*Str, error) {
	switch {
	case count <= 0:
		return EmptyStr, nil
	case count == 1:
		return s.Exact(t), nil
	case s.Len() > math.MaxInt/count:
		return nil, t.Errorf(OverflowError, "repeated string is too long")
	}
	return t.buildStr(textops.Size(0, count, len(s.text)), count*s.Len(), func(b []byte) []byte {
		return textops.AppendRepeated(b, s.text, count)
	})
}

//py:method __getnewargs__()
func (s *Str) getNewArgs(t *Thread) Value { return t.Pack(t.CopyStr(s.text, s.Len()).Value()) }

//py:method __sizeof__()
func (s *Str) sizeof() int { return s.typ.layout.size + len(s.text) }

// IsInterned reports whether s is the interpreter's canonical str with its text.
func (t *Thread) IsInterned(s *Str) bool {
	canonical, _ := t.Interp.interned.Lookup(s.text)
	return canonical == s || s.flags&flagInterned != 0
}

package object

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

//py:method join(iterable, /)
//py:doc Return the strings of iterable with this one between them.
func (s *Str) join(t *Thread, iterable Value) (*Str, error) {
	if items, ok := iterable.ExactItems(); ok {
		return s.Join(t, items)
	}
	if !iterable.IsIterable() {
		return nil, t.TypeErrorf("can only join an iterable")
	}
	list, err := t.ListOf(iterable)
	if err != nil {
		return nil, err
	}
	return s.Join(t, list.Items)
}

//py:method strip(chars=None, /)
//py:doc Return the text without the given characters, or else white space, at its ends.
func (s *Str) strip(t *Thread, chars Value) (*Str, error) {
	return s.trim(t, "strip", chars, textops.Both)
}

//py:method lstrip(chars=None, /)
//py:doc Like strip, but only at the start.
func (s *Str) lstrip(t *Thread, chars Value) (*Str, error) {
	return s.trim(t, "lstrip", chars, textops.Left)
}

//py:method rstrip(chars=None, /)
//py:doc Like strip, but only at the end.
func (s *Str) rstrip(t *Thread, chars Value) (*Str, error) {
	return s.trim(t, "rstrip", chars, textops.Right)
}

func (s *Str) trim(t *Thread, method string, chars Value, side textops.Side) (_ *Str, err error) {
	var rest string
	if chars.IsNone() {
		rest, err = s.kind().TrimSpace(s.text, side, t)
	} else if set, ok := AsStr(chars); ok {
		rest, err = s.kind().Trim(s.text, set.text, side, t)
	} else {
		err = t.TypeErrorf("%s arg must be None or str", method)
	}
	if err != nil {
		return nil, err
	}
	return s.Part(t, rest), nil
}

//py:method replace(old, new, /, count=-1)
//py:doc Return the text with new in place of each old, or of the first count of them.
func (s *Str) replace(t *Thread, old, replacement *Str, limit int) (*Str, error) {
	if len(old.text) == 1 && strings.IndexByte(s.text, old.text[0]) < 0 { // as when escaping
		return s.Exact(t), nil
	}
	count, err := s.kind().Count(s.text, old.text, limit, t)
	if count == 0 || old == replacement || err != nil {
		return s.Exact(t), err
	}
	size := textops.ReplacedSize(s.text, old.text, replacement.text, count)
	return t.buildStrPolling(size, s.Len()+count*(replacement.Len()-old.Len()), func(b []byte) ([]byte, error) {
		return s.kind().AppendReplaced(b, s.text, old.text, replacement.text, count, t)
	})
}

//py:method ljust(width, fillchar=' ', /)
//py:doc Return the text, padded on the right to width.
func (s *Str) ljust(t *Thread, width int, fill Value) (*Str, error) {
	return s.pad(t, width, fill, textops.Right)
}

//py:method rjust(width, fillchar=' ', /)
//py:doc Return the text, padded on the left to width.
func (s *Str) rjust(t *Thread, width int, fill Value) (*Str, error) {
	return s.pad(t, width, fill, textops.Left)
}

//py:method center(width, fillchar=' ', /)
//py:doc Return the text, padded on both sides to width.
func (s *Str) center(t *Thread, width int, fill Value) (*Str, error) {
	return s.pad(t, width, fill, textops.Both)
}

func (s *Str) pad(t *Thread, width int, fillChar Value, side textops.Side) (*Str, error) {
	fill, ok := AsStr(fillChar)
	switch {
	case !ok:
		return nil, t.TypeErrorf("The fill character must be a unicode character, not %s", fillChar.TypeName())
	case fill.Len() != 1:
		return nil, t.TypeErrorf("The fill character must be exactly one character long")
	case width <= s.Len():
		return s.Exact(t), nil
	}
	left, right := textops.Margins(s.Len(), width, side)
	return t.buildStr(textops.Size(len(s.text), left+right, len(fill.text)), width, func(b []byte) []byte {
		return textops.AppendPadded(b, s.text, fill.text, left, right)
	})
}

//py:method zfill(width, /)
//py:doc Return the text, padded to width with zeros after any sign.
func (s *Str) zfill(t *Thread, width int) (*Str, error) {
	if width <= s.Len() {
		return s.Exact(t), nil
	}
	zeros := width - s.Len()
	return t.buildStr(textops.Size(len(s.text), zeros, 1), width, func(b []byte) []byte {
		return textops.AppendZeroFilled(b, s.text, zeros)
	})
}

//py:method expandtabs(tabsize=8)
//py:doc Return the text with spaces up to the next tab stop in place of each tab.
func (s *Str) expandTabs(t *Thread, tabSize int32) (*Str, error) {
	if !strings.Contains(s.text, "\t") {
		return s.Exact(t), nil
	}
	size, err := s.kind().ExpandedSize(s.text, int(tabSize), t)
	if err != nil {
		return nil, err
	}
	return t.buildStrPolling(size, s.Len()+size-len(s.text), func(b []byte) ([]byte, error) {
		return s.kind().AppendExpanded(b, s.text, int(tabSize), t)
	})
}

//py:method translate(table, /)
//py:doc Return the text with each code point replaced by its entry in table, if it has one.
func (s *Str) translate(t *Thread, table Value) (*Str, error) {
	// known holds, plus one, the ASCII character that an ASCII character has been seen to become.
	var known [utf8.RuneSelf]byte
	const deleted = math.MaxUint8
	b, err := t.GrowBuffer(nil, len(s.text))
	if err != nil {
		return nil, err
	}
	m := pace.Meter{Poller: t}
	for _, r := range wtf8.Runes(s.text) {
		if !m.Spend(1) {
			return nil, m.Err
		}
		if r < utf8.RuneSelf && known[r] != 0 {
			if known[r] != deleted {
				b = append(b, known[r]-1)
			}
			continue
		}
		start := len(b)
		if b, err = strAppendTranslation(t, b, table, r); err != nil {
			return nil, err
		}
		switch {
		case r >= utf8.RuneSelf:
		case len(b) == start:
			known[r] = deleted
		case len(b) == start+1:
			known[r] = b[start] + 1
		}
	}
	if len(b) > MaxSize {
		return nil, t.NoMemory()
	}
	return t.BuiltStr(b), nil
}

func strAppendTranslation(t *Thread, b []byte, table Value, r rune) ([]byte, error) {
	if err := t.Poll(); err != nil {
		return nil, err
	}
	entry, err := t.LookupItem(table, Int(r))
	switch {
	case err != nil && !Matches(err, LookupError):
		return nil, err
	case err != nil || entry.IsNull():
		return wtf8.AppendRune(b, r), nil
	case entry.IsNone():
		return b, nil
	case entry.IsInt():
		code, large := entry.IntParts()
		if large != nil || code < 0 || code > unicode.MaxRune {
			return nil, t.ValueErrorf("character mapping must be in range(0x110000)")
		}
		return wtf8.AppendRune(b, rune(code)), nil
	}
	if text, ok := AsStr(entry); ok {
		return t.AppendText(b, text.text)
	}
	return nil, t.TypeErrorf("character mapping must return integer, None or str")
}

//py:staticmethod str.maketrans(x, y=?, z=?, /)
//py:doc Return a table for translate: from a dict, or mapping x's characters to y's and deleting z's.
func strMakeTrans(t *Thread, x Value, to, deleted *Str) (*Dict, error) {
	table := t.NewDict()
	defer t.Release(t.Hold(table.Value()))
	if to == nil {
		return table, strTableFromDict(t, table, x)
	}
	from, ok := AsStr(x)
	switch {
	case !ok:
		return nil, t.TypeErrorf("first maketrans argument must be a string if there is a second argument")
	case from.Len() != to.Len():
		return nil, t.ValueErrorf("the first two maketrans arguments must have equal length")
	case deleted == nil:
		deleted = EmptyStr
	}
	targets := to.text
	for _, r := range wtf8.Runes(from.text + deleted.text) {
		entry := None
		if targets != "" {
			target, size := wtf8.DecodeRune(targets)
			entry, targets = Int(target), targets[size:]
		}
		if err := table.Set(t, Int(r), entry); err != nil {
			return nil, err
		}
		if err := t.Poll(); err != nil {
			return nil, err
		}
	}
	return table, nil
}

func strTableFromDict(t *Thread, table *Dict, source Value) error {
	if !source.Is(DictType) {
		return t.TypeErrorf("if you give only one argument to maketrans it must be a dict")
	}
	for key, entry := range Unchecked[Dict](source).All() {
		switch char, isStr := AsStr(key); {
		case isStr && char.Len() != 1:
			return t.ValueErrorf("string keys in translate table must be of length 1")
		case isStr:
			key = Int(char.RuneAt(0))
		case !key.IsInt():
			return t.TypeErrorf("keys in translate table must be strings or integers")
		}
		if err := table.Set(t, key, entry); err != nil {
			return err
		}
	}
	return nil
}

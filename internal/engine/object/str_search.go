package object

import (
	"iter"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/textops"
)

// searchRange applies the optional start and end of a searching method to a length.
// The start may lie beyond the end, and then not even the empty string is found.
func (t *Thread) searchRange(start, end Value, length int) (from, to int, err error) {
	if from, err = t.SliceIndex(start, 0); err == nil {
		to, err = t.SliceIndex(end, length)
	}
	if from < 0 {
		from = max(from+length, 0)
	}
	return from, ClampIndex(to, length), err
}

// window is searchRange in byte offsets. If the start lies beyond the end, both are -1.
func (s *Str) window(t *Thread, start, end Value) (from, to int, err error) {
	if start.IsAbsent() && end.IsAbsent() {
		return 0, len(s.text), nil
	}
	if from, to, err = t.searchRange(start, end, s.Len()); err != nil || from > to {
		return -1, -1, err
	}
	return s.ByteOffset(from), s.ByteOffset(to), nil
}

// A searchFunc is textops.Index or textops.LastIndex.
type searchFunc = func(s, sub string, p pace.Poller) (int, error)

func (s *Str) search(t *Thread, sub string, start, end Value, index searchFunc) (int, error) {
	from, to, err := s.window(t, start, end)
	if from < 0 {
		return -1, err
	}
	i, err := index(s.text[from:to], sub, t)
	if i < 0 || err != nil {
		return -1, err
	}
	return s.RuneIndex(from + i), nil
}

//py:method find(sub, start=None, end=None, /)
//py:doc Return the position of the first sub within [start:end], or -1.
func (s *Str) find(t *Thread, sub string, start, end Value) (int, error) {
	return s.search(t, sub, start, end, textops.Index)
}

//py:method rfind(sub, start=None, end=None, /)
//py:doc Return the position of the last sub within [start:end], or -1.
func (s *Str) rfind(t *Thread, sub string, start, end Value) (int, error) {
	return s.search(t, sub, start, end, textops.LastIndex)
}

func (t *Thread) requireSubstring(i int, err error) (int, error) {
	if i < 0 && err == nil {
		err = t.ValueErrorf("substring not found")
	}
	return i, err
}

//py:method index(sub, start=None, end=None, /)
//py:doc Like find, but raise ValueError if sub is missing.
func (s *Str) index(t *Thread, sub string, start, end Value) (int, error) {
	return t.requireSubstring(s.find(t, sub, start, end))
}

//py:method rindex(sub, start=None, end=None, /)
//py:doc Like rfind, but raise ValueError if sub is missing.
func (s *Str) rindex(t *Thread, sub string, start, end Value) (int, error) {
	return t.requireSubstring(s.rfind(t, sub, start, end))
}

//py:method count(sub, start=None, end=None, /)
//py:doc Return how often sub occurs within [start:end], without overlaps.
func (s *Str) count(t *Thread, sub string, start, end Value) (int, error) {
	from, to, err := s.window(t, start, end)
	if from < 0 {
		return 0, err
	}
	return s.kind().Count(s.text[from:to], sub, -1, t)
}

//py:method startswith(prefix, start=None, end=None, /)
//py:doc Report whether [start:end] begins with prefix, or with any in a tuple of them.
func (s *Str) startsWith(t *Thread, prefix, start, end Value) (bool, error) {
	return s.hasAffix(t, "startswith", prefix, start, end, strings.HasPrefix)
}

//py:method endswith(suffix, start=None, end=None, /)
//py:doc Report whether [start:end] ends with suffix, or with any in a tuple of them.
func (s *Str) endsWith(t *Thread, suffix, start, end Value) (bool, error) {
	return s.hasAffix(t, "endswith", suffix, start, end, strings.HasSuffix)
}

func (s *Str) hasAffix(t *Thread, method string, affixes, start, end Value, has func(s, affix string) bool) (bool, error) {
	from, to, err := s.window(t, start, end)
	if err != nil {
		return false, err
	}
	if affix, ok := AsStr(affixes); ok {
		return from >= 0 && has(s.text[from:to], affix.text), nil
	}
	tuple, ok := AsTuple(affixes)
	if !ok {
		return false, t.TypeErrorf("%s first arg must be str or a tuple of str, not %s", method, affixes.TypeName())
	}
	for _, item := range tuple.Items {
		affix, ok := AsStr(item)
		if !ok {
			return false, t.TypeErrorf("tuple for %s must only contain str, not %s", method, item.TypeName())
		}
		if from >= 0 && has(s.text[from:to], affix.text) {
			return true, nil
		}
		if err := t.Poll(); err != nil {
			return false, err
		}
	}
	return false, nil
}

//py:method removeprefix(prefix, /)
//py:doc Return the text without prefix, if it begins with that.
func (s *Str) removePrefix(t *Thread, prefix string) *Str {
	return s.Part(t, strings.TrimPrefix(s.text, prefix))
}

//py:method removesuffix(suffix, /)
//py:doc Return the text without suffix, if it ends with that.
func (s *Str) removeSuffix(t *Thread, suffix string) *Str {
	return s.Part(t, strings.TrimSuffix(s.text, suffix))
}

// strSeparator converts the separator of split or partition. If it is optional, None gives "".
func strSeparator(t *Thread, v Value, optional bool) (string, error) {
	sep, ok := AsStr(v)
	switch {
	case ok && sep.text == "":
		return "", t.ValueErrorf("empty separator")
	case ok:
		return sep.text, nil
	case !optional:
		return "", t.TypeErrorf("must be str, not %s", v.TypeName())
	case !v.IsNone():
		return "", t.TypeErrorf("must be str or None, not %s", v.TypeName())
	}
	return "", nil
}

func (s *Str) listParts(t *Thread, parts iter.Seq2[string, error]) (_ *List, err error) {
	b := t.newListBuilder()
	for part, stopped := range parts {
		if err = stopped; err != nil {
			break
		}
		b.add(s.Part(t, part).Value())
		if err = t.Poll(); err != nil {
			break
		}
	}
	return b.finish(), err
}

// split does not go through listParts, whose iterator would cost it three allocations.
//
//py:method split(sep=None, maxsplit=-1)
//py:doc Return the parts between occurrences of sep, or else the words.
func (s *Str) split(t *Thread, sep Value, limit int) (*List, error) {
	separator, err := strSeparator(t, sep, true)
	if err != nil {
		return nil, err
	}
	b := t.newListBuilder()
	for part, stopped := range s.kind().Split(s.text, separator, limit, t) {
		if err = stopped; err != nil {
			break
		}
		b.add(s.Part(t, part).Value())
		if err = t.Poll(); err != nil {
			break
		}
	}
	return b.finish(), err
}

//py:method rsplit(sep=None, maxsplit=-1)
//py:doc Like split, but cut from the end.
func (s *Str) rsplit(t *Thread, sep Value, limit int) (*List, error) {
	separator, err := strSeparator(t, sep, true)
	if err != nil {
		return nil, err
	}
	list, err := s.listParts(t, s.kind().SplitBackward(s.text, separator, limit, t))
	if err == nil {
		slices.Reverse(list.Items)
	}
	return list, err
}

//py:method splitlines(keepends=False)
//py:doc Return the lines, with their line breaks if keepends is true.
func (s *Str) splitLines(t *Thread, keepEnds bool) (*List, error) {
	return s.listParts(t, s.kind().Lines(s.text, keepEnds, t))
}

//py:method partition(sep, /)
//py:doc Return what precedes the first sep, sep itself, and what follows it.
func (s *Str) partition(t *Thread, sep Value) (Value, error) { return s.cut(t, sep, textops.Left) }

//py:method rpartition(sep, /)
//py:doc Return what precedes the last sep, sep itself, and what follows it.
func (s *Str) rpartition(t *Thread, sep Value) (Value, error) { return s.cut(t, sep, textops.Right) }

func (s *Str) cut(t *Thread, sep Value, from textops.Side) (Value, error) {
	separator, err := strSeparator(t, sep, false)
	if err != nil {
		return Null, err
	}
	before, match, after, err := textops.Partition(s.text, separator, from, t)
	if err != nil {
		return Null, err
	}
	if match == "" {
		sep = EmptyStr.Value()
	}
	return t.Pack(s.Part(t, before).Value(), sep, s.Part(t, after).Value()), nil
}

package object

import (
	"iter"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/textops"
)

// The methods that bytes and bytearray share.

// A bytesNeedle is what a search looks for: a bytes-like object, or one byte given as an integer.
type bytesNeedle string

func toBytesNeedle(t *Thread, v Value) (bytesNeedle, error) {
	if v.HasBuffer() {
		data, err := t.ToBytes(v)
		return bytesNeedle(ViewString(data)), err
	}
	if !v.HasIndex() {
		return "", t.TypeErrorf("argument should be integer or bytes-like object, not '%s'", v.TypeName())
	}
	c, err := toOctet(t, v)
	return bytesNeedle([]byte{byte(c)}), err
}

// window returns the text between two optional bounds, and its offset. That is -1 if they cross.
func (s byteString) window(t *Thread, start, end Value) (text string, offset int, err error) {
	from, err := t.SliceIndex(start, 0)
	if err != nil {
		return "", 0, err
	}
	to, err := t.SliceIndex(end, unbounded)
	if err != nil {
		return "", 0, err
	}
	text = s.text()
	if from < 0 {
		from = max(from+len(text), 0)
	}
	if to < 0 {
		to = max(to+len(text), 0)
	}
	if to = min(to, len(text)); from > to {
		return "", -1, nil
	}
	return text[from:to], from, nil
}

func (s byteString) search(t *Thread, index searchFunc, sub bytesNeedle, start, end Value) (int, error) {
	text, offset, err := s.window(t, start, end)
	if offset < 0 || err != nil {
		return -1, err
	}
	i, err := index(text, string(sub), t)
	if i < 0 {
		return -1, err
	}
	return offset + i, err
}

func (t *Thread) requireSubsection(i int, err error) (int, error) {
	if i < 0 && err == nil {
		err = t.ValueErrorf("subsection not found")
	}
	return i, err
}

//py:method bytes.find(sub, start=None, end=None, /)
//py:method bytearray.find(sub, start=None, end=None, /)
//py:doc Return the lowest index of sub between start and end, or -1.
func bytesFind(t *Thread, s byteString, sub bytesNeedle, start, end Value) (int, error) {
	return s.search(t, textops.Index, sub, start, end)
}

//py:method bytes.rfind(sub, start=None, end=None, /)
//py:method bytearray.rfind(sub, start=None, end=None, /)
//py:doc Return the highest index of sub between start and end, or -1.
func bytesFindLast(t *Thread, s byteString, sub bytesNeedle, start, end Value) (int, error) {
	return s.search(t, textops.LastIndex, sub, start, end)
}

//py:method bytes.index(sub, start=None, end=None, /)
//py:method bytearray.index(sub, start=None, end=None, /)
//py:doc Like find, but raise ValueError if sub is not there.
func bytesIndex(t *Thread, s byteString, sub bytesNeedle, start, end Value) (int, error) {
	return t.requireSubsection(bytesFind(t, s, sub, start, end))
}

//py:method bytes.rindex(sub, start=None, end=None, /)
//py:method bytearray.rindex(sub, start=None, end=None, /)
//py:doc Like rfind, but raise ValueError if sub is not there.
func bytesIndexLast(t *Thread, s byteString, sub bytesNeedle, start, end Value) (int, error) {
	return t.requireSubsection(bytesFindLast(t, s, sub, start, end))
}

//py:method bytes.count(sub, start=None, end=None, /)
//py:method bytearray.count(sub, start=None, end=None, /)
//py:doc Return how often sub occurs between start and end, without overlap.
func bytesCount(t *Thread, s byteString, sub bytesNeedle, start, end Value) (int, error) {
	text, offset, err := s.window(t, start, end)
	if offset < 0 || err != nil {
		return 0, err
	}
	return textops.Bytes.Count(text, string(sub), -1, t)
}

//py:method bytes.startswith(prefix, start=None, end=None, /)
//py:method bytearray.startswith(prefix, start=None, end=None, /)
//py:doc Tell whether the bytes start with prefix, or with any in a tuple.
func bytesStartsWith(t *Thread, s byteString, prefix, start, end Value) (bool, error) {
	return s.hasAffix(t, "startswith", strings.HasPrefix, prefix, start, end)
}

//py:method bytes.endswith(suffix, start=None, end=None, /)
//py:method bytearray.endswith(suffix, start=None, end=None, /)
//py:doc Tell whether the bytes end with suffix, or with any in a tuple.
func bytesEndsWith(t *Thread, s byteString, suffix, start, end Value) (bool, error) {
	return s.hasAffix(t, "endswith", strings.HasSuffix, suffix, start, end)
}

func (s byteString) hasAffix(t *Thread, method string, has func(s, affix string) bool, affix, start, end Value) (bool, error) {
	text, offset, err := s.window(t, start, end)
	if err != nil {
		return false, err
	}
	candidates := []Value{affix}
	if tuple, ok := AsTuple(affix); ok {
		candidates = tuple.Items
	} else if !affix.HasBuffer() {
		return false, t.TypeErrorf("%s first arg must be bytes or a tuple of bytes, not %s", method, affix.TypeName())
	}
	for _, candidate := range candidates {
		if data, err := t.ToBytes(candidate); err != nil || offset >= 0 && has(text, ViewString(data)) {
			return err == nil, err
		}
		if err := t.Poll(); err != nil {
			return false, err
		}
	}
	return false, nil
}

//py:method bytes.removeprefix(prefix, /)
//py:method bytearray.removeprefix(prefix, /)
//py:doc Return a copy without prefix, if it is there.
func bytesRemovePrefix(t *Thread, s byteString, prefix []byte) Value {
	return s.part(t, strings.TrimPrefix(s.text(), ViewString(prefix)))
}

//py:method bytes.removesuffix(suffix, /)
//py:method bytearray.removesuffix(suffix, /)
//py:doc Return a copy without suffix, if it is there.
func bytesRemoveSuffix(t *Thread, s byteString, suffix []byte) Value {
	return s.part(t, strings.TrimSuffix(s.text(), ViewString(suffix)))
}

//py:method bytes.strip(bytes=None, /)
//py:method bytearray.strip(bytes=None, /)
//py:doc Return a copy without the given bytes, by default white space, at either end.
func bytesStrip(t *Thread, s byteString, set Value) (Value, error) {
	return s.trim(t, set, textops.Both)
}

//py:method bytes.lstrip(bytes=None, /)
//py:method bytearray.lstrip(bytes=None, /)
//py:doc Return a copy without the given bytes, by default white space, at the start.
func bytesStripLeft(t *Thread, s byteString, set Value) (Value, error) {
	return s.trim(t, set, textops.Left)
}

//py:method bytes.rstrip(bytes=None, /)
//py:method bytearray.rstrip(bytes=None, /)
//py:doc Return a copy without the given bytes, by default white space, at the end.
func bytesStripRight(t *Thread, s byteString, set Value) (Value, error) {
	return s.trim(t, set, textops.Right)
}

func (s byteString) trim(t *Thread, set Value, side textops.Side) (Value, error) {
	if set.IsNone() {
		rest, err := textops.Bytes.TrimSpace(s.text(), side, t)
		return valueUnless(s.part(t, rest), err)
	}
	chars, err := t.ToBytes(set)
	if err != nil {
		return Null, err
	}
	rest, err := textops.Bytes.Trim(s.text(), ViewString(chars), side, t)
	return valueUnless(s.part(t, rest), err)
}

//py:method bytes.split(sep=None, maxsplit=-1)
//py:method bytearray.split(sep=None, maxsplit=-1)
//py:doc Return the pieces between occurrences of sep, or between runs of white space.
func bytesSplit(t *Thread, s byteString, sep Value, limit int) (*List, error) {
	separator, err := t.bytesSeparator(sep)
	if err != nil {
		return nil, err
	}
	return s.parts(t, textops.Bytes.Split(s.text(), separator, limit, t))
}

//py:method bytes.rsplit(sep=None, maxsplit=-1)
//py:method bytearray.rsplit(sep=None, maxsplit=-1)
//py:doc Like split, but count maxsplit from the end.
func bytesSplitBackward(t *Thread, s byteString, sep Value, limit int) (*List, error) {
	separator, err := t.bytesSeparator(sep)
	if err != nil {
		return nil, err
	}
	list, err := s.parts(t, textops.Bytes.SplitBackward(s.text(), separator, limit, t))
	slices.Reverse(list.Items)
	return list, err
}

//py:method bytes.splitlines(keepends=False)
//py:method bytearray.splitlines(keepends=False)
//py:doc Return the lines, with their endings if keepends is true.
func bytesSplitLines(t *Thread, s byteString, keepEnds bool) (*List, error) {
	return s.parts(t, textops.Bytes.Lines(s.text(), keepEnds, t))
}

// bytesSeparator converts a separator that must not be empty, or None to the empty string.
func (t *Thread) bytesSeparator(sep Value) (string, error) {
	if sep.IsNone() {
		return "", nil
	}
	data, err := t.ToBytes(sep)
	if err == nil && len(data) == 0 {
		err = t.ValueErrorf("empty separator")
	}
	return ViewString(data), err
}

func (s byteString) parts(t *Thread, pieces iter.Seq2[string, error]) (*List, error) {
	b := t.newListBuilder()
	for piece, err := range pieces {
		if err == nil {
			b.add(s.part(t, piece))
			err = t.Poll()
		}
		if err != nil {
			return b.finish(), err
		}
	}
	return b.finish(), nil
}

//py:method bytes.partition(sep, /)
//py:method bytearray.partition(sep, /)
//py:doc Return what comes before the first sep, sep itself, and what comes after.
func bytesPartition(t *Thread, s byteString, sep []byte) (Value, error) {
	return s.partition(t, sep, textops.Left)
}

//py:method bytes.rpartition(sep, /)
//py:method bytearray.rpartition(sep, /)
//py:doc Return what comes before the last sep, sep itself, and what comes after.
func bytesPartitionLast(t *Thread, s byteString, sep []byte) (Value, error) {
	return s.partition(t, sep, textops.Right)
}

func (s byteString) partition(t *Thread, sep []byte, from textops.Side) (Value, error) {
	if len(sep) == 0 {
		return Null, t.ValueErrorf("empty separator")
	}
	before, match, after, err := textops.Partition(s.text(), ViewString(sep), from, t)
	if err != nil {
		return Null, err
	}
	return t.Pack(s.part(t, before), s.adopt(t, []byte(match)), s.part(t, after)), nil
}

//py:method bytes.join(iterable_of_bytes, /)
//py:method bytearray.join(iterable_of_bytes, /)
//py:doc Concatenate bytes-like objects, with these bytes between them.
func bytesJoin(t *Thread, s byteString, iterable Value) (Value, error) {
	if !iterable.IsIterable() {
		return Null, t.TypeErrorf("can only join an iterable")
	}
	items, ok := iterable.ExactItems()
	if !ok {
		if s.isMutable() { // the iterator must not resize the separator
			view, _, err := t.PinBytes(s.self)
			if err != nil {
				return Null, err
			}
			defer t.Release(t.Hold(view.Value()))
			defer view.Release(t)
		}
		list, err := t.ListOf(iterable)
		if err != nil {
			return Null, err
		}
		defer t.Release(t.Hold(list.Value()))
		items = list.Items
	}
	if len(items) == 1 && items[0].Is(BytesType) && !s.isMutable() {
		return items[0], nil
	}
	pieces, size, sep := make([][]byte, 0, 8), 0, s.text()
	for i, item := range items {
		piece, err := t.ToBytes(item.Or(None)) // a __buffer__ method may have emptied the list
		if Matches(err, TypeError) || Matches(err, BufferError) {
			err = t.TypeErrorf("sequence item %d: expected a bytes-like object, %s found", i, item.Or(None).TypeName())
		}
		if err != nil {
			return Null, err
		}
		pieces, size = append(pieces, piece), size+len(piece)+min(i, 1)*len(sep)
	}
	return s.build(t, size, func(out []byte) []byte {
		for i, piece := range pieces {
			if i > 0 {
				out = append(out, sep...)
			}
			out = append(out, piece...)
		}
		return out
	})
}

//py:method bytes.replace(old, new, count=-1, /)
//py:method bytearray.replace(old, new, count=-1, /)
//py:doc Return a copy with new in place of old, at most count times unless that is negative.
func bytesReplace(t *Thread, s byteString, old, replacement []byte, limit int) (Value, error) {
	text, from, to := s.text(), ViewString(old), ViewString(replacement)
	count, err := textops.Bytes.Count(text, from, limit, t)
	if err != nil {
		return Null, err
	}
	if count == 0 {
		return s.part(t, text), nil
	}
	return s.buildPolling(t, textops.ReplacedSize(text, from, to, count), func(out []byte) ([]byte, error) {
		return textops.Bytes.AppendReplaced(out, text, from, to, count, t)
	})
}

//py:method bytes.center(width, fillchar=b' ', /)
//py:method bytearray.center(width, fillchar=b' ', /)
//py:doc Return a copy padded on both sides to the given width.
func bytesCenter(t *Thread, s byteString, width int, fill Value) (Value, error) {
	return s.pad(t, "center", width, fill, textops.Both)
}

//py:method bytes.ljust(width, fillchar=b' ', /)
//py:method bytearray.ljust(width, fillchar=b' ', /)
//py:doc Return a copy padded on the right to the given width.
func bytesJustifyLeft(t *Thread, s byteString, width int, fill Value) (Value, error) {
	return s.pad(t, "ljust", width, fill, textops.Right)
}

//py:method bytes.rjust(width, fillchar=b' ', /)
//py:method bytearray.rjust(width, fillchar=b' ', /)
//py:doc Return a copy padded on the left to the given width.
func bytesJustifyRight(t *Thread, s byteString, width int, fill Value) (Value, error) {
	return s.pad(t, "rjust", width, fill, textops.Left)
}

func (s byteString) pad(t *Thread, method string, width int, fill Value, side textops.Side) (Value, error) {
	if !fill.IsA(BytesType) && !fill.IsA(ByteArrayType) {
		return Null, t.TypeErrorf("%s() argument 2 must be a byte string of length 1, not %s", method, fill.TypeName())
	}
	text, filler := s.text(), byteString{fill}.text()
	if len(filler) != 1 {
		return Null, t.TypeErrorf("%s(): argument 2 must be a byte string of length 1, not a %s object of length %d",
			method, fill.Type().native.Name, len(filler))
	}
	if width <= len(text) {
		return s.part(t, text), nil
	}
	left, right := textops.Margins(len(text), width, side)
	return s.build(t, width, func(out []byte) []byte { return textops.AppendPadded(out, text, filler, left, right) })
}

//py:method bytes.zfill(width, /)
//py:method bytearray.zfill(width, /)
//py:doc Return a copy padded to the given width with zeros, which go after any sign.
func bytesZeroFill(t *Thread, s byteString, width int) (Value, error) {
	text := s.text()
	if width <= len(text) {
		return s.part(t, text), nil
	}
	return s.build(t, width, func(out []byte) []byte { return textops.AppendZeroFilled(out, text, width-len(text)) })
}

//py:method bytes.expandtabs(tabsize=8)
//py:method bytearray.expandtabs(tabsize=8)
//py:doc Return a copy with spaces in place of tabs.
func bytesExpandTabs(t *Thread, s byteString, tabSize int32) (Value, error) {
	size, err := textops.Bytes.ExpandedSize(s.text(), int(tabSize), t)
	if err != nil {
		return Null, err
	}
	return s.buildPolling(t, size, func(out []byte) ([]byte, error) {
		return textops.Bytes.AppendExpanded(out, s.text(), int(tabSize), t)
	})
}

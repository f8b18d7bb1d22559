package io

import (
	"slices"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// A charBuffer is text that is read and overwritten by position, in code points.
//
// It starts out encoded as a str is, which suits appending and reading in order. There a jump costs its
// distance, and an overwrite of another size moves all that follows. Once those have cost more than
// converting would, it changes to an array of code points.
type charBuffer struct {
	text   []byte
	wide   []rune // in place of text, if not nil
	length int

	// A position in text whose offset is known: the last that was used.
	knownPosition, knownOffset int
	effort                     int // the distances jumped and moved so far
}

// spend records some work on text, and widens the buffer if there has been too much.
func (b *charBuffer) spend(t *object.Thread, work int) error {
	const slight, passes = 64, 4
	if work <= slight || b.wide != nil {
		return nil
	}
	if b.effort += work; b.effort <= passes*len(b.text) {
		return nil
	}
	wide, err := object.Grow(t, b.wide, b.length)
	if err != nil {
		return err
	}
	wide = wide[:b.length]
	putRunes(wide, object.ViewString(b.text))
	*b = charBuffer{wide: wide, length: b.length}
	return nil
}

func putRunes(place []rune, text string) {
	for _, r := range wtf8.Runes(text) {
		place[0], place = r, place[1:]
	}
}

// moveTo makes a position, at most the length, the known one. It may widen the buffer instead.
func (b *charBuffer) moveTo(t *object.Thread, position int) error {
	if position == b.knownPosition || b.wide != nil {
		return nil
	}
	text, from, offset := object.ViewString(b.text), b.knownPosition, b.knownOffset
	switch {
	case b.length == len(text):
		from, offset = position, position
	case position < from/2:
		from, offset = 0, 0
	case position-from > b.length-position:
		from, offset = b.length, len(text)
	}
	distance := max(position-from, from-position)
	for from > position {
		if offset--; utf8.RuneStart(text[offset]) {
			from--
		}
	}
	b.knownPosition, b.knownOffset = position, offset+wtf8.Offset(text[offset:], position-from)
	return b.spend(t, distance)
}

// read returns up to size code points from a position on, or all if size is negative.
// Unless ending is nil, it stops after the first line.
func (b *charBuffer) read(t *object.Thread, position int, size limit, ending *newlineMode) (*object.Str, error) {
	position = min(position, b.length)
	if err := b.moveTo(t, position); err != nil {
		return nil, err
	}
	count := size.of(b.length - position)
	if b.wide != nil {
		return readWide(t, b.wide[position:][:count], ending)
	}
	piece := object.ViewString(b.text[b.knownOffset:])
	if ending != nil {
		piece = ending.firstLine(piece[:min(int64(count)*utf8.UTFMax, int64(len(piece)))])
	}
	piece = piece[:prefixSize(piece, size)]
	result, err := copyText(t, piece)
	if err != nil {
		return nil, err
	}
	b.knownPosition, b.knownOffset = position+result.Len(), b.knownOffset+len(piece)
	return result, nil
}

func (b *charBuffer) all(t *object.Thread) (*object.Str, error) {
	if b.wide != nil {
		return readWide(t, b.wide, nil)
	}
	if err := t.Reserve(len(b.text)); err != nil {
		return nil, err
	}
	return t.CopyStr(object.ViewString(b.text), b.length), nil
}

func readWide(t *object.Thread, runes []rune, ending *newlineMode) (_ *object.Str, err error) {
	var room [256]byte
	text := room[:0]
	for step := 32; len(runes) > 0; step = min(2*step, pace.Stride) {
		count, searched := min(step, len(runes)), max(len(text)-1, 0)
		if ending != nil && count < len(runes) && runes[count-1] == '\r' && runes[count] == '\n' {
			count++
		}
		if text, err = t.GrowBytes(text, count*utf8.UTFMax); err != nil {
			return nil, err
		}
		for _, r := range runes[:count] {
			text = wtf8.AppendRune(text, r)
		}
		if runes = runes[count:]; ending != nil {
			if end := ending.lineEnd(object.ViewString(text[searched:])); end >= 0 {
				return t.BuiltStr(text[:searched+end]), nil
			}
		}
		if err := t.Sched.Err(); err != nil { // not Poll, whose signal handlers might change the buffer
			return nil, err
		}
	}
	return t.BuiltStr(text), nil
}

// write puts text, which has length code points, at a position. It fills a gap after the end with NULs.
func (b *charBuffer) write(t *object.Thread, position int, text string, length int) (err error) {
	if position == b.length && len(text) <= cap(b.text)-len(b.text) {
		b.text, b.length = append(b.text, text...), position+length
		return nil
	}
	if position < b.length {
		if err := b.moveTo(t, position); err != nil {
			return err
		}
	}
	end := position + length
	switch {
	case b.wide != nil:
		if b.wide, err = object.Grow(t, b.wide, end-b.length); err != nil {
			return err
		}
		b.wide = b.wide[:max(b.length, end)]
		clear(b.wide[b.length:max(b.length, position)])
		putRunes(b.wide[position:], text)
		b.length = len(b.wide)
		return nil
	case position < b.length:
		return b.replace(t, text, length)
	}
	gap := position - b.length
	if b.text, err = object.Grow(t, b.text, max(gap+len(text), firstCapacity-len(b.text))); err != nil {
		return err
	}
	if gap > 0 {
		b.text = append(b.text, make([]byte, gap)...)
	}
	b.text, b.length = append(b.text, text...), end
	return nil
}

// replace overwrites from the known position on.
func (b *charBuffer) replace(t *object.Thread, text string, length int) (err error) {
	start := b.knownOffset
	size := prefixSize(object.ViewString(b.text[start:]), limit(length))
	if b.text, err = object.Grow(t, b.text, len(text)-size); err != nil {
		return err
	}
	b.knownPosition, b.knownOffset = b.knownPosition+length, start+len(text)
	b.length = max(b.length, b.knownPosition)
	if size == len(text) {
		copy(b.text[start:], text)
		return nil
	}
	b.text = slices.Replace(b.text, start, start+size, object.ViewBytes(text)...)
	return b.spend(t, len(b.text)-b.knownOffset)
}

func (b *charBuffer) truncate(t *object.Thread, length int) error {
	if length >= b.length {
		return nil
	}
	if err := b.moveTo(t, length); err != nil {
		return err
	}
	if b.length = length; b.wide != nil && length > 0 {
		b.wide = object.Fitted(b.wide[:length])
	} else {
		b.text, b.wide = object.Fitted(b.text[:b.knownOffset]), nil
	}
	return nil
}

// prefixSize returns the size in bytes of the first n code points of text, or of all if n is negative.
func prefixSize(text string, n limit) int {
	if n < 0 || int(n) >= len(text) {
		return len(text)
	}
	return wtf8.Offset(text, int(n))
}

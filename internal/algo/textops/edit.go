package textops

import (
	"slices"

	"github.com/subpy/subpy/internal/algo/pace"
)

// ReplacedSize returns the size of s after count replacements, or math.MaxInt if that overflows.
func ReplacedSize(s, old, replacement string, count int) int {
	return Size(len(s)-count*len(old), count, len(replacement))
}

// AppendReplaced appends s with its first count occurrences of old replaced.
// It should have that many, as told by Count, but a signal handler can change a bytearray.
func (k Kind) AppendReplaced(b []byte, s, old, replacement string, count int, p pace.Poller) ([]byte, error) {
	m := pace.Meter{Poller: p}
	if len(old) == 1 && len(replacement) == 1 {
		for piece := range m.Pieces(s) {
			b = append(b, piece...)
			count = replaceByte(b[len(b)-len(piece):], old[0], replacement[0], count)
		}
		return b, m.Err
	}
	for n := range count {
		i := index(s, old, &m)
		if old == "" && n > 0 {
			_, i = k.first(s)
		}
		if i < 0 || !m.Spend(i+len(old)+len(replacement)) {
			break
		}
		b = append(append(b, s[:i]...), replacement...)
		s = s[i+len(old):]
	}
	if m.Err != nil {
		return b, m.Err
	}
	return append(b, s...), nil
}

func replaceByte(b []byte, old, replacement byte, count int) (left int) {
	for i := 0; i < len(b) && count > 0; i++ {
		if b[i] == old {
			b[i] = replacement
			count--
		}
	}
	return count
}

// AppendRepeated appends count copies of s.
func AppendRepeated(b []byte, s string, count int) []byte {
	if count <= 0 {
		return b
	}
	start, size := len(b), count*len(s)
	b = slices.Grow(b, size)[:start+size]
	for done := copy(b[start:], s); done < size; {
		done += copy(b[start+done:], b[start:start+done])
	}
	return b
}

// Margins returns how many fill characters go on each side of length characters to make width:
// ljust pads on the Right, rjust on the Left and center on Both.
func Margins(length, width int, pad Side) (left, right int) {
	if width <= length {
		return 0, 0
	}
	total := width - length
	switch pad {
	case Left:
		left = total
	case Both:
		left = total/2 + total&width&1
	}
	return left, total - left
}

// AppendPadded appends s between copies of fill.
func AppendPadded(b []byte, s, fill string, left, right int) []byte {
	return AppendRepeated(append(AppendRepeated(b, fill, left), s...), fill, right)
}

// AppendZeroFilled appends s with zeros inserted after its sign, if it has one.
func AppendZeroFilled(b []byte, s string, zeros int) []byte {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		b, s = append(b, s[0]), s[1:]
	}
	return AppendPadded(b, s, "0", zeros, 0)
}

// ExpandedSize returns the size of s with its tabs expanded, or math.MaxInt if that overflows.
func (k Kind) ExpandedSize(s string, tabSize int, p pace.Poller) (int, error) {
	size := 0
	err := k.expandTabs(s, tabSize, p, func(text string, spaces int) { size = Size(Size(size, 1, len(text)), 1, spaces) })
	return size, err
}

// AppendExpanded appends s with each tab replaced by spaces up to the next multiple of tabSize.
func (k Kind) AppendExpanded(b []byte, s string, tabSize int, p pace.Poller) ([]byte, error) {
	err := k.expandTabs(s, tabSize, p, func(text string, spaces int) { b = AppendPadded(b, text, " ", 0, spaces) })
	return b, err
}

// expandTabs emits each stretch of s that has no tab, with the number of spaces that follow it.
func (k Kind) expandTabs(s string, tabSize int, p pace.Poller, emit func(text string, spaces int)) error {
	m := pace.Meter{Poller: p}
	start, stop := 0, 0 // stop is the last offset known to be at a tab stop
	for i := range len(s) {
		if !m.Spend(1) {
			return m.Err
		}
		switch s[i] {
		case '\n', '\r':
			stop = i + 1
		case '\t':
			spaces := 0
			if tabSize > 0 {
				spaces = tabSize - k.Len(s[stop:i])%tabSize
			}
			emit(s[start:i], spaces)
			m.Spend(spaces)
			start, stop = i+1, i+1
		}
	}
	emit(s[start:], 0)
	return m.Err
}

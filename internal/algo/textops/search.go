package textops

import (
	"strings"

	"github.com/subpy/subpy/internal/algo/pace"
)

// The strings package is linear only for short needles: beyond this length it falls back on
// a rolling hash, which a script can make collide at every position.
const shortNeedle = 32

// Index returns the offset of the first sub in s, or -1. It takes linear time.
func Index(s, sub string, p pace.Poller) (int, error) {
	if isSmallSearch(s, sub) {
		return strings.Index(s, sub), nil
	}
	m := pace.Meter{Poller: p}
	i := index(s, sub, &m)
	return i, m.Err
}

func index(s, sub string, m *pace.Meter) int {
	if isSmallSearch(s, sub) {
		return strings.Index(s, sub)
	}
	if len(sub) > shortNeedle {
		return indexLong(s, sub, m)
	}
	return indexShort(s, sub, m)
}

// isSmallSearch reports whether the strings package does a search in linear time, and soon enough.
func isSmallSearch(s, sub string) bool { return len(sub) <= shortNeedle && len(s) <= pace.Stride }

// indexShort searches windows that overlap by the length of sub.
func indexShort(s, sub string, m *pace.Meter) int {
	for start := 0; ; start += pace.Stride {
		end := min(start+pace.Stride+len(sub), len(s))
		if i := strings.Index(s[start:end], sub); i >= 0 {
			return start + i
		}
		if end == len(s) || !m.Spend(pace.Stride) {
			return -1
		}
	}
}

func indexLong(s, sub string, m *pace.Meter) int {
	wasted := 0
	for start := 0; start+len(sub) <= len(s); start++ {
		i := indexShort(s[start:len(s)-len(sub)+shortNeedle], sub[:shortNeedle], m)
		if i < 0 || !m.Spend(i+len(sub)) {
			break
		}
		start += i
		if strings.HasPrefix(s[start:], sub) {
			return start
		}
		if wasted += len(sub); tooWasteful(wasted, start, sub) {
			if i = twoWay(forward(s[start:]), forward(sub), m); i < 0 {
				break
			}
			return start + i
		}
	}
	return -1
}

// LastIndex returns the offset of the last sub in s, or -1. It takes linear time.
func LastIndex(s, sub string, p pace.Poller) (int, error) {
	m := pace.Meter{Poller: p}
	i := lastIndex(s, sub, &m)
	return i, m.Err
}

func lastIndex(s, sub string, m *pace.Meter) int {
	if sub == "" {
		return len(s)
	}
	wasted := 0
	for start := len(s) - len(sub); start >= 0; {
		for stop := max(start-pace.Stride, -1); start > stop; start-- {
			if s[start] != sub[0] {
				continue
			}
			if strings.HasPrefix(s[start:], sub) {
				return start
			}
			if len(sub) <= shortNeedle {
				continue
			}
			if wasted += len(sub); !m.Spend(len(sub)) || tooWasteful(wasted, len(s)-start, sub) {
				if i := twoWay(backward(s[:start+len(sub)]), backward(sub), m); i >= 0 {
					return start - i
				}
				return -1
			}
		}
		if start >= 0 && !m.Spend(pace.Stride) {
			break
		}
	}
	return -1
}

// tooWasteful reports whether the bytes compared at false candidates are out of proportion to
// the progress made.
func tooWasteful(wasted, progress int, sub string) bool { return wasted/16 > progress+len(sub) }

// Count returns the number of non-overlapping occurrences of sub in s, but at most limit unless
// that is negative. The empty string occurs before each character and at the end.
func (k Kind) Count(s, sub string, limit int, p pace.Poller) (int, error) {
	if limit < 0 {
		if len(sub) == 1 || sub != "" && isSmallSearch(s, sub) {
			return strings.Count(s, sub), nil
		}
		limit = len(s) + 1
	}
	if sub == "" {
		return min(k.Len(s)+1, limit), nil
	}
	n, m := 0, pace.Meter{Poller: p}
	for ; n < limit; n++ {
		i := index(s, sub, &m)
		if i < 0 || !m.Spend(i+len(sub)) {
			break
		}
		s = s[i+len(sub):]
	}
	return n, m.Err
}

// A view reads a string in either direction, so that one search serves both.
type view struct {
	s            string
	origin, step int
}

func forward(s string) view  { return view{s, 0, 1} }
func backward(s string) view { return view{s, len(s) - 1, -1} }

func (v view) at(i int) byte { return v.s[v.origin+i*v.step] }

// index returns the first position at or after from of a short span, or -1.
func (v view) index(span string, from int, m *pace.Meter) int {
	if v.step < 0 {
		for end := len(v.s) - from; end > 0; end -= pace.Stride {
			start := max(end-pace.Stride-len(span), 0)
			if i := strings.LastIndex(v.s[start:end], span); i >= 0 {
				return len(v.s) - len(span) - start - i
			}
			if !m.Spend(pace.Stride) {
				break
			}
		}
	} else if i := indexShort(v.s[from:], span, m); i >= 0 {
		return from + i
	}
	return -1
}

// matchFrom returns the first position from i on at which v differs from text moved by shift, or else v's length.
func (v view) matchFrom(i int, text view, shift int) int {
	const block = 16
	for i+block <= len(v.s) && v.at(i) == text.at(shift+i) && v.span(i, block) == text.span(shift+i, block) {
		i += block
	}
	for i < len(v.s) && v.at(i) == text.at(shift+i) {
		i++
	}
	return i
}

// span returns n bytes from position i, in the order of the string.
func (v view) span(i, n int) string {
	if v.step < 0 {
		i = len(v.s) - i - n
	}
	return v.s[i : i+n]
}

// twoWay is the search of Crochemore and Perrin: linear time in constant space.
func twoWay(text, needle view, m *pace.Meter) int {
	n := len(needle.s)
	cut, period, periodic := factorize(needle, m)
	// The needle is least repetitive around the cut, so looking for that part skips most near matches.
	anchorAt := max(cut-shortNeedle/4, 0)
	anchor := needle.span(anchorAt, min(shortNeedle/2, n-anchorAt))
	known := 0 // length of the needle's prefix that the last shift left matching
	for at, paid := 0, 0; at+n <= len(text.s) && m.Spend(at-paid); {
		paid = at
		if known == 0 {
			found := text.index(anchor, at+anchorAt, m)
			if at = found - anchorAt; found < 0 || at+n > len(text.s) {
				break
			}
		}
		i := needle.matchFrom(max(cut, known), text, at)
		if i < n {
			at, known = at+i-cut+1, 0
			continue
		}
		i = cut
		for i > known && needle.at(i-1) == text.at(at+i-1) && m.Spend(1) {
			i--
		}
		if i <= known {
			return at
		}
		at += period
		if periodic {
			known = n - period
		}
	}
	return -1
}

// factorize returns a critical position of the needle, and how far to shift after a mismatch to
// its left. periodic tells whether that shift is the period of the whole needle.
func factorize(needle view, m *pace.Meter) (cut, shift int, periodic bool) {
	cut, shift = maximalSuffix(needle, false, m)
	if otherCut, otherShift := maximalSuffix(needle, true, m); otherCut > cut {
		cut, shift = otherCut, otherShift
	}
	for i := range cut {
		if !m.Spend(1) || needle.at(i) != needle.at(i+shift) {
			return cut, max(cut, len(needle.s)-cut) + 1, false
		}
	}
	return cut, shift, true
}

// maximalSuffix returns the start and period of the needle's greatest suffix, or its greatest
// under the reversed alphabet.
func maximalSuffix(needle view, reversed bool, m *pace.Meter) (start, period int) {
	period = 1
	for rival, matched := 1, 0; rival+matched < len(needle.s) && m.Spend(1); {
		a, b := needle.at(rival+matched), needle.at(start+matched)
		switch {
		case a == b:
			if matched++; matched == period {
				rival, matched = rival+period, 0
			}
		case (a < b) != reversed:
			rival, matched = rival+matched+1, 0
			period = rival - start
		default:
			start, rival, matched, period = rival, rival+1, 0, 1
		}
	}
	return start, period
}

package textops

import (
	"iter"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/ucd"
)

// Split yields the parts of s between occurrences of sep, or, if sep is empty, the words between
// runs of white space. It cuts at most limit times, unless limit is negative. An error is yielded last.
func (k Kind) Split(s, sep string, limit int, p pace.Poller) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if m := (pace.Meter{Poller: p}); sep == "" {
			k.words(s, limit, &m, yield)
		} else {
			parts(s, sep, limit, &m, yield)
		}
	}
}

// SplitBackward is Split working from the end: it yields the last part first.
func (k Kind) SplitBackward(s, sep string, limit int, p pace.Poller) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if m := (pace.Meter{Poller: p}); sep == "" {
			k.wordsBackward(s, limit, &m, yield)
		} else {
			partsBackward(s, sep, limit, &m, yield)
		}
	}
}

func parts(s, sep string, limit int, m *pace.Meter, yield func(string, error) bool) {
	for ; limit != 0; limit-- {
		i := index(s, sep, m)
		if i < 0 || m.Err != nil {
			break
		}
		if !yield(s[:i], nil) {
			return
		}
		s = s[i+len(sep):]
	}
	yield(s, m.Err)
}

func partsBackward(s, sep string, limit int, m *pace.Meter, yield func(string, error) bool) {
	for ; limit != 0; limit-- {
		i := lastIndex(s, sep, m)
		if i < 0 || m.Err != nil {
			break
		}
		if !yield(s[i+len(sep):], nil) {
			return
		}
		s = s[:i]
	}
	yield(s, m.Err)
}

func (k Kind) words(s string, limit int, m *pace.Meter, yield func(string, error) bool) {
	for s = k.trimSpace(s, Left, m); s != "" || m.Err != nil; limit-- {
		end := len(s)
		if limit != 0 {
			end = k.wordEnd(s, m)
		}
		if !yield(s[:end], m.Err) || m.Err != nil {
			return
		}
		s = k.trimSpace(s[end:], Left, m)
	}
}

func (k Kind) wordEnd(s string, m *pace.Meter) int {
	for i := 0; ; {
		for stop := min(i+pace.Stride, len(s)); i < stop; {
			if c := s[i]; c > ' ' && c < utf8.RuneSelf {
				i++
				continue
			}
			r, size := k.first(s[i:])
			if k.isSpace(r) {
				return i
			}
			i += size
		}
		if i == len(s) || !m.Spend(pace.Stride) {
			return i
		}
	}
}

func (k Kind) wordsBackward(s string, limit int, m *pace.Meter, yield func(string, error) bool) {
	for s = k.trimSpace(s, Right, m); s != "" || m.Err != nil; limit-- {
		before := ""
		if limit != 0 {
			before = k.trimFunc(s, Right, func(r rune) bool { return !k.isSpace(r) }, m)
		}
		if !yield(s[len(before):], m.Err) || m.Err != nil {
			return
		}
		s = k.trimSpace(before, Right, m)
	}
}

// Lines yields the lines of s, with or without their line breaks. An error is yielded last.
func (k Kind) Lines(s string, keepEnds bool, p pace.Poller) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		m := pace.Meter{Poller: p}
		for rest := s; rest != "" && m.Err == nil; {
			end, next := k.lineEnd(rest, &m)
			if keepEnds {
				end = next
			}
			if !yield(rest[:end], m.Err) {
				return
			}
			rest = rest[next:]
		}
	}
}

// lineEnd returns where the first line break of s starts and ends.
func (k Kind) lineEnd(s string, m *pace.Meter) (end, next int) {
	for i := 0; ; {
		for stop := min(i+pace.Stride, len(s)); i < stop; {
			if c := s[i]; c >= ' ' && c < utf8.RuneSelf {
				i++
				continue
			}
			r, size := k.first(s[i:])
			switch {
			case r == '\r' && i+1 < len(s) && s[i+1] == '\n':
				return i, i + 2
			case r == '\n' || r == '\r' || k != Bytes && ucd.IsLineBreak(r):
				return i, i + size
			}
			i += size
		}
		if i == len(s) || !m.Spend(pace.Stride) {
			return i, i
		}
	}
}

// Partition cuts s at the first sep, or at the last if from is Right. When sep is missing, all
// of s is on the side where the search began.
func Partition(s, sep string, from Side, p pace.Poller) (before, match, after string, err error) {
	var i int
	if from == Right {
		if i, err = LastIndex(s, sep, p); i < 0 {
			return "", "", s, err
		}
	} else if i, err = Index(s, sep, p); i < 0 {
		return s, "", "", err
	}
	return s[:i], sep, s[i+len(sep):], err
}

package textops

import (
	"iter"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/ucd"
)

// Split yields the parts of s between occurrences of sep, or, if sep is empty, the words between
// runs of white space. It cuts at most limit times, unless limit is negative.
func (k Kind) Split(s, sep string, limit int) iter.Seq[string] {
	return func(yield func(string) bool) {
		if sep == "" {
			k.words(s, limit, yield)
		} else {
			parts(s, sep, limit, yield)
		}
	}
}

// SplitBackward is Split working from the end: it yields the last part first.
func (k Kind) SplitBackward(s, sep string, limit int) iter.Seq[string] {
	return func(yield func(string) bool) {
		if sep == "" {
			k.wordsBackward(s, limit, yield)
		} else {
			partsBackward(s, sep, limit, yield)
		}
	}
}

func parts(s, sep string, limit int, yield func(string) bool) {
	for ; limit != 0; limit-- {
		i := Index(s, sep)
		if i < 0 {
			break
		}
		if !yield(s[:i]) {
			return
		}
		s = s[i+len(sep):]
	}
	yield(s)
}

func partsBackward(s, sep string, limit int, yield func(string) bool) {
	for ; limit != 0; limit-- {
		i := LastIndex(s, sep)
		if i < 0 {
			break
		}
		if !yield(s[i+len(sep):]) {
			return
		}
		s = s[:i]
	}
	yield(s)
}

func (k Kind) words(s string, limit int, yield func(string) bool) {
	for s = k.TrimSpace(s, Left); s != ""; limit-- {
		end := len(s)
		if limit != 0 {
			end = k.wordEnd(s)
		}
		if !yield(s[:end]) {
			return
		}
		s = k.TrimSpace(s[end:], Left)
	}
}

func (k Kind) wordEnd(s string) int {
	for i := 0; i < len(s); {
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
	return len(s)
}

func (k Kind) wordsBackward(s string, limit int, yield func(string) bool) {
	for s = k.TrimSpace(s, Right); s != ""; limit-- {
		before := ""
		if limit != 0 {
			before = k.trimFunc(s, Right, func(r rune) bool { return !k.isSpace(r) })
		}
		if !yield(s[len(before):]) {
			return
		}
		s = k.TrimSpace(before, Right)
	}
}

// Lines yields the lines of s, with or without their line breaks.
func (k Kind) Lines(s string, keepEnds bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := s; rest != ""; {
			end, next := k.lineEnd(rest)
			if keepEnds {
				end = next
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[next:]
		}
	}
}

// lineEnd returns where the first line break of s starts and ends.
func (k Kind) lineEnd(s string) (end, next int) {
	for i := 0; i < len(s); {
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
	return len(s), len(s)
}

// Partition cuts s at the first sep, or at the last if from is Right. When sep is missing, all
// of s is on the side where the search began.
func Partition(s, sep string, from Side) (before, match, after string) {
	var i int
	if from == Right {
		if i = LastIndex(s, sep); i < 0 {
			return "", "", s
		}
	} else if i = Index(s, sep); i < 0 {
		return s, "", ""
	}
	return s[:i], sep, s[i+len(sep):]
}

package object

import (
	"sync/atomic"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

// Str is a str. It fills a 48-byte size class.
//
//py:type str subclassable matchself
//py:doc An immutable sequence of Unicode code points.
type Str struct {
	Header
	text   string                   // in the encoding of package wtf8; at most MaxSize bytes
	length int32                    // in code points; equal to len(text) if the text is ASCII
	hash   uint32                   // 0 until first asked for; always set if the Str is shared
	extra  atomic.Pointer[strExtra] `walk:"more" copy:"reset"` // read it through extras: a short text may lie over it
}

// extras returns nil unless a long text has been indexed or made by concatenation.
func (s *Str) extras() *strExtra {
	if len(s.text) <= maxInlineStr {
		return nil
	}
	return s.extra.Load()
}

// strExtra holds what few strings need. It is replaced, never changed.
type strExtra struct {
	offsets []int32 // of every strIndexStride-th code point, once a non-ASCII text, or the start of it, has been indexed
	buffer  *concatBuffer
}

// A concatBuffer is the memory of a long concatenation.
type concatBuffer struct {
	data  []byte // up to the end of the longest text in it
	spare []Str  // for the next results, which are allocated several at a time
}

func (s *Str) walkMore(w *Walker) {
	s.chargeOriginal(w)
	if extra := s.extras(); extra != nil {
		w.Charge(SliceSize(extra.offsets))
		if extra.buffer != nil {
			w.Charge(cap(extra.buffer.data) - len(s.text))
		}
	}
}

// Text returns the text, in the encoding of package wtf8.
func (s *Str) Text() string { return s.text }

// String is Text, for fmt.
func (s *Str) String() string { return s.text }

// Len returns the number of code points.
func (s *Str) Len() int { return int(s.length) }

// IsASCII reports whether all code points are below 128, so that indexes are byte offsets.
func (s *Str) IsASCII() bool { return int(s.length) == len(s.text) }

// Equal reports whether two strings have the same text.
func (s *Str) Equal(other *Str) bool { return s == other || s.text == other.text }

// Hash returns the hash of the text.
func (s *Str) Hash() int64 {
	if s.hash == 0 {
		s.computeHash()
	}
	return int64(s.hash)
}

//go:noinline
func (s *Str) computeHash() { s.hash = hashString(s.text) }

// NewStr returns a str with a copy of text, which may therefore be part of something larger.
// text must be well formed: pass text from outside through wtf8.FromOS.
func (t *Thread) NewStr(text string) *Str { return t.CopyStr(text, wtf8.RuneCount(text)) }

// AdoptStr is NewStr for text that fills its memory, which the str may then share.
func (t *Thread) AdoptStr(text string) *Str {
	if len(text) <= maxInlineStr {
		return t.NewStr(text)
	}
	return t.NewStrOfLength(text, wtf8.RuneCount(text))
}

// NewStrOfLength is AdoptStr for text whose number of code points is known.
func (t *Thread) NewStrOfLength(text string, length int) *Str {
	switch len(text) {
	case 0:
		return EmptyStr
	case 1:
		return &asciiStrs[text[0]&0x7F]
	}
	t.Charge(48 + len(text))
	return &Str{Header: Header{typ: StrType}, text: text, length: int32(length)}
}

// Text is NewStr, as a Value.
func (t *Thread) Text(text string) Value { return t.NewStr(text).Value() }

// internedEntrySize estimates what a str takes in the table of interned ones.
const internedEntrySize = 40

// Intern returns the interpreter's canonical str with the text of s, an exact str.
func (t *Thread) Intern(s *Str) *Str {
	if s.flags&flagInterned != 0 {
		return s
	}
	canonical := t.Interp.interned.Intern(s.text, s)
	if canonical == s && !s.IsShared() {
		t.Charge(internedEntrySize)
	}
	if !canonical.IsShared() {
		canonical.flags |= flagInterned
	}
	return canonical
}

func (in *Interp) forgetUnreachedNames(w *Walker) {
	for text, s := range in.interned.All() {
		if !s.isLive() {
			s.flags &^= flagInterned
			in.interned.Delete(text)
		} else if w.hasMissed(&s.Header) {
			in.interned.Delete(text)
		}
	}
}

// The walk cannot tell when a shared str that is not weighed has fallen out of use,
// so these bound what code can leave interned.
const (
	maxInternedNames = 1 << 16
	maxNameBytes     = 128
)

// InternName is Intern for a name in code. Once the table is full, a new name is returned as it is.
func (t *Thread) InternName(s *Str) *Str {
	switch {
	case s.flags&flagInterned != 0:
		return s
	case len(s.text) <= maxNameBytes && t.Interp.interned.Len() < maxInternedNames:
		s = t.Intern(s)
	default:
		if canonical, ok := t.Interp.interned.Lookup(s.text); ok {
			s = canonical
		}
	}
	s.Hash() // look-ups by name expect it to be there
	return s
}

// InternText returns the interpreter's canonical str with some text.
func (t *Thread) InternText(text string) *Str {
	if s, ok := t.Interp.interned.Lookup(text); ok {
		return s
	}
	return t.Intern(t.NewStr(text))
}

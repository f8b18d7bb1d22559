package object

import (
	"sync"
	"unicode/utf8"

	"github.com/subpy/subpy/idcache"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// A StrTable gives one shared Str for each text. The zero value is empty.
type StrTable struct {
	places []*Str // a power of two of them, at most two thirds in use
	count  int
}

// Size returns the bytes that the table takes, without its strs.
func (table *StrTable) Size() int { return SliceSize(table.places) }

// Str is SharedStr, but returns the same Str for the same text. A long text is copied if it is borrowed.
func (table *StrTable) Str(text string, isBorrowed bool) (s *Str, isNew bool) {
	if len(text) == 1 {
		return &asciiStrs[text[0]&0x7F], false
	}
	if 3*table.count >= 2*len(table.places) {
		table.grow()
	}
	hash := hashString(text)
	place := table.placeOf(text, hash)
	if isNew = *place == nil; isNew {
		*place = sharedStr(text, hash, isBorrowed)
		table.count++
	}
	return *place, isNew
}

func (table *StrTable) placeOf(text string, hash uint32) **Str {
	for i, mask := hash, uint32(len(table.places)-1); ; i++ {
		if place := &table.places[i&mask]; *place == nil || (*place).hash == hash && (*place).text == text {
			return place
		}
	}
}

func (table *StrTable) grow() {
	old := table.places
	table.places = make([]*Str, max(2*len(old), min(4*len(old), 256), 16))
	for _, s := range old {
		if s != nil {
			*table.placeOf(s.text, s.hash) = s
		}
	}
}

// SharedStr returns a str that every interpreter may see: the well-known one, if there is one.
func SharedStr(text string) *Str {
	if len(text) == 1 {
		return &asciiStrs[text[0]&0x7F]
	}
	return sharedStr(text, hashString(text), false)
}

func sharedStr(text string, hash uint32, isBorrowed bool) *Str {
	if wellKnown.count > 0 {
		if s := *wellKnown.placeOf(text, hash); s != nil {
			return s
		}
	}
	return newSharedStr(text, hash, isBorrowed)
}

func newSharedStr(text string, hash uint32, isBorrowed bool) (s *Str) {
	var buffer []byte
	switch {
	case len(text) <= maxInlineStr && text != "":
		s, buffer = allocateShort[Str](len(text))
	case isBorrowed:
		s, buffer = new(Str), make([]byte, len(text))
	default:
		s = new(Str)
	}
	if buffer != nil {
		text = ViewString(buffer[:copy(buffer, text)])
	}
	s.Header, s.text, s.length, s.hash = SharedHeader(StrType), text, int32(wtf8.RuneCount(text)), hash
	return s
}

// EmptyStr is the only empty exact str.
var EmptyStr = WellKnownName("")

var asciiStrs = func() *[utf8.RuneSelf]Str {
	strs := new([utf8.RuneSelf]Str)
	text := make([]byte, len(strs))
	for c := range strs {
		text[c] = byte(c)
		s := &strs[c]
		s.Header, s.text, s.length = SharedHeader(StrType), ViewString(text[c:c+1]), 1
		s.flags |= flagInterned
		s.hash = hashString(s.text)
	}
	return strs
}()

// wellKnown is written only during package initialisation.
var wellKnown StrTable

var wellKnownNames = sync.OnceValue(func() *idcache.Shared[*Str] { return idcache.NewShared(wellKnownByText()) })

func wellKnownByText() map[string]*Str {
	byText := make(map[string]*Str, wellKnown.count+len(asciiStrs))
	for _, s := range wellKnown.places {
		if s != nil {
			byText[s.text] = s
		}
	}
	for i := range asciiStrs {
		byText[asciiStrs[i].text] = &asciiStrs[i]
	}
	return byText
}

// WellKnownName returns a name that is interned in every interpreter. It may be called only during
// package initialisation. Command pygen does, for each use of names.NAME.
func WellKnownName(text string) *Str {
	s, _ := wellKnown.Str(text, false)
	s.flags |= flagInterned
	return s
}

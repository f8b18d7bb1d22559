package sre

import (
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// A folding is a way to ignore case.
type folding uint8

const (
	foldNone folding = iota
	foldASCII
	foldUnicode
	foldLocale // the locale is always "C"; unlike the others, the pattern was not lowered
)

// LowerASCII is the case mapping of patterns without the UNICODE flag.
func LowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + ('a' - 'A')
	}
	return r
}

func upperASCII(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return r - ('a' - 'A')
	}
	return r
}

// IsCasedASCII reports whether ignoring case without the UNICODE flag affects r.
func IsCasedASCII(r rune) bool { return LowerASCII(r) != upperASCII(r) }

// IsCasedUnicode reports whether ignoring case with the UNICODE flag affects r.
func IsCasedUnicode(r rune) bool { return r != ucd.ToLower(r) || r != ucd.ToUpper(r) }

func (f folding) lower(r rune) rune {
	switch f {
	case foldNone:
		return r
	case foldUnicode:
		return ucd.ToLower(r)
	}
	return LowerASCII(r)
}

func isWordASCII(r rune) bool   { return uint32(r|0x20-'a') < 26 || uint32(r-'0') < 10 || r == '_' }
func isWordUnicode(r rune) bool { return ucd.IsAlnum(r) || r == '_' }

func inCategory(category uint32, r rune) bool {
	var in bool
	switch category &^ 1 {
	case categoryDigit:
		in = '0' <= r && r <= '9'
	case categorySpace:
		in = r == ' ' || '\t' <= r && r <= '\r'
	case categoryWord, categoryLocWord:
		in = isWordASCII(r)
	case categoryLineBreak:
		in = r == '\n'
	case categoryUniDigit:
		in = ucd.IsDecimal(r)
	case categoryUniSpace:
		in = ucd.IsSpace(r)
	case categoryUniWord:
		in = isWordUnicode(r)
	case categoryUniLineBreak:
		in = ucd.IsLineBreak(r)
	}
	return in != (category&1 != 0)
}

const (
	bitmapWords     = 256 / 32 // CHARSET's operand, and each block of BIGCHARSET's
	blockIndexWords = 256 / 4  // BIGCHARSET's block number for each 256 code points
)

// A member is one part of a character set: an operator, with operands of the right length.
type member struct {
	op   uint32
	args []uint32
}

func (m member) contains(r rune) bool {
	c := uint32(r)
	switch m.op {
	case codeLiteral:
		return c == m.args[0]
	case codeRange:
		return m.args[0] <= c && c <= m.args[1]
	case codeRangeUniIgnore:
		upper := uint32(ucd.ToUpper(r))
		return m.args[0] <= c && c <= m.args[1] || m.args[0] <= upper && upper <= m.args[1]
	case codeCategory:
		return inCategory(m.args[0], r)
	case codeCharset:
		return c < 256 && bitmapHas(m.args, c)
	}
	return c < 1<<16 && bitmapHas(m.args[blockIndexWords+m.block(c>>8)*bitmapWords:], c&0xFF)
}

func bitmapHas(bitmap []uint32, c uint32) bool { return bitmap[c/32]>>(c%32)&1 != 0 }

func (m member) block(i uint32) int { return int(uint8(m.args[i/4] >> (8 * (i % 4)))) }

// onlyASCII reports whether the member is known to contain nothing else.
func (m member) onlyASCII() bool {
	switch m.op {
	case codeLiteral, codeRange:
		return m.args[len(m.args)-1] < utf8.RuneSelf
	case codeCategory:
		return m.args[0] < categoryUniDigit && m.args[0]&1 == 0
	case codeCharset:
		return m.args[4]|m.args[5]|m.args[6]|m.args[7] == 0
	}
	return false
}

// A charSet is the definition of something that matches one character.
type charSet struct {
	members []member
	negated bool
	fold    folding
}

func (s *charSet) contains(r rune) bool {
	return (s.lists(s.fold.lower(r)) || s.fold == foldLocale && s.lists(upperASCII(r))) != s.negated
}

func (s *charSet) lists(r rune) bool {
	for _, m := range s.members {
		if m.contains(r) {
			return true
		}
	}
	return false
}

// onlyListsASCII reports whether all other characters are known to get the same answer.
func (s *charSet) onlyListsASCII() bool {
	for _, m := range s.members {
		if !m.onlyASCII() {
			return false
		}
	}
	return s.fold != foldUnicode // under which the Kelvin sign, for one, is a k
}

// A class is a charSet prepared for matching.
type class struct {
	charSet
	// table holds the bytes that a run of the class can pass over without decoding them.
	table [256]bool
	// decodes tells that table lacks the multibyte characters, some of which may match.
	decodes bool
	// stop is the only byte missing from table, or else -1.
	stop int
}

func newClass(set charSet, text bool) *class {
	c := &class{charSet: set, decodes: text && !set.onlyListsASCII()}
	missing := 0
	for b := range len(c.table) {
		if b < utf8.RuneSelf || !text {
			c.table[b] = set.contains(rune(b))
		} else {
			c.table[b] = set.negated && !c.decodes
		}
		if !c.table[b] {
			c.stop = b
			missing++
		}
	}
	if missing != 1 {
		c.stop = -1
	}
	return c
}

func (c *class) firstBytes() (set byteSet) {
	for b, in := range c.table {
		if in || c.decodes && b >= utf8.RuneSelf {
			set.add(uint(b))
		}
	}
	return set
}

// step returns the size of the character at pos if it is in the class, or else 0.
func (c *class) step(s string, pos int, multibyte bool) int {
	switch {
	case pos >= len(s):
		return 0
	case s[pos] >= utf8.RuneSelf && multibyte:
		return c.stepMultibyte(s[pos:])
	case c.table[s[pos]]:
		return 1
	}
	return 0
}

func (c *class) stepMultibyte(s string) int {
	if r, size := wtf8.DecodeRune(s); c.table[s[0]] || c.decodes && c.contains(r) {
		return size
	}
	return 0
}

// skip passes over up to limit characters of the class from pos. It returns where it stopped,
// and whether that was because of the limit.
func (c *class) skip(s string, pos, limit int, multibyte bool) (end int, full bool) {
	if limit > len(s)-pos {
		return c.skipAll(s, pos), false
	}
	if !multibyte {
		end = c.skipAll(s[:pos+limit], pos)
		return end, end == pos+limit
	}
	for range limit {
		size := c.step(s, pos, true)
		if size == 0 {
			return pos, false
		}
		pos += size
	}
	return pos, true
}

// skipAll returns the end of the run of the class that starts at pos.
func (c *class) skipAll(s string, pos int) int {
	if c.stop >= 0 {
		if i := strings.IndexByte(s[pos:], byte(c.stop)); i >= 0 {
			return pos + i
		}
		return len(s)
	}
	for {
		for uint(pos) < uint(len(s)) && c.table[s[pos]] {
			pos++
		}
		if !c.decodes || pos == len(s) || s[pos] < utf8.RuneSelf {
			return pos
		}
		size := c.stepMultibyte(s[pos:])
		if size == 0 {
			return pos
		}
		pos += size
	}
}

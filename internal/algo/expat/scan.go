package expat

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const spaces = " \t\r\n"

// A source is text being scanned. A token has no effect until all of it has been scanned, so
// one that the input cuts short is simply scanned again.
type source struct {
	text       string
	start, pos int  // of the current token, and of the next byte
	final      bool // no more text will come
	entity     *entity
	depth      int // how many elements were open when the entity began
}

// starve abandons the current token for want of input.
func (p *Parser) starve(code Code) {
	if p.final {
		p.fail(code, p.start)
	}
	panic(incomplete{})
}

func (p *Parser) peek() byte {
	if p.pos == len(p.text) {
		p.starve(errUnclosedToken)
	}
	return p.text[p.pos]
}

func (p *Parser) accept(s string) bool {
	rest := p.text[p.pos:]
	if len(rest) < len(s) && !p.final && strings.HasPrefix(s, rest) {
		panic(incomplete{})
	}
	if !strings.HasPrefix(rest, s) {
		return false
	}
	p.pos += len(s)
	return true
}

func (p *Parser) expect(c byte) {
	if p.peek() != c {
		p.fail(errInvalidToken, p.pos)
	}
	p.pos++
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func (p *Parser) skipSpace() bool {
	from := p.pos
	for p.pos < len(p.text) && isSpace(p.text[p.pos]) {
		p.pos++
	}
	return p.pos > from
}

func isChar(r rune) bool {
	return r >= ' ' && r < 0xd800 || r == '\t' || r == '\n' || r == '\r' || r >= 0xe000 && r <= unicode.MaxRune && r|1 != 0xffff
}

func isNameStart(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r == '_' || r == ':'
	}
	return r >= 0xc0 && r <= 0xffff && unicode.In(r, unicode.L, unicode.Nl)
}

func isNameRune(r rune) bool {
	return isNameStart(r) || r >= '0' && r <= '9' || r == '-' || r == '.' ||
		r == 0xb7 || r > 0xff && r <= 0xffff && unicode.In(r, unicode.M, unicode.Nd)
}

// A class is a set of ASCII characters that a scan need not look at one by one.
type class uint8

const (
	inName  class = 1 << iota // after the first character
	inText                    // of an element
	inValue                   // of an attribute, and never normalized
)

var classes = func() (table [256]class) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		if isNameRune(c) && c != ':' {
			table[c] |= inName
		}
		if !strings.ContainsRune("<&]", c) {
			table[c] |= inText
		}
		if !strings.ContainsRune(`<&"'`, c) {
			table[c] |= inValue
		}
	}
	return table
}()

// skip passes the characters of a class.
func (p *Parser) skip(of class) {
	text, pos := p.text, p.pos
	for pos < len(text) && classes[text[pos]]&of != 0 {
		pos++
	}
	p.pos = pos
}

// charAt returns the character that starts text, with a size of 0 if XML does not allow it.
func charAt(text string) (r rune, size int) {
	if r, size = utf8.DecodeRuneInString(text); !isChar(r) || r == utf8.RuneError && size == 1 {
		return r, 0
	}
	return r, size
}

func (p *Parser) peekRune() (rune, int) {
	if c := p.peek(); c >= ' ' && c < utf8.RuneSelf {
		return rune(c), 1
	}
	r, size := charAt(p.text[p.pos:])
	if size == 0 {
		if !utf8.FullRuneInString(p.text[p.pos:]) {
			if p.decoder.order != nil { // half of a unit of UTF-16
				p.starve(errUnclosedToken)
			}
			p.starve(errPartialChar)
		}
		p.fail(errInvalidToken, p.pos)
	}
	return r, size
}

// name scans a name. With namespaces, it has at most one colon, between two names.
func (p *Parser) name() string {
	from, first, qualified := p.pos, true, false
	for {
		r, size := p.peekRune()
		colon := r == ':' && p.bindings != nil
		if first && !isNameStart(r) || colon && (first || qualified) {
			p.fail(errInvalidToken, p.pos)
		}
		if !isNameRune(r) {
			return p.text[from:p.pos]
		}
		if p.pos, first, qualified = p.pos+size, colon, qualified || colon; !first {
			p.skip(inName)
			if c := p.peek(); c >= ' ' && c < utf8.RuneSelf && c != ':' {
				return p.text[from:p.pos]
			}
		}
	}
}

// until scans characters up to and including end, and returns those before it.
func (p *Parser) until(end string) string {
	from := p.pos
	for p.peek() != end[0] || !p.accept(end) {
		_, size := p.peekRune()
		p.pos += size
	}
	return p.text[from : p.pos-len(end)]
}

// reference scans what follows an ampersand: the name of an entity, or else a character.
func (p *Parser) reference() (name string, char rune) {
	at := p.pos - 1
	if p.peek() != '#' {
		name = p.name()
		p.expect(';')
		return name, 0
	}
	p.pos++
	base, digits := 10, "0123456789"
	if p.accept("x") {
		base, digits = 16, "0123456789abcdefABCDEF"
	}
	from := p.pos
	for strings.IndexByte(digits, p.peek()) >= 0 {
		p.pos++
	}
	if p.pos == from {
		p.fail(errInvalidToken, p.pos)
	}
	p.expect(';')
	n, err := strconv.ParseInt(p.text[from:p.pos-1], base, 32)
	if err != nil || !isChar(rune(n)) {
		p.fail(errBadCharRef, at)
	}
	return "", rune(n)
}

func normalizeLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// comment scans what follows "<!-".
func (p *Parser) comment() {
	p.expect('-')
	text := p.until("--")
	p.expect('>')
	p.report(Comment, textArg(normalizeLines(text)))
}

// instruction scans what follows "<?".
func (p *Parser) instruction() {
	target, data := p.name(), ""
	if target != "xml" && strings.EqualFold(target, "xml") {
		p.fail(errInvalidToken, p.pos)
	}
	if p.skipSpace() {
		data = p.until("?>")
	} else {
		p.expect('?')
		p.expect('>')
	}
	switch {
	case target == "xml" && p.phase == afterRoot:
		p.fail(errJunkAfterDocElement, p.start)
	case target == "xml":
		p.fail(errMisplacedXMLPI, p.start)
	}
	p.report(ProcessingInstruction, nameArg(target), textArg(normalizeLines(data)))
}

package syntax

import (
	"fmt"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/compiler/bytecode"
)

const defaultMaxIntDigits = 4300

func (p *parser) number() *Constant {
	if !p.at(tokNumber) {
		p.fail()
		return nil
	}
	text := p.text(p.current())
	if strings.Contains(text, "_") {
		p.require(6, "Underscores in numeric literals are")
		text = strings.ReplaceAll(text, "_", "")
	}
	return p.constant(p.numberValue(text))
}

// numberValue evaluates a literal that the scanner has checked. ParseFloat can therefore fail
// only by overflowing, and then gives the infinity that Python wants.
func (p *parser) numberValue(text string) bytecode.Const {
	if len(text) > 2 && text[0] == '0' {
		switch text[1] | 0x20 {
		case 'x':
			return radixValue(text[2:], 4)
		case 'o':
			return radixValue(text[2:], 3)
		case 'b':
			return radixValue(text[2:], 1)
		}
	}
	if last := len(text) - 1; text[last]|0x20 == 'j' {
		f, _ := strconv.ParseFloat(text[:last], 64)
		return bytecode.Complex(complex(0, f))
	}
	if strings.ContainsAny(text, ".eE") {
		f, _ := strconv.ParseFloat(text, 64)
		return bytecode.Float(f)
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return bytecode.Int(n)
	}
	p.checkDigitLimit(len(text))
	if p.opts.Decimal == nil {
		n, _ := new(big.Int).SetString(text, 10)
		return bytecode.BigInt{Value: n}
	}
	n, err := p.opts.Decimal(text)
	if err != nil {
		abort(err)
	}
	return bytecode.BigInt{Value: n}
}

func (p *parser) checkDigitLimit(digits int) {
	limit := p.opts.MaxIntDigits
	if limit == 0 {
		limit = defaultMaxIntDigits
	}
	if limit > 0 && digits > limit {
		line := p.current().Line
		p.raiseAt(Pos{line, -1, line, -1}, "Exceeds the limit (%d digits) for integer string conversion: "+
			"value has %d digits; use sys.set_int_max_str_digits() to increase the limit - "+
			"Consider hexadecimal for huge integer literals to avoid decimal conversion limits.", limit, digits)
	}
}

// radixValue evaluates digits of the given width in bits. Unlike big.Int.SetString, it takes
// linear time in every base, which matters because these literals have no length limit.
func radixValue(digits string, width int) bytecode.Const {
	if n, err := strconv.ParseInt(digits, 1<<width, 64); err == nil {
		return bytecode.Int(n)
	}
	words := make([]big.Word, len(digits)*width/bits.UintSize+2)
	for i := range len(digits) {
		value := big.Word(digitValue(digits[len(digits)-1-i]))
		word, shift := i*width/bits.UintSize, i*width%bits.UintSize
		words[word] |= value << shift
		words[word+1] |= value >> (bits.UintSize - shift)
	}
	return bytecode.BigInt{Value: new(big.Int).SetBits(words)}
}

// stringBody is the source text of a string between its quotes, or of a literal part of an f-string.
type stringBody struct {
	token      *token
	start, end int
	prefix     prefix
}

func (p *parser) decodeString(body stringBody) string {
	text := p.src[body.start:body.end]
	isBytes := body.prefix&prefixB != 0
	if isBytes && !wtf8.IsASCII(text) {
		p.raiseAt(body.token, "bytes can only contain ASCII literal characters")
	}
	if body.prefix&prefixR != 0 || strings.IndexByte(text, '\\') < 0 {
		return text
	}
	u := unescaper{text: text, isBytes: isBytes, out: make([]byte, 0, len(text)), firstInvalid: -1}
	if fault := u.run(); fault != "" {
		p.raise("%s", fault)
	}
	if u.firstInvalid >= 0 && !body.token.warned && p.memo == nil {
		body.token.warned = true
		p.warnInvalidEscape(body, u.firstInvalid)
	}
	return string(u.out)
}

func (p *parser) warnInvalidEscape(body stringBody, offset int) {
	backslash := body.start + offset
	escape := p.src[backslash+1 : backslash+2]
	if isDigit(escape[0]) && escape[0] < '8' {
		escape = p.src[backslash+1 : backslash+4]
	} else if body.prefix&(prefixF|prefixT) != 0 && (escape == "{" || escape == "}") {
		return // the scanner has warned
	}
	t := body.token
	line := t.Line + int32(strings.Count(p.src[t.start:backslash], "\n"))
	if warning, fault := invalidEscapeMessages(escape); p.warnAt(int(line), warning) {
		col := int32(backslash - strings.LastIndexByte(p.src[:backslash], '\n') - 1)
		p.raiseAt(Pos{line, col, line, col + 2}, "%s", fault)
	}
}

// invalidEscapeMessages words the warning for the text after a backslash, and the error that it may become.
func invalidEscapeMessages(escape string) (warning, fault string) {
	what := "escape"
	if len(escape) == 3 {
		what = "octal escape"
	}
	problem := fmt.Sprintf(`"\%s" is an invalid %s sequence. `, escape, what)
	advice := fmt.Sprintf(`Did you mean "\\%s"? A raw string is also an option.`, escape)
	return problem + "Such sequences will not work in the future. " + advice, problem + advice
}

// unescaper interprets the backslashes in a string or bytes literal.
type unescaper struct {
	text         string
	isBytes      bool
	pos          int
	backslash    int // offset of the escape being read
	firstInvalid int // offset of the first escape that deserves a warning, or -1
	out          []byte
}

// run fills u.out, or returns the message of a syntax error.
func (u *unescaper) run() (fault string) {
	for fault == "" {
		n := strings.IndexByte(u.text[u.pos:], '\\')
		if n < 0 || u.pos+n == len(u.text)-1 {
			u.out = append(u.out, u.text[u.pos:]...)
			break
		}
		u.backslash = u.pos + n
		u.out = append(u.out, u.text[u.pos:u.backslash]...)
		u.pos = u.backslash + 2
		fault = u.escape(u.text[u.backslash+1])
	}
	return fault
}

func (u *unescaper) escape(c byte) (fault string) {
	const letters, meanings = `\'"abfnrtv`, "\\'\"\a\b\f\n\r\t\v"
	switch i := strings.IndexByte(letters, c); {
	case i >= 0:
		u.out = append(u.out, meanings[i])
	case c == '\n':
	case digitValue(c) < 8:
		u.pos--
		value, _ := u.digits(8, 3)
		if value > 0o377 {
			u.noteInvalid()
		}
		u.emit(value)
	case c == 'x':
		return u.hexEscape(2, `\xXX`)
	case c == 'u' && !u.isBytes:
		return u.hexEscape(4, `\uXXXX`)
	case c == 'U' && !u.isBytes:
		return u.hexEscape(8, `\UXXXXXXXX`)
	case c == 'N' && !u.isBytes:
		return u.namedEscape()
	default:
		if c < utf8.RuneSelf {
			u.noteInvalid()
		}
		u.out = append(u.out, '\\', c)
	}
	return ""
}

func (u *unescaper) noteInvalid() {
	if u.firstInvalid < 0 {
		u.firstInvalid = u.backslash
	}
}

func (u *unescaper) emit(value int64) {
	if u.isBytes {
		u.out = append(u.out, byte(value))
	} else {
		u.out = wtf8.AppendRune(u.out, rune(value))
	}
}

// digits reads at most limit digits.
func (u *unescaper) digits(base, limit int) (value int64, count int) {
	for ; count < limit && u.pos < len(u.text) && digitValue(u.text[u.pos]) < base; count++ {
		value = value*int64(base) + int64(digitValue(u.text[u.pos]))
		u.pos++
	}
	return value, count
}

func (u *unescaper) hexEscape(length int, form string) (fault string) {
	value, count := u.digits(16, length)
	switch {
	case count < length && u.isBytes:
		return fmt.Sprintf(`(value error) invalid \x escape at position %d`, u.backslash)
	case count < length:
		return u.unicodeError("truncated " + form + " escape")
	case value > unicode.MaxRune:
		return u.unicodeError("illegal Unicode character")
	}
	u.emit(value)
	return ""
}

func (u *unescaper) namedEscape() (fault string) {
	const malformed = `malformed \N character escape`
	rest, ok := strings.CutPrefix(u.text[u.pos:], "{")
	if !ok {
		return u.unicodeError(malformed)
	}
	name, _, closed := strings.Cut(rest, "}")
	u.pos += 1 + len(name)
	if !closed || name == "" {
		return u.unicodeError(malformed)
	}
	u.pos++
	r, ok := ucd.Lookup(name)
	if !ok {
		return u.unicodeError("unknown Unicode character name")
	}
	u.emit(int64(r))
	return ""
}

func (u *unescaper) unicodeError(reason string) string {
	return fmt.Sprintf("(unicode error) 'unicodeescape' codec can't decode bytes in position %d-%d: %s",
		escapedLength(u.text[:u.backslash]), escapedLength(u.text[:u.pos])-1, reason)
}

// escapedLength measures text as CPython's messages do: with each non-ASCII character written as an escape.
func escapedLength(text string) int {
	n := 0
	for _, r := range wtf8.Runes(text) {
		if r < utf8.RuneSelf {
			n++
		} else {
			n += len(`\UXXXXXXXX`)
		}
	}
	return n
}

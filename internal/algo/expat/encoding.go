package expat

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// undecodable stands in the text for input that is not a character. The scanner rejects it.
const undecodable = 0xff

// A decoder turns the input into UTF-8. Input that is UTF-8 already is checked by the scanner.
type decoder struct {
	raw      []byte
	forced   string
	detected bool
	order    binary.ByteOrder // for UTF-16
	charset  *[256]rune       // for an encoding of single bytes
}

func (d *decoder) encodedSize(text string) (size int) {
	switch {
	case d.charset != nil:
		return utf8.RuneCountInString(text)
	case d.order == nil:
		return len(text)
	}
	for _, r := range text {
		size += 2 * utf16.RuneLen(r)
	}
	return size
}

// detect chooses an encoding from the first bytes, unless there are too few.
func (p *Parser) detect() {
	d := &p.decoder
	if !p.final && (len(d.raw) < 2 || string(d.raw) == "\xef\xbb") {
		return
	}
	d.detected = true
	switch forced := strings.ToUpper(d.forced); {
	case bytes.HasPrefix(d.raw, []byte("\xef\xbb\xbf")):
	case len(d.raw) > 1 && (string(d.raw[:2]) == "\xfe\xff" || d.raw[0] == 0):
		d.order = binary.BigEndian
	case len(d.raw) > 1 && (string(d.raw[:2]) == "\xff\xfe" || d.raw[1] == 0), forced == "UTF-16LE":
		d.order = binary.LittleEndian
	case forced == "UTF-16" || forced == "UTF-16BE":
		d.order = binary.BigEndian
	case forced != "" && forced != "UTF-8":
		p.useCharset(d.forced, 0)
	}
}

// isMarkup reports whether a character is one that every encoding must share with ASCII.
func isMarkup(r rune) bool {
	return r < utf8.RuneSelf && (isNameRune(r) || strings.ContainsRune(spaces+`<>&;"'=/!?#%()*+,[]|`, r))
}

func (p *Parser) useCharset(name string, offset int) {
	p.mark(offset)
	charset, err := p.client.Charset(name)
	p.check(err)
	for c, r := range charset {
		if r != rune(c) && (isMarkup(rune(c)) || isMarkup(r)) {
			p.fail(errUnknownEncoding, offset)
		}
	}
	p.decoder.charset = charset
}

func (p *Parser) decode() string {
	d := &p.decoder
	if !d.detected {
		if p.detect(); !d.detected {
			return ""
		}
	}
	var text []byte
	raw := d.raw
	switch {
	case d.charset != nil:
		for _, c := range raw {
			if r := d.charset[c]; r == utf8.RuneError {
				text = append(text, undecodable)
			} else {
				text = utf8.AppendRune(text, r)
			}
		}
		raw = nil
	case d.order != nil:
		text, raw = d.decodeUTF16(raw)
		if p.final && len(raw) > 0 {
			text, raw = append(text, 0xe0), nil // a partial character
		}
	default:
		text, raw = raw, nil
	}
	d.raw = bytes.Clone(raw)
	return string(text)
}

func (d *decoder) decodeUTF16(raw []byte) (text, rest []byte) {
	for ; len(raw) >= 2; raw = raw[2:] {
		r := rune(d.order.Uint16(raw))
		if utf16.IsSurrogate(r) {
			if len(raw) < 4 {
				break
			}
			if r = utf16.DecodeRune(r, rune(d.order.Uint16(raw[2:]))); r == utf8.RuneError {
				text = append(text, undecodable)
				continue
			}
			raw = raw[2:]
		}
		text = utf8.AppendRune(text, r)
	}
	return text, raw
}

// begin reads the byte order mark and the XML declaration, if they are there.
func (p *Parser) begin() {
	const mark, opening = "\ufeff", "<?xml"
	if p.position.Byte == 0 && p.pos == 0 && p.accept(mark) {
		return
	}
	if p.accept(opening) && (isSpace(p.peek()) || p.peek() == '?') {
		p.xmlDeclaration(p.until("?>"))
	} else {
		p.pos = p.start
	}
	p.phase = [...]phase{document: beforeDoctype, externalContent: inContent, externalSubset: inSubset}[p.role]
}

var pseudoAttribute = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s+([a-z]+)\s*=\s*("[\w.-]*"|'[\w.-]*')`)
})

func (p *Parser) xmlDeclaration(body string) {
	code := errXMLDecl
	if p.role != document {
		code = errTextDecl
	}
	offset := func() int { return p.pos - len("?>") - len(strings.TrimLeft(body, spaces)) }
	field := func(name string, required bool) (Arg, int) {
		m := pseudoAttribute().FindStringSubmatch(body)
		if m == nil || m[1] != name {
			if required {
				p.fail(code, offset())
			}
			return Arg{}, 0
		}
		body = body[len(m[0]):]
		return textArg(m[2][1 : len(m[2])-1]), p.pos - len("?>") - len(body) - len(m[2]) + 1
	}
	version, _ := field("version", p.role == document)
	encoding, encodingAt := field("encoding", p.role != document)
	standalone := Arg{Kind: Number, Number: -1}
	if given, at := field("standalone", false); given.Kind != Absent {
		if p.role != document || given.Text != "yes" && given.Text != "no" {
			p.fail(code, at)
		}
		p.dtd.standalone = given.Text == "yes"
		standalone = flagArg(p.dtd.standalone)
	}
	if strings.Trim(body, spaces) != "" {
		p.fail(code, offset())
	}
	p.report(XMLDecl, version, encoding, standalone)
	if encoding.Kind != Absent && p.decoder.forced == "" {
		p.switchEncoding(encoding.Text, encodingAt)
	}
}

func (p *Parser) switchEncoding(name string, offset int) {
	d, upper := &p.decoder, strings.ToUpper(name)
	wide := upper == "UTF-16" || upper == "UTF-16LE" || upper == "UTF-16BE"
	switch {
	case wide != (d.order != nil), upper == "UTF-16LE" && d.order != binary.LittleEndian, upper == "UTF-16BE" && d.order != binary.BigEndian:
		p.fail(errIncorrectEncoding, offset)
	case !wide && upper != "UTF-8":
		p.useCharset(name, offset)
		d.raw, p.text = []byte(p.text[p.pos:]), p.text[:p.pos]
		p.refill()
	}
}

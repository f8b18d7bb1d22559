package expat

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// An element is one that is open.
type element struct {
	tag, name string // as written, and as reported
	shadowed  int    // how many bindings were shadowed before it
}

const elementSize = 128 // with a short name

func (p *Parser) content() {
	switch p.text[p.pos] {
	case '&':
		p.pos++
		p.contentReference()
		return
	case '<':
		p.pos++
	default:
		if p.text[p.pos] == ']' && p.accept("]]>") {
			p.fail(errInvalidToken, p.pos-1)
		}
		p.characters()
		return
	}
	switch c := p.peek(); {
	case c == '/':
		p.pos++
		p.endTag()
	case c == '?':
		p.pos++
		p.instruction()
	case c != '!':
		p.startTag()
	case p.accept("!["):
		for _, c := range []byte("CDATA[") {
			p.expect(c)
		}
		p.phase = inCdata
		p.report(StartCdataSection)
	default:
		p.pos++
		p.expect('-')
		p.comment()
	}
}

func (p *Parser) cdata() {
	if p.accept("]]>") {
		p.phase = inContent
		p.report(EndCdataSection)
	} else {
		p.characters()
	}
}

// characters reports a line break, or a run of text without one.
func (p *Parser) characters() {
	if c := p.text[p.pos]; c == '\n' || c == '\r' {
		if c == '\n' || !p.accept("\r\n") {
			p.pos++
		}
		p.report(CharacterData, textArg("\n"))
		return
	}
	_, size := p.peekRune()
	for size > 0 {
		p.pos += size
		if p.skip(inText); p.pos == len(p.text) {
			break
		}
		switch c := p.text[p.pos]; {
		case c == '\n', c == '\r', (c == '<' || c == '&') && p.phase != inCdata:
			size = 0
		case c == ']' && strings.HasPrefix("]]>", p.text[p.pos:min(p.pos+3, len(p.text))]):
			size = 0
		case c >= ' ' && c < utf8.RuneSelf:
			size = 1
		default:
			_, size = charAt(p.text[p.pos:])
		}
	}
	p.report(CharacterData, textArg(p.text[p.start:p.pos]))
}

// scanAttributes scans the rest of a start tag into p.attrs, with the values as they are written.
func (p *Parser) scanAttributes() (empty bool) {
	p.attrs = p.attrs[:0]
	for {
		spaced := p.skipSpace()
		if c := p.peek(); c == '/' || c == '>' || !spaced {
			empty = c == '/' && p.accept("/")
			p.expect('>')
			return empty
		}
		a := Attribute{offset: p.pos}
		a.Name = p.name()
		p.skipSpace()
		p.expect('=')
		p.skipSpace()
		quote := p.peek()
		if quote != '"' && quote != '\'' {
			p.fail(errInvalidToken, p.pos)
		}
		p.pos++
		from := p.pos
		for p.skip(inValue); p.peek() != quote; p.skip(inValue) {
			r, size := p.peekRune()
			if r == '<' {
				p.fail(errInvalidToken, p.pos)
			}
			a.isRaw = a.isRaw || r == '&' || r < ' '
			if p.pos += size; r == '&' {
				p.reference()
			}
		}
		a.Value = p.text[from:p.pos]
		p.pos++
		p.attrs = append(p.attrs, a)
	}
}

// repeated returns the index of the first attribute that has the name of an earlier one, or -1.
func repeated(attrs []Attribute) int {
	const few = 8
	if len(attrs) <= few {
		for i := 1; i < len(attrs); i++ {
			if slices.ContainsFunc(attrs[:i], func(b Attribute) bool { return attrs[i].Name == b.Name }) {
				return i
			}
		}
		return -1
	}
	seen := make(map[string]bool, len(attrs))
	return slices.IndexFunc(attrs, func(a Attribute) bool {
		again := seen[a.Name]
		seen[a.Name] = true
		return again
	})
}

// completeAttributes normalizes the values in p.attrs, and adds the defaults.
func (p *Parser) completeAttributes(tag string) {
	if i := repeated(p.attrs); i >= 0 {
		p.fail(errDuplicateAttribute, p.attrs[i].offset)
	}
	list := p.dtd.attributes[tag]
	for i, a := range p.attrs {
		if tokenized := list != nil && list.tokenized[a.Name]; a.isRaw || tokenized {
			p.attrs[i].Value = p.attributeValue(a.Value, tokenized)
		}
	}
	if list == nil || len(list.defaults) == 0 {
		return
	}
	given := map[string]bool{}
	for _, a := range p.attrs {
		given[a.Name] = true
	}
	for _, a := range list.defaults {
		if !given[a.Name] {
			p.attrs = append(p.attrs, a)
		}
	}
}

func (p *Parser) startTag() {
	tag := p.name()
	empty := p.scanAttributes()
	specified := len(p.attrs)
	p.completeAttributes(tag)
	e := element{tag, tag, len(p.shadowed)}
	if p.bindings != nil {
		specified = p.applyNamespaces(specified)
		e.name = p.qualify(tag, true)
	}
	if p.open = append(p.open, e); len(p.open) > p.deepest || len(e.name) > elementSize {
		p.deepest = max(p.deepest, len(p.open))
		p.keep(elementSize + len(e.name))
	}
	wanted := p.emit(StartElement, nameArg(e.name), Arg{Kind: Attributes, Attributes: p.attrs, Number: specified})
	if !wanted && !empty {
		p.pass()
	}
	if empty {
		if wanted {
			p.mark(p.pos)
		}
		p.closeElement(wanted)
	}
}

// detachNames copies the names of the open elements, so that they do not keep parsed input alive.
func (p *Parser) detachNames() {
	for ; p.detached < len(p.open); p.detached++ {
		e := &p.open[p.detached]
		isQualified := e.name != e.tag
		if e.tag = strings.Clone(e.tag); !isQualified {
			e.name = e.tag
		}
	}
}

func (p *Parser) endTag() {
	tag := p.name()
	p.skipSpace()
	p.expect('>')
	switch {
	case len(p.open) == p.depth:
		p.fail(errAsyncEntity, p.start)
	case p.open[len(p.open)-1].tag != tag:
		p.fail(errTagMismatch, p.start+len("</"))
	}
	p.closeElement(false)
}

func (p *Parser) closeElement(reported bool) {
	e := p.open[len(p.open)-1]
	p.open[len(p.open)-1] = element{}
	p.open = p.open[:len(p.open)-1]
	if p.detached = min(p.detached, len(p.open)); len(e.name) > elementSize {
		p.kept -= elementSize + len(e.name)
	}
	if !p.emit(EndElement, nameArg(e.name)) && !reported {
		p.pass()
	}
	p.unbind(e.shadowed)
	if len(p.open) == 0 && p.role == document {
		p.phase = afterRoot
	}
}

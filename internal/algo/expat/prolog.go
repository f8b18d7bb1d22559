package expat

import "strings"

type tokenKind uint8

const (
	spaceToken tokenKind = iota
	wordToken
	literalToken // with its quotes
	referenceToken
	markToken
)

// A token is a part of a declaration.
type token struct {
	kind   tokenKind
	text   string
	offset int // in the document
}

const tokenSize = 32

// prolog reads one item outside the root element.
func (p *Parser) prolog() {
	switch c := p.text[p.pos]; {
	case isSpace(c):
		p.skipSpace()
		p.pass()
	case p.accept("<?"):
		p.instruction()
	case p.accept("<!-"):
		p.comment()
	case p.phase == afterRoot:
		if c != '<' {
			p.token()
		}
		p.fail(errJunkAfterDocElement, p.start)
	case p.role == externalSubset && p.accept("<!["):
		p.conditionalSection()
	case p.sections > 0 && p.accept("]]>"):
		p.sections--
		p.pass()
	case p.accept("<!"):
		p.declaration()
	case c == '<' && p.phase != inSubset:
		p.pos++
		p.name()
		p.pos = p.start
		if p.phase == beforeDoctype {
			p.readExternalSubset()
		}
		p.phase = inContent
	case c == ']' && p.phase == inSubset && p.role == document && len(p.outer) == 0:
		p.pos++
		p.skipSpace()
		if p.peek() != '>' {
			p.fail(errSyntax, p.pos)
		}
		p.pos++
		p.mark(p.pos - 1)
		if !p.endDoctype() {
			p.emit(Default, textArg(p.text[p.start:p.pos-1]))
			p.emit(Default, textArg(">"))
		}
	default:
		t := p.token()
		if t.kind != referenceToken || p.phase != inSubset {
			p.fail(errSyntax, p.start)
		}
		p.parameterReference(t.inside())
	}
}

// inside returns a literal without its quotes, or the name in a reference.
func (t token) inside() string { return t.text[1 : len(t.text)-1] }

func (p *Parser) token() token {
	from, kind := p.pos, markToken
	r, size := p.peekRune()
	switch p.pos += size; {
	case r < 0x80 && isSpace(byte(r)):
		kind = spaceToken
		p.skipSpace()
	case r == '"' || r == '\'':
		kind = literalToken
		p.until(string(r))
	case r == '%' && !isSpace(p.peek()):
		kind = referenceToken
		p.name()
		p.expect(';')
	case r == '#' || isNameRune(r):
		kind = wordToken
		for p.pos < len(p.text) || !p.final {
			if r, size = p.peekRune(); !isNameRune(r) {
				if !strings.ContainsRune(spaces+">),[|%+*?", r) {
					p.fail(errInvalidToken, p.pos)
				}
				break
			}
			p.pos += size
		}
	case !strings.ContainsRune("%()[]|,?*+<>", r):
		p.fail(errInvalidToken, from)
	}
	if len(p.outer) > 0 {
		return token{kind, p.text[from:p.pos], p.event}
	}
	return token{kind, p.text[from:p.pos], from}
}

// tokens scans up to and including the next > or [, and expands parameter entities on the way.
func (p *Parser) tokens() (list []token) {
	for floor := len(p.outer); ; {
		if p.check(p.client.Poll()); p.pos == len(p.text) {
			if len(p.outer) > floor {
				p.leaveEntity()
				continue
			}
			if p.final && p.role == document && floor == 0 {
				p.fail(errNoElements, p.pos)
			}
			p.starve(errIncompletePE)
		}
		t := p.token()
		if t.kind == referenceToken {
			if p.role == document {
				p.fail(errParamEntityRef, t.offset)
			}
			if e := p.dtd.parameter[t.inside()]; e != nil && !e.isExternal() {
				p.enterEntity(e)
			} else {
				p.dtd.ignoring = !p.dtd.standalone
			}
			continue
		}
		if len(list) == cap(list) {
			p.check(p.client.Reserve(len(list) * tokenSize))
		}
		if list = append(list, t); t.text == ">" || t.text == "[" {
			if len(p.outer) > floor {
				p.fail(errIncompletePE, t.offset)
			}
			return list
		}
	}
}

// conditionalSection scans what follows "<![".
func (p *Parser) conditionalSection() {
	d := declaration{p, p.tokens()}
	included := d.accept("INCLUDE")
	if !included {
		d.expect("IGNORE")
	}
	d.expect("[")
	for depth := 1; !included && depth > 0; depth-- {
		depth += strings.Count(p.until("]]>"), "<![")
	}
	if included {
		p.sections++
	}
	p.pass()
}

// declaration scans what follows "<!".
func (p *Parser) declaration() {
	keyword := p.name()
	if !isSpace(p.peek()) && p.peek() != '%' {
		p.fail(errInvalidToken, p.pos)
	}
	var read func(*declaration) (reported bool)
	switch {
	case p.phase == beforeDoctype && keyword == "DOCTYPE":
		read = (*declaration).doctype
	case p.phase == inSubset:
		read = subsetDeclarations[keyword]
	}
	if read == nil {
		p.fail(errSyntax, p.start)
	}
	list := p.tokens()
	p.mark(list[len(list)-1].offset)
	if read(&declaration{p, list}) {
		return
	}
	p.mark(p.start)
	p.emit(Default, textArg("<!"+keyword))
	for _, t := range list {
		p.mark(t.offset)
		p.emit(Default, textArg(t.text))
	}
}

func (p *Parser) endDoctype() (reported bool) {
	p.readExternalSubset()
	p.phase = afterDoctype
	return p.emit(EndDoctypeDecl)
}

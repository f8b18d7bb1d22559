package expat

import (
	"strings"
	"unicode/utf8"
)

// Limits bound the expansion of entities. Once a parse has covered Threshold bytes, it may
// cover no more than Amplification times the size of the document.
type Limits struct {
	Threshold     uint64
	Amplification float64
}

// A dtd is what a document shares with its external entities.
type dtd struct {
	Limits
	direct, expanded   int64 // bytes of the document, and of entities
	general, parameter map[string]*entity
	attributes         map[string]*attributeList
	standalone         bool
	hasExternalParts   bool // so an entity that is not known may yet have a declaration
	ignoring           bool // a parameter entity went unread, and could have overridden later declarations
	wasRead            bool // the client parsed the external entity that it was asked for
}

func newDTD() *dtd {
	return &dtd{
		Limits:  Limits{Threshold: 8 << 20, Amplification: 100},
		general: map[string]*entity{}, parameter: map[string]*entity{}, attributes: map[string]*attributeList{},
	}
}

func (d *dtd) knowsAllEntities() bool { return d.standalone || !d.hasExternalParts }

type externalID struct{ base, system, public Arg }

type entity struct {
	externalID
	value, notation Arg
	open            bool
}

func (e *entity) isExternal() bool { return e.value.Kind == Absent }

var predefined = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}

// expand accounts for text that is not the document's own.
func (p *Parser) expand(size int) {
	d := p.dtd
	d.expanded += int64(size)
	if total := d.direct + d.expanded; uint64(total) >= d.Threshold && float64(total) > d.Amplification*float64(max(d.direct, 1)) {
		p.fail(errAmplificationLimitBreach, p.event)
	}
}

func (p *Parser) enterEntity(e *entity) {
	if e.open {
		p.fail(errRecursiveEntityRef, p.event)
	}
	p.expand(len(e.value.Text))
	e.open = true
	p.outer = append(p.outer, p.source)
	p.source = source{text: e.value.Text, final: true, entity: e, depth: len(p.open)}
}

func (p *Parser) leaveEntity() {
	if len(p.open) != p.depth || p.phase == inCdata {
		p.fail(errAsyncEntity, p.event)
	}
	p.entity.open = false
	p.source, p.outer = p.outer[len(p.outer)-1], p.outer[:len(p.outer)-1]
}

// scanLiteral calls step until it has scanned all of text, and of the entities that it enters.
func (p *Parser) scanLiteral(text string, step func()) {
	floor := len(p.outer)
	p.outer = append(p.outer, p.source)
	p.source = source{text: text, final: true, entity: new(entity), depth: len(p.open)}
	for len(p.outer) > floor {
		if p.check(p.client.Poll()); p.pos == len(p.text) {
			p.leaveEntity()
		} else {
			step()
		}
	}
}

// grow is append, for text whose size entities choose.
func (p *Parser) grow(text []byte, r rune) []byte {
	if len(text)+utf8.UTFMax > cap(text) && len(text) > elementSize {
		p.check(p.client.Reserve(len(text) / 4))
	}
	return utf8.AppendRune(text, r)
}

// readExternal asks the client to parse an external entity.
func (p *Parser) readExternal(e *entity, context Arg) {
	if e.open {
		p.fail(errRecursiveEntityRef, p.event)
	}
	e.open, p.dtd.wasRead = true, false
	defer func() { e.open = false }()
	if !p.ask(ExternalEntityRef, context, e.base, e.system, e.public) {
		p.fail(errExternalEntityHandling, p.event)
	}
}

// generalReference scans what follows an ampersand. It gives a character, or else a name and its
// entity, which is nil if the declaration may be in a part of the DTD that was not read.
func (p *Parser) generalReference() (char rune, name string, e *entity) {
	if name, char = p.reference(); name != "" {
		char = predefined[name]
	}
	if char != 0 {
		return char, "", nil
	}
	switch e = p.dtd.general[name]; {
	case e == nil && p.dtd.knowsAllEntities():
		p.fail(ErrUndefinedEntity, p.start)
	case e != nil && e.notation.Kind != Absent:
		p.fail(errBinaryEntityRef, p.start)
	}
	return 0, name, e
}

func (p *Parser) contentReference() {
	switch char, name, e := p.generalReference(); {
	case char != 0:
		p.report(CharacterData, textArg(string(char)))
	case e == nil, !e.isExternal() && p.KeepEntities:
		p.report(SkippedEntity, nameArg(name), flagArg(false))
	case !e.isExternal():
		p.enterEntity(e)
	case p.client.Wants(ExternalEntityRef):
		p.readExternal(e, textArg(name))
	default:
		p.pass()
	}
}

// attributeValue expands the references in a value, and normalizes its white space.
func (p *Parser) attributeValue(value string, tokenized bool) string {
	if strings.ContainsAny(value, "&<\t\r\n") {
		var text []byte
		p.scanLiteral(normalizeLines(value), func() {
			r, size := p.peekRune()
			switch p.pos += size; r {
			case '<':
				p.fail(errInvalidToken, p.pos)
			case '\t', '\r', '\n':
				r = ' '
			case '&':
				var e *entity
				if r, _, e = p.generalReference(); e != nil && e.isExternal() {
					p.fail(errAttributeExternalEntityRef, p.pos)
				} else if e != nil {
					p.enterEntity(e)
				}
			}
			if r != 0 {
				text = p.grow(text, r)
			}
		})
		value = string(text)
	}
	if tokenized {
		return strings.Join(strings.FieldsFunc(value, func(r rune) bool { return r == ' ' }), " ")
	}
	return value
}

// entityValue expands the references to characters and to parameter entities in a literal.
func (p *Parser) entityValue(literal string) string {
	var text []byte
	allowed := p.role == externalSubset || len(p.outer) > 0
	p.scanLiteral(normalizeLines(literal), func() {
		from := p.pos
		r, size := p.peekRune()
		switch p.pos += size; r {
		case '%':
			name := p.name()
			if p.expect(';'); !allowed {
				p.fail(errParamEntityRef, from)
			}
			if e := p.dtd.parameter[name]; e != nil && !e.isExternal() {
				p.enterEntity(e)
			} else {
				p.dtd.ignoring = !p.dtd.standalone
			}
			return
		case '&':
			if _, char := p.reference(); char != 0 {
				r = char
			} else {
				p.pos = from + 1 // a general entity is expanded where this one is used
			}
		}
		text = p.grow(text, r)
	})
	return string(text)
}

func (p *Parser) readsParameterEntities() bool {
	return p.ParameterEntities == 2 || p.ParameterEntities == 1 && !p.dtd.standalone
}

func (p *Parser) checkStandalone() {
	if !p.dtd.standalone && p.client.Wants(NotStandalone) && !p.ask(NotStandalone) {
		p.fail(errNotStandalone, p.event)
	}
}

// parameterReference handles a reference between declarations.
func (p *Parser) parameterReference(name string) {
	d := p.dtd
	d.hasExternalParts = true
	switch e := d.parameter[name]; {
	case !p.readsParameterEntities():
		p.checkStandalone()
		p.pass()
	case e == nil && d.standalone && p.role == document:
		p.fail(ErrUndefinedEntity, p.start)
	case e == nil:
		p.report(SkippedEntity, nameArg(name), flagArg(true))
	case !e.isExternal():
		p.enterEntity(e)
		return
	case p.client.Wants(ExternalEntityRef):
		if p.readExternal(e, Arg{}); d.wasRead {
			p.checkStandalone()
			return
		}
	default:
		p.pass()
	}
	d.ignoring = !d.standalone
}

// readExternalSubset asks for the subset that the doctype names, or for a foreign one.
func (p *Parser) readExternalSubset() {
	named, foreign := p.doctype.system.Kind != Absent, p.ForeignDTD
	p.ForeignDTD = false
	if !named && !foreign || !p.readsParameterEntities() || !p.client.Wants(ExternalEntityRef) {
		return
	}
	p.doctype.base = p.Base
	if p.readExternal(&entity{externalID: p.doctype}, Arg{}); p.dtd.wasRead {
		p.dtd.hasExternalParts = true
		p.checkStandalone()
	}
}

package expat

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	deepestModel    = 1000
	declarationSize = 400 // apart from its text
)

// A declaration is the tokens that are still to be read. The last is > or [, and is never consumed.
type declaration struct {
	p    *Parser
	rest []token
}

var subsetDeclarations = map[string]func(*declaration) (reported bool){
	"ELEMENT":  (*declaration).element,
	"ATTLIST":  (*declaration).attributeList,
	"ENTITY":   (*declaration).entity,
	"NOTATION": (*declaration).notation,
}

func (d *declaration) peek() token {
	for d.rest[0].kind == spaceToken {
		d.rest = d.rest[1:]
	}
	return d.rest[0]
}

func (d *declaration) reject() { d.p.fail(errSyntax, d.peek().offset) }

func (d *declaration) accept(text string) bool {
	found := d.peek().text == text
	if found && len(d.rest) > 1 {
		d.rest = d.rest[1:]
	}
	return found
}

func (d *declaration) expect(text string) {
	if !d.accept(text) {
		d.reject()
	}
}

// take returns a copy of a token's text, which does not keep the whole input alive.
func (d *declaration) take(kind tokenKind) string {
	t := d.peek()
	if t.kind != kind {
		d.reject()
	}
	if d.rest = d.rest[1:]; kind == literalToken {
		return strings.Clone(t.inside())
	}
	return strings.Clone(t.text)
}

func (d *declaration) name() string {
	if r, _ := utf8.DecodeRuneInString(d.peek().text); !isNameStart(r) {
		d.reject()
	}
	return d.take(wordToken)
}

func isNotPublic(r rune) bool {
	return r >= utf8.RuneSelf || !isNameRune(r) && !strings.ContainsRune(" \r\n'()+,/=?;!*#@$%", r)
}

func (d *declaration) externalID(needsSystem bool) externalID {
	id := externalID{base: d.p.Base}
	if d.accept("PUBLIC") {
		offset := d.peek().offset
		public := d.take(literalToken)
		if i := strings.IndexFunc(public, isNotPublic); i >= 0 {
			d.p.fail(errPublicID, offset+1+i)
		}
		id.public = nameArg(strings.Join(strings.Fields(public), " "))
		if !needsSystem && d.peek().kind != literalToken {
			return id
		}
	} else {
		d.expect("SYSTEM")
	}
	id.system = nameArg(d.take(literalToken))
	return id
}

func (d *declaration) doctype() bool {
	p, name := d.p, d.name()
	if d.peek().kind == wordToken {
		p.doctype, p.dtd.hasExternalParts = d.externalID(true), true
		if !p.readsParameterEntities() {
			p.checkStandalone()
		}
	}
	hasSubset := d.accept("[")
	if !hasSubset {
		d.expect(">")
	}
	p.phase = inSubset
	reported := p.emit(StartDoctypeDecl, nameArg(name), p.doctype.system, p.doctype.public, flagArg(hasSubset))
	if !hasSubset {
		p.endDoctype()
	}
	return reported
}

func (d *declaration) notation() bool {
	name, id := d.name(), d.externalID(false)
	d.expect(">")
	return d.p.emit(NotationDecl, nameArg(name), id.base, id.system, id.public)
}

func (d *declaration) entity() bool {
	p, table := d.p, d.p.dtd.general
	isParameter := d.accept("%")
	if isParameter {
		table = p.dtd.parameter
	}
	name, e := d.name(), &entity{externalID: externalID{base: p.Base}}
	if t := d.peek(); t.kind == literalToken {
		p.mark(t.offset)
		e.value = textArg(p.entityValue(d.take(literalToken)))
	} else if e.externalID = d.externalID(true); !isParameter && d.accept("NDATA") {
		e.notation = nameArg(d.name())
	}
	d.expect(">")
	if p.dtd.ignoring || table[name] != nil || !isParameter && predefined[name] != 0 {
		return false
	}
	p.keep(declarationSize + len(name) + len(e.value.Text) + len(e.system.Text))
	table[name] = e
	return e.notation.Kind != Absent && p.emit(UnparsedEntityDecl, nameArg(name), e.base, e.system, e.public, e.notation) ||
		p.emit(EntityDecl, nameArg(name), flagArg(isParameter), e.value, e.base, e.system, e.public, e.notation)
}

// An attributeList is what has been declared about the attributes of one element.
type attributeList struct {
	tokenized map[string]bool // for every attribute, whether its type is not CDATA
	defaults  []Attribute
}

var attributeTypes = []string{"CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS"}

func (d *declaration) attributeType() (prefix string) {
	if slices.Contains(attributeTypes, d.peek().text) {
		return d.name()
	}
	if d.accept("NOTATION") {
		prefix = "NOTATION"
	}
	d.expect("(")
	choices := []string{d.take(wordToken)}
	for d.accept("|") {
		choices = append(choices, d.take(wordToken))
	}
	d.expect(")")
	return prefix + "(" + strings.Join(choices, "|") + ")"
}

func (d *declaration) attributeList() (reported bool) {
	p, tag := d.p, d.name()
	for !d.accept(">") {
		name, kind := d.name(), d.attributeType()
		var value Arg
		required := d.accept("#REQUIRED")
		if !required && !d.accept("#IMPLIED") {
			required = d.accept("#FIXED")
			value = textArg(p.attributeValue(d.take(literalToken), kind != "CDATA"))
		}
		if !p.dtd.ignoring {
			p.declareAttribute(tag, name, kind != "CDATA", value)
			reported = p.emit(AttlistDecl, nameArg(tag), nameArg(name), textArg(kind), value, flagArg(required))
		}
	}
	return reported
}

func (p *Parser) declareAttribute(tag, name string, tokenized bool, value Arg) {
	list := p.dtd.attributes[tag]
	if list == nil {
		list = &attributeList{tokenized: map[string]bool{}}
		p.dtd.attributes[tag] = list
	}
	if _, declared := list.tokenized[name]; declared {
		return
	}
	p.keep(declarationSize + len(name) + len(value.Text))
	if list.tokenized[name] = tokenized; value.Kind != Absent {
		list.defaults = append(list.defaults, Attribute{Name: name, Value: value.Text})
	}
}

func (d *declaration) element() bool {
	name, model := d.name(), &Model{Type: EmptyModel}
	switch {
	case d.accept("EMPTY"):
	case d.accept("ANY"):
		model.Type = AnyModel
	default:
		if d.expect("("); d.accept("#PCDATA") {
			model = d.mixed()
		} else {
			model = d.group(0)
		}
	}
	d.expect(">")
	return d.p.emit(ElementDecl, nameArg(name), Arg{Kind: Content, Model: model})
}

func (d *declaration) mixed() *Model {
	model := &Model{Type: MixedModel}
	for d.accept("|") {
		model.Children = append(model.Children, &Model{Type: NameModel, Name: d.name()})
	}
	d.expect(")")
	if len(model.Children) > 0 && d.rest[0].text != "*" || d.rest[0].text == "?" || d.rest[0].text == "+" {
		d.reject()
	}
	return d.quantify(model)
}

// group reads what follows an opening parenthesis.
func (d *declaration) group(depth int) *Model {
	if depth == deepestModel {
		d.p.fail(errNoMemory, d.peek().offset)
	}
	model, separator := &Model{Type: SequenceModel}, ","
	for more := true; more; more = d.accept(separator) {
		if d.accept("(") {
			model.Children = append(model.Children, d.group(depth+1))
		} else {
			model.Children = append(model.Children, d.quantify(&Model{Type: NameModel, Name: d.name()}))
		}
		if len(model.Children) == 1 && d.peek().text == "|" {
			model.Type, separator = ChoiceModel, "|"
		}
	}
	d.expect(")")
	return d.quantify(model)
}

func (d *declaration) quantify(model *Model) *Model {
	if model.Quantifier = slices.Index([]string{"?", "*", "+"}, d.rest[0].text) + 1; model.Quantifier > 0 {
		d.rest = d.rest[1:]
	}
	return model
}

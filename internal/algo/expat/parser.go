package expat

import (
	"maps"
	"strings"
	"unicode/utf8"
)

type phase uint8

const (
	atStart phase = iota // an XML declaration may come
	beforeDoctype
	inSubset
	afterDoctype
	inContent
	inCdata
	afterRoot
)

// A role is what a parser reads.
type role uint8

const (
	document role = iota
	externalContent
	externalSubset
)

// Options may be changed between events.
type Options struct {
	Base         Arg  // passed on with the declarations of entities and notations
	Triplets     bool // qualified names end with their prefix
	KeepEntities bool // references to internal entities in content are reported, not expanded
	ForeignDTD   bool // ask for an external subset even if the document names none
	// Deferral waits for an unfinished token's input to double before scanning it again.
	Deferral bool
	// ParameterEntities says when they are read: 0 never, 1 unless the document is standalone, 2 always.
	ParameterEntities int
}

// A Parser reads one document or external entity.
type Parser struct {
	Options
	client    Client
	role      role
	phase     phase
	dtd       *dtd
	decoder   decoder
	source             // the document, or the innermost open entity
	outer     []source // what encloses source
	event     int      // the offset in the document's text of the current event or error
	position  Position // of the offset counted
	counted   int
	afterCR   bool
	failure   error
	started   bool
	running   bool
	kept      int // bytes of memory, apart from the input
	args      []Arg
	attrs     []Attribute
	open      []element
	detached  int // how many of open have names of their own
	deepest   int
	doctype   externalID
	sections  int // open INCLUDE sections
	separator string
	bindings  map[string]string // nil unless namespaces are processed
	shadowed  []binding
	qualified *[64]string // recent names, by a hash of their local part
}

// New returns a parser. An encoding that is not empty overrides the document's.
func New(client Client, encoding string) *Parser {
	p := &Parser{client: client, dtd: newDTD(), position: Position{Line: 1}}
	p.Deferral, p.decoder.forced = true, encoding
	return p
}

// UseNamespaces makes the parser report a name as its namespace, the separator and its local part.
func (p *Parser) UseNamespaces(separator string) {
	p.separator, p.bindings = separator, map[string]string{"xml": xmlNamespace}
}

// External returns a parser for an external entity, which shares p's declarations.
func (p *Parser) External(client Client, encoding string, isParameter bool) *Parser {
	child := &Parser{Options: p.Options, client: client, role: externalContent, dtd: p.dtd, position: Position{Line: 1}}
	child.decoder.forced, child.separator, child.bindings = encoding, p.separator, maps.Clone(p.bindings)
	if child.ForeignDTD = false; isParameter {
		child.role = externalSubset
	}
	return child
}

// SetEncoding overrides the document's encoding, if parsing has not begun.
func (p *Parser) SetEncoding(name string) {
	if !p.started {
		p.decoder.forced = name
	}
}

// Started reports whether Parse has been called.
func (p *Parser) Started() bool { return p.started }

// Running reports whether a call of Parse is in progress.
func (p *Parser) Running() bool { return p.running }

// Limits returns the bounds on the expansion of entities, or nil if p is an external entity's parser.
func (p *Parser) Limits() *Limits {
	if p.role != document {
		return nil
	}
	return &p.dtd.Limits
}

// Size is about how much memory p holds.
func (p *Parser) Size() int {
	return emptySize + len(p.document().text) + cap(p.decoder.raw) + p.kept
}

// emptySize is about what a new parser takes, with its tables.
const emptySize = 1 << 10

// Failure returns the code that ended the parse, or 0.
func (p *Parser) Failure() Code {
	code, _ := p.failure.(Code)
	if code == errFinished {
		return 0
	}
	return code
}

// The parser unwinds by panicking with one of these.
type (
	stopped    struct{ err error }
	incomplete struct{}
)

func (p *Parser) check(err error) {
	if err != nil {
		panic(stopped{err})
	}
}

// fail ends the parse. The offset counts only outside entities, where errors are put at the reference.
func (p *Parser) fail(code Code, offset int) {
	p.mark(offset)
	panic(stopped{code})
}

func (p *Parser) mark(offset int) {
	if len(p.outer) == 0 {
		p.event = offset
	}
}

func (p *Parser) keep(bytes int) {
	p.check(p.client.Reserve(bytes))
	p.kept += bytes
}

func (p *Parser) document() *source {
	if len(p.outer) > 0 {
		return &p.outer[0]
	}
	return &p.source
}

// Parse reads the next piece of input. The error is a Code, or the client's own.
func (p *Parser) Parse(data []byte, final bool) (err error) {
	if p.failure != nil {
		return p.failure
	}
	p.started, p.running = true, true
	defer func() {
		p.running = false
		switch r := recover().(type) {
		case nil:
		case incomplete:
			p.pos = p.start
			p.mark(p.pos)
		case stopped:
			p.failure, err = r.err, r.err
		default:
			panic(r)
		}
	}()
	p.check(p.client.Reserve(len(p.text) - p.pos + 2*len(data)))
	p.decoder.raw = append(p.decoder.raw, data...)
	if p.role == document {
		p.dtd.direct += int64(len(data))
	} else {
		p.expand(len(data))
		p.dtd.wasRead = true
	}
	if p.Deferral && !final && p.pos == 0 && len(p.decoder.raw) < len(p.text) { // the last scan got nowhere
		return nil
	}
	p.final = final
	p.refill()
	p.run()
	if final {
		p.finish()
		p.failure = errFinished
	}
	return nil
}

func (p *Parser) run() {
	for p.pos < len(p.text) || len(p.outer) > 0 {
		p.check(p.client.Poll())
		p.start = p.pos
		p.mark(p.pos)
		switch {
		case p.pos == len(p.text):
			p.leaveEntity()
		case p.phase == atStart:
			p.begin()
		case p.phase == inContent:
			p.content()
		case p.phase == inCdata:
			p.cdata()
		default:
			p.prolog()
		}
	}
	p.mark(p.pos)
}

func (p *Parser) finish() {
	switch {
	case p.phase == inCdata:
		p.fail(errUnclosedCdataSection, p.pos)
	case p.role == document && p.phase != afterRoot:
		p.fail(errNoElements, p.pos)
	case len(p.open) > 0:
		p.fail(errAsyncEntity, p.pos)
	case p.sections > 0:
		p.fail(errSyntax, p.pos)
	}
}

// emit reports an event, and returns whether the client wanted it.
func (p *Parser) emit(event Event, args ...Arg) bool {
	wanted := p.client.Wants(event)
	if wanted {
		p.ask(event, args...)
	}
	return wanted
}

func (p *Parser) ask(event Event, args ...Arg) bool {
	p.args = append(p.args[:0], args...)
	accepted, err := p.client.Handle(event, p.args)
	p.check(err)
	return accepted
}

// report is emit, with the current token as a Default event to fall back on.
func (p *Parser) report(event Event, args ...Arg) {
	if !p.emit(event, args...) {
		p.pass()
	}
}

func (p *Parser) pass() { p.emit(Default, textArg(p.text[p.start:p.pos])) }

// A Position is a place in the input. Lines count from 1, and the others from 0.
type Position struct{ Line, Column, Byte int }

// Position returns the place of the current event, or of the error.
func (p *Parser) Position() Position {
	if p.event <= p.counted {
		return p.position
	}
	passed := p.document().text[p.counted:p.event]
	breaks := strings.Count(passed, "\n")
	if returns := strings.Count(passed, "\r"); returns > 0 {
		breaks += returns - strings.Count(passed, "\r\n")
	}
	lastLine := passed
	if breaks > 0 {
		lastLine, p.position.Column = passed[strings.LastIndexAny(passed, "\r\n")+1:], 0
	}
	if p.afterCR && passed[0] == '\n' {
		breaks--
	}
	p.position.Line += breaks
	p.position.Column += utf8.RuneCountInString(lastLine)
	p.afterCR = passed[len(passed)-1] == '\r'
	p.position.Byte += p.decoder.encodedSize(passed)
	p.counted = p.event
	return p.position
}

// Context returns the input from the current event on, as UTF-8.
func (p *Parser) Context() string { return strings.Clone(p.document().text[p.event:]) }

// refill drops the text that has been parsed, and decodes what input there is.
func (p *Parser) refill() {
	p.event = p.pos
	p.Position()
	p.detachNames()
	p.text = p.text[p.pos:] + p.decode()
	p.pos, p.start, p.event, p.counted = 0, 0, 0, 0
}

// CanClone reports whether the parser is a document's, and either has had no input or will take no more.
func (p *Parser) CanClone() bool { return p.role == document && (!p.started || p.failure != nil) }

// Clone returns a parser in the same state for another client, if CanClone. It only reads p.
// If that was stopped by its client's error, the clone has the error that translate gives for it.
func (p *Parser) Clone(client Client, translate func(error) error) *Parser {
	clone := New(client, p.decoder.forced)
	clone.Options, clone.dtd.Limits = p.Options, p.dtd.Limits
	if p.bindings != nil {
		clone.UseNamespaces(p.separator)
	}
	if p.started {
		clone.started, clone.failure, clone.position = true, translate(p.failure), new(*p).Position()
	}
	return clone
}

package elementtree

import (
	"fmt"
	"slices"

	"github.com/subpy/subpy/internal/algo/expat"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/pyexpat"
)

const readSize = 64 << 10

//py:type xml.etree.ElementTree.XMLParser subclassable
//py:doc Parses a document as it arrives, and tells a target, by default a TreeBuilder, what it holds.
type parser struct {
	object.Header
	pyexpat.Feeder
	entities *object.Dict `py:"entity"`
	target   object.Value `py:"target"`
	builder  *builder     // the target, if it is a plain TreeBuilder, which is then called directly
	methods  *methods     // those of any other target
	reports  *reports     // nil unless events are pulled
	name     []byte       // room to spell a qualified name
}

// methods are the target's. Those that it lacks are null.
type methods struct {
	byEvent [expat.EventCount]object.Value
	close   object.Value
}

// reports are the events that XMLPullParser has asked for.
type reports struct {
	labels  [expat.EventCount]object.Value
	enqueue object.Value
}

type eventName struct {
	event         expat.Event
	method, label string
}

var eventNames = [...]eventName{
	{expat.StartNamespaceDecl, "start_ns", "start-ns"},
	{expat.EndNamespaceDecl, "end_ns", "end-ns"},
	{expat.StartElement, "start", "start"},
	{expat.CharacterData, "data", ""},
	{expat.EndElement, "end", "end"},
	{expat.Comment, "comment", "comment"},
	{expat.ProcessingInstruction, "pi", "pi"},
	{expat.StartDoctypeDecl, "doctype", ""},
}

//py:new XMLParser(*args, **kwargs)
func newParser(t *object.Thread, cls *object.Type, _ object.Args) *parser {
	return object.New[parser](t, cls)
}

func methodsOf(t *object.Thread, target object.Value) (m *methods, err error) {
	defer t.Release(t.Hold())
	m = new(methods)
	t.Charge(object.SizeOf(m))
	for _, name := range eventNames {
		if m.byEvent[name.event], err = t.LookupAttr(target, t.InternText(name.method)); err != nil {
			return nil, err
		}
		t.Hold(m.byEvent[name.event])
	}
	m.close, err = t.LookupAttr(target, names.close)
	return m, err
}

//py:init XMLParser(*, target=None, encoding=None)
func (p *parser) init(t *object.Thread, target object.Value, encoding string) (err error) {
	var direct *builder
	var indirect *methods
	if target.IsNone() {
		target = newBuilder(t, builderType, object.Args{}).Value()
	}
	if target.Is(builderType) {
		direct = object.Unchecked[builder](target)
	} else if indirect, err = methodsOf(t, target); err != nil {
		return err
	}
	if p.XML != nil && p.XML.Running() {
		return errRunning(t)
	}
	p.target, p.builder, p.methods, p.reports, p.entities = target, direct, indirect, nil, t.NewDict()
	p.XML = expat.New(p, encoding)
	p.XML.UseNamespaces("}")
	t.Charge(p.XML.Size())
	return nil
}

//py:getter version
func (*parser) version() string { return "Expat " + pyexpat.Version }

func errRunning(t *object.Thread) error {
	return t.Errorf(object.RuntimeError, "cannot use an XMLParser from within its own target")
}

func (p *parser) checkReady(t *object.Thread) error {
	switch {
	case p.XML == nil:
		return t.ValueErrorf("XMLParser.__init__() wasn't called")
	case p.XML.Running():
		return errRunning(t)
	}
	return nil
}

func (p *parser) raise(t *object.Thread, code expat.Code, message string) error {
	at := p.XML.Position()
	e, err := t.Instantiate(parseError.Value(), t.Text(fmt.Sprintf("%s: line %d, column %d", message, at.Line, at.Column)))
	if err != nil {
		return err
	}
	t.SetOwnAttr(e.Value(), names.code, object.Int(code))
	t.SetOwnAttr(e.Value(), names.position, t.Pack(object.Int(at.Line), object.Int(at.Column)))
	return t.Raise(e)
}

func (p *parser) parse(t *object.Thread, data []byte, final bool) error {
	if err := p.checkReady(t); err != nil {
		return err
	}
	err := p.Feed(t, data, final)
	if code, ok := err.(expat.Code); ok {
		return p.raise(t, code, code.Error())
	}
	return err
}

//py:method feed(data, /)
//py:doc Parse the next piece of the document.
func (p *parser) feed(t *object.Thread, input object.Value) error {
	if err := p.checkReady(t); err != nil {
		return err
	}
	data, err := p.Input(t, input)
	if err != nil {
		return err
	}
	return p.parse(t, data, false)
}

//py:method flush()
//py:doc Parse all that has been fed, even where the parser would wait for more.
func (p *parser) flush(t *object.Thread) error {
	if err := p.checkReady(t); err != nil {
		return err
	}
	p.XML.Deferral = false
	defer func() { p.XML.Deferral = true }()
	return p.parse(t, nil, false)
}

//py:method close()
//py:doc End the document, and return what the target's close returns.
func (p *parser) close(t *object.Thread) (object.Value, error) {
	switch err := p.parse(t, nil, true); {
	case err != nil:
		return object.Null, err
	case p.builder != nil:
		return p.builder.close(), nil
	case p.methods.close.IsNull():
		return object.None, nil
	}
	return t.Call(p.methods.close)
}

//py:method _parse_whole(file, /)
func (p *parser) parseWhole(t *object.Thread, file object.Value) (object.Value, error) {
	if err := p.checkReady(t); err != nil {
		return object.Null, err
	}
	mark := t.Hold(object.None)
	defer t.Release(mark)
	for {
		piece, err := t.CallMethod(file, names.read, object.Int(readSize))
		if err != nil {
			return object.Null, err
		}
		t.Rehold(mark, piece)
		more, err := t.Truth(piece)
		if err == nil && !more {
			return p.close(t)
		}
		if err == nil {
			err = p.feed(t, piece)
		}
		if err != nil {
			return object.Null, err
		}
	}
}

//py:method _setevents(events_queue, events_to_report=None, /)
func (p *parser) setEvents(t *object.Thread, queue, labels object.Value) (err error) {
	if err := p.checkReady(t); err != nil {
		return err
	}
	if p.builder == nil {
		return t.TypeErrorf("event handling only supported for ElementTree.TreeBuilder targets")
	}
	r := new(reports)
	if r.enqueue, err = t.GetAttr(queue, names.append); err != nil {
		return err
	}
	defer t.Release(t.Hold(r.enqueue))
	if labels.IsNone() {
		labels = t.Pack(names.end.Value())
	}
	items, err := itemsOf(t, labels, "events must be a sequence")
	if err != nil {
		return err
	}
	for _, label := range items {
		text, ok := textOf(label)
		if !ok {
			return t.ValueErrorf("invalid events sequence")
		}
		i := slices.IndexFunc(eventNames[:], func(name eventName) bool { return name.label == text })
		if i < 0 || text == "" {
			return t.ValueErrorf("unknown event %s", label)
		}
		r.labels[eventNames[i].event] = label
	}
	t.Charge(object.SizeOf(r))
	p.reports = r
	return nil
}

func (p *parser) relinkMore(c *object.Copier) { p.CopyFor(c, p) }

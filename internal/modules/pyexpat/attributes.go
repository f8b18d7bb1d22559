package pyexpat

import (
	"math"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/expat"
	"github.com/subpy/subpy/internal/engine/object"
)

// expandingDefault is the other name of the handler of expat.Default.
const expandingDefault = "DefaultHandlerExpand"

var eventNames = [expat.EventCount]string{
	expat.StartElement: "StartElement", expat.EndElement: "EndElement", expat.ProcessingInstruction: "ProcessingInstruction",
	expat.CharacterData: "CharacterData", expat.UnparsedEntityDecl: "UnparsedEntityDecl", expat.NotationDecl: "NotationDecl",
	expat.StartNamespaceDecl: "StartNamespaceDecl", expat.EndNamespaceDecl: "EndNamespaceDecl", expat.Comment: "Comment",
	expat.StartCdataSection: "StartCdataSection", expat.EndCdataSection: "EndCdataSection", expat.Default: "Default",
	expat.NotStandalone: "NotStandalone", expat.ExternalEntityRef: "ExternalEntityRef", expat.StartDoctypeDecl: "StartDoctypeDecl",
	expat.EndDoctypeDecl: "EndDoctypeDecl", expat.EntityDecl: "EntityDecl", expat.XMLDecl: "XmlDecl",
	expat.ElementDecl: "ElementDecl", expat.AttlistDecl: "AttlistDecl", expat.SkippedEntity: "SkippedEntity",
}

// eventOf returns the event whose handler an attribute is.
func eventOf(attribute string) (expat.Event, bool) {
	if attribute == expandingDefault {
		return expat.Default, true
	}
	name, ok := strings.CutSuffix(attribute, "Handler")
	i := slices.Index(eventNames[:], name)
	return expat.Event(i), ok && i >= 0
}

func (p *parser) flag(attribute string) *bool {
	switch attribute {
	case "buffer_text":
		return &p.buffering
	case "ordered_attributes":
		return &p.ordered
	case "specified_attributes":
		return &p.specifiedOnly
	case "namespace_prefixes":
		return &p.XML.Triplets
	}
	return nil
}

//py:slot GetAttr
func (p *parser) getAttr(t *object.Thread, name *object.Str) (object.Value, error) {
	if flag := p.flag(name.Text()); flag != nil {
		return object.Bool(*flag), nil
	}
	if event, ok := eventOf(name.Text()); ok {
		return p.handlers[event].Or(object.None), nil
	}
	return t.GenericGetAttr(p.Value(), name)
}

//py:slot SetAttr
func (p *parser) setAttr(t *object.Thread, name *object.Str, value object.Value) (err error) {
	flag := p.flag(name.Text())
	event, isHandler := eventOf(name.Text())
	switch {
	case flag == nil && !isHandler:
		return t.GenericSetAttr(p.Value(), name, value)
	case value.IsNull():
		return t.Errorf(object.RuntimeError, "Cannot delete attribute")
	case flag != nil:
		if *flag, err = t.Truth(value); err == nil && !p.buffering {
			err = p.flush(t)
		}
		return err
	case event == expat.CharacterData:
		err = p.flush(t)
	case event == expat.Default:
		p.XML.KeepEntities = name.Text() != expandingDefault
	}
	p.handlers[event] = value
	return err
}

//py:method __dir__()
func (p *parser) dir(t *object.Thread) (*object.List, error) {
	all, err := t.Dir(parserType.Value())
	if err != nil {
		return nil, err
	}
	for _, name := range eventNames {
		all.Append(t, t.Text(name+"Handler"))
	}
	for _, name := range []string{expandingDefault, "buffer_text", "ordered_attributes", "specified_attributes", "namespace_prefixes"} {
		all.Append(t, t.Text(name))
	}
	return all, nil
}

//py:getter buffer_size
func (p *parser) getBufferSize() int { return p.bufferSize }

//py:setter buffer_size
func (p *parser) setBufferSize(t *object.Thread, v object.Value) error {
	switch {
	case v.IsNull():
		return t.Errorf(object.RuntimeError, "Cannot delete attribute")
	case !v.IsInt():
		return t.TypeErrorf("buffer_size must be an integer")
	}
	size, err := t.ToInt(v)
	switch {
	case err != nil || size == p.bufferSize:
		return err
	case size <= 0:
		return t.ValueErrorf("buffer_size must be greater than zero")
	case size > math.MaxInt32:
		return t.ValueErrorf("buffer_size must not be greater than %d", math.MaxInt32)
	}
	p.bufferSize = size
	return p.flush(t)
}

//py:getter buffer_used
func (p *parser) bufferUsed() int { return len(p.pending) }

//py:getter ErrorCode
func (p *parser) errorCode() int { return int(p.XML.Failure()) }

//py:getter CurrentLineNumber
//py:getter ErrorLineNumber
func (p *parser) line() int { return p.XML.Position().Line }

//py:getter CurrentColumnNumber
//py:getter ErrorColumnNumber
func (p *parser) column() int { return p.XML.Position().Column }

//py:getter CurrentByteIndex
//py:getter ErrorByteIndex
func (p *parser) byteIndex() int {
	if !p.XML.Started() {
		return -1
	}
	return p.XML.Position().Byte
}

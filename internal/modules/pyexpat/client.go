package pyexpat

import (
	"github.com/subpy/subpy/internal/algo/expat"
	"github.com/subpy/subpy/internal/engine/object"
)

// client passes a parser's events to its handlers.
type client struct{ *parser }

func (c client) Wants(event expat.Event) bool { return !c.handlers[event].IsAbsent() }

func (c client) Handle(event expat.Event, args []expat.Arg) (accepted bool, err error) {
	t := c.Thread
	buffered := event == expat.CharacterData && c.buffering
	if !buffered || len(c.pending)+len(args[0].Text) > c.bufferSize {
		if err := c.flush(t); err != nil {
			return false, err
		}
	}
	if !c.Wants(event) { // the flush may have removed the handler
		return true, nil
	}
	if buffered && len(args[0].Text) <= c.bufferSize {
		if c.pending, err = object.Grow(t, c.pending, len(args[0].Text)); err == nil {
			c.pending = append(c.pending, args[0].Text...)
		}
		return true, err
	}
	values := make([]object.Value, len(args))
	for i := range args {
		values[i] = c.valueOf(t, &args[i])
	}
	result, err := t.Call(c.handlers[event], values...)
	if err != nil || event != expat.NotStandalone && event != expat.ExternalEntityRef {
		return true, err
	}
	n, err := t.ToInt(result)
	return n != 0, err
}

// flush delivers the character data that was held back.
func (p *parser) flush(t *object.Thread) error {
	text, handler := p.pending, p.handlers[expat.CharacterData]
	if p.pending = text[:0]; len(text) == 0 || handler.IsAbsent() {
		return nil
	}
	_, err := t.Call(handler, t.Text(string(text)))
	return err
}

func (p *parser) name(t *object.Thread, text string) *object.Str {
	s := t.NewStr(text)
	if p.intern != nil {
		if known := p.intern.GetStr(s); known.IsNull() {
			p.intern.SetStr(t, s, s.Value())
		} else if known, ok := object.AsStr(known); ok {
			return known
		}
	}
	return s
}

func (p *parser) valueOf(t *object.Thread, arg *expat.Arg) object.Value {
	switch arg.Kind {
	case expat.Text:
		return t.NewStr(arg.Text).Value()
	case expat.Name:
		return p.name(t, arg.Text).Value()
	case expat.Number:
		return object.Int(arg.Number)
	case expat.Attributes:
		if p.specifiedOnly {
			return p.attributes(t, arg.Attributes[:arg.Number])
		}
		return p.attributes(t, arg.Attributes)
	case expat.Content:
		return modelOf(t, arg.Model)
	}
	return object.None
}

func (p *parser) attributes(t *object.Thread, all []expat.Attribute) object.Value {
	if p.ordered {
		items := make([]object.Value, 0, 2*len(all))
		for _, a := range all {
			items = append(items, p.name(t, a.Name).Value(), t.NewStr(a.Value).Value())
		}
		return t.NewList(items).Value()
	}
	d := t.NewDictSized(len(all))
	for _, a := range all {
		d.SetStr(t, p.name(t, a.Name), t.NewStr(a.Value).Value())
	}
	return d.Value()
}

// modelOf recurses no deeper than the parser allows a model to be.
func modelOf(t *object.Thread, m *expat.Model) object.Value {
	name, children := object.None, make([]object.Value, len(m.Children))
	if m.Name != "" {
		name = t.Text(m.Name)
	}
	for i, child := range m.Children {
		children[i] = modelOf(t, child)
	}
	return t.Pack(object.Int(m.Type), object.Int(m.Quantifier), name, t.Pack(children...))
}

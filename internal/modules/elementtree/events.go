package elementtree

import (
	"fmt"
	"strings"

	"github.com/subpy/subpy/internal/algo/expat"
	"github.com/subpy/subpy/internal/engine/object"
)

// Wants is part of [expat.Client].
func (p *parser) Wants(event expat.Event) bool {
	switch {
	case event == expat.SkippedEntity, event == expat.ExternalEntityRef, event == expat.StartDoctypeDecl:
		return true
	case p.builder == nil:
		return !p.methods.byEvent[event].IsNull()
	case event == expat.StartElement, event == expat.EndElement, event == expat.CharacterData,
		event == expat.Comment && p.builder.insertComments,
		event == expat.ProcessingInstruction && p.builder.insertInstructions:
		return true
	}
	return p.isReported(event)
}

func (p *parser) isReported(event expat.Event) bool {
	return p.reports != nil && !p.reports.labels[event].IsNull()
}

// Handle is part of [expat.Client].
func (p *parser) Handle(event expat.Event, args []expat.Arg) (accepted bool, err error) {
	t := p.Thread
	switch {
	case event == expat.CharacterData && p.builder != nil:
		err = p.builder.addText(t, args[0].Text)
	case event == expat.SkippedEntity, event == expat.ExternalEntityRef:
		err = p.entity(t, args[0].Text)
	case event == expat.StartDoctypeDecl:
		err = p.doctype(t, args)
	case p.builder != nil:
		err = p.build(t, event, args)
	default:
		err = p.call(t, event, args)
	}
	return true, err
}

// qualified spells a name as {namespace}local.
func (p *parser) qualified(t *object.Thread, name string) *object.Str {
	if strings.IndexByte(name, '}') >= 0 {
		p.name = append(append(p.name[:0], '{'), name...)
		name = object.ViewString(p.name)
	}
	return stateKey.Get(t).share(t, name)
}

// attributes returns nil if there are none.
func (p *parser) attributes(t *object.Thread, all []expat.Attribute) *object.Dict {
	if len(all) == 0 {
		return nil
	}
	d := t.NewDictSized(len(all))
	for _, a := range all {
		d.SetStr(t, p.qualified(t, a.Name), t.Text(a.Value))
	}
	return d
}

// build passes an event to the builder, and queues the result if that was asked for.
func (p *parser) build(t *object.Thread, event expat.Event, args []expat.Arg) (err error) {
	result := object.None
	switch event {
	case expat.StartElement:
		// First, since it may run Python code, while nothing holds the tag and the attributes.
		if err := p.builder.flush(t); err != nil {
			return err
		}
		result, err = p.builder.start(t, p.qualified(t, args[0].Text).Value(), p.attributes(t, args[1].Attributes))
	case expat.EndElement:
		result, err = p.builder.end(t, object.None)
	case expat.Comment:
		result, err = p.builder.comment(t, t.Text(args[0].Text))
	case expat.ProcessingInstruction:
		result, err = p.builder.instruction(t, t.Text(args[0].Text), t.Text(args[1].Text))
	case expat.StartNamespaceDecl:
		result = t.Pack(t.Text(args[0].Text), t.Text(args[1].Text))
	}
	if err == nil && p.isReported(event) {
		_, err = t.Call(p.reports.enqueue, t.Pack(p.reports.labels[event], result))
	}
	return err
}

// call passes an event to the target's method.
func (p *parser) call(t *object.Thread, event expat.Event, args []expat.Arg) (err error) {
	switch method := p.methods.byEvent[event]; event {
	case expat.StartElement:
		_, err = t.Call(method, p.qualified(t, args[0].Text).Value(), orEmpty(t, p.attributes(t, args[1].Attributes)))
	case expat.EndElement:
		_, err = t.Call(method, p.qualified(t, args[0].Text).Value())
	case expat.ProcessingInstruction, expat.StartNamespaceDecl:
		_, err = t.Call(method, t.Text(args[0].Text), t.Text(args[1].Text))
	default:
		_, err = t.Call(method, t.Text(args[0].Text))
	}
	return err
}

// entity supplies the text of an entity that the document does not define itself.
func (p *parser) entity(t *object.Thread, name string) error {
	text, err := p.entities.Get(t, t.Text(name))
	switch {
	case err != nil:
	case text.IsNull():
		err = p.raise(t, expat.ErrUndefinedEntity, fmt.Sprintf("undefined entity %.100s", "&"+name+";"))
	case p.builder != nil:
		err = p.builder.data(t, text)
	case p.Wants(expat.CharacterData):
		_, err = t.Call(p.methods.byEvent[expat.CharacterData], text)
	}
	return err
}

func (p *parser) doctype(t *object.Thread, args []expat.Arg) error {
	if p.builder == nil && !p.methods.byEvent[expat.StartDoctypeDecl].IsNull() {
		optional := func(arg expat.Arg) object.Value {
			if arg.Kind == expat.Absent {
				return object.None
			}
			return t.Text(arg.Text)
		}
		name, system, public := args[0], args[1], args[2]
		_, err := t.Call(p.methods.byEvent[expat.StartDoctypeDecl], t.Text(name.Text), optional(public), optional(system))
		return err
	}
	own, err := t.LookupAttr(p.Value(), names.doctype)
	if err != nil || own.IsNull() {
		return err
	}
	return t.Warn(object.RuntimeWarning, "The doctype() method of XMLParser is ignored.  Define doctype() method on the TreeBuilder target.")
}

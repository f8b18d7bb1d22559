package elementtree

import "github.com/subpy/subpy/internal/engine/object"

//py:type xml.etree.ElementTree.Element subclassable weakref
//py:doc An XML element: a tag, attributes, text, children, and the text that follows it.
type element struct {
	object.Header
	tag, text, tail object.Value // null reads as None
	attributes      *object.Dict // nil until there is one, or the dict is asked for
	children        []*element
}

func makeElement(t *object.Thread, tag object.Value, attributes *object.Dict) *element {
	e := object.New[element](t, elementType)
	e.tag, e.attributes = tag, attributes
	return e
}

//py:new Element(*args, **kwargs)
func newElement(t *object.Thread, cls *object.Type, _ object.Args) *element {
	return object.New[element](t, cls)
}

func toAttributes(t *object.Thread, v object.Value) (*object.Dict, error) {
	d, ok := object.AsDict(v)
	if !ok {
		return nil, t.TypeErrorf("attrib must be dict, not %s", v.TypeName())
	}
	return d, nil
}

// joinAttributes returns a dict that nothing else has, or nil, from a constructor's arguments.
func joinAttributes(t *object.Thread, given, extra *object.Dict) (_ *object.Dict, err error) {
	if given == nil && extra != nil {
		if v := extra.PopStr(names.attrib); !v.IsNull() {
			if given, err = toAttributes(t, v); err != nil {
				return nil, err
			}
		}
	}
	if given == nil || given.Len() == 0 {
		return extra, nil
	}
	all := given.Copy(t)
	if extra != nil {
		defer t.Release(t.Hold(all.Value()))
		err = all.Update(t, extra.Value())
	}
	return all, err
}

//py:init Element(tag, attrib=?, /, **extra)
func (e *element) init(t *object.Thread, tag object.Value, given, extra *object.Dict) error {
	attributes, err := joinAttributes(t, given, extra)
	if err != nil {
		return err
	}
	if e.tag, e.text, e.tail = tag, object.Null, object.Null; attributes != nil {
		e.attributes = attributes
	}
	return nil
}

//py:function SubElement(parent, tag, attrib=?, /, **extra)
//py:doc Make an element, append it to parent, and return it.
func subElement(t *object.Thread, parent *element, tag object.Value, given, extra *object.Dict) (*element, error) {
	attributes, err := joinAttributes(t, given, extra)
	if err != nil {
		return nil, err
	}
	child := makeElement(t, tag, attributes)
	return child, parent.append(t, child)
}

//py:method makeelement(tag, attrib, /)
//py:doc Return a new element, with a copy of attrib.
func (*element) makeAnother(t *object.Thread, tag object.Value, attributes *object.Dict) *element {
	return makeElement(t, tag, attributes.Copy(t))
}

func errUndeletable(t *object.Thread) error {
	return t.Errorf(object.AttributeError, "can't delete element attribute")
}

func assign(t *object.Thread, field *object.Value, v object.Value) error {
	if v.IsNull() {
		return errUndeletable(t)
	}
	*field = v
	return nil
}

//py:getter tag
func (e *element) getTag() object.Value { return e.tag.Or(object.None) }

//py:setter tag
func (e *element) setTag(t *object.Thread, v object.Value) error { return assign(t, &e.tag, v) }

//py:getter text
func (e *element) getText() object.Value { return e.text.Or(object.None) }

//py:setter text
func (e *element) setText(t *object.Thread, v object.Value) error { return assign(t, &e.text, v) }

//py:getter tail
func (e *element) getTail() object.Value { return e.tail.Or(object.None) }

//py:setter tail
func (e *element) setTail(t *object.Thread, v object.Value) error { return assign(t, &e.tail, v) }

//py:getter attrib
func (e *element) getAttributes(t *object.Thread) *object.Dict {
	if e.attributes == nil {
		e.attributes = t.NewDict()
	}
	return e.attributes
}

//py:setter attrib
func (e *element) setAttributes(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return errUndeletable(t)
	}
	attributes, err := toAttributes(t, v)
	if err == nil {
		e.attributes = attributes
	}
	return err
}

//py:method get(key, default=None)
//py:doc Return the value of an attribute, or default.
func (e *element) get(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	if e.attributes == nil {
		return fallback, nil
	}
	mark := t.Hold(e.attributes.Value()) // the key's methods may replace it
	value, err := e.attributes.Get(t, key)
	t.Release(mark)
	return value.Or(fallback), err
}

//py:method set(key, value, /)
//py:doc Set an attribute.
func (e *element) set(t *object.Thread, key, value object.Value) error {
	attributes := e.getAttributes(t)
	defer t.Release(t.Hold(attributes.Value()))
	return attributes.Set(t, key, value)
}

func (e *element) listAttributes(t *object.Thread, part object.DictPart) *object.List {
	if e.attributes == nil {
		return t.NewList(nil)
	}
	list, i := t.MakeList(e.attributes.Len()), 0
	for key, value := range e.attributes.All() {
		list.Items[i] = part.Of(t, key, value)
		i++
	}
	return list
}

//py:method keys()
//py:doc Return a list of the attributes' names.
func (e *element) keys(t *object.Thread) *object.List { return e.listAttributes(t, object.DictKeys) }

//py:method items()
//py:doc Return a list of the attributes, as pairs of name and value.
func (e *element) items(t *object.Thread) *object.List { return e.listAttributes(t, object.DictItems) }

//py:method clear()
//py:doc Remove the children, attributes, text and tail.
func (e *element) clear() {
	e.text, e.tail, e.attributes, e.children = object.Null, object.Null, nil, nil
}

//py:slot Bool
func (e *element) hasChildren(t *object.Thread) (bool, error) {
	err := t.Warn(object.DeprecationWarning, "Testing an element's truth value will always return True in future versions.  "+
		"Use specific 'len(elem)' or 'elem is not None' test instead.")
	return len(e.children) > 0, err
}

//py:slot Repr
func (e *element) repr(t *object.Thread) (object.Value, error) {
	if !t.EnterRepr(e.Value()) {
		return object.Null, t.Errorf(object.RuntimeError, "reentrant call inside %s.__repr__", e.Value().TypeName())
	}
	defer t.LeaveRepr()
	text, err := t.Sprintf("<Element %s at %#x>", e.getTag(), t.Address(e.Value()))
	return t.Text(text), err
}

package elementtree

import "github.com/subpy/subpy/internal/engine/object"

//py:method __copy__()
func (e *element) shallowCopy(t *object.Thread) (*element, error) {
	twin := makeElement(t, e.tag, nil)
	if e.attributes != nil && e.attributes.Len() > 0 {
		twin.attributes = e.attributes
	}
	twin.text, twin.tail = e.text, e.tail
	return twin, twin.replace(t, 0, 0, e.children...)
}

// A copier copies a tree of any depth without recursing.
type copier struct {
	t          *object.Thread
	memo       *object.Dict
	unfinished *object.List // copies whose parts are still those of the original
}

//py:method __deepcopy__(memo, /)
func (e *element) deepCopy(t *object.Thread, memo *object.Dict) (*element, error) {
	c := copier{t, memo, t.NewList(nil)}
	defer t.Release(t.Hold(c.unfinished.Value()))
	root, err := c.begin(e)
	for i := 0; err == nil && i < len(c.unfinished.Items); i++ {
		if twin, ok := asElement(c.unfinished.Items[i]); ok {
			err = c.finish(twin)
		}
	}
	return root, err
}

func (c copier) begin(e *element) (*element, error) {
	twin, err := e.shallowCopy(c.t)
	if err == nil {
		err = c.unfinished.Push(c.t, twin.Value())
	}
	if err == nil {
		err = c.memo.Set(c.t, c.t.ID(e.Value()), twin.Value())
	}
	return twin, err
}

func (c copier) finish(twin *element) error {
	for _, field := range []*object.Value{&twin.tag, &twin.text, &twin.tail} {
		v, err := c.copyOf(*field)
		if err != nil {
			return err
		}
		*field = v
	}
	if twin.attributes != nil {
		v, err := c.copyOf(twin.attributes.Value())
		if err == nil {
			err = twin.setAttributes(c.t, v)
		}
		if err != nil {
			return err
		}
	}
	for i := 0; i < len(twin.children); i++ {
		v, err := c.copyOf(twin.children[i].Value())
		if err == nil {
			err = twin.setItem(c.t, object.Int(i), v)
		}
		if err != nil {
			return err
		}
	}
	return c.t.Poll()
}

// copyOf is copy.deepcopy, which it calls for all but what a parser makes.
func (c copier) copyOf(v object.Value) (object.Value, error) {
	if v.IsAbsent() || v.Is(object.StrType) {
		return v, nil
	}
	defer c.t.Release(c.t.Hold(v))
	known, err := c.memo.Get(c.t, c.t.ID(v))
	switch {
	case err != nil || !known.IsNull():
		return known, err
	case v.Is(elementType):
		twin, err := c.begin(object.Unchecked[element](v))
		return twin.Value(), err
	case v.Is(object.DictType) && holdsOnlyText(object.Unchecked[object.Dict](v)):
		twin := object.Unchecked[object.Dict](v).Copy(c.t).Value()
		c.t.Hold(twin)
		return twin, c.memo.Set(c.t, c.t.ID(v), twin)
	}
	return c.t.CallImported("copy", names.deepcopy, v, c.memo.Value())
}

func holdsOnlyText(d *object.Dict) bool {
	for key, value := range d.All() {
		if !key.Is(object.StrType) || !value.Is(object.StrType) {
			return false
		}
	}
	return true
}

// getState returns what the library's own Element has in its __dict__, so that each loads the other's pickles.
//
//py:method __getstate__()
func (e *element) getState(t *object.Thread) (*object.Dict, error) {
	children, err := e.listChildren(t, object.Span{Step: 1, Count: len(e.children)})
	if err != nil {
		return nil, err
	}
	state := t.NewDictSized(5)
	state.SetStr(t, names.tag, e.getTag())
	state.SetStr(t, names._children, children.Value())
	state.SetStr(t, names.attrib, orEmpty(t, e.attributes))
	state.SetStr(t, names.text, e.getText())
	state.SetStr(t, names.tail, e.getTail())
	return state, nil
}

//py:method __setstate__(state, /)
func (e *element) setState(t *object.Thread, v object.Value) error {
	if !v.Is(object.DictType) {
		return t.TypeErrorf("Don't know how to unpickle \"%s\" as an Element", v)
	}
	rest := object.Unchecked[object.Dict](v).Copy(t)
	tag, text, tail := rest.PopStr(names.tag), rest.PopStr(names.text), rest.PopStr(names.tail)
	attributes, children := rest.PopStr(names.attrib), rest.PopStr(names._children)
	list, isList := object.AsList(children.Or(object.None))
	switch {
	case rest.Len() > 0:
		key, _ := rest.PopEnd(false)
		return t.TypeErrorf("this function got an unexpected keyword argument %s", key)
	case tag.IsNull():
		return t.TypeErrorf("tag may not be NULL")
	case isList:
		all, err := toChildren(t, list.Items)
		if err != nil {
			return err
		}
		e.children, e.attributes = all, nil
	case !children.IsNull():
		return t.TypeErrorf("'_children' is not a list")
	}
	if e.tag, e.text, e.tail = tag, text, tail; attributes.IsNull() {
		return nil
	}
	return e.setAttributes(t, attributes)
}

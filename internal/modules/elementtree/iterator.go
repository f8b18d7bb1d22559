package elementtree

import "github.com/subpy/subpy/internal/engine/object"

// An iterator goes through a tree in document order, and sees the changes that are made ahead of it.
//
//py:type _elementtree._element_iterator iterator
type iterator struct {
	object.Header
	root      *element     // until it has been entered
	path      []place      // from the root to the element last entered
	tag       object.Value // null for any
	wantsText bool
}

// A place is an element and the index of its next child.
type place struct {
	element *element
	next    int
}

//py:method iter(tag=None)
//py:doc Return an iterator over this element and all below it, or over those that have a tag.
func (e *element) iter(t *object.Thread, tag object.Value) *iterator {
	if text, _ := textOf(tag); text == "*" || tag.IsNone() {
		tag = object.Null
	}
	return &iterator{Header: t.Header(iteratorType), root: e, tag: tag}
}

//py:method itertext()
//py:doc Return an iterator over the text inside this element.
func (e *element) iterText(t *object.Thread) *iterator {
	return &iterator{Header: t.Header(iteratorType), root: e, wantsText: true}
}

// step enters or leaves one element. It returns nil when only the root is left to leave.
func (it *iterator) step(t *object.Thread) (e *element, entered bool, err error) {
	last := len(it.path) - 1
	if last >= 0 {
		e = it.path[last].advance(it.tag)
	} else {
		e, it.root = it.root, nil
	}
	switch {
	case e != nil:
		return e, true, it.enter(t, e)
	case last > 0:
		e, it.path[last] = it.path[last].element, place{}
		it.path = it.path[:last]
	default:
		it.path = nil
	}
	return e, false, nil
}

func (it *iterator) enter(t *object.Thread, e *element) (err error) {
	if len(it.path) == cap(it.path) {
		if it.path, err = object.Grow(t, it.path, usualDepth); err != nil {
			return err
		}
	}
	it.path = append(it.path, place{element: e})
	return nil
}

// advance returns the next child, or nil. Given a tag, it passes over the leaves that plainly have another.
func (p *place) advance(tag object.Value) *element {
	for children := p.element.children; p.next < len(children); {
		child := children[p.next]
		if p.next++; tag.IsNull() || len(child.children) > 0 {
			return child
		}
		if same, known := child.hasPlainTag(tag); same || !known {
			return child
		}
	}
	return nil
}

//py:slot Next
func (it *iterator) next(t *object.Thread) (object.Value, error) {
	for {
		if err := t.Poll(); err != nil {
			return object.Null, err
		}
		e, entered, err := it.step(t)
		if e == nil || err != nil {
			return object.Null, err
		}
		item, wanted := e.Value(), entered
		switch {
		case it.wantsText:
			item, wanted, err = textAt(t, e, entered)
		case entered && !it.tag.IsNull():
			wanted, err = e.hasTag(t, it.tag)
		}
		if err != nil || wanted {
			return item, err
		}
	}
}

// textAt returns the text that comes on entering or leaving e, and whether there is any.
// That of a comment or a processing instruction, whose tag is a function, does not count.
func textAt(t *object.Thread, e *element, entered bool) (text object.Value, ok bool, err error) {
	if !entered {
		text = e.tail
	} else if e.tag.IsAbsent() || e.tag.IsA(object.StrType) {
		text = e.text
	}
	if text.IsAbsent() {
		return text, false, nil
	}
	mark := t.Hold(text)
	ok, err = t.Truth(text)
	t.Release(mark)
	return text, ok, err
}

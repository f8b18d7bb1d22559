package elementtree

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

// pathModule evaluates every path that is more than a tag.
const pathModule = "xml.etree.ElementPath"

func textOf(v object.Value) (string, bool) {
	if s, ok := object.AsStr(v); ok {
		return s.Text(), true
	}
	if b, ok := object.AsBytes(v); ok {
		return b.Data(), true
	}
	return "", false
}

// isTag reports whether a search is simply for the children whose tag equals path.
func isTag(path, namespaces object.Value) bool {
	text, ok := textOf(path)
	if !ok || !namespaces.IsNone() || strings.HasPrefix(text, "{}") || strings.HasPrefix(text, "{*}") {
		return false
	}
	inNamespace := false
	for i := range len(text) {
		switch c := text[i]; c {
		case '{', '}':
			inNamespace = c == '{'
		case '/', '*', '[', '@', '.':
			if !inNamespace {
				return false
			}
		}
	}
	return true
}

func (e *element) hasTag(t *object.Thread, tag object.Value) (bool, error) {
	if same, known := e.hasPlainTag(tag); known {
		return same, nil
	}
	defer t.Release(t.Hold(e.Value()))
	return equal(t, e.getTag(), tag)
}

// hasPlainTag is hasTag where both tags are exact strs, so that no code can run.
func (e *element) hasPlainTag(tag object.Value) (same, known bool) {
	if e.tag.IsNull() || !e.tag.Is(object.StrType) || !tag.Is(object.StrType) {
		return false, false
	}
	return object.Unchecked[object.Str](e.tag).Text() == object.Unchecked[object.Str](tag).Text(), true
}

// nextWithTag returns the first child with a tag from an index on, or nil, and the index after it.
func (e *element) nextWithTag(t *object.Thread, tag object.Value, from int) (*element, int, error) {
	for i := from; i < len(e.children); i++ {
		child := e.children[i]
		if found, err := child.hasTag(t, tag); err != nil {
			return nil, 0, err
		} else if found {
			return child, i + 1, nil
		}
	}
	return nil, 0, nil
}

//py:method find(path, namespaces=None)
//py:doc Return the first element that matches a tag or path, or None.
func (e *element) find(t *object.Thread, path, namespaces object.Value) (object.Value, error) {
	if !isTag(path, namespaces) {
		return t.CallImported(pathModule, names.find, e.Value(), path, namespaces)
	}
	child, _, err := e.nextWithTag(t, path, 0)
	if child == nil {
		return object.None, err
	}
	return child.Value(), nil
}

//py:method findtext(path, default=None, namespaces=None)
//py:doc Return the text of the first element that matches a tag or path, or default.
func (e *element) findText(t *object.Thread, path, fallback, namespaces object.Value) (object.Value, error) {
	if !isTag(path, namespaces) {
		return t.CallImported(pathModule, names.findtext, e.Value(), path, fallback, namespaces)
	}
	switch child, _, err := e.nextWithTag(t, path, 0); {
	case child == nil:
		return fallback, err
	case child.text.IsAbsent():
		return object.EmptyStr.Value(), nil
	default:
		return child.text, nil
	}
}

//py:method findall(path, namespaces=None)
//py:doc Return a list of the elements that match a tag or path.
func (e *element) findAll(t *object.Thread, path, namespaces object.Value) (object.Value, error) {
	if !isTag(path, namespaces) {
		return t.CallImported(pathModule, names.findall, e.Value(), path, namespaces)
	}
	found := t.NewList(nil)
	defer t.Release(t.Hold(found.Value()))
	child, next, err := e.nextWithTag(t, path, 0)
	for child != nil {
		if err := found.Push(t, child.Value()); err != nil {
			return object.Null, err
		}
		child, next, err = e.nextWithTag(t, path, next)
	}
	return found.Value(), err
}

//py:method iterfind(path, namespaces=None)
//py:doc Return an iterator over the elements that match a tag or path.
func (e *element) iterFind(t *object.Thread, path, namespaces object.Value) (object.Value, error) {
	return t.CallImported(pathModule, names.iterfind, e.Value(), path, namespaces)
}

package elementtree

import "github.com/subpy/subpy/internal/engine/object"

// A builder's nodes are elements, or whatever its factories make.
//
//py:type xml.etree.ElementTree.TreeBuilder subclassable
//py:doc Builds a tree from calls of start, data and end.
type builder struct {
	object.Header
	factory                            object.Value // absent for Element
	factories                          factories
	insertComments, insertInstructions bool

	root   object.Value
	open   []object.Value
	last   object.Value // the node that pending text belongs to
	isTail bool         // and whether the text follows it

	// Pending text is in at most one of these.
	piece object.Value // all that data was given, which is stored as it is
	text  []byte
}

//py:new TreeBuilder(*args, **kwargs)
func newBuilder(t *object.Thread, cls *object.Type, _ object.Args) *builder {
	b := object.New[builder](t, cls)
	b.factories = stateKey.Get(t).factories
	return b
}

//py:init TreeBuilder(element_factory=None, *, comment_factory=None, pi_factory=None, insert_comments=False, insert_pis=False)
func (b *builder) init(t *object.Thread, factory, comment, instruction object.Value, insertComments, insertInstructions bool) {
	b.factory, b.factories = factory, stateKey.Get(t).factories
	if !comment.IsNone() {
		b.factories.comment = comment
	}
	if !instruction.IsNone() {
		b.factories.instruction = instruction
	}
	b.insertComments, b.insertInstructions = insertComments, insertInstructions
}

//py:method data(data, /)
//py:doc Add text to the current element.
func (b *builder) data(t *object.Thread, piece object.Value) error {
	switch {
	case b.last.IsNull():
		return nil
	case b.piece.IsNull() && len(b.text) == 0:
		b.piece = piece
		return nil
	}
	text, err := pieceText(t, piece)
	if err != nil || text == "" {
		return err
	}
	return b.addText(t, text)
}

func pieceText(t *object.Thread, piece object.Value) (string, error) {
	s, ok := object.AsStr(piece)
	if !ok {
		return "", t.TypeErrorf("expected str instance, %s found", piece.TypeName())
	}
	return s.Text(), nil
}

func (b *builder) addText(t *object.Thread, text string) (err error) {
	if !b.piece.IsNull() {
		first, err := pieceText(t, b.piece)
		if err != nil {
			return err
		}
		b.piece, text = object.Null, first+text
	}
	if b.text, err = object.Grow(t, b.text, len(text)); err == nil {
		b.text = append(b.text, text...)
	}
	return err
}

// maxIdleBuffer is the most room for text that a builder keeps between elements.
const maxIdleBuffer = 16 << 10

// takeText returns the pending text, or null.
func (b *builder) takeText(t *object.Thread) object.Value {
	piece, text := b.piece, object.ViewString(b.text)
	if b.piece, b.text = object.Null, b.text[:0]; cap(b.text) > maxIdleBuffer {
		b.text = nil
	}
	switch {
	case text == "":
		return piece
	case text[0] == '\n' && text[len(text)-1] <= ' ': // most likely indentation
		return stateKey.Get(t).share(t, text).Value()
	}
	return t.Text(text)
}

// flush gives the pending text to its node.
func (b *builder) flush(t *object.Thread) error {
	if len(b.text) == 0 && b.piece.IsNull() {
		return nil
	}
	node, text, name := b.last, b.takeText(t), names.text
	if node.IsNull() {
		return nil
	}
	if b.isTail {
		name = names.tail
	}
	if node.Is(elementType) {
		e := object.Unchecked[element](node)
		field := &e.text
		if b.isTail {
			field = &e.tail
		}
		if field.IsAbsent() {
			*field = text
			return nil
		}
	}
	return extendText(t, node, name, text)
}

func extendText(t *object.Thread, node object.Value, name *object.Str, text object.Value) error {
	defer t.Release(t.Hold(node, text))
	former, err := t.LookupAttr(node, name)
	if err == nil && !former.IsAbsent() {
		t.Hold(former)
		text, err = t.Binary(object.OpAdd, former, text)
	}
	if err != nil {
		return err
	}
	t.Hold(text)
	return t.SetAttr(node, name, text)
}

// attach appends a node to the innermost open one.
func (b *builder) attach(t *object.Thread, node object.Value) error {
	parent := b.open[len(b.open)-1]
	if !parent.Is(elementType) {
		_, err := t.CallMethod(parent, names.append, node)
		return err
	}
	child, err := toChild(t, node)
	if err != nil {
		return err
	}
	return object.Unchecked[element](parent).append(t, child)
}

func orEmpty(t *object.Thread, attributes *object.Dict) object.Value {
	if attributes == nil {
		attributes = t.NewDict()
	}
	return attributes.Value()
}

//py:method start(tag, attrs, /)
//py:doc Open an element, and return it.
func (b *builder) start(t *object.Thread, tag object.Value, attributes *object.Dict) (node object.Value, err error) {
	if attributes != nil && attributes.Len() == 0 && b.factory.IsAbsent() {
		attributes = nil
	}
	if err := b.flush(t); err != nil {
		return object.Null, err
	}
	if b.factory.IsAbsent() {
		node = makeElement(t, tag, attributes).Value()
	} else if node, err = t.Call(b.factory, tag, orEmpty(t, attributes)); err != nil {
		return object.Null, err
	}
	mark := t.Hold(node)
	switch {
	case len(b.open) > 0:
		err = b.attach(t, node)
	case b.root.IsNull():
		b.root = node
	default:
		err = t.Errorf(parseError, "multiple elements on top level")
	}
	if err == nil && len(b.open) == cap(b.open) {
		b.open, err = object.Grow(t, b.open, usualDepth)
	}
	if t.Release(mark); err == nil {
		b.open, b.last, b.isTail = append(b.open, node), node, false
	}
	return node, err
}

//py:method end(tag, /)
//py:doc Close the current element, and return it.
func (b *builder) end(t *object.Thread, _ object.Value) (object.Value, error) {
	if err := b.flush(t); err != nil {
		return object.Null, err
	}
	last := len(b.open) - 1
	if last < 0 {
		return object.Null, t.Errorf(object.IndexError, "pop from empty stack")
	}
	b.last, b.isTail = b.open[last], true
	b.open[last] = object.Null
	b.open = b.open[:last]
	return b.last, nil
}

// leaf makes a node that has no children, and puts it in the tree if asked to.
func (b *builder) leaf(t *object.Thread, factory object.Value, insert bool, args ...object.Value) (object.Value, error) {
	node, err := t.Call(factory, args...)
	if err != nil || !insert {
		return node, err
	}
	defer t.Release(t.Hold(node))
	if err = b.flush(t); err != nil || len(b.open) == 0 {
		return node, err
	}
	if err = b.attach(t, node); err == nil {
		b.last, b.isTail = node, true
	}
	return node, err
}

//py:method comment(text, /)
//py:doc Make a comment, and return it.
func (b *builder) comment(t *object.Thread, text object.Value) (object.Value, error) {
	if b.factories.comment.IsAbsent() {
		return text, nil
	}
	return b.leaf(t, b.factories.comment, b.insertComments, text)
}

//py:method pi(target, text=None, /)
//py:doc Make a processing instruction, and return it.
func (b *builder) instruction(t *object.Thread, target, text object.Value) (object.Value, error) {
	if b.factories.instruction.IsAbsent() {
		return t.Pack(target, text), nil
	}
	return b.leaf(t, b.factories.instruction, b.insertInstructions, target, text)
}

//py:method close()
//py:doc Return the root element.
func (b *builder) close() object.Value { return b.root.Or(object.None) }

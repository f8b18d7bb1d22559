package object

// Attrs is the attribute storage of an instance: its __slots__ members, then either the values
// of its shape's attributes or, in dictionary mode, its __dict__.
type Attrs struct {
	shape *Shape // nil while there are no attributes
	slots *Value
}

// Shape is an ordered list of attribute names, shared by the instances that have exactly those.
type Shape struct {
	parent   *Shape
	names    []*Str
	children []*Shape
}

// dictShape marks dictionary mode.
var dictShape = &Shape{}

// maxInlineSlots is the most slots that share an allocation with their instance.
const maxInlineSlots = 12

// Past these limits an instance switches to dictionary mode.
const (
	maxShapeNames    = 64
	maxShapeChildren = 16
	maxShapesPerType = 512
	maxSlotCapacity  = 255
)

// walkDescendants recurses at most maxShapeNames deep.
func (s *Shape) walkDescendants(w *Walker) {
	w.Charge(SliceSize(s.children))
	for i, child := range s.children {
		if w.Charge(SizeOf(child)); i > 0 || cap(child.names) != cap(s.names) { // otherwise they share an array
			w.Charge(SliceSize(child.names))
		}
		w.Value(child.names[len(s.names)].Value())
		child.walkDescendants(w)
	}
}

// Shape returns the shape, which is nil while there are no attributes.
func (a *Attrs) Shape() *Shape { return a.shape }

// IsDict reports whether s stands for dictionary mode.
func (s *Shape) IsDict() bool { return s == dictShape }

// Parent returns the shape without the last name of s.
func (s *Shape) Parent() *Shape { return s.parent }

// Index returns the position of name in s, or -1.
func (s *Shape) Index(name *Str) int {
	if s == nil {
		return -1
	}
	for i, candidate := range s.names {
		if candidate.Equal(name) {
			return i
		}
	}
	return -1
}

func (s *Shape) slotCount() int {
	switch s {
	case nil:
		return 0
	case dictShape:
		return 1
	}
	return len(s.names)
}

// extendShape returns the shape that has name after the names of s, or nil if there may be none.
func (typ *Type) extendShape(t *Thread, s *Shape, name *Str) *Shape {
	if typ.IsShared() || name.typ != StrType {
		return nil
	}
	parent := s
	if s == nil {
		s = &typ.rootShape
	}
	n := len(s.names)
	for _, child := range s.children {
		if child.names[n].Equal(name) {
			return child
		}
	}
	if n == maxShapeNames || len(s.children) == maxShapeChildren ||
		typ.shapeCount == maxShapesPerType || typ.slotCount+n >= maxSlotCapacity {
		return nil
	}
	names := s.names
	if len(s.children) > 0 {
		names = names[:n:n] // the first child has claimed the spare capacity
	}
	child := &Shape{parent: parent, names: append(names, name)}
	s.children = append(s.children, child)
	typ.shapeCount++
	typ.slotHint = max(typ.slotHint, min(typ.slotCount+n+1, 32))
	t.Charge(80)
	return child
}

// shapeWithout returns the shape that has all the names of s but the i-th, if there may be one.
func (typ *Type) shapeWithout(t *Thread, s *Shape, i int) (*Shape, bool) {
	later := s.names[i+1:]
	for range len(later) + 1 {
		s = s.parent
	}
	for _, name := range later {
		if s = typ.extendShape(t, s, name); s == nil {
			return nil, false
		}
	}
	return s, true
}

func (h *Header) resizeSlots(used, capacity int) {
	attrs := h.Value().Attrs()
	slots := make([]Value, capacity)
	copy(slots, attrs.firstSlots(used))
	clear(attrs.firstSlots(used)) // they may be part of the object, and Go would keep what they refer to
	attrs.slots = &slots[0]
	h.capacity = uint8(min(capacity, maxSlotCapacity))
}

// TryAppendAttr moves v to the shape next, whose last attribute has the slot index, if v has room.
func (v Value) TryAppendAttr(next *Shape, index int, value Value) bool {
	if index >= int(v.head.capacity) {
		return false
	}
	attrs := v.Attrs()
	attrs.shape = next
	*attrs.Slot(index) = value
	return true
}

// AppendAttr is TryAppendAttr, but makes room.
func (t *Thread) AppendAttr(v Value, next *Shape, index int, value Value) {
	if index >= int(v.head.capacity) {
		capacity := index + 1 + index/2
		if 0 < v.head.capacity && v.head.capacity <= maxInlineSlots {
			capacity = 2*index + 2 // the walk cannot see the slots that stay in the object, so keep their share small
		}
		v.head.resizeSlots(index, capacity)
		t.Charge(capacity * ValueSize)
	}
	attrs := v.Attrs()
	attrs.shape = next
	*attrs.Slot(index) = value
}

// AttrDict returns the __dict__ of v, which must be in dictionary mode.
func (v Value) AttrDict() *Dict { return Unchecked[Dict](*v.Attrs().Slot(v.head.typ.slotCount)) }

// InstanceDict returns the __dict__ of v, whose class must have FlagDict, switching v to dictionary mode.
func (t *Thread) InstanceDict(v Value) *Dict {
	attrs := v.Attrs()
	if attrs.shape == dictShape {
		return v.AttrDict()
	}
	d := t.NewDictSized(attrs.shape.slotCount())
	if attrs.shape != nil {
		for i, name := range attrs.shape.names {
			d.insert(t, name.Hash(), name.Value(), *attrs.Slot(v.head.typ.slotCount + i))
		}
	}
	t.SetInstanceDict(v, d)
	return d
}

// SetInstanceDict makes d the __dict__ of v, whose class must have FlagDict.
func (t *Thread) SetInstanceDict(v Value, d *Dict) {
	attrs, first := v.Attrs(), v.head.typ.slotCount
	clear(attrs.firstSlots(first + attrs.shape.slotCount())[first:])
	t.AppendAttr(v, dictShape, first, d.Value())
}

// OwnAttr returns what v's own storage holds under name, or null. Its class must have FlagDict.
func (v Value) OwnAttr(name *Str) Value {
	attrs := v.Attrs()
	if attrs.shape == dictShape {
		return v.AttrDict().GetStr(name)
	}
	if i := attrs.shape.Index(name); i >= 0 {
		return *attrs.Slot(v.head.typ.slotCount + i)
	}
	return Null
}

// SetOwnAttr stores value in v's own storage. Its class must have FlagDict.
func (t *Thread) SetOwnAttr(v Value, name *Str, value Value) {
	attrs, typ := v.Attrs(), v.head.typ
	if attrs.shape != dictShape {
		if i := attrs.shape.Index(name); i >= 0 {
			*attrs.Slot(typ.slotCount + i) = value
			return
		}
		if next := typ.extendShape(t, attrs.shape, name); next != nil {
			t.AppendAttr(v, next, typ.slotCount+len(next.names)-1, value)
			return
		}
	}
	t.InstanceDict(v).SetStr(t, name, value)
}

// deleteOwnAttr reports whether v had the attribute.
func (t *Thread) deleteOwnAttr(v Value, name *Str) bool {
	attrs := v.Attrs()
	if shape := attrs.shape; shape != dictShape {
		i := shape.Index(name)
		if i < 0 {
			return false
		}
		typ := v.head.typ
		if smaller, ok := typ.shapeWithout(t, shape, i); ok {
			slots := attrs.firstSlots(typ.slotCount + len(shape.names))[typ.slotCount+i:]
			slots[copy(slots, slots[1:])], attrs.shape = Null, smaller
			return true
		}
	}
	return !t.InstanceDict(v).PopStr(name).IsNull()
}

func (w *Walker) attrs(v Value) {
	attrs := v.Attrs()
	w.Charge((1 + int(v.head.capacity)) * ValueSize)
	w.Values(attrs.firstSlots(v.head.typ.slotCount + attrs.shape.slotCount()))
}

package object

import (
	"errors"
	"slices"
	"weak"

	"github.com/subpy/subpy/ceval"
)

// Relinkable is anything whose shallow copy can be made to stand by itself. Command pygen writes the Relink methods.
type Relinkable interface {
	// Relink replaces all that the shallow copy has in common with its original, and that either could change.
	// It must not read the objects that it is given, which may not be relinked yet, and it runs no Python code.
	Relink(c *Copier)
}

// A Copier copies objects from one heap to another: all of an interpreter's into an [Image], or an image's into an
// interpreter, as that touches them. It never writes an original.
type Copier struct {
	t, source *Thread // the main threads of the two heaps

	copies     copyTable
	arrays     map[*byte]copiedArray // by original; see Bytes
	pending    []copied              // made, and yet to be relinked
	current    *Header               // the original of the object being relinked, or nil for a state
	afterwards []func()
	isDraining bool

	// One of these is set.
	freezer *freezer
	origin  *origin
}

type copied struct {
	original, copy *Header
	isPart         bool // of another object, which relinks it
}

// Thread returns the main thread of the heap that is copied to.
func (c *Copier) Thread() *Thread { return c.t }

// Source returns the main thread of the heap that is copied from, which must only be read.
func (c *Copier) Source() *Thread { return c.source }

// IsFreezing reports whether the copy is an image's, and not an interpreter's.
func (c *Copier) IsFreezing() bool { return c.freezer != nil }

// Original returns the object of which a copy is being relinked, or null for a state. It must only be read.
func (c *Copier) Original() Value { return c.current.Value() }

// Refuse says that the object being relinked cannot be copied, because it is what, such as "an open socket".
// Only freezing can fail, so an image has no such object.
func (c *Copier) Refuse(what string) {
	if c.freezer != nil {
		c.freezer.refuse(c.current, what)
	}
}

// Afterwards calls finish once the objects that are being copied have all been relinked, so that it may use them.
func (c *Copier) Afterwards(finish func()) { c.afterwards = append(c.afterwards, finish) }

// Value returns the copy of v, which may be null.
func (c *Copier) Value(v Value) Value {
	if v.head == nil || v.head.IsShared() {
		return v
	}
	if v.head = c.copyOf(v.head); c.freezer != nil {
		c.freezer.noteReference(v.head)
	}
	return v
}

// Weak is Value for a reference that keeps nothing alive. It returns null if v is gone.
func (c *Copier) Weak(v Value) Value {
	switch {
	case v.head == nil || v.head.IsShared():
		return v
	case c.freezer != nil && !v.head.isLive(), c.origin != nil && c.origin.isGone(v.head):
		return Null
	}
	return c.copyOf(v.head).Value()
}

// Error returns the copy of an exception, and any other error as it is.
func (c *Copier) Error(err error) error {
	if exc, ok := errors.AsType[*Exception](err); ok {
		return Counterpart(c, exc)
	}
	return err
}

// Lock relinks a lock. If the main thread holds it, so does the copy's.
func (c *Copier) Lock(lock *ceval.Lock) {
	isHeld, owner := lock.Locked(), lock.Owner()
	if *lock = (ceval.Lock{}); isHeld {
		lock.TryLock(c.t.Sched)
	}
	if isHeld && owner != c.source.Sched && slices.ContainsFunc(c.source.Interp.Threads, func(t *Thread) bool { return t.Sched == owner }) {
		c.Refuse("held by another thread")
	}
}

// Bytes returns a copy of data. Slices that start at one place go on sharing their memory, as a buffer and its views must.
func (c *Copier) Bytes(data []byte) []byte {
	if cap(data) == 0 {
		return data
	}
	start := &data[:1][0]
	if known := c.arrays[start].bytes(); cap(known) >= cap(data) {
		return known[:len(data):cap(data)]
	}
	if c.arrays == nil {
		c.arrays = map[*byte]copiedArray{}
	}
	array := CloneSlice(c, data[:cap(data)])
	if len(array) <= maxKeptArray {
		c.arrays[start] = copiedArray{kept: array}
	} else {
		c.arrays[start] = copiedArray{start: weak.Make(&array[0]), size: len(array)}
	}
	return array[:len(data)]
}

// A copiedArray is a result of Bytes. A large one is held weakly, so that it goes when the copy drops it.
type copiedArray struct {
	kept  []byte
	start weak.Pointer[byte]
	size  int
}

// maxKeptArray spares small arrays the cost of a weak pointer.
const maxKeptArray = 16 << 10

// bytes returns nil if the array is gone.
func (a copiedArray) bytes() []byte {
	if start := a.start.Value(); start != nil {
		return bytesAt(start, a.size)
	}
	return a.kept
}

// CloneSlice returns a shallow copy of s, with its capacity.
func CloneSlice[S ~[]E, E any](c *Copier, s S) S {
	if cap(s) == 0 {
		return s
	}
	c.t.Charge(SliceSize(s))
	return append(make(S, 0, cap(s)), s...)
}

// Clone returns a shallow copy of what p points to.
func Clone[T any](c *Copier, p *T) *T {
	c.t.Charge(SizeOf(p))
	return new(*p)
}

// EmptyLike returns a map with room for the entries of m, or nil if that is nil.
func EmptyLike[M ~map[K]V, K comparable, V any](c *Copier, m M) M {
	if m == nil {
		return nil
	}
	c.t.Charge(MapSize(m))
	return make(M, len(m))
}

// Reset makes a field zero.
func Reset[T any](field *T) { *field = *new(T) }

// copyOf returns the copy of an object that is not shared. It is not relinked until drain.
func (c *Copier) copyOf(h *Header) *Header {
	if known := c.copies.get(h); known != nil {
		return known
	}
	if c.freezer != nil {
		if constant := c.freezer.share(h, maxSharedDepth); constant != nil {
			return constant
		}
	}
	return c.copyOfMutable(h)
}

func (c *Copier) copyOfMutable(h *Header) *Header {
	if known := c.copies.get(h); known != nil {
		return known
	}
	made := copied{original: h}
	if container := h.typ.Slots.Container; container != nil && !container(h.Value()).IsNull() {
		whole := container(h.Value()).head
		made.copy, made.isPart = partOf(c.copyOf(whole), whole, h), true
	} else if c.origin != nil && c.origin.defers(h) {
		made.copy = c.origin.newLazyDict(Unchecked[Dict](h.Value()))
	} else {
		made.copy = c.duplicate(h)
	}
	c.copies.add(h, made.copy)
	c.pending = append(c.pending, made)
	if c.freezer != nil {
		c.freezer.enrol(h, made.copy)
	} else {
		c.origin.adopt(h, made.copy)
	}
	return made.copy
}

// duplicate returns a shallow copy of an object, with empty attribute storage.
func (c *Copier) duplicate(h *Header) *Header {
	typ, slots := h.typ, 0
	if typ.HasAttrs() {
		slots = typ.slotCount + h.Value().Attrs().shape.slotCount()
	}
	twin := typ.allocate(slots)
	capacity := twin.capacity
	typ.layout.assign(twin, h)
	twin.capacity = capacity
	c.t.Charge(typ.layout.size + slots*ValueSize)
	if typ.native == TypeType { // its instances and subclasses may be relinked before it is
		class := Unchecked[Type](twin.Value())
		class.rootShape, class.shapeCount, class.subclasses = Shape{}, 0, nil
	}
	return twin
}

const maxKeptPending = 128

// drain relinks the pending objects, and those that they lead to.
func (c *Copier) drain() {
	if c.isDraining {
		return
	}
	c.isDraining = true
	for i := 0; c.freezer != nil && i < len(c.pending); i++ { // oldest first, so that the paths of refusals are short
		c.current = c.pending[i].original
		c.freezer.relink(c.pending[i])
	}
	for n := len(c.pending); c.origin != nil && n > 0; n = len(c.pending) { // newest first, so that the list is
		next := c.pending[n-1]
		c.pending[n-1], c.pending, c.current = copied{}, c.pending[:n-1], next.original
		c.origin.relink(next)
	}
	if c.pending, c.current, c.isDraining = c.pending[:0], nil, false; cap(c.pending) > maxKeptPending {
		c.pending = nil
	}
	finishers := c.afterwards
	c.afterwards = nil
	for _, finish := range finishers {
		finish()
	}
}

func (c *Copier) relink(made copied) {
	typ := made.original.typ
	if made.isPart {
		c.Value(typ.Slots.Container(made.original.Value()))
		return
	}
	if made.copy.typ = Counterpart(c, typ); typ.HasAttrs() {
		c.copyAttrs(made.original.Value(), made.copy.Value())
	}
	if relink := typ.layout.relink; relink != nil {
		relink(made.copy.Value(), c)
	}
}

// copyAttrs makes anew the shapes that the copies need, since a class has many that its instances have left.
func (c *Copier) copyAttrs(original, twin Value) {
	from, to, typ := original.Attrs(), twin.Attrs(), twin.head.typ
	values := from.firstSlots(typ.slotCount + from.shape.slotCount())
	if from.shape == nil || from.shape.IsDict() {
		to.shape = from.shape
	} else {
		values = values[:typ.slotCount]
	}
	for i, v := range values {
		*to.Slot(i) = c.Value(v)
	}
	if from.shape != nil {
		for i, name := range from.shape.names {
			c.t.SetOwnAttr(twin, Counterpart(c, name), c.Value(*from.Slot(typ.slotCount + i)))
		}
	}
}

// relinkState is relink for a shallow copy of a module's state.
func (c *Copier) relinkState(state State) {
	outer, wasDraining := c.current, c.isDraining
	c.current, c.isDraining = nil, true
	state.Relink(c)
	c.current, c.isDraining = outer, wasDraining
	c.drain()
}

// weakClasses returns the copies of those classes that are not gone.
func (c *Copier) weakClasses(classes []*Type) (copies []*Type) {
	for _, class := range classes {
		if v := c.Weak(class.Value()); !v.IsNull() {
			copies = append(copies, Unchecked[Type](v))
		}
	}
	return copies
}

// inFront returns first, and then those of all that it lacks.
func inFront[E comparable](first, all []E) []E {
	isFirst := make(map[E]bool, len(first))
	for _, e := range first {
		isFirst[e] = true
	}
	return append(first, slices.DeleteFunc(all, func(e E) bool { return isFirst[e] })...)
}

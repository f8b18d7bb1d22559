package core

import (
	"github.com/tetratelabs/wazero/experimental"

	"github.com/subpy/subpy/internal/algo/wasmfile"
	"github.com/subpy/subpy/internal/engine/object"
)

// An allocator gives wazero the memory of an instance. Between calls it does not lead to that instance, which can then be freed.
type allocator struct {
	fixed []byte // the memory, while a machine is being made
	visit *visit // the call in hand
}

// Allocate implements [experimental.MemoryAllocator].
func (a *allocator) Allocate(_, _ uint64) experimental.LinearMemory { return a }

// Free implements [experimental.LinearMemory].
func (*allocator) Free() {}

// Reallocate implements [experimental.LinearMemory]. It returns nil if there is no room.
func (a *allocator) Reallocate(size uint64) []byte {
	if a.visit == nil {
		return a.fixed[:size]
	}
	if err := a.visit.in.resize(a.visit.t, int(size)); err != nil {
		a.visit.wasRefused = true
		return nil
	}
	return a.visit.in.memory
}

// resize grows the memory. If that moves it, its views move too.
func (in *instance) resize(t *object.Thread, size int) error {
	old := in.memory
	if size <= cap(old) {
		in.memory = old[:size]
		return nil
	}
	capacity := min(max(size, 2*cap(old)), in.program.MaxPages*wasmfile.PageSize)
	for { // spare room must not be what reaches the limit, nor take all that Python has left
		err := t.Reserve(capacity - cap(old) + capacity - size)
		if err == nil {
			break
		} else if capacity == size {
			return err
		}
		capacity = size + (capacity-size)/wasmfile.PageSize/4*wasmfile.PageSize
	}
	in.memory = make([]byte, size, capacity)
	copy(in.memory, old)
	if t.Charge(capacity - cap(old)); in.wasExported || in.indexings > 0 {
		t.MoveMemory(old, in.memory)
	}
	return nil
}

//py:type wasm.Memory
//py:doc The memory of a WebAssembly module. It has the buffer protocol, and is indexed and sliced as an mmap is.
type memory struct {
	object.Header
	owner *instance
}

//py:slot Buffer
func (m *memory) buffer(bool) object.Buffer {
	m.owner.wasExported = true
	return object.Buffer{Data: m.owner.memory}
}

//py:slot Len
func (m *memory) length() int { return len(m.owner.memory) }

// view is for one indexing, which end ends. Converting an index can run code, and so move the memory.
func (m *memory) view(t *object.Thread) (view object.Value, end func()) {
	view = t.ViewMemory(m.owner.memory, false).Value()
	mark := t.Hold(view, m.Value())
	m.owner.indexings++
	return view, func() { m.owner.indexings--; t.Release(mark) }
}

//py:slot GetItem
func (m *memory) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	view, end := m.view(t)
	defer end()
	item, err := t.GetItem(view, key)
	if err != nil || !item.Is(object.MemoryViewType) {
		return item, err
	}
	t.Hold(item)
	return t.CallMethod(item, names.tobytes)
}

//py:slot SetItem
func (m *memory) setItem(t *object.Thread, key, v object.Value) error {
	view, end := m.view(t)
	defer end()
	if key.Is(object.SliceType) && !v.Is(object.BytesType) { // such as an array of floats
		data, err := t.ToFlatBytes(v)
		if err != nil {
			return err
		}
		t.Hold(v)
		v = t.ViewMemory(data, true).Value()
		t.Hold(v)
	}
	return t.SetItem(view, key, v)
}

//py:method grow(pages, /)
//py:doc Add pages of 64 KiB, and return how many there were.
func (m *memory) grow(t *object.Thread, pages int) (int, error) {
	in := m.owner
	if err := in.enter(t); err != nil {
		return 0, err
	}
	defer in.leave(t)
	before := len(in.memory) / wasmfile.PageSize
	if pages < 0 || pages > in.program.MaxPages-before {
		return 0, t.ValueErrorf("the memory has %d pages, and may have up to %d", before, in.program.MaxPages)
	}
	a := in.live.allocator
	defer func(outer *visit) { a.visit = outer }(a.visit)
	a.visit = &visit{t: t, in: in}
	if _, ok := in.live.module.Memory().Grow(uint32(pages)); !ok {
		return 0, t.NoMemory()
	}
	return before, nil
}

//py:slot Repr
func (m *memory) repr(t *object.Thread) (string, error) {
	return t.Sprintf("<wasm.Memory of %s>", object.Plural(len(m.owner.memory)/wasmfile.PageSize, "page"))
}

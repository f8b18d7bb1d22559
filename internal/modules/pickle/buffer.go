package pickle

import "github.com/subpy/subpy/internal/engine/object"

//py:type pickle.PickleBuffer weakref
//py:doc Wraps memory that protocol 5 may pass out of band.
type pickleBuffer struct {
	object.Header
	view *object.MemoryView // nil once released
}

//py:new PickleBuffer(buffer, /)
func newPickleBuffer(t *object.Thread, cls *object.Type, source object.Value) (*pickleBuffer, error) {
	if !source.HasBuffer() {
		return nil, t.TypeErrorf("a bytes-like object is required, not '%s'", source.TypeName())
	}
	view, err := t.NewMemoryView(source)
	if err != nil {
		return nil, err
	}
	return &pickleBuffer{Header: t.Header(cls), view: view}, nil
}

//py:slot Buffer
func (b *pickleBuffer) buffer(t *object.Thread, writable bool) (object.Buffer, error) {
	if b.view == nil {
		return object.Buffer{}, t.ValueErrorf("operation forbidden on released PickleBuffer object")
	}
	buffer, err := object.MemoryViewType.Slots.Buffer(t, b.view.Value(), writable)
	buffer.Forwarded = true
	return buffer, err
}

// memory returns the wrapped memory, and whether it is in one piece.
func (b *pickleBuffer) memory(t *object.Thread) (object.Buffer, bool, error) {
	buffer, err := b.buffer(t, false)
	if err != nil {
		return buffer, false, err
	}
	contiguous, err := t.GetAttr(b.view.Value(), names.contiguous)
	return buffer, contiguous == object.Bool(true), err
}

//py:method raw()
//py:doc Return a flat memoryview of the bytes, which must be contiguous.
func (b *pickleBuffer) raw(t *object.Thread) (object.Value, error) {
	buffer, contiguous, err := b.memory(t)
	switch {
	case err != nil:
		return object.Null, err
	case !contiguous:
		return object.Null, t.Errorf(object.BufferError, "cannot extract raw buffer from non-contiguous buffer")
	case len(buffer.Data) == 0: // which cast refuses
		return t.ViewMemory(buffer.Data, buffer.ReadOnly).Value(), nil
	}
	return t.CallMethod(b.view.Value(), names.cast, t.Text("B"))
}

//py:method release()
//py:doc Let go of the memory.
func (b *pickleBuffer) release(t *object.Thread) {
	if view := b.view; view != nil {
		b.view = nil
		view.Release(t)
	}
}

package crossinterp

import (
	"runtime"

	"github.com/subpy/subpy/internal/algo/binfmt"
	"github.com/subpy/subpy/internal/engine/object"
)

// sharedMemory is what a memoryview shows. It is a Go slice, so it stays valid whatever becomes of
// the view, its object or its interpreter.
type sharedMemory struct {
	data     []byte
	readOnly bool
	item     binfmt.Item
	shape    []int // nil in one dimension
	retained int   // the size of the whole object, all of which data keeps alive

	claim *object.Claim // keeps the object from being resized while this is in transit
}

// A BufferView is the object behind a memoryview that came from another interpreter.
//
//py:type _interpreters.CrossInterpreterBufferView
//py:doc Memory that another interpreter shares.
type BufferView struct {
	object.Header
	memory  *sharedMemory `walk:"more" copy:"shared"`
	claim   *object.Claim `walk:"shared" copy:"shared"`
	exports object.Exports
}

//py:slot Finalize
func (b *BufferView) finalize(*object.Thread) error {
	b.claim.End()
	return nil
}

func (b *BufferView) walkMore(w *object.Walker) { w.Charge(b.memory.retained) }

//py:slot Buffer
func (b *BufferView) buffer(*object.Thread, bool) (object.Buffer, error) {
	m := b.memory
	if m.shape != nil {
		return object.Buffer{Data: m.data, ReadOnly: m.readOnly, Exports: &b.exports}, nil // as bytes, for cast
	}
	return object.Buffer{Data: m.data, ReadOnly: m.readOnly, Item: m.item, Exports: &b.exports}, nil
}

func (p *packer) memory(v object.Value) (piece, error) {
	m, err := shareMemory(p.t, v)
	if err != nil {
		return nil, p.refuse(v, err)
	}
	p.isActive, p.size = true, p.size+int64(m.retained)
	return m, nil
}

func shareMemory(t *object.Thread, view object.Value) (*sharedMemory, error) {
	data, err := t.ToBytes(view)
	if err != nil {
		return nil, err
	}
	buffer, err := view.Type().Slots.Buffer(t, view, false)
	if err != nil {
		return nil, err
	}
	m := &sharedMemory{data: data, readOnly: buffer.ReadOnly, item: buffer.Item, retained: len(data)}
	shape, err := t.GetAttr(view, names.shape)
	if err != nil {
		return nil, err
	}
	if sizes, _ := shape.ExactItems(); len(sizes) != 1 {
		m.shape = make([]int, len(sizes))
		for i, n := range sizes {
			m.shape[i] = int(n.SmallInt())
		}
	}
	owner, err := t.GetAttr(view, names.obj)
	if err != nil {
		return nil, err
	}
	if other, ok := AsBufferView(owner); ok {
		m.retained = other.memory.retained
	} else if owner.HasBuffer() {
		whole, _ := t.ToBytes(owner) // at worst, only the view's part is counted
		m.retained = max(m.retained, cap(whole))
	}
	if m.claim = buffer.View.Claim(); m.claim != nil {
		runtime.AddCleanup(m, (*object.Claim).End, m.claim) // for one that is never received
	}
	return m, nil
}

func (m *sharedMemory) open(o *opener) (object.Value, error) {
	t := o.t
	owner := object.New[BufferView](t, BufferViewType)
	if owner.memory, owner.claim = m, m.claim.Another(); owner.claim != nil {
		m.claim.End()
		owner.exports.EndWithLastView(t, owner.claim)
	}
	t.Charge(m.retained)
	view, err := t.NewMemoryView(owner.Value())
	if err != nil {
		return object.Null, err
	}
	if m.shape == nil {
		return view.Value(), nil
	}
	defer view.Release(t)
	shape := t.MakeTuple(len(m.shape))
	for i, n := range m.shape {
		shape.Items[i] = object.Int(n)
	}
	return t.CallMethod(view.Value(), names.cast, t.Text(string(rune(m.item.Code))), shape.Value())
}

func (*BufferView) relinkMore(c *object.Copier) { c.Refuse("memory that another interpreter shares") }

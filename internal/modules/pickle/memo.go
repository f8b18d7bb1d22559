package pickle

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _pickle.PicklerMemoProxy
//py:doc A view of the objects that a Pickler has saved.
type picklerMemoProxy struct {
	object.Header
	owner *pickler
}

//py:getter memo
func (p *pickler) memoProxy(t *object.Thread) *picklerMemoProxy {
	return &picklerMemoProxy{Header: t.Header(picklerMemoProxyType), owner: p}
}

//py:setter memo
func (p *pickler) setMemo(t *object.Thread, v object.Value) error {
	entries, err := memoEntries(t, v, picklerMemoProxyType)
	if err != nil {
		return err
	}
	var memo indexTable
	for _, entry := range entries.All() {
		pair, ok := object.AsTuple(entry)
		if !ok || len(pair.Items) != 2 {
			return t.TypeErrorf("'memo' values must be 2-item tuples")
		}
		index, err := t.ToInt(pair.Items[0])
		if err != nil {
			return err
		}
		if saved := pair.Items[1]; !saved.IsSmallInt() && !saved.IsBool() && !saved.IsUnboxedFloat() {
			memo.put(saved, index)
		}
	}
	p.memo = memo
	return nil
}

// memoEntries returns, as a dict, what is being assigned to a memo attribute.
func memoEntries(t *object.Thread, v object.Value, proxy *object.Type) (_ *object.Dict, err error) {
	if v.IsNull() {
		return nil, t.TypeErrorf("attribute deletion is not supported")
	}
	if v.Is(proxy) {
		if v, err = t.CallMethod(v, names.copy); err != nil {
			return nil, err
		}
	}
	entries, ok := object.AsDict(v)
	if !ok {
		return nil, t.TypeErrorf("'memo' attribute must be a %s object or dict, not %s", proxy.ShortName(), v.TypeName())
	}
	return entries, nil
}

//py:method clear_memo()
//py:doc Forget the objects that have been saved, so that the next dump saves them anew.
func (p *pickler) clearMemo() { p.memo = indexTable{} }

//py:method clear()
//py:doc Empty the memo.
func (m *picklerMemoProxy) clear() { m.owner.clearMemo() }

//py:method copy()
//py:doc Return a dict from the id of each object to its index and itself.
func (m *picklerMemoProxy) copy(t *object.Thread) (*object.Dict, error) {
	entries := t.NewDict()
	for _, e := range m.owner.memo.slots {
		if e.key == nil {
			continue
		}
		if err := entries.Set(t, t.ID(e.key.Value()), t.Pack(object.Int(e.index), e.key.Value())); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

//py:method PicklerMemoProxy.__reduce__()
//py:method UnpicklerMemoProxy.__reduce__()
func reduceProxy(t *object.Thread, self object.Value) (object.Value, error) {
	entries, err := t.CallMethod(self, names.copy)
	if err != nil {
		return object.Null, err
	}
	return t.Pack(object.DictType.Value(), t.Pack(entries)), nil
}

const memoEntrySize = 32

// A memoTable holds an unpickler's objects by index. Picklers count up from 0 or 1. Any other
// index goes in a map, so that a huge one costs no more than a small one.
type memoTable struct {
	dense  []object.Value // null in gaps
	sparse map[int]object.Value
	count  int
}

// get returns null if there is no entry.
func (m *memoTable) get(index int) object.Value {
	if uint(index) < uint(len(m.dense)) && !m.dense[index].IsNull() {
		return m.dense[index]
	}
	return m.sparse[index]
}

func (m *memoTable) put(t *object.Thread, index int, v object.Value) {
	if index == len(m.dense) && index < cap(m.dense) && m.sparse == nil {
		m.dense = append(m.dense, v)
		m.count++
		return
	}
	if m.get(index).IsNull() {
		m.count++
	}
	if index > len(m.dense)+1 {
		if m.sparse == nil {
			m.sparse = map[int]object.Value{}
		}
		t.Charge(memoEntrySize)
		m.sparse[index] = v
		return
	}
	if index >= cap(m.dense) {
		m.dense = slices.Grow(m.dense, len(m.dense)+16)
		t.Charge(object.SliceSize(m.dense))
	}
	for index >= len(m.dense) {
		m.dense = append(m.dense, object.Null)
	}
	m.dense[index] = v
}

//py:type _pickle.UnpicklerMemoProxy
//py:doc A view of the objects that an Unpickler has memoized.
type unpicklerMemoProxy struct {
	object.Header
	owner *unpickler
}

//py:getter memo
func (u *unpickler) memoProxy(t *object.Thread) *unpicklerMemoProxy {
	return &unpicklerMemoProxy{Header: t.Header(unpicklerMemoProxyType), owner: u}
}

//py:setter memo
func (u *unpickler) setMemo(t *object.Thread, v object.Value) error {
	entries, err := memoEntries(t, v, unpicklerMemoProxyType)
	if err != nil {
		return err
	}
	var memo memoTable
	for key, value := range entries.All() {
		if !key.IsInt() {
			return t.TypeErrorf("memo key must be integers")
		}
		index, err := t.ToInt(key)
		if err != nil {
			return err
		}
		if index < 0 {
			return t.ValueErrorf("memo key must be positive integers.")
		}
		memo.put(t, index, value)
	}
	u.memo = memo
	return nil
}

//py:method clear()
//py:doc Empty the memo.
func (m *unpicklerMemoProxy) clear() { m.owner.memo = memoTable{} }

//py:method copy()
//py:doc Return a dict from each index to its object.
func (m *unpicklerMemoProxy) copy(t *object.Thread) (_ *object.Dict, err error) {
	entries, memo := t.NewDict(), &m.owner.memo
	add := func(index int) {
		if v := memo.get(index); err == nil && !v.IsNull() {
			err = entries.Set(t, object.Int(index), v)
		}
	}
	for index := range memo.dense {
		add(index)
	}
	for index := range memo.sparse {
		add(index)
	}
	return entries, err
}

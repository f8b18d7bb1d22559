package pickle

import "github.com/subpy/subpy/internal/engine/object"

// batchSize bounds how many items the unpickler stacks before it adds them to their container.
const batchSize = 1000

func (p *pickler) saveTuple(t *object.Thread, tuple *object.Tuple) error {
	v, size := tuple.Value(), len(tuple.Items)
	if size == 0 && p.binary {
		p.out.op(opEmptyTuple)
		return nil
	}
	marked := size > 3 || p.protocol < 2
	if marked {
		p.out.op(opMark)
	}
	for i, item := range tuple.Items {
		if err := p.save(t, item); err != nil {
			return noteItem(t, err, v, object.Int(i))
		}
	}
	switch {
	case size == 0:
		p.out.op(opTuple)
	case p.isMemoized(v): // the tuple contains itself, so an item has built it already
		p.discard(size, marked)
		p.recall(v)
	case marked:
		p.out.op(opTuple)
		p.memoize(v)
	default:
		p.out.op(opTuple1 + byte(size-1))
		p.memoize(v)
	}
	return nil
}

// discard pops count items, and the mark below them if there is one.
func (p *pickler) discard(count int, marked bool) {
	if marked && p.binary {
		p.out.op(opPopMark)
		return
	}
	if marked {
		count++
	}
	for range count {
		p.out.op(opPop)
	}
}

// saveMutable saves a list or dict, which is memoized while it is still empty.
func (p *pickler) saveMutable(t *object.Thread, v object.Value) error {
	if p.fast != 0 {
		if p.unfinished[identity(v)] {
			return t.ValueErrorf("fast mode: can't pickle cyclic objects including object type %s at %#x", v.TypeName(), t.Address(v))
		}
		if p.unfinished == nil {
			p.unfinished = map[*object.Header]bool{}
		}
		p.unfinished[identity(v)] = true
		defer delete(p.unfinished, identity(v))
	}
	if d, ok := object.AsDict(v); ok {
		p.startEmpty(v, opEmptyDict, opDict)
		return p.saveEntries(t, d)
	}
	p.startEmpty(v, opEmptyList, opList)
	return p.saveItems(t, object.Unchecked[object.List](v))
}

func (p *pickler) startEmpty(v object.Value, empty, fromMark byte) {
	if p.binary {
		p.out.op(empty)
	} else {
		p.out.op(opMark)
		p.out.op(fromMark)
	}
	p.memoize(v)
}

// startBatch begins to add items to a container, singly or under a mark. It returns how many may
// follow, and the opcode that ends them.
func (p *pickler) startBatch(size int, one, many byte) (int, byte) {
	if size == 1 || !p.binary {
		return 1, one
	}
	p.out.op(opMark)
	return batchSize, many
}

func (p *pickler) saveItems(t *object.Thread, list *object.List) error {
	for i := 0; i < len(list.Items); {
		room, end := p.startBatch(len(list.Items), opAppend, opAppends)
		for ; room > 0 && i < len(list.Items); room, i = room-1, i+1 {
			if err := p.save(t, list.Items[i]); err != nil {
				return noteItem(t, err, list.Value(), object.Int(i))
			}
		}
		p.out.op(end)
	}
	return nil
}

func (p *pickler) saveEntries(t *object.Thread, d *object.Dict) error {
	size := d.Len()
	for key, value, next := d.NextEntry(0); !key.IsNull(); {
		room, end := p.startBatch(size, opSetItem, opSetItems)
		for ; room > 0 && !key.IsNull(); room-- {
			if err := p.saveEntry(t, d.Value(), key, value); err != nil {
				return err
			}
			if d.Len() != size {
				return t.Errorf(object.RuntimeError, "dictionary changed size during iteration")
			}
			key, value, next = d.NextEntry(next)
		}
		p.out.op(end)
	}
	return nil
}

func (p *pickler) saveEntry(t *object.Thread, container, key, value object.Value) error {
	defer t.Release(t.Hold(value))
	if err := p.save(t, key); err != nil {
		return err
	}
	if err := p.save(t, value); err != nil {
		return noteItem(t, err, container, key)
	}
	return nil
}

// saveIterated adds what an iterator yields to a container, with the opcode for one item or for many.
func (p *pickler) saveIterated(t *object.Thread, iterator object.Value, one, many byte, save func(index int, item object.Value) error) error {
	held := t.Hold(object.None)
	defer t.Release(held)
	item, err := t.Next(iterator)
	for index := 0; err == nil && !item.IsNull(); {
		room, end := 1, one
		for first := true; room > 0 && !item.IsNull(); first, room, index = false, room-1, index+1 {
			t.Rehold(held, item)
			following, err := t.Next(iterator)
			if err != nil {
				return err
			}
			if first && !following.IsNull() {
				room, end = p.startBatch(batchSize, one, many)
			}
			t.Rehold(held, following.Or(object.None))
			if err := save(index, item); err != nil {
				return err
			}
			item = following
		}
		p.out.op(end)
	}
	return err
}

func (p *pickler) saveSet(t *object.Thread, v object.Value) error {
	members, err := t.ListOf(v)
	if err != nil {
		return err
	}
	if p.protocol < 4 {
		return p.saveCall(t, v, v.Type().Value(), members.Value())
	}
	t.Hold(members.Value())
	if v.Is(object.FrozenSetType) {
		return p.saveFrozenSet(t, v, members.Items)
	}
	p.out.op(opEmptySet)
	p.memoize(v)
	for i := 0; i < len(members.Items); i += batchSize {
		p.out.op(opMark)
		if err := p.saveAll(t, members.Items[i:min(i+batchSize, len(members.Items))]...); err != nil {
			return note(t, err, v, "element")
		}
		p.out.op(opAddItems)
	}
	if set, _ := object.AsSet(v); set.Len() != len(members.Items) {
		return t.Errorf(object.RuntimeError, "set changed size during iteration")
	}
	return nil
}

func (p *pickler) saveFrozenSet(t *object.Thread, v object.Value, members []object.Value) error {
	p.out.op(opMark)
	if err := p.saveAll(t, members...); err != nil {
		return note(t, err, v, "element")
	}
	if p.isMemoized(v) {
		p.out.op(opPopMark)
		p.recall(v)
		return nil
	}
	p.out.op(opFrozenSet)
	p.memoize(v)
	return nil
}

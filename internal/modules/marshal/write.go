package marshal

import (
	"bytes"
	"slices"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A describer turns values into a graph.
type describer struct {
	t *object.Thread
	bytecode.MarshalOptions
	seen  map[object.Value]*description
	sets  []*bytecode.Object // inner ones first
	depth int
	size  int // roughly, of the output so far
}

type description struct {
	node bytecode.Object
	size int // 0 until complete
}

// nodeSize is roughly what a node without text takes in the output.
const nodeSize = 5

func write(t *object.Thread, v object.Value, opts bytecode.MarshalOptions) ([]byte, error) {
	d := describer{t: t, MarshalOptions: opts, seen: map[object.Value]*description{}}
	graph, err := d.describe(v)
	for i := 0; i < len(d.sets) && err == nil; i++ {
		err = d.sortElements(d.sets[i])
	}
	if err != nil {
		return nil, err
	}
	return bytecode.MarshalObject(graph, opts)
}

func (d *describer) describe(v object.Value) (*bytecode.Object, error) {
	if known := d.seen[v]; known != nil {
		return &known.node, d.repeat(known)
	}
	if d.depth >= bytecode.MaxMarshalDepth {
		return nil, d.tooDeep()
	}
	fresh, before := new(description), d.size
	if !v.IsSmallInt() && !v.IsUnboxedFloat() {
		d.seen[v] = fresh
	}
	d.depth++
	err := d.fill(&fresh.node, v)
	d.depth--
	if err == nil {
		err = d.grow(nodeSize)
	}
	fresh.size = d.size - before
	return &fresh.node, err
}

// repeat accounts for another use of a node, which old versions of the format write out again.
func (d *describer) repeat(known *description) error {
	known.node.Shared = true
	switch {
	case d.Version >= bytecode.MarshalVersionRefs:
		return d.grow(nodeSize)
	case known.size == 0:
		return d.tooDeep()
	}
	return d.grow(known.size)
}

func (d *describer) tooDeep() error { return d.t.ValueErrorf("object too deeply nested to marshal") }

func (d *describer) grow(size int) error {
	d.size += size
	if err := d.t.ReserveItems(d.size, 1); err != nil {
		return err
	}
	return d.t.Poll()
}

func (d *describer) fill(node *bytecode.Object, v object.Value) error {
	switch v.Type() {
	case object.TupleType:
		return d.fillItems(node, bytecode.ObjectTuple, object.Unchecked[object.Tuple](v).Items)
	case object.ListType:
		return d.fillItems(node, bytecode.ObjectList, slices.Clone(object.Unchecked[object.List](v).Items))
	case object.SliceType:
		s := object.Unchecked[object.Slice](v)
		return d.fillItems(node, bytecode.ObjectSlice, []object.Value{s.Start, s.Stop, s.Step})
	case object.SetType:
		return d.fillSet(node, bytecode.ObjectSet, v)
	case object.FrozenSetType:
		return d.fillSet(node, bytecode.ObjectFrozenSet, v)
	case object.DictType:
		var items []object.Value
		for key, value := range object.Unchecked[object.Dict](v).All() {
			items = append(items, key, value)
		}
		return d.fillItems(node, bytecode.ObjectDict, items)
	}
	if v == object.StopIteration.Value() {
		node.Kind = bytecode.ObjectStopIteration
		return nil
	}
	return d.fillConstant(node, v)
}

func (d *describer) fillItems(node *bytecode.Object, kind bytecode.ObjectKind, items []object.Value) (err error) {
	node.Kind, node.Items = kind, make([]*bytecode.Object, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		node.Items[i], err = d.describe(items[i])
	}
	return err
}

func (d *describer) fillSet(node *bytecode.Object, kind bytecode.ObjectKind, set object.Value) error {
	elements, err := d.t.TupleOf(set)
	if err == nil {
		err = d.fillItems(node, kind, elements.Items)
	}
	d.sets = append(d.sets, node)
	return err
}

func (d *describer) fillConstant(node *bytecode.Object, v object.Value) (err error) {
	if node.Const, err = vm.ToConst(d.t, v); err != nil {
		return err
	}
	if node.Const == nil && v.HasBuffer() {
		if data, err := d.t.ToBytes(v); err == nil {
			node.Const = bytecode.Bytes(data)
		}
	}
	switch c := node.Const.(type) {
	case nil:
		return d.t.ValueErrorf("unmarshallable object")
	case bytecode.Str:
		node.Interned = d.t.IsInterned(object.Unchecked[object.Str](v))
		d.size += len(c)
	case bytecode.Bytes:
		d.size += len(c)
	case bytecode.BigInt:
		d.size += c.Value.BitLen() / 7
	}
	return nil
}

// sortElements orders a set by the bytes of its elements, so that the output does not depend on hashes.
func (d *describer) sortElements(set *bytecode.Object) (err error) {
	keys := make(map[*bytecode.Object][]byte, len(set.Items))
	size := 0
	for _, element := range set.Items {
		if keys[element], err = bytecode.MarshalObject(element, d.MarshalOptions); err != nil {
			return err
		}
		size += len(keys[element])
		if err := d.t.Reserve(size); err != nil {
			return err
		}
		if err := d.t.Poll(); err != nil {
			return err
		}
	}
	slices.SortFunc(set.Items, func(a, b *bytecode.Object) int { return bytes.Compare(keys[a], keys[b]) })
	return nil
}

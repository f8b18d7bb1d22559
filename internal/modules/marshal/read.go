package marshal

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A builder turns a graph into values.
type builder struct {
	t      *object.Thread
	shared map[*bytecode.Object]object.Value
}

func build(t *object.Thread, graph *bytecode.Object) (object.Value, error) {
	b := builder{t, map[*bytecode.Object]object.Value{}}
	return b.value(graph)
}

func (b *builder) value(node *bytecode.Object) (object.Value, error) {
	if node.Shared {
		if v, ok := b.shared[node]; ok {
			return v, nil
		}
	}
	if err := b.t.Poll(); err != nil {
		return object.Null, err
	}
	v := b.shell(node)
	if node.Shared {
		b.shared[node] = v
	}
	if len(node.Items) == 0 {
		return v, nil
	}
	return v, b.fill(v, node)
}

// shell returns the value of a node without its items, some of which may refer back to it.
func (b *builder) shell(node *bytecode.Object) object.Value {
	t := b.t
	switch node.Kind {
	case bytecode.ObjectStopIteration:
		return object.StopIteration.Value()
	case bytecode.ObjectTuple:
		tuple := t.MakeTuple(len(node.Items))
		for i := range tuple.Items {
			tuple.Items[i] = object.None // damaged data can have it hashed before it is complete
		}
		return tuple.Value()
	case bytecode.ObjectList:
		return t.NewList(make([]object.Value, 0, len(node.Items))).Value()
	case bytecode.ObjectDict:
		return t.NewDictSized(len(node.Items) / 2).Value()
	case bytecode.ObjectSet:
		return t.NewSet().Value()
	case bytecode.ObjectFrozenSet:
		return t.NewFrozenSet().Value()
	case bytecode.ObjectSlice:
		return t.NewSlice(object.None, object.None, object.None).Value()
	}
	return b.constant(node)
}

// constant makes the large kinds of value in the interpreter's own heap, where they count towards its limit.
func (b *builder) constant(node *bytecode.Object) object.Value {
	switch c := node.Const.(type) {
	case bytecode.Str:
		if node.Interned {
			return b.t.InternText(string(c)).Value()
		}
		return b.t.Text(string(c))
	case bytecode.Bytes:
		return b.t.NewBytes(string(c)).Value()
	case bytecode.BigInt:
		return b.t.BigInt(c.Value)
	case *bytecode.Code:
		return frontend.NewCode(b.t, c).Value()
	}
	return vm.Constant(node.Const)
}

func (b *builder) fill(container object.Value, node *bytecode.Object) error {
	t := b.t
	defer t.Release(t.Hold(container))
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	previous := object.Null
	for i, child := range node.Items {
		mark := t.Hold(previous)
		item, err := b.value(child)
		if err == nil {
			err = b.store(container, node.Kind, i, previous, item)
		}
		if t.Release(mark); err != nil {
			return err
		}
		previous = item
	}
	return nil
}

// store puts the i-th item in a container. In a dict, every other item is the value of the previous one.
func (b *builder) store(container object.Value, kind bytecode.ObjectKind, i int, previous, item object.Value) error {
	switch kind {
	case bytecode.ObjectTuple:
		object.Unchecked[object.Tuple](container).Items[i] = item
	case bytecode.ObjectList:
		object.Unchecked[object.List](container).Append(b.t, item)
	case bytecode.ObjectSlice:
		s := object.Unchecked[object.Slice](container)
		*[...]*object.Value{&s.Start, &s.Stop, &s.Step}[i] = item
	case bytecode.ObjectDict:
		if i%2 == 1 {
			return object.Unchecked[object.Dict](container).Set(b.t, previous, item)
		}
	default:
		set, _ := object.AsAnySet(container)
		return set.Add(b.t, item)
	}
	return nil
}

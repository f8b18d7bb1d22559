package ast

import (
	"reflect"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// ToPython returns a tree as instances of the module's classes.
func ToPython(t *object.Thread, tree syntax.Mod) (object.Value, error) {
	s, err := loadState(t)
	if err != nil {
		return object.Null, err
	}
	e := exporter{t: t, state: s, schema: loadSchema()}
	root := e.node(reflect.ValueOf(tree))
	return root, e.err
}

// exporter runs no Python code. After an error it makes no more nodes.
type exporter struct {
	t      *object.Thread
	state  *state
	schema *schema
	size   sizeBudget
	err    error
}

// sizeBudget applies the memory limit to a tree under construction, which the heap walk cannot see.
type sizeBudget struct{ nodes int }

func (b *sizeBudget) addNode(t *object.Thread) error {
	const bytesPerNode, checkEvery = 160, 4096
	if b.nodes++; b.nodes%checkEvery != 0 {
		return t.Poll()
	}
	return t.ReserveItems(b.nodes, bytesPerNode)
}

// node converts a pointer to a struct, or an interface that holds one.
func (e *exporter) node(v reflect.Value) object.Value {
	if e.err == nil {
		e.err = e.size.addNode(e.t)
	}
	if v.IsNil() || e.err != nil {
		return object.None
	}
	for v.Kind() != reflect.Struct {
		v = v.Elem()
	}
	k := e.schema.byType[v.Type()]
	node := e.t.NewInstance(e.state.classes[k.index])
	for i := range k.fields {
		f := &k.fields[i]
		e.t.SetOwnAttr(node, f.name, e.field(f, v.Field(f.index)))
	}
	if k.located {
		for i, name := range positionNames {
			e.t.SetOwnAttr(node, name, object.Int(v.Field(0).Field(i).Int()))
		}
	}
	return node
}

func (e *exporter) field(f *field, v reflect.Value) object.Value {
	if !f.list {
		return e.element(f, v)
	}
	items := make([]object.Value, v.Len())
	for i := range items {
		items[i] = e.element(f, v.Index(i))
	}
	return e.t.NewList(items).Value()
}

func (e *exporter) element(f *field, v reflect.Value) object.Value {
	switch f.form {
	case formNode:
		return e.node(v)
	case formEnum:
		return e.state.singleton(e.t, f.kind.variants[v.Uint()])
	case formInt:
		return object.Int(v.Int())
	case formConstant:
		return e.constant(v.Interface().(bytecode.Const))
	}
	switch {
	case f.optional && v.IsZero():
		return object.None
	case f.form == formString:
		return e.t.Text(reflect.Indirect(v).String())
	}
	return e.t.InternText(v.String()).Value()
}

func (e *exporter) constant(c bytecode.Const) object.Value {
	switch c := c.(type) {
	case bytecode.Str:
		return e.t.Text(string(c))
	case bytecode.Bytes:
		return e.t.NewBytes(string(c)).Value()
	}
	return vm.Constant(c)
}

package schema

import "github.com/subpy/subpy/internal/engine/object"

// A Ref stands for an object in a Table. The zero Ref stands for null.
type Ref int32

// A Table holds the objects of one plan, and knows the size of that.
//
//py:type pydantic_core._pydantic_core._Table
type Table struct {
	object.Header
	objects  []object.Value
	planSize int
}

// NewTable returns an empty table, which the caller holds while it compiles.
func NewTable(t *object.Thread) *Table {
	return &Table{Header: t.Header(TableType), objects: []object.Value{object.Null}}
}

func (table *Table) walkMore(w *object.Walker) { w.Charge(table.planSize) }

// A template answers for the plan.
func (table *Table) relinkMore(c *object.Copier) {
	if c.IsFreezing() {
		c.Thread().Charge(table.planSize)
	}
	table.planSize = 0
}

// Add keeps v, which may be null.
func (table *Table) Add(t *object.Thread, v object.Value) Ref {
	if v.IsNull() {
		return 0
	}
	t.Charge(object.ValueSize)
	table.objects = append(table.objects, v)
	return Ref(len(table.objects) - 1)
}

// At returns the object that a Ref stands for.
func (table *Table) At(ref Ref) object.Value { return table.objects[ref] }

// Put replaces the object that a Ref stands for. The plan may be shared, so a table is its only place for a cache.
func (table *Table) Put(ref Ref, v object.Value) { table.objects[ref] = v }

// Spend counts bytes more of the plan, and fails if there is no memory for them or the thread must stop.
func (table *Table) Spend(t *object.Thread, bytes int) error {
	if err := t.Reserve(bytes); err != nil {
		return err
	}
	t.Charge(bytes)
	table.planSize += bytes
	return t.Poll()
}

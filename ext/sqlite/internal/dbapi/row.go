package dbapi

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type sqlite3.Row subclassable
//py:doc A row whose values can be had by position, or by the name of their column in any case.
type row struct {
	object.Header
	items       *object.Tuple
	description *object.Tuple // nil if the cursor had none
}

//py:new Row(cursor, data, /)
func newRow(t *object.Thread, cls *object.Type, from *cursor, items *object.Tuple) *row {
	r := object.New[row](t, cls)
	r.items, r.description = items, from.description
	return r
}

func (r *row) columns() []object.Value {
	if r.description == nil {
		return nil
	}
	return r.description.Items
}

func nameOfColumn(column object.Value) object.Value {
	return object.Unchecked[object.Tuple](column).Items[0]
}

//py:method keys()
//py:doc Return a list of the names of the columns.
func (r *row) keys(t *object.Thread) *object.List {
	keys := t.MakeList(len(r.columns()))
	for i, column := range r.columns() {
		keys.Items[i] = nameOfColumn(column)
	}
	return keys
}

//py:slot Len
func (r *row) length() int { return len(r.items.Items) }

//py:slot GetItem
func (r *row) item(t *object.Thread, key object.Value) (object.Value, error) {
	name, isName := object.AsStr(key)
	switch {
	case key.HasIndex() || key.Is(object.SliceType):
		return object.TupleType.Slots.GetItem(t, r.items.Value(), key)
	case !isName:
		return object.Null, t.Errorf(object.IndexError, "Index must be int or string")
	case r.description == nil:
		return object.Null, t.Errorf(object.IndexError, "No item with key %s", key)
	}
	for i, column := range r.columns() {
		own := object.Unchecked[object.Str](nameOfColumn(column))
		if own.Equal(name) || own.IsASCII() && name.IsASCII() && strings.EqualFold(own.Text(), name.Text()) {
			return r.item(t, object.Int(i))
		}
	}
	return object.Null, t.Errorf(object.IndexError, "No item with that key")
}

//py:slot Iter
func (r *row) iterate(t *object.Thread) (object.Value, error) { return t.Iter(r.items.Value()) }

func (r *row) identity(t *object.Thread) object.Value {
	if r.description == nil {
		return t.Pack(object.None, r.items.Value())
	}
	return t.Pack(r.description.Value(), r.items.Value())
}

//py:slot Hash
func (r *row) hash(t *object.Thread) (int64, error) {
	identity := r.identity(t)
	defer t.Release(t.Hold(identity))
	return t.Hash(identity)
}

//py:slot Compare
func (r *row) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	that, ok := asRow(other)
	if !ok || op != object.OpEq && op != object.OpNe {
		return object.NotImplemented, nil
	}
	a, b := r.identity(t), that.identity(t)
	defer t.Release(t.Hold(a, b))
	return t.RichCompare(op, a, b)
}

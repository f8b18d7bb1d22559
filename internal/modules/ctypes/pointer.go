package ctypes

import "github.com/subpy/subpy/internal/engine/object"

// notePointerType makes the first pointer class for a target the one that ctypes.POINTER gives.
func notePointerType(t *object.Thread, target object.Value, pointer *object.Type) error {
	if _, ok := object.AsType(target); ok {
		if l := layoutOf(target); l != nil && l.pointer == nil {
			l.pointer = pointer
		}
		return nil
	}
	return t.TypeErrorf("_type_ must be a type")
}

//py:getter CType_Type.__pointer_type__
func pointerTypeOf(t *object.Thread, self object.Value) (object.Value, error) {
	if l := layoutOf(self); l != nil && l.pointer != nil {
		return l.pointer.Value(), nil
	}
	return object.Null, t.NoAttribute(self, names.__pointer_type__)
}

//py:init Pointer(target=?, /)
func (d *data) initPointer(t *object.Thread, target object.Value) error {
	if target.IsNull() {
		return nil
	}
	return d.setContents(t, target)
}

// pointee returns the class that a pointer points to.
func (d *data) pointee(t *object.Thread) (*object.Type, error) {
	if cls, ok := object.AsType(d.Type().Lookup(names._type_).Or(object.None)); ok && layoutOf(cls.Value()) != nil {
		return cls, nil
	}
	return nil, t.TypeErrorf("_type_ must have storage info")
}

// at returns the item at an index from where a pointer points.
func (d *data) at(t *object.Thread, index int) (*data, error) {
	cls, err := d.pointee(t)
	if err != nil {
		return nil, err
	}
	address := d.word()
	if address != 0 {
		address += uint64(index * layoutOf(cls.Value()).size)
	}
	return viewAt(t, cls, address)
}

//py:getter Pointer.contents
func (d *data) contents(t *object.Thread) (*data, error) { return d.at(t, 0) }

//py:setter Pointer.contents
func (d *data) setContents(t *object.Thread, v object.Value) error {
	cls, err := d.pointee(t)
	switch {
	case err != nil:
		return err
	case v.IsNull():
		return t.TypeErrorf("Pointer does not support item deletion")
	case !v.IsA(cls):
		return t.TypeErrorf("expected %s instead of %s", cls.Name, v.TypeName())
	}
	return d.pointTo(t, object.Unchecked[data](v))
}

func (d *data) item(t *object.Thread, key object.Value) (*data, error) {
	if _, ok := object.AsSlice(key); ok {
		return nil, unsupported(t, "slices of pointers")
	}
	index, err := t.ToSize(key, object.IndexError)
	if err != nil {
		return nil, err
	}
	return d.at(t, index)
}

//py:slot Pointer.GetItem
func (d *data) getPointed(t *object.Thread, key object.Value) (object.Value, error) {
	item, err := d.item(t, key)
	if err != nil {
		return object.Null, err
	}
	return item.load(t)
}

//py:slot Pointer.SetItem
func (d *data) setPointed(t *object.Thread, key, v object.Value) error {
	item, err := d.item(t, key)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(item.Value()))
	return item.assign(t, v)
}

package ctypes

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/subpy/subpy/internal/algo/binfmt"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _ctypes.CType_Type var=metaType base=object.TypeType subclassable
//py:type _ctypes.PyCArrayType var=arrayMetaType base=metaType subclassable

// A layout describes a class's memory. Scripts can move one between classes, so each instance keeps its own.
//
//py:type _ctypes.Layout
type layout struct {
	object.Header
	size, align int
	code        byte // of a simple type
	item        binfmt.Item
	plain       bool // reads as a Python value, not as an instance
	element     *object.Type
	length      int
	fields      []object.Value // names
	final       bool
	arrays      *object.Dict // array classes by length
	pointer     *object.Type // the class of pointers to it
}

func layoutOf(v object.Value) *layout {
	if d, ok := asData(v); ok {
		return d.layout
	}
	if cls, ok := object.AsType(v); ok && cls.IsSubtype(dataType) {
		if found := cls.Lookup(names.__layout__); !found.IsNull() {
			l, _ := asLayout(found)
			return l
		}
	}
	return nil
}

func store(t *object.Thread, cls object.Value, name *object.Str, v object.Value) error {
	return object.TypeType.Slots.SetAttr(t, cls, name, v)
}

//py:init CType_Type(*args, **kwargs)
func initClass(t *object.Thread, self object.Value, _ object.Args) (err error) {
	cls, l := object.Unchecked[object.Type](self), object.New[layout](t, layoutType)
	defer t.Release(t.Hold(l.Value()))
	switch {
	case cls.IsSubtype(simpleType):
		err = l.describeSimple(t, cls)
	case cls.IsSubtype(arrayType):
		err = l.describeArray(t, cls)
	case cls.IsSubtype(recordType):
		if base := layoutOf(cls.Base().Value()); base != nil {
			l.size, l.align, l.fields, base.final = base.size, base.align, base.fields, true
		}
	default:
		l.size, l.align = 8, 8
		if target := cls.Dict().GetStr(names._type_); cls.IsSubtype(pointerType) && !target.IsNull() {
			err = notePointerType(t, target, cls)
		}
	}
	if err == nil {
		err = store(t, self, names.__layout__, l.Value())
	}
	if fields := cls.Dict().GetStr(names._fields_); err == nil && !fields.IsNull() {
		err = t.SetAttr(self, names._fields_, fields)
	}
	return err
}

func (l *layout) describeSimple(t *object.Thread, cls *object.Type) error {
	v, err := t.GetAttr(cls.Value(), names._type_)
	if err != nil {
		return err
	}
	if s, ok := object.AsStr(v); ok && len(s.Text()) == 1 {
		l.code = s.Text()[0]
	}
	code := l.code
	switch code {
	case 'z', 'Z', 'O':
		code = 'P'
	case 'u':
		code = 'I'
	case 'g':
		code = 'd'
	case 'c', 'b', 'B', 'h', 'H', 'i', 'I', 'l', 'L', 'q', 'Q', 'f', 'd', '?', 'P':
	default:
		return t.Errorf(object.AttributeError, "class must define a '_type_' attribute which must be one of 'cbBhHiIlLdfuzZqQP?Og'")
	}
	l.item, _ = binfmt.Native(code)
	l.size, l.align, l.plain = l.item.Size, l.item.Size, layoutOf(cls.Base().Value()) == nil
	if l.code == 'g' {
		l.size, l.align = 16, 16
	}
	if !l.plain || code != l.code || code == 'P' {
		return nil
	}
	swapped, err := t.NewClass(cls.Type(), t.NewStr(cls.Name+"_be"), t.NewTuple(cls.Base().Value()), cls.Dict().Copy(t))
	if err != nil {
		return err
	}
	other := object.New[layout](t, layoutType)
	other.size, other.align, other.code, other.item, other.plain = l.size, l.align, l.code, l.item, true
	other.item.BigEndian = true
	for _, c := range [...]object.Value{cls.Value(), swapped.Value()} {
		if err := errors.Join(store(t, c, names.__ctype_be__, swapped.Value()), store(t, c, names.__ctype_le__, cls.Value())); err != nil {
			return err
		}
	}
	return store(t, swapped.Value(), names.__layout__, other.Value())
}

func (l *layout) describeArray(t *object.Thread, cls *object.Type) error {
	length, err := t.GetAttr(cls.Value(), names._length_)
	if err == nil {
		l.length, err = t.ToInt(length)
	}
	if err != nil {
		return err
	}
	element, err := t.GetAttr(cls.Value(), names._type_)
	if err != nil {
		return err
	}
	e := layoutOf(element)
	switch l.element, _ = object.AsType(element); {
	case l.length < 0:
		return t.ValueErrorf("The '_length_' attribute must not be negative")
	case e == nil || l.element == nil:
		return t.TypeErrorf("_type_ must have storage info")
	case l.length > math.MaxInt/max(e.size, 1):
		return t.Errorf(object.OverflowError, "array too large")
	}
	l.size, l.align, e.final = e.size*l.length, e.align, true
	return nil
}

//py:slot CType_Type.Repeat
func arrayOf(t *object.Thread, self object.Value, length int) (object.Value, error) {
	l := layoutOf(self)
	if l == nil {
		return object.Null, t.TypeErrorf("_type_ must have storage info")
	}
	if l.arrays == nil {
		l.arrays = t.NewDict()
	}
	if known, err := l.arrays.Get(t, object.Int(length)); err != nil || !known.IsNull() {
		return known, err
	}
	base, err := t.ImportAttr("_ctypes", names.Array)
	if err != nil {
		return object.Null, err
	}
	namespace := t.NewDict()
	namespace.SetStr(t, names._type_, self)
	namespace.SetStr(t, names._length_, object.Int(length))
	name := fmt.Sprintf("%s_Array_%d", object.Unchecked[object.Type](self).Name, length)
	cls, err := t.Call(arrayMetaType.Value(), t.Text(name), t.Pack(base), namespace.Value())
	if err != nil {
		return object.Null, err
	}
	return cls, l.arrays.Set(t, object.Int(length), cls)
}

//py:slot CType_Type.SetAttr
func setClassAttr(t *object.Thread, self object.Value, name *object.Str, v object.Value) error {
	cls := object.Unchecked[object.Type](self)
	if l := layoutOf(self); l != nil && name.Equal(names._fields_) && !v.IsNull() && cls.IsSubtype(recordType) {
		if err := l.describeRecord(t, cls, v); err != nil {
			return err
		}
	}
	return store(t, self, name, v)
}

func (l *layout) describeRecord(t *object.Thread, cls *object.Type, fields object.Value) error {
	if l.final || l.code != 0 || l.element != nil {
		return t.Errorf(object.AttributeError, "_fields_ is final")
	}
	if !cls.Lookup(names._anonymous_).IsNull() {
		return unsupported(t, "_anonymous_")
	}
	base := object.None
	if layoutOf(cls.Base().Value()) != nil {
		base = cls.Base().Value()
	}
	plan, err := t.CallImported("ctypes._layout", names.get_layout, cls.Value(), fields, object.Bool(!cls.IsSubtype(unionType)), base)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(plan))
	var parts [3]object.Value
	for i, name := range [...]*object.Str{names.size, names.align, names.fields} {
		if parts[i], err = t.GetAttr(plan, name); err != nil {
			return err
		}
	}
	if !parts[0].IsSmallInt() || !parts[1].IsSmallInt() || parts[0].SmallInt() < 0 {
		return t.Errorf(object.OverflowError, "structure or union is too large")
	}
	l.size, l.align, l.fields, l.final = int(parts[0].SmallInt()), int(parts[1].SmallInt()), slices.Clone(l.fields), true
	for v, err := range t.Items(parts[2]) {
		if err != nil {
			return err
		}
		if f, ok := asField(v); ok {
			if f.class == cls {
				return t.Errorf(object.AttributeError, "_fields_ is final")
			}
			l.fields = append(l.fields, f.name.Value())
			if err := store(t, cls.Value(), f.name, v); err != nil {
				return err
			}
		}
	}
	return nil
}

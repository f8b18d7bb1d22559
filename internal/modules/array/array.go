package array

import (
	"reflect"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type array.array subclassable weakref sequence generic
//py:doc array(typecode[, initializer]): a mutable sequence whose items are all of the C type that typecode names.
type array struct {
	object.Header
	item    element `walk:"opaque" copy:"shared"`
	data    []byte
	exports object.Exports
}

//py:new array(*args, **kwargs)
func newArray(t *object.Thread, cls *object.Type, args []object.Value, keywords *object.Dict) (*array, error) {
	switch {
	case keywords != nil && cls.Lookup(names.__init__) == arrayType.Lookup(names.__init__):
		return nil, t.TypeErrorf("array.array() takes no keyword arguments")
	case len(args) == 0:
		return nil, t.TypeErrorf("array() takes at least 1 argument (0 given)")
	case len(args) > 2:
		return nil, t.TypeErrorf("array() takes at most 2 arguments (%d given)", len(args))
	}
	typeCode, err := t.ToRune(args[0], "array() argument 1 must be a unicode character")
	if err != nil {
		return nil, err
	}
	initializer := object.Null
	if len(args) == 2 {
		initializer = args[1]
	}
	if typeCode == 'u' {
		if err := t.Warn(object.DeprecationWarning, "The 'u' type code is deprecated and will be removed in Python 3.16"); err != nil {
			return nil, err
		}
	}
	if err := t.Audit("array.__new__", args[0], initializer.Or(object.None)); err != nil {
		return nil, err
	}
	item, ok := elementOf(typeCode)
	if !ok {
		return nil, t.ValueErrorf("bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)")
	}
	return build(t, cls, item, initializer)
}

// build makes an array. initializer may be null.
func build(t *object.Thread, cls *object.Type, item element, initializer object.Value) (*array, error) {
	a := object.New[array](t, cls)
	if a.item = item; initializer.IsNull() {
		return a, nil
	}
	defer t.Release(t.Hold(a.Value(), initializer))
	text, isStr := object.AsStr(initializer)
	other, isArray := asArray(initializer)
	switch {
	case isStr && !item.isText():
		return nil, t.TypeErrorf("cannot use a str to initialize an array with typecode '%c'", item.typeCode)
	case isStr:
		return a, a.fromUnicode(t, text)
	case isArray && other.item.isText() && !item.isText():
		return nil, t.TypeErrorf("cannot use a unicode array to initialize an array with typecode '%c'", item.typeCode)
	case isArray && other.item == item:
		return a, a.appendBytes(t, other.data)
	case initializer.IsA(object.BytesType) || initializer.IsA(object.ByteArrayType):
		return a, a.fromBytes(t, initializer)
	}
	return a, a.appendAll(t, initializer)
}

// blank returns a plain array of the same item type, with no items but room for size bytes.
func (a *array) blank(t *object.Thread, size int) (*array, error) {
	data, err := t.GrowBytes(nil, size)
	return &array{Header: t.Header(arrayType), item: a.item, data: data}, err
}

//py:slot Len
func (a *array) length() int { return len(a.data) / a.item.Size }

// at returns the bytes of one item.
func (a *array) at(i int) []byte { return a.data[i*a.item.Size:][:a.item.Size] }

func (a *array) get(t *object.Thread, i int) (object.Value, error) {
	return a.item.decode(t, a.data[i*a.item.Size:])
}

// prepareResize makes sure that the data may grow, or shrink, by delta bytes.
func (a *array) prepareResize(t *object.Thread, delta int) (err error) {
	if delta != 0 && a.exports.InUse(t) {
		return t.Errorf(object.BufferError, "cannot resize an array that is exporting buffers")
	}
	a.data, err = object.Grow(t, a.data, delta)
	return err
}

// splice replaces count items from start with replacement, which may overlap them.
func (a *array) splice(t *object.Thread, start, count int, replacement []byte) error {
	size := a.item.Size
	if err := a.prepareResize(t, len(replacement)-count*size); err != nil {
		return err
	}
	a.data = slices.Replace(a.data, start*size, (start+count)*size, replacement...)
	if count > 0 && len(a.data) < cap(a.data)/4 && !a.exports.InUse(t) {
		a.data = append([]byte(nil), a.data...)
	}
	return nil
}

func (a *array) appendBytes(t *object.Thread, data []byte) error {
	return a.splice(t, a.length(), 0, data)
}

//py:slot Buffer
func (a *array) buffer(bool) object.Buffer {
	return object.Buffer{Data: a.data, Item: a.item.Item, Exports: &a.exports}
}

//py:method __release_buffer__(buffer, /)
func (a *array) releaseBuffer(t *object.Thread, view object.Value) error {
	return object.ReleaseBuffer(t, a.Value(), view)
}

//py:method buffer_info()
//py:doc Return a stand-in for the address of the items, and their number.
func (a *array) bufferInfo(t *object.Thread) object.Value {
	if len(a.data) == 0 {
		return t.Pack(object.Int(0), object.Int(0))
	}
	return t.Pack(object.Int(t.Address(a.Value())), object.Int(a.length()))
}

//py:getter typecode
func (a *array) typeCode(t *object.Thread) object.Value { return t.Char(rune(a.item.typeCode)).Value() }

//py:getter itemsize
func (a *array) itemSize() int { return a.item.Size }

//py:method __sizeof__()
func (a *array) sizeof() int { return int(reflect.TypeFor[array]().Size()) + cap(a.data) }

//py:slot Repr
func (a *array) repr(t *object.Thread) (string, error) {
	if len(a.data) == 0 {
		return t.Sprintf("%s(%s)", a.Type().ShortName(), a.typeCode(t))
	}
	contents := a.toList
	if a.item.isText() {
		contents = a.toUnicode
	}
	items, err := contents(t)
	if err != nil {
		return "", err
	}
	defer t.Release(t.Hold(items))
	return t.Sprintf("%s(%s, %s)", a.Type().ShortName(), a.typeCode(t), items)
}

package ctypes

import (
	"bytes"
	"math"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _ctypes._CData var=dataType subclassable weakref slots=fillDataSlots
type data struct {
	object.Header
	layout *layout
	memory []byte             `walk:"more" copy:"more"`
	whole  []byte             `walk:"shared" copy:"deep"` // what memory is part of
	offset int                // of memory in whole
	owner  object.Value       `py:"_b_base_"` // null if the memory is its own
	pin    *object.MemoryView // of a buffer that has the memory; no script can release it

	start uint64       // its address, once that has been taken
	kept  *object.Dict // what the pointers in its memory point to, by their place
	boxed object.Value // what a py_object that points here stands for
}

//py:type _ctypes.Simple var=simpleType base=dataType subclassable
//py:type _ctypes.Sequence var=arrayType base=dataType subclassable generic
//py:type _ctypes.Record var=recordType base=dataType subclassable
//py:type _ctypes.Overlay var=unionType base=recordType subclassable
//py:type _ctypes.Pointer var=pointerType base=dataType subclassable generic
//py:type _ctypes.Function var=functionType base=dataType subclassable

func (d *data) walkMore(w *object.Walker) {
	if d.owner.IsNull() {
		w.Charge(len(d.memory))
	}
}

func (d *data) relinkMore(*object.Copier) { d.memory = d.whole[d.offset:][:len(d.memory)] }

func fillDataSlots(s *object.Slots) {
	s.Moved = func(self object.Value, from, to []byte) {
		d := object.Unchecked[data](self)
		d.whole = object.Followed(d.whole, from, to)
		d.relinkMore(nil)
	}
}

// view makes an instance at an offset in the memory of owner, or in new memory if owner is null.
func view(t *object.Thread, cls *object.Type, owner object.Value, memory []byte, offset int) (*data, error) {
	l := layoutOf(cls.Value())
	switch {
	case l == nil:
		return nil, t.TypeErrorf("abstract class")
	case owner.IsNull():
		if err := t.ReserveItems(l.size, 1); err != nil {
			return nil, err
		}
		memory = make([]byte, l.size)
		t.Charge(l.size)
	case offset < 0:
		return nil, t.ValueErrorf("offset cannot be negative")
	case l.size > len(memory)-offset:
		return nil, t.ValueErrorf("Buffer size too small (%d instead of at least %d bytes)", len(memory), l.size+offset)
	}
	d := object.New[data](t, cls)
	d.layout, d.memory, d.owner, l.final = l, memory[offset:offset+l.size], owner, true
	d.whole, d.offset = memory, offset
	if !owner.IsAbsent() {
		outer := object.Unchecked[data](owner)
		d.whole, d.offset = outer.whole, outer.offset+offset
	}
	return d, nil
}

//py:new _CData(*args, **kwargs)
func newData(t *object.Thread, cls *object.Type, _ object.Args) (*data, error) {
	return view(t, cls, object.Null, nil, 0)
}

//py:classmethod _CData.from_buffer(obj, offset=0, /)
func fromBuffer(t *object.Thread, cls *object.Type, source object.Value, offset int) (*data, error) {
	pin, err := t.NewMemoryView(source)
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(pin.Value()))
	memory, err := object.ToWritable(t, pin.Value())
	if err != nil {
		return nil, err
	}
	d, err := view(t, cls, object.None, memory, offset)
	if err == nil {
		whole, start := pin.Whole()
		d.pin, d.whole, d.offset = pin, whole, start+offset
	}
	return d, err
}

//py:classmethod _CData.from_buffer_copy(buffer, offset=0, /)
func fromBufferCopy(t *object.Thread, cls *object.Type, source []byte, offset int) (*data, error) {
	d, err := view(t, cls, object.None, source, offset)
	if err != nil {
		return nil, err
	}
	if err := t.Reserve(len(d.memory)); err != nil {
		return nil, err
	}
	d.memory, d.owner = bytes.Clone(d.memory), object.Null
	d.whole, d.offset = d.memory, 0
	t.Charge(len(d.memory))
	return d, nil
}

//py:classmethod _CData.from_param(*args)
//py:classmethod _CData.in_dll(*args)
func foreignData(t *object.Thread, _ *object.Type, _ []object.Value) error {
	return unsupported(t, "foreign data")
}

//py:slot Buffer
func (d *data) buffer(bool) object.Buffer {
	return object.Buffer{Data: d.memory, Whole: d.whole, Offset: d.offset}
}

//py:slot Simple.Bool Pointer.Bool Function.Bool
func (d *data) isSet() bool { return bytes.Count(d.memory, []byte{0}) < len(d.memory) }

//py:init Simple(value=?, /)
func (d *data) initSimple(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return nil
	}
	return d.set(t, v)
}

//py:slot Simple.Repr
func (d *data) repr(t *object.Thread) (string, error) {
	v, err := d.get(t)
	if err != nil {
		return "", err
	}
	return t.Sprintf("%s(%s)", d.Type().Name, v)
}

//py:getter Simple.value
func (d *data) get(t *object.Thread) (object.Value, error) {
	switch item := d.layout.item; d.layout.code {
	case 0, 'g':
	case 'O':
		return d.getObject(t)
	case 'z', 'Z', 'P':
		if !d.isSet() {
			return object.None, nil
		}
		if d.layout.code == 'P' {
			return t.Uint(item.Uint(d.memory)), nil
		}
	case 'u':
		if r := item.Uint(d.memory); r <= 0x10ffff {
			return t.Char(rune(r)).Value(), nil
		}
		return object.Null, t.ValueErrorf("character is not in range [U+0000; U+10ffff]")
	default:
		return t.UnpackItem(item, d.memory), nil
	}
	return object.Null, unsupported(t, "this value of "+d.Type().Name)
}

//py:setter Simple.value
func (d *data) set(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return t.TypeErrorf("can't delete attribute")
	}
	var bits uint64
	var err error
	item := d.layout.item
	switch code := d.layout.code; {
	case v.IsNone() && (code == 'z' || code == 'Z' || code == 'P'):
	case code == 'O':
		return d.setObject(t, v)
	case code == 0 || code == 'g' || code == 'z' || code == 'Z':
		err = unsupported(t, "this value of "+d.Type().Name)
	case code == 'f' || code == 'd':
		var f float64
		f, err = t.ToFloat(v)
		if bits = math.Float64bits(f); code == 'f' {
			bits = uint64(math.Float32bits(float32(f)))
		}
	case code == '?':
		var truth bool
		if truth, err = t.Truth(v); truth {
			bits = 1
		}
	case code == 'u':
		s, ok := object.AsStr(v)
		if !ok || s.Len() != 1 {
			return t.TypeErrorf("a unicode character expected")
		}
		bits = uint64(s.RuneAt(0))
	case code == 'c' && (!v.IsSmallInt() || v.SmallInt()>>8 != 0):
		b, err := t.ToBytes(v)
		if err != nil || len(b) != 1 {
			return t.TypeErrorf("one character bytes, bytearray, or an integer in range(256) expected")
		}
		bits = uint64(b[0])
	default:
		if v, err = t.Index(v); err == nil {
			v, err = t.Binary(object.OpAnd, v, t.Uint(math.MaxUint64))
		}
		if err == nil {
			bits, _, err = t.IntegerBits(item, v)
		}
	}
	if err == nil {
		item.PutUint(d.memory, bits)
	}
	return err
}

// load returns a member as Python code sees it.
func (d *data) load(t *object.Thread) (object.Value, error) {
	if d.layout.plain {
		return d.get(t)
	}
	return d.Value(), nil
}

// assign sets a member.
func (d *data) assign(t *object.Thread, v object.Value) (err error) {
	if v.Type() == object.TupleType && d.layout.code == 0 {
		if v, err = t.Call(d.Type().Value(), object.Unchecked[object.Tuple](v).Items...); err != nil {
			return err
		}
	}
	switch {
	case v.IsA(d.Type()):
		source := object.Unchecked[data](v)
		copy(d.memory, source.memory)
		if root, _ := source.root(); root.kept != nil {
			return d.keep(t, root.kept.Copy(t).Value())
		}
	case d.layout.code != 0:
		return d.set(t, v)
	case v.IsNone() && d.Type().IsSubtype(pointerType):
		clear(d.memory)
	default:
		return t.TypeErrorf("expected %s instance, got %s", d.Type().Name, v.TypeName())
	}
	return nil
}

package ctypes

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type ctypes.CField var=fieldType
type field struct {
	object.Header
	name   *object.Str  `py:"name"`
	class  *object.Type `py:"type"`
	size   int          `py:"byte_size"`
	offset int          `py:"byte_offset"`
	bits   int          // 0 unless it is a bit field
	shift  int          `py:"bit_offset"`
}

//py:new CField(*, name, type, byte_size, byte_offset, index, _internal_use, bit_size=None, bit_offset=None)
func newField(t *object.Thread, cls *object.Type, name *object.Str, class *object.Type, size, offset, _ int, _ bool, bits, shift int) (*field, error) {
	l := layoutOf(class.Value())
	if l == nil || bits < 0 || shift < 0 || bits > 64 || bits > 0 && !strings.ContainsRune("bBhHiIlLqQ?", rune(l.code)) {
		return nil, t.TypeErrorf("bit fields not allowed for type %s", class.Name)
	}
	f := object.New[field](t, cls)
	f.name, f.class, f.size, f.offset, f.bits, f.shift, l.final = name, class, size, offset, bits, shift, true
	return f, nil
}

//py:getter offset
func (f *field) getOffset() int { return f.offset }

//py:getter size
func (f *field) getSize() int {
	if f.bits > 0 {
		return f.bits<<16 | f.shift
	}
	return f.size
}

func (f *field) in(t *object.Thread, instance object.Value) (*data, error) {
	d, ok := asData(instance)
	if !ok {
		return nil, t.TypeErrorf("not a ctype instance")
	}
	m, err := view(t, f.class, instance, d.memory, f.offset)
	if err == nil && f.bits > 8*m.layout.item.Size {
		err = t.TypeErrorf("bit fields not allowed for type %s", f.class.Name)
	}
	return m, err
}

//py:slot DescrGet
func (f *field) get(t *object.Thread, instance object.Value, _ *object.Type) (object.Value, error) {
	if instance.IsNull() {
		return f.Value(), nil
	}
	m, err := f.in(t, instance)
	switch {
	case err != nil:
		return object.Null, err
	case m.characterCode() != 0:
		return m.text(t)
	case f.bits == 0:
		return m.load(t)
	}
	top := m.layout.item.Uint(m.memory) >> f.shift << (64 - f.bits)
	switch code := m.layout.code; {
	case code == '?':
		return object.Bool(top != 0), nil
	case code >= 'a':
		return object.Int(int64(top) >> (64 - f.bits)), nil
	}
	return t.Uint(top >> (64 - f.bits)), nil
}

//py:slot DescrSet
func (f *field) set(t *object.Thread, instance, v object.Value) error {
	m, err := f.in(t, instance)
	switch {
	case err != nil:
		return err
	case v.IsNull():
		return t.TypeErrorf("can't delete attribute")
	case m.characterCode() != 0:
		return m.setText(t, v)
	case f.bits == 0:
		return m.assign(t, v)
	}
	item, mask := m.layout.item, (uint64(1)<<f.bits-1)<<f.shift
	before := item.Uint(m.memory)
	if err = m.assign(t, v); err == nil {
		item.PutUint(m.memory, before&^mask|item.Uint(m.memory)<<f.shift&mask)
	}
	return err
}

//py:init Record(*args, **kwargs)
func (d *data) initRecord(t *object.Thread, args []object.Value, kwargs *object.Dict) error {
	fields := d.layout.fields
	if len(args) > len(fields) {
		return t.TypeErrorf("too many initializers")
	}
	for i, v := range args {
		name := object.Unchecked[object.Str](fields[i])
		if kwargs != nil && !kwargs.GetStr(name).IsNull() {
			return t.TypeErrorf("duplicate values for field %s", fields[i])
		}
		if err := t.SetAttr(d.Value(), name, v); err != nil {
			return err
		}
	}
	if kwargs != nil {
		for name, v := range kwargs.All() {
			if err := t.SetAttr(d.Value(), object.Unchecked[object.Str](name), v); err != nil {
				return err
			}
		}
	}
	return nil
}

//py:init Sequence(*args)
func (d *data) initArray(t *object.Thread, args []object.Value) error {
	for i, v := range args {
		if err := d.setItem(t, object.Int(i), v); err != nil {
			return err
		}
	}
	return nil
}

//py:slot Sequence.Len
func (d *data) length() int { return d.layout.length }

func (d *data) element(t *object.Thread, key object.Value) (*data, error) {
	i, err := t.ToSize(key, object.IndexError)
	if err != nil {
		return nil, err
	}
	i, ok := object.WrapIndex(i, d.length())
	if !ok {
		return nil, t.Errorf(object.IndexError, "invalid index")
	}
	return view(t, d.layout.element, d.Value(), d.memory, len(d.memory)/d.length()*i)
}

//py:slot Sequence.GetItem
func (d *data) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	slice, ok := object.AsSlice(key)
	if !ok {
		e, err := d.element(t, key)
		if err != nil {
			return object.Null, err
		}
		return e.load(t)
	}
	bounds, err := slice.Bounds(t)
	if err != nil {
		return object.Null, err
	}
	return d.slice(t, bounds.Span(d.length()))
}

func (d *data) slice(t *object.Thread, span object.Span) (object.Value, error) {
	items := t.NewList(nil)
	defer t.Release(t.Hold(items.Value()))
	for i := range span.Count {
		v, err := d.getItem(t, object.Int(span.Start+i*span.Step))
		if err == nil {
			items.Append(t, v)
			err = t.Poll()
		}
		if err != nil {
			return object.Null, err
		}
	}
	switch d.characterCode() {
	case 'c':
		return t.CallMethod(t.NewBytes("").Value(), names.join, items.Value())
	case 'u':
		return t.CallMethod(t.Text(""), names.join, items.Value())
	}
	return items.Value(), nil
}

//py:slot Sequence.SetItem
func (d *data) setItem(t *object.Thread, key, v object.Value) error {
	slice, ok := object.AsSlice(key)
	if !ok {
		e, err := d.element(t, key)
		if err != nil {
			return err
		}
		return e.assign(t, v)
	}
	bounds, err := slice.Bounds(t)
	if err != nil {
		return err
	}
	items, err := t.TupleOf(v)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(items.Value()))
	span := bounds.Span(d.length())
	if span.Count != len(items.Items) {
		return t.ValueErrorf("Can only assign sequence of same size")
	}
	for i := 0; i < span.Count && err == nil; i++ {
		if err = t.Poll(); err == nil {
			err = d.setItem(t, object.Int(span.Start+i*span.Step), items.Items[i])
		}
	}
	return err
}

// characterCode is 'c' or 'u' for an array of characters, and otherwise 0.
func (d *data) characterCode() byte {
	if d.layout.element != nil {
		if e := layoutOf(d.layout.element.Value()); e != nil && (e.code == 'c' || e.code == 'u') {
			return e.code
		}
	}
	return 0
}

//py:getter Sequence.value
func (d *data) text(t *object.Thread) (object.Value, error) {
	switch d.characterCode() {
	case 'c':
		text, _, _ := bytes.Cut(d.memory, []byte{0})
		return t.NewBytes(string(text)).Value(), nil
	case 'u':
		n := 0
		for n < len(d.memory)/4 && binary.NativeEndian.Uint32(d.memory[4*n:]) != 0 {
			n++
		}
		return d.slice(t, object.Span{Step: 1, Count: n})
	}
	return object.Null, t.NoAttribute(d.Value(), names.value)
}

//py:setter Sequence.value
func (d *data) setText(t *object.Thread, v object.Value) error {
	code := d.characterCode()
	if v.IsNull() || (code != 'c' || !v.IsA(object.BytesType)) && (code != 'u' || !v.IsA(object.StrType)) {
		return t.TypeErrorf("the value does not suit %s", d.Type().Name)
	}
	n, err := t.Len(v)
	if err == nil && n > d.length() {
		err = t.ValueErrorf("string too long")
	}
	if err == nil {
		err = d.setItem(t, t.NewSlice(object.None, object.Int(n), object.None).Value(), v)
	}
	if err == nil && n < d.length() {
		size := len(d.memory) / d.length()
		clear(d.memory[n*size:][:size])
	}
	return err
}

//py:getter Sequence.raw
func (d *data) raw(t *object.Thread) (*object.Bytes, error) { return t.CopyBytes(d.memory) }

//py:setter Sequence.raw
func (d *data) setRaw(t *object.Thread, v object.Value) error {
	raw, err := t.ToBytes(v.Or(object.None))
	if len(raw) > len(d.memory) {
		return t.ValueErrorf("byte string too long")
	}
	copy(d.memory, raw)
	return err
}

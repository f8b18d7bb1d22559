package structs

import (
	"reflect"

	"github.com/subpy/subpy/internal/algo/binfmt"
	"github.com/subpy/subpy/internal/engine/object"
)

// A format is a layout and its source. It never changes, so a call can rely on it even if
// Python code initializes its Struct again meanwhile.
type format struct {
	binfmt.Layout
	text string
}

func formatText(t *object.Thread, v object.Value) (string, error) {
	if s, ok := object.AsStr(v); ok {
		if !s.IsASCII() {
			_, err := t.Encode(s, "ascii", "")
			return "", err
		}
		return s.Text(), nil
	}
	if b, ok := object.AsBytes(v); ok {
		return b.Data(), nil
	}
	return "", t.TypeErrorf("Struct() argument 1 must be a str or bytes object, not %s", v.TypeName())
}

func parseFormat(t *object.Thread, text string) (*format, error) {
	if err := t.ReserveItems(len(text), int(reflect.TypeFor[binfmt.Field]().Size())); err != nil {
		return nil, err
	}
	layout, err := binfmt.Parse(text)
	if err != nil {
		return nil, errorf(t, "%s", err.Error())
	}
	f := &format{layout, text}
	t.Charge(f.footprint())
	return f, nil
}

func (f *format) footprint() int { return len(f.text) + object.SliceSize(f.Fields) }

func (f *format) pack(t *object.Thread, values []object.Value) (*object.Bytes, error) {
	if len(values) != f.Values {
		return nil, errorf(t, "pack expected %d items for packing (got %d)", f.Values, len(values))
	}
	var room [64]byte
	if f.Size <= len(room) {
		err := f.write(t, room[:f.Size], values)
		return t.NewBytes(object.ViewString(room[:f.Size])), err
	}
	if err := t.Reserve(f.Size); err != nil {
		return nil, err
	}
	out := make([]byte, f.Size)
	err := f.write(t, out, values)
	return t.AdoptBytes(out), err
}

// packInto takes a buffer, an offset and the values.
func (f *format) packInto(t *object.Thread, args []object.Value) error {
	switch {
	case len(args) == 0:
		return errorf(t, "pack_into expected buffer argument")
	case len(args) == 1:
		return errorf(t, "pack_into expected offset argument")
	case len(args)-2 != f.Values:
		return errorf(t, "pack_into expected %d items for packing (got %d)", f.Values, len(args)-2)
	}
	defer t.Release(t.Hold())
	buffer, err := object.ToWritable(t, args[0])
	if err != nil {
		return err
	}
	offset, err := t.ToSize(args[1], object.IndexError)
	if err != nil {
		return err
	}
	out, err := f.window(t, buffer, offset, &packing)
	if err != nil {
		return err
	}
	clear(out)
	return f.write(t, out, args[2:])
}

// A direction words the errors about an offset.
type direction struct{ function, verb, lack string }

var (
	packing   = direction{"pack_into", "pack", "no space"}
	unpacking = direction{"unpack_from", "unpack", "not enough data"}
)

// window returns the record at an offset, which may count from the end.
func (f *format) window(t *object.Thread, buffer []byte, offset int, d *direction) ([]byte, error) {
	switch {
	case offset < 0 && offset+f.Size > 0:
		return nil, errorf(t, "%s to %s %d bytes at offset %d", d.lack, d.verb, f.Size, offset)
	case offset < -len(buffer):
		return nil, errorf(t, "offset %d out of range for %d-byte buffer", offset, len(buffer))
	case offset < 0:
		offset += len(buffer)
	case len(buffer)-offset < f.Size:
		return nil, errorf(t, "%s requires a buffer of at least %d bytes for %sing %d bytes at offset %d (actual buffer size is %d)",
			d.function, uint64(offset)+uint64(f.Size), d.verb, f.Size, offset, len(buffer))
	}
	return buffer[offset:][:f.Size], nil
}

func (f *format) write(t *object.Thread, out []byte, values []object.Value) error {
	for i := range f.Fields {
		field := &f.Fields[i]
		for j, v := range values[:field.Count] {
			if err := writeItem(t, &field.Item, out[field.Offset+j*field.Size:], v); err != nil {
				return err
			}
		}
		values = values[field.Count:]
	}
	return nil
}

func (f *format) unpackExactly(t *object.Thread, data []byte) (object.Value, error) {
	if len(data) != f.Size {
		return object.Null, errorf(t, "unpack requires a buffer of %d bytes", f.Size)
	}
	return f.read(t, data)
}

func (f *format) unpackFrom(t *object.Thread, data []byte, offset int) (object.Value, error) {
	data, err := f.window(t, data, offset, &unpacking)
	if err != nil {
		return object.Null, err
	}
	return f.read(t, data)
}

func (f *format) read(t *object.Thread, data []byte) (object.Value, error) {
	if err := t.Reserve(f.Values*object.ValueSize + f.Size); err != nil {
		return object.Null, err
	}
	result := t.MakeTuple(f.Values)
	values := result.Items
	for i := range f.Fields {
		field := &f.Fields[i]
		for j := range field.Count {
			values[j] = t.UnpackItem(field.Item, data[field.Offset+j*field.Size:])
		}
		values = values[field.Count:]
	}
	return result.Value(), nil
}

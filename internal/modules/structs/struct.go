package structs

import (
	"reflect"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _struct.Struct subclassable weakref
//py:doc A format, parsed once for repeated use.
type packer struct {
	object.Header
	format *format // nil until __init__
}

//py:new Struct(*args, **kwargs)
func newPacker(t *object.Thread, cls *object.Type, _ object.Args) *packer {
	return object.New[packer](t, cls)
}

//py:init Struct(format)
func (p *packer) init(t *object.Thread, source object.Value) error {
	text, err := formatText(t, source)
	if err != nil {
		return err
	}
	f, err := parseFormat(t, text)
	if err == nil {
		p.format = f
	}
	return err
}

// ready is a Struct that has been initialized.
type ready struct{ *format }

func toReady(t *object.Thread, self object.Value) (ready, error) {
	f := object.Unchecked[packer](self).format
	if f == nil {
		return ready{}, t.Errorf(object.RuntimeError, "Struct object is not initialized")
	}
	return ready{f}, nil
}

//py:method Struct.pack(*values)
//py:doc Return the values as bytes.
func structPack(t *object.Thread, f ready, values []object.Value) (*object.Bytes, error) {
	return f.pack(t, values)
}

//py:method Struct.pack_into(*args)
//py:doc pack_into(buffer, offset, *values): write the values into a buffer.
func structPackInto(t *object.Thread, f ready, args []object.Value) error { return f.packInto(t, args) }

//py:method Struct.unpack(buffer, /)
//py:doc Return the values in a buffer of exactly the format's size.
func structUnpack(t *object.Thread, f ready, data []byte) (object.Value, error) {
	return f.unpackExactly(t, data)
}

//py:method Struct.unpack_from(buffer, offset=0)
//py:doc Return the values at an offset in a buffer.
func structUnpackFrom(t *object.Thread, f ready, data []byte, offset int) (object.Value, error) {
	return f.unpackFrom(t, data, offset)
}

//py:method Struct.iter_unpack(buffer, /)
//py:doc Return an iterator over the consecutive records in a buffer.
func structIterUnpack(t *object.Thread, f ready, buffer object.Value) (*unpackIterator, error) {
	return f.iterUnpack(t, buffer)
}

//py:getter Struct.format
func structFormat(f ready) string { return f.text }

//py:getter size
func (p *packer) size() int {
	if p.format == nil {
		return -1
	}
	return p.format.Size
}

//py:slot Repr
func (p *packer) repr(t *object.Thread) (string, error) {
	f, err := toReady(t, p.Value())
	if err != nil {
		return "", err
	}
	return t.Sprintf("%s(%s)", p.Type().ShortName(), t.Text(f.text))
}

//py:method Struct.__sizeof__()
func structSizeof(f ready) int { return int(reflect.TypeFor[packer]().Size()) + f.footprint() }

//py:type _struct.unpack_iterator iterator
type unpackIterator struct {
	object.Header
	format *format
	view   *object.MemoryView // holds the buffer to its size; nil once exhausted
	rest   []byte             `walk:"shared" copy:"more"`
}

func (f *format) iterUnpack(t *object.Thread, buffer object.Value) (*unpackIterator, error) {
	if f.Size == 0 {
		return nil, errorf(t, "cannot iteratively unpack with a struct of length 0")
	}
	view, data, err := t.PinBytes(buffer)
	if err != nil {
		return nil, err
	}
	if len(data)%f.Size != 0 {
		view.Release(t)
		return nil, errorf(t, "iterative unpacking requires a buffer of a multiple of %d bytes", f.Size)
	}
	return &unpackIterator{t.Header(unpackIteratorType), f, view, data}, nil
}

//py:slot Next
func (it *unpackIterator) next(t *object.Thread) (object.Value, error) {
	if len(it.rest) > 0 {
		record := it.rest
		it.rest = record[it.format.Size:]
		return it.format.read(t, record)
	}
	if view := it.view; view != nil {
		it.view, it.rest = nil, nil
		view.Release(t)
	}
	return object.Null, nil
}

//py:method __length_hint__()
func (it *unpackIterator) lengthHint() int { return len(it.rest) / it.format.Size }

func (it *unpackIterator) relinkMore(c *object.Copier) {
	if it.view != nil {
		c.Afterwards(func() {
			data, _ := c.Thread().ToBytes(it.view.Value()) // it worked for the original
			it.rest = data[len(data)-len(it.rest):]
		})
	}
}

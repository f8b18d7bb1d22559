package array

import (
	"math"
	"slices"

	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:method frombytes(buffer, /)
//py:doc Add the items that are packed in a bytes-like object.
func (a *array) fromBytes(t *object.Thread, buffer object.Value) error {
	view, data, err := t.PinBytes(buffer)
	if err != nil {
		return err
	}
	defer view.Release(t)
	if view.ItemSize() != 1 {
		return t.TypeErrorf("a bytes-like object is required")
	}
	return a.appendPacked(t, data)
}

func (a *array) appendPacked(t *object.Thread, data []byte) error {
	if len(data)%a.item.Size != 0 {
		return t.ValueErrorf("bytes length not a multiple of item size")
	}
	return a.appendBytes(t, data)
}

//py:method tobytes()
//py:doc Return the items as they are packed in memory.
func (a *array) toBytes(t *object.Thread) (*object.Bytes, error) { return t.CopyBytes(a.data) }

//py:method fromfile(f, n, /)
//py:doc Add n packed items from a file. If it has fewer, add those and raise EOFError.
func (a *array) fromFile(t *object.Thread, file object.Value, count int) error {
	if count < 0 {
		return t.ValueErrorf("negative count")
	}
	if count > math.MaxInt/a.item.Size {
		return t.NoMemory()
	}
	size := count * a.item.Size
	result, err := t.CallMethod(file, names.read, object.Int(size))
	if err != nil {
		return err
	}
	b, ok := object.AsBytes(result)
	if !ok {
		return t.TypeErrorf("read() didn't return bytes")
	}
	if err := a.appendPacked(t, object.ViewBytes(b.Data())); err != nil || len(b.Data()) == size {
		return err
	}
	return t.Errorf(object.EOFError, "read() didn't return enough bytes")
}

//py:method tofile(f, /)
//py:doc Write the packed items to a file.
func (a *array) toFile(t *object.Thread, file object.Value) error {
	const blockSize = 64 << 10
	for block := range slices.Chunk(a.data, blockSize) {
		if _, err := t.CallMethod(file, names.write, t.NewBytes(object.ViewString(block)).Value()); err != nil {
			return err
		}
	}
	return nil
}

//py:method fromlist(list, /)
//py:doc Add the items of a list: all of them, or after an error none.
func (a *array) fromList(t *object.Thread, v object.Value) error {
	list, ok := object.AsList(v)
	if !ok {
		return t.TypeErrorf("arg must be list")
	}
	count := len(list.Items)
	tail, err := a.blank(t, count*a.item.Size)
	for i := 0; i < count && err == nil; i++ {
		if err = tail.append(t, list.Items[i]); err == nil {
			err = t.Poll()
		}
		if err == nil && len(list.Items) != count {
			err = t.Errorf(object.RuntimeError, "list changed size during iteration")
		}
	}
	if err != nil {
		return err
	}
	return a.appendBytes(t, tail.data)
}

//py:method tolist()
//py:doc Return the items as a list.
func (a *array) toList(t *object.Thread) (_ object.Value, err error) {
	if err := t.ReserveItems(a.length(), object.ValueSize); err != nil {
		return object.Null, err
	}
	items := make([]object.Value, a.length())
	for i := range items {
		if items[i], err = a.get(t, i); err != nil {
			return object.Null, err
		}
	}
	return t.NewList(items).Value(), nil
}

func (a *array) checkText(t *object.Thread, method string) error {
	if a.item.isText() {
		return nil
	}
	return t.ValueErrorf("%s() may only be called on unicode type arrays ('u' or 'w')", method)
}

//py:method fromunicode(ustr, /)
//py:doc Add the characters of a str.
func (a *array) fromUnicode(t *object.Thread, s *object.Str) error {
	if err := a.checkText(t, "fromunicode"); err != nil {
		return err
	}
	data, err := t.EncodeBuiltin(codec.UTF32LE, s, "surrogatepass")
	if err != nil {
		return err
	}
	return a.appendBytes(t, object.ViewBytes(data))
}

//py:method tounicode()
//py:doc Return the characters as a str.
func (a *array) toUnicode(t *object.Thread) (object.Value, error) {
	if err := a.checkText(t, "tounicode"); err != nil {
		return object.Null, err
	}
	return decodeText(t, codec.UTF32LE, a.data)
}

func decodeText(t *object.Thread, encoding codec.Encoding, data []byte) (object.Value, error) {
	text, _, err := t.DecodeBuiltin(&encoding, data, "surrogatepass", true)
	return t.Text(text), err
}

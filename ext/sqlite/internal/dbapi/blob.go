package dbapi

import (
	"io"
	"math"

	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type sqlite3.Blob weakref mapping
//py:doc A value in a database, as a file of a fixed size.
type blob struct {
	object.Header
	connection *connection
	handle     *lease
	size       int
	position   int
}

//py:method blobopen(table, column, rowid, /, *, readonly=False, name="main")
//py:doc Open the value in one row and column as a Blob.
func (c *connection) openBlob(t *object.Thread, table, column *object.Str, row object.Value, isReadOnly bool, name *object.Str) (*blob, error) {
	rowID, err := toInteger(t, row)
	var path [3]string
	for i, part := range [...]*object.Str{name, table, column} {
		if err == nil {
			path[i], err = cText(t, part)
		}
	}
	if err == nil {
		_, err = c.settled(t)
	}
	if err != nil {
		return nil, err
	}
	b := object.New[blob](t, blobType)
	defer t.Release(t.Hold(b.Value()))
	return b, c.use(t, func(s *session) error {
		s.noteSnapshot()
		opened, err := s.conn.OpenBlob(path[0], path[1], path[2], rowID, !isReadOnly)
		if err == nil {
			b.connection, b.handle, b.size = c, s.newLease(t, !isReadOnly), opened.Len
			b.handle.blob = opened
		}
		return err
	})
}

func (b *blob) check(t *object.Thread) error {
	if _, err := b.connection.usable(t); err != nil {
		return err
	}
	return b.checkHeld(t)
}

func (b *blob) checkHeld(t *object.Thread) error {
	if !b.handle.isHeld() {
		return t.Errorf(programmingError, "Cannot operate on a closed blob.")
	}
	return nil
}

func (b *blob) use(t *object.Thread, f func(*core.Blob) error) error {
	if err := b.check(t); err != nil {
		return err
	}
	return b.handle.session.use(t, func() error {
		if err := b.checkHeld(t); err != nil { // another thread may have closed it meanwhile
			return err
		}
		return f(b.handle.blob)
	})
}

func (b *blob) readAt(t *object.Thread, offset, size int) ([]byte, error) {
	if err := t.Reserve(size); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	return data, b.use(t, func(opened *core.Blob) error { return opened.ReadAt(data, offset) })
}

func (b *blob) writeAt(t *object.Thread, offset int, data []byte) error {
	return b.use(t, func(opened *core.Blob) error {
		if len(data) > b.size-offset {
			return t.ValueErrorf("data longer than blob length")
		}
		return opened.WriteAt(data, offset)
	})
}

//py:method close()
//py:doc Close the blob.
func (b *blob) close(t *object.Thread) error {
	if _, err := b.connection.usable(t); err != nil {
		return err
	}
	return b.handle.release(t)
}

//py:method __enter__()
func (b *blob) enter(t *object.Thread) (*blob, error) { return b, b.check(t) }

//py:method __exit__(type, val, tb, /)
func (b *blob) exit(t *object.Thread, _, _, _ object.Value) (bool, error) {
	if err := b.check(t); err != nil {
		return false, err
	}
	return false, b.handle.release(t)
}

//py:method read(length=-1, /)
//py:doc Read some bytes from the present position, or all that are left.
func (b *blob) read(t *object.Thread, length int32) ([]byte, error) {
	size := b.size - b.position
	if length >= 0 {
		size = min(size, int(length))
	}
	start := b.position
	data, err := b.readAt(t, start, size)
	if err == nil {
		b.position = start + size
	}
	return data, err
}

//py:method write(data, /)
//py:doc Write at the present position. A blob cannot grow.
func (b *blob) write(t *object.Thread, data []byte) error {
	start := b.position
	err := b.writeAt(t, start, data)
	if err == nil {
		b.position = start + len(data)
	}
	return err
}

//py:method seek(offset, origin=0, /)
//py:doc Set the position.
func (b *blob) seek(t *object.Thread, offset, origin int32) error {
	if err := b.check(t); err != nil {
		return err
	}
	if origin < io.SeekStart || origin > io.SeekEnd {
		return t.ValueErrorf("'origin' should be os.SEEK_SET, os.SEEK_CUR, or os.SEEK_END")
	}
	switch position := int(offset) + [...]int{0, b.position, b.size}[origin]; {
	case position > math.MaxInt32:
		return t.Errorf(object.OverflowError, "seek offset results in overflow")
	case position < 0 || position > b.size:
		return t.ValueErrorf("offset out of blob range")
	default:
		b.position = position
		return nil
	}
}

//py:method tell()
//py:doc Return the position.
func (b *blob) tell(t *object.Thread) (int, error) { return b.position, b.check(t) }

//py:slot Len
func (b *blob) length(t *object.Thread) (int, error) { return b.size, b.check(t) }

// span returns the bytes that an index or a slice selects.
func (b *blob) span(t *object.Thread, key object.Value) (span object.Span, isSlice bool, err error) {
	if err := b.check(t); err != nil {
		return span, false, err
	}
	if slice, ok := object.AsSlice(key); ok {
		bounds, err := slice.Bounds(t)
		if err != nil {
			return span, true, err
		}
		return bounds.Span(b.size), true, nil
	}
	if !key.HasIndex() {
		return span, false, t.TypeErrorf("Blob indices must be integers")
	}
	index, err := t.ToSize(key, object.IndexError)
	index, ok := object.WrapIndex(index, b.size)
	if err == nil && !ok {
		err = t.Errorf(object.IndexError, "Blob index out of range")
	}
	return object.Span{Start: index, Step: 1, Count: 1}, false, err
}

// cover reads the bytes from the lowest of a span that is not empty to its highest.
func (b *blob) cover(t *object.Thread, span object.Span) (data []byte, offset int, err error) {
	last := span.Start + (span.Count-1)*span.Step
	offset = min(span.Start, last)
	data, err = b.readAt(t, offset, max(span.Start, last)-offset+1)
	return data, offset, err
}

//py:slot GetItem
func (b *blob) item(t *object.Thread, key object.Value) (object.Value, error) {
	span, isSlice, err := b.span(t, key)
	if err != nil || span.Count == 0 {
		return t.NewBytes("").Value(), err
	}
	data, offset, err := b.cover(t, span)
	switch {
	case err != nil:
		return object.Null, err
	case !isSlice:
		return object.Int(data[0]), nil
	case span.Step == 1:
		return t.AdoptBytes(data).Value(), nil
	}
	picked := make([]byte, span.Count)
	for i := range picked {
		picked[i] = data[span.Start-offset+i*span.Step]
	}
	return t.AdoptBytes(picked).Value(), nil
}

//py:slot SetItem
func (b *blob) setItem(t *object.Thread, key, value object.Value) error {
	span, isSlice, err := b.span(t, key)
	if err != nil {
		return err
	}
	if !isSlice {
		return b.setByte(t, span.Start, value)
	}
	source, err := t.ToBytes(value)
	switch {
	case err != nil:
		return err
	case len(source) != span.Count:
		return t.Errorf(object.IndexError, "Blob slice assignment is wrong size")
	case span.Count == 0:
		return nil
	case span.Step == 1:
		return b.writeAt(t, span.Start, source)
	}
	data, offset, err := b.cover(t, span)
	if err != nil {
		return err
	}
	for i, one := range source {
		data[span.Start-offset+i*span.Step] = one
	}
	return b.writeAt(t, offset, data)
}

func (b *blob) setByte(t *object.Thread, offset int, value object.Value) error {
	if !value.IsInt() {
		return t.TypeErrorf("'%s' object cannot be interpreted as an integer", value.TypeName())
	}
	number, large := value.IntParts()
	if large != nil || number < 0 || number > math.MaxUint8 {
		return t.ValueErrorf("byte must be in range(0, 256)")
	}
	return b.writeAt(t, offset, []byte{byte(number)})
}

//py:slot DelItem
func (b *blob) deleteItem(t *object.Thread, key object.Value) error {
	switch _, isSlice, err := b.span(t, key); {
	case err != nil:
		return err
	case isSlice:
		return t.TypeErrorf("Blob doesn't support slice deletion")
	}
	return t.TypeErrorf("Blob doesn't support item deletion")
}

package mmap

import (
	"bytes"
	"io"
	"math"

	"github.com/subpy/subpy/internal/engine/object"
)

// copyOut returns the bytes of a span.
func copyOut(t *object.Thread, data []byte, span object.Span) (object.Value, error) {
	if err := t.ReserveItems(span.Count, 1); err != nil {
		return object.Null, err
	}
	result := make([]byte, span.Count)
	err := touch(t, func() {
		if span.Step == 1 {
			copy(result, data[span.Start:])
			return
		}
		for i := range result {
			result[i] = data[span.Start+i*span.Step]
		}
	})
	return t.AdoptBytes(result).Value(), err
}

// take reads at most n bytes from the position.
func (m *mapping) take(t *object.Thread, data []byte, n int) (object.Value, error) {
	start := min(m.position, len(data))
	n = min(n, len(data)-start)
	result, err := copyOut(t, data, object.Span{Start: start, Step: 1, Count: n})
	if err == nil {
		m.position += n
	}
	return result, err
}

//py:method read(n=None, /)
func (m *mapping) read(t *object.Thread, limit object.Value) (_ object.Value, err error) {
	n := -1
	if !limit.IsAbsent() {
		if n, err = t.ToInt(limit); err != nil {
			return object.Null, err
		}
	}
	data, err := m.data(t)
	if err != nil {
		return object.Null, err
	}
	if n < 0 {
		n = len(data)
	}
	return m.take(t, data, n)
}

//py:method readline()
func (m *mapping) readLine(t *object.Thread) (object.Value, error) {
	data, err := m.data(t)
	end := -1
	if err == nil {
		err = touch(t, func() { end = bytes.IndexByte(data[min(m.position, len(data)):], '\n') })
	}
	if err != nil {
		return object.Null, err
	}
	if end < 0 {
		end = len(data)
	}
	return m.take(t, data, end+1)
}

//py:method read_byte()
func (m *mapping) readByte(t *object.Thread) (b int, err error) {
	data, err := m.data(t)
	if err != nil {
		return 0, err
	}
	if m.position >= len(data) {
		return 0, t.ValueErrorf("read byte out of range")
	}
	err = touch(t, func() { b = int(data[m.position]); m.position++ })
	return b, err
}

//py:method write(bytes, /)
func (m *mapping) write(t *object.Thread, source []byte) (int, error) {
	return len(source), m.put(t, source, "data out of range")
}

//py:method write_byte(byte, /)
func (m *mapping) writeByte(t *object.Thread, b int) error {
	if b < 0 || b > math.MaxUint8 {
		return t.Errorf(object.OverflowError, "unsigned byte integer is out of range")
	}
	return m.put(t, []byte{byte(b)}, "write byte out of range")
}

func (m *mapping) put(t *object.Thread, source []byte, complaint string) error {
	data, err := m.writableData(t)
	if err != nil {
		return err
	}
	if !fits(data, m.position, len(source)) {
		return t.ValueErrorf("%s", complaint)
	}
	return touch(t, func() { m.position += copy(data[m.position:], source) })
}

//py:method move(dest, src, count, /)
func (m *mapping) move(t *object.Thread, to, from, count int) error {
	data, err := m.writableData(t)
	if err != nil {
		return err
	}
	if !fits(data, to, count) || !fits(data, from, count) {
		return t.ValueErrorf("source, destination, or count out of range")
	}
	return touch(t, func() { copy(data[to:], data[from:][:count]) })
}

//py:method seek(pos, whence=0, /)
func (m *mapping) seek(t *object.Thread, distance int, whence int32) (int, error) {
	data, err := m.data(t)
	origin := 0
	switch {
	case err != nil:
		return 0, err
	case whence == io.SeekCurrent:
		origin = m.position
	case whence == io.SeekEnd:
		origin = len(data)
	case whence != io.SeekStart:
		return 0, t.ValueErrorf("unknown seek type")
	}
	if distance < -origin || distance > len(data)-origin {
		return 0, t.ValueErrorf("seek out of range")
	}
	m.position = origin + distance
	return m.position, nil
}

//py:method seekable()
func (*mapping) seekable() bool { return true }

//py:method tell()
func (m *mapping) tell(t *object.Thread) (int, error) {
	_, err := m.data(t)
	return m.position, err
}

//py:method find(sub, start=?, end=sys.maxsize, /)
func (m *mapping) find(t *object.Thread, part []byte, start object.Value, end int) (int, error) {
	return m.search(t, bytes.Index, part, start, end)
}

//py:method rfind(sub, start=?, end=sys.maxsize, /)
func (m *mapping) findLast(t *object.Thread, part []byte, start object.Value, end int) (int, error) {
	return m.search(t, bytes.LastIndex, part, start, end)
}

func (m *mapping) search(t *object.Thread, index func(data, part []byte) int, part []byte, from object.Value, end int) (found int, err error) {
	start := m.position
	if !from.IsNull() {
		if start, err = t.ToInt(from); err != nil {
			return 0, err
		}
	}
	data, err := m.data(t)
	start, end = object.ClampIndex(start, len(data)), object.ClampIndex(end, len(data))
	if err != nil || start > end {
		return -1, err
	}
	if err = touch(t, func() { found = index(data[start:end], part) }); found >= 0 {
		found += start
	}
	return found, err
}

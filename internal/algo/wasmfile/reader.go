package wasmfile

import (
	"encoding/binary"
	"fmt"
	"unicode/utf8"
)

// A reader decodes a part of a file. A fault unwinds to catch.
type reader struct {
	data []byte
	end  int // where data ends in the file
}

// An Error says what is wrong with a file, or what it needs that is not supported.
type Error struct {
	Reason string
	Offset int
}

func (e *Error) Error() string { return fmt.Sprintf("%s, at byte %d", e.Reason, e.Offset) }

func (r *reader) fail(format string, args ...any) {
	panic(&Error{fmt.Sprintf(format, args...), r.end - len(r.data)})
}

func catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *Error:
		*err = fault
	default:
		panic(fault)
	}
}

func (r *reader) bytes(n int) []byte {
	if n > len(r.data) {
		r.fail("it is cut short")
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) byte() byte { return r.bytes(1)[0] }

func (r *reader) u32() int {
	n, length := binary.Uvarint(r.data)
	switch {
	case length == 0:
		r.fail("it is cut short")
	case length < 0 || length > binary.MaxVarintLen32 || n>>32 != 0:
		r.fail("a number is too large")
	}
	r.data = r.data[length:]
	return int(n)
}

// signed reads an integer of some bits.
func (r *reader) signed(bits int) (n int64) {
	for shift := 0; shift < bits; shift += 7 {
		b := r.byte()
		if n |= int64(b&0x7f) << shift; b&0x80 != 0 {
			continue
		}
		if spare := 64 - (shift + 7); spare > 0 {
			n = n << spare >> spare
		}
		if bits == 64 || n>>(bits-1) == 0 || n>>(bits-1) == -1 {
			return n
		}
		break
	}
	r.fail("a number is too large")
	return 0
}

// count reads the length of a list, each of whose items takes a byte or more.
func (r *reader) count(what string, most int) int {
	n := r.u32()
	if n > most {
		r.fail("it has more than %d %s", most, what)
	} else if n > len(r.data) {
		r.fail("it is cut short")
	}
	return n
}

// index reads one that must be below a bound.
func (r *reader) index(what string, bound int) int {
	i := r.u32()
	if i >= bound {
		r.fail("there is no %s %d", what, i)
	}
	return i
}

// part reads a length, and returns a reader of that many bytes.
func (r *reader) part() *reader {
	data := r.bytes(r.u32())
	return &reader{data, r.end - len(r.data)}
}

func (r *reader) finish() {
	if len(r.data) > 0 {
		r.fail("a section is longer than its contents")
	}
}

func (r *reader) name() string {
	data := r.part().data
	if !utf8.Valid(data) {
		r.fail("a name is not UTF-8")
	}
	return string(data)
}

func (r *reader) valueType() ValueType {
	switch typ := ValueType(r.byte()); typ {
	case I32, I64, F32, F64, v128, funcRef, externRef:
		return typ
	default:
		r.fail("the type %#x is not one of WebAssembly 2.0", byte(typ))
		return 0
	}
}

// A writer encodes a part of a file.
type writer struct{ data []byte }

func (w *writer) bytes(data ...byte) { w.data = append(w.data, data...) }

func (w *writer) u32(n int) { w.data = binary.AppendUvarint(w.data, uint64(n)) }

func (w *writer) signed(n int64) {
	for ; n < -64 || n >= 64; n >>= 7 {
		w.bytes(byte(n) | 0x80)
	}
	w.bytes(byte(n) & 0x7f)
}

// op writes an instruction with one index.
func (w *writer) op(code byte, index int) {
	w.bytes(code)
	w.u32(index)
}

func (w *writer) part(data []byte) {
	w.u32(len(data))
	w.bytes(data...)
}

// A list is the items of a section, as they are written.
type list struct {
	writer
	count int
}

// add returns the writer for one more item.
func (l *list) add() *writer {
	l.count++
	return &l.writer
}

func (w *writer) section(id byte, l *list) {
	var head writer
	head.u32(l.count)
	w.op(id, len(head.data)+len(l.data))
	w.bytes(head.data...)
	w.bytes(l.data...)
}

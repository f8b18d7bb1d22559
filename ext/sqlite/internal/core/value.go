package core

import (
	"unsafe"

	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
)

// A Type is a type of SQL value.
type Type int32

// The types.
const (
	Integer Type = iota + 1
	Real
	Text
	Binary
	Null
)

// A Value is an SQL value. Only the field for its type is set.
type Value struct {
	Type    Type
	Integer int64
	Real    float64
	Data    string // one that comes from SQLite is a view of its memory
}

// read returns the value at a pointer to an sqlite3_value. With asBytes, anything but NULL is converted to Binary.
func (c *Conn) read(p int32, asBytes bool) (Value, error) {
	v := Value{Type: Type(c.lib.Xsqlite3_value_type(p))}
	if asBytes && v.Type != Null {
		v.Type = Binary
	}
	var data int32
	switch v.Type {
	case Null:
		return v, nil
	case Integer:
		v.Integer = c.lib.Xsqlite3_value_int64(p)
		return v, nil
	case Real:
		v.Real = c.lib.Xsqlite3_value_double(p)
		return v, nil
	case Text:
		data = c.lib.Xsqlite3_value_text(p)
	case Binary:
		data = c.lib.Xsqlite3_value_blob(p)
	}
	size := c.lib.Xsqlite3_value_bytes(p)
	if data == 0 && (size > 0 || v.Type == Text) {
		return v, errNoMemory()
	}
	v.Data = view(c.bytes(data, size))
	return v, nil
}

func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// A Call is one call of a function that the client defined.
type Call struct {
	conn                      *Conn
	context, count, arguments int32
}

// Len returns the number of arguments.
func (c Call) Len() int { return int(c.count) }

// Argument returns an argument.
func (c Call) Argument(i int) (Value, error) {
	return c.conn.read(c.conn.word(c.arguments+4*int32(i)), false)
}

// Return sets the result.
func (c Call) Return(v Value) {
	lib := c.conn.lib
	if lib == nil {
		return
	}
	switch v.Type {
	case Null:
		lib.Xsqlite3_result_null(c.context)
	case Integer:
		lib.Xsqlite3_result_int64(c.context, v.Integer)
	case Real:
		lib.Xsqlite3_result_double(c.context, v.Real)
	case Text, Binary:
		switch p := c.conn.copyIn(v.Data); {
		case p == 0:
			c.Fail(vfs.NoMemory, "")
		case v.Type == Text:
			lib.Xsqlite3_result_text_go(c.context, p, int64(len(v.Data)))
		default:
			lib.Xsqlite3_result_blob_go(c.context, p, int64(len(v.Data)))
		}
	}
}

// Fail makes the statement fail. NoMemory and TooBig have messages of their own.
func (c Call) Fail(code vfs.Code, message string) {
	lib := c.conn.lib
	if lib == nil {
		return
	}
	p := c.conn.copyIn(message)
	switch {
	case p == 0 || code == vfs.NoMemory:
		lib.Xsqlite3_result_error_nomem(c.context)
	case code == vfs.TooBig:
		lib.Xsqlite3_result_error_toobig(c.context)
	default:
		lib.Xsqlite3_result_error(c.context, p, int32(len(message)))
	}
	lib.Xsqlite3_free(p)
}

package dbapi

import (
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// utf8Text returns the text of a str that has no lone surrogate.
func utf8Text(t *object.Thread, s *object.Str) (string, error) {
	if s.IsASCII() || utf8.ValidString(s.Text()) {
		return s.Text(), nil
	}
	_, err := t.Encode(s, "utf-8", "strict") // to word the error
	return "", err
}

// cText is utf8Text for a text that SQLite takes up to its first zero.
func cText(t *object.Thread, s *object.Str) (string, error) {
	text, err := utf8Text(t, s)
	if err == nil && strings.IndexByte(text, 0) >= 0 {
		return "", t.ValueErrorf("embedded null character")
	}
	return text, err
}

func toInteger(t *object.Thread, v object.Value) (int64, error) {
	v, err := t.Index(v)
	if err != nil {
		return 0, err
	}
	small, large := v.IntParts()
	switch {
	case large == nil:
		return small, nil
	case large.IsInt64():
		return large.Int64(), nil
	}
	return 0, t.Errorf(object.OverflowError, "Python int too large to convert to SQLite INTEGER")
}

// toSQL converts a value. The result has no Type if SQLite has none for it.
func toSQL(t *object.Thread, v object.Value) (sql core.Value, err error) {
	switch {
	case v.IsSmallInt():
		return core.Value{Type: core.Integer, Integer: v.SmallInt()}, nil
	case v.IsNone():
		return core.Value{Type: core.Null}, nil
	case v.IsInt():
		sql.Type = core.Integer
		sql.Integer, err = toInteger(t, v)
		return sql, err
	}
	if s, ok := object.AsStr(v); ok {
		sql.Type = core.Text
		sql.Data, err = utf8Text(t, s)
	} else if f, ok := object.AsFloat(v); ok {
		sql.Type, sql.Real = core.Real, f
	} else if v.HasBuffer() {
		var data []byte
		data, err = t.ToBytes(v)
		sql.Type, sql.Data = core.Binary, object.ViewString(data)
	}
	return sql, err
}

// fromSQL converts a value, and runs no Python code. It returns null for text that is not UTF-8.
func fromSQL(t *object.Thread, sql core.Value) (object.Value, error) {
	switch sql.Type {
	case core.Null:
		return object.None, nil
	case core.Integer:
		return object.Int(sql.Integer), nil
	case core.Real:
		return object.Float(sql.Real), nil
	case core.Text, core.Binary:
	}
	switch err := t.Reserve(len(sql.Data)); {
	case err != nil:
		return object.Null, err
	case sql.Type == core.Binary:
		return t.NewBytes(sql.Data).Value(), nil
	case wtf8.IsASCII(sql.Data):
		return t.CopyStr(sql.Data, len(sql.Data)).Value(), nil
	case utf8.ValidString(sql.Data):
		return t.Text(sql.Data), nil
	}
	return object.Null, nil
}

// decode is fromSQL, with UnicodeDecodeError for text that is not UTF-8.
func decode(t *object.Thread, sql core.Value) (object.Value, error) {
	v, err := fromSQL(t, sql)
	if err == nil && v.IsNull() {
		return t.Decode(t.NewBytes(sql.Data).Value(), "utf-8", "strict")
	}
	return v, err
}

// decodeName is decode for a C string, which may be nil.
func decodeName(t *object.Thread, name []byte) (object.Value, error) {
	if name == nil {
		return object.None, nil
	}
	return decode(t, core.Value{Type: core.Text, Data: object.ViewString(name)})
}

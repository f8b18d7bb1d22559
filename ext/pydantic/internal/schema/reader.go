package schema

import (
	"cmp"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/internal/engine/object"
)

// A Flag is a boolean that may be left out. [cmp.Or] gives the first of several that is set.
type Flag uint8

// The values of a Flag.
const (
	Unset Flag = iota
	Off
	On
)

// Or returns the flag, or fallback if it is not set.
func (f Flag) Or(fallback bool) bool { return f == On || f == Unset && fallback }

// ToFlag converts an argument that is a bool or None.
func ToFlag(t *object.Thread, v object.Value) (Flag, error) {
	switch {
	case v.IsAbsent():
		return Unset, nil
	case v == object.True:
		return On, nil
	case v == object.False:
		return Off, nil
	}
	return Unset, WrongType(t, v, "bool")
}

// WrongType returns the TypeError for a v that is not of the class want.
func WrongType(t *object.Thread, v object.Value, want string) error {
	return t.TypeErrorf("%s", mismatch(t, v, want))
}

// WrongArgument is WrongType for the argument of some name.
func WrongArgument(t *object.Thread, name string, v object.Value, want string) error {
	return t.TypeErrorf("argument '%s': %s", name, mismatch(t, v, want))
}

// StrArgument returns the argument of some name, which must be a str.
func StrArgument(t *object.Thread, name string, v object.Value) (*object.Str, error) {
	if s, ok := object.AsStr(v); ok {
		return s, nil
	}
	return nil, WrongArgument(t, name, v, "str")
}

func mismatch(t *object.Thread, v object.Value, want string) string {
	switch {
	case release.Is212(t):
		switch want {
		case "str":
			want = "string"
		case "datetime":
			want = "dateTime"
		}
		return "'" + v.Type().QualName() + "' object cannot be converted to 'Py" + strings.ToUpper(want[:1]) + want[1:] + "'"
	case v.IsNone():
		return "'None' is not an instance of '" + want + "'"
	}
	return "'" + v.Type().QualName() + "' object is not an instance of '" + want + "'"
}

// A Reader reads the dicts of one schema. It keeps its first error, and gives zero values for what it cannot read.
// It holds each dict that it opens, so release a mark when the plan is done.
type Reader struct {
	T     *object.Thread
	Table *Table
	Err   error
}

// Fail keeps err, which may be nil, unless there is an earlier error.
func (r *Reader) Fail(err error) {
	if r.Err == nil && err != nil {
		r.T.HoldError(err)
		r.Err = err
	}
}

// Failf is Fail for a SchemaError.
func (r *Reader) Failf(format string, args ...any) {
	if r.Err == nil {
		r.Fail(Errorf(r.T, format, args...))
	}
}

// Keep adds v, which may be null, to the table.
func (r *Reader) Keep(v object.Value) Ref { return r.Table.Add(r.T, v) }

// Open returns the dict v. Null gives a Dict that has no keys.
func (r *Reader) Open(v object.Value) Dict {
	if v.IsNull() {
		return Dict{Reader: r}
	}
	d, ok := object.AsDict(v)
	if !ok {
		r.Fail(WrongType(r.T, v, "dict"))
		return Dict{Reader: r}
	}
	r.T.Hold(v)
	return Dict{r, d}
}

// A Dict is a schema or a config.
type Dict struct {
	*Reader
	entries *object.Dict
}

// Exists reports whether there is a dict to read.
func (d Dict) Exists() bool { return d.entries != nil }

// Object returns the dict itself, or null.
func (d Dict) Object() object.Value {
	if d.entries == nil {
		return object.Null
	}
	return d.entries.Value()
}

// Get returns what is under key, or null.
func (d Dict) Get(key *object.Str) object.Value {
	if d.entries == nil {
		return object.Null
	}
	return d.entries.GetStr(key)
}

// Has reports whether key is there.
func (d Dict) Has(key *object.Str) bool { return !d.Get(key).IsNull() }

// Need fails with KeyError unless key is there. It returns d.
func (d Dict) Need(key *object.Str) Dict {
	if !d.Has(key) && d.Err == nil {
		d.Fail(d.T.KeyError(key.Value()))
	}
	return d
}

// Ref adds what is under key to the table.
func (d Dict) Ref(key *object.Str) Ref { return d.Keep(d.Get(key)) }

// Dict opens the dict under key.
func (d Dict) Dict(key *object.Str) Dict { return d.Open(d.Get(key)) }

// Instance returns what is under key, which must be an instance of cls, or null.
func (d Dict) Instance(key *object.Str, cls *object.Type) object.Value {
	v := d.Get(key)
	if !v.IsNull() && !v.IsA(cls) {
		d.Fail(WrongType(d.T, v, cls.Name))
		return object.Null
	}
	return v
}

// Flag returns the bool under key.
func (d Dict) Flag(key *object.Str) Flag {
	flag, _ := ToFlag(d.T, d.Instance(key, object.BoolType))
	return flag
}

// Setting returns the bool under key in d or else in config.
func (d Dict) Setting(config Dict, key *object.Str) Flag {
	return cmp.Or(d.Flag(key), config.Flag(key))
}

// Str returns the str under key, or nil.
func (d Dict) Str(key *object.Str) *object.Str {
	if v := d.Instance(key, object.StrType); !v.IsNull() {
		return object.Unchecked[object.Str](v)
	}
	return nil
}

// Text returns the text of the str under key, or "".
func (d Dict) Text(key *object.Str) string {
	if s := d.Str(key); s != nil {
		return s.Text()
	}
	return ""
}

// Hint is Text for a key whose value is ignored unless it is a str.
func (d Dict) Hint(key *object.Str) string {
	if s, ok := object.AsStr(d.Get(key).Or(object.None)); ok {
		return s.Text()
	}
	return ""
}

// Int returns the integer under key, if there is one.
func (d Dict) Int(key *object.Str) (n int, ok bool) {
	v := d.Get(key)
	if v.IsNull() {
		return 0, false
	}
	n, err := d.T.ToInt(v)
	d.Fail(err)
	return n, err == nil
}

// Size returns the integer under key, which may not be negative, or -1.
func (d Dict) Size(key *object.Str) int {
	n, ok := d.Int(key)
	if !ok {
		return -1
	}
	if n < 0 {
		d.Fail(d.T.Errorf(object.OverflowError, "can't convert negative int to unsigned"))
	}
	return n
}

// List returns a held copy of the items of the list under key.
func (d Dict) List(key *object.Str) []object.Value {
	v := d.Instance(key, object.ListType)
	if v.IsNull() {
		return nil
	}
	items := d.T.NewTuple(object.Unchecked[object.List](v).Items...)
	d.T.Hold(items.Value())
	return items.Items
}

// Sequence is List for a key that may have a tuple too.
func (d Dict) Sequence(key *object.Str) []object.Value {
	if tuple, ok := object.AsTuple(d.Get(key).Or(object.None)); ok {
		d.T.Hold(tuple.Value())
		return tuple.Items
	}
	return d.List(key)
}

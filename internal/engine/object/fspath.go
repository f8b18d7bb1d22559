package object

import (
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

// IsPathLike reports whether v is a str, a bytes object or has __fspath__.
func (v Value) IsPathLike() bool {
	return v.IsA(StrType) || v.IsA(BytesType) || !v.Type().Lookup(names.__fspath__).IsAbsent()
}

// FSPath is os.fspath(v): a str or a bytes object.
func (t *Thread) FSPath(v Value) (Value, error) {
	switch {
	case v.IsA(StrType) || v.IsA(BytesType):
		return v, nil
	case !v.IsPathLike():
		return Null, t.TypeErrorf("expected str, bytes or os.PathLike object, not %s", v.Type().ShortName())
	}
	path, err := t.CallSpecial(v, names.__fspath__)
	if err == nil && !path.IsA(StrType) && !path.IsA(BytesType) {
		return Null, t.TypeErrorf("expected %s.__fspath__() to return str or bytes, not %s", v.Type().ShortName(), path.Type().ShortName())
	}
	return path, err
}

// FSEncode is os.fsencode(v), for passing to the operating system: it refuses a null byte.
func (t *Thread) FSEncode(v Value) (string, error) {
	path, err := t.FSPath(v)
	if err != nil {
		return "", err
	}
	var encoded string
	if s, ok := AsStr(path); !ok {
		encoded = Unchecked[Bytes](path).Data()
	} else if encoded, ok = wtf8.ToOS(s.text); !ok {
		_, err := t.Encode(s, "utf-8", "surrogateescape") // to word the error
		return "", err
	}
	if strings.IndexByte(encoded, 0) >= 0 {
		return "", t.ValueErrorf("embedded null byte")
	}
	return encoded, nil
}

// FSDecode is os.fsdecode for text from the operating system.
func (t *Thread) FSDecode(text string) Value { return t.Text(wtf8.FromOS(text)) }

// FileDescriptor converts an integer, or an object with a method fileno.
func (t *Thread) FileDescriptor(v Value) (int, error) {
	if v.IsBool() {
		if err := t.Warn(RuntimeWarning, "bool is used as a file descriptor"); err != nil {
			return 0, err
		}
	}
	if !v.IsInt() {
		method, err := t.LookupAttr(v, names.fileno)
		if err != nil {
			return 0, err
		}
		if method.IsNull() {
			return 0, t.TypeErrorf("argument must be an int, or have a fileno() method.")
		}
		if v, err = t.Call(method); err != nil {
			return 0, err
		}
		if !v.IsInt() {
			return 0, t.TypeErrorf("fileno() returned a non-integer")
		}
	}
	fd, err := t.ToInt32(v)
	if fd < 0 && err == nil {
		err = t.ValueErrorf("file descriptor cannot be a negative integer (%d)", fd)
	}
	return int(fd), err
}

// Descriptor is a parameter that takes what FileDescriptor does.
type Descriptor int

// ToDescriptor converts a Descriptor parameter.
func ToDescriptor(t *Thread, v Value) (Descriptor, error) {
	fd, err := t.FileDescriptor(v)
	return Descriptor(fd), err
}

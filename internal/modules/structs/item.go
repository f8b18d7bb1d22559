package structs

import (
	"github.com/subpy/subpy/internal/algo/binfmt"
	"github.com/subpy/subpy/internal/engine/object"
)

// writeItem stores v at the start of out, which is zeroed.
func writeItem(t *object.Thread, item *binfmt.Item, out []byte, v object.Value) error {
	switch item.Kind {
	case binfmt.Signed, binfmt.Unsigned:
		return writeInteger(t, item, out, v)
	case binfmt.Float:
		f, err := t.ToFloat(v)
		if err != nil {
			return notA(t, "float", err)
		}
		if !item.PutFloat(out, f) {
			return t.Errorf(object.OverflowError, "float too large to pack with %c format", item.Code)
		}
	case binfmt.Complex:
		z, err := t.ToComplex(v)
		if err != nil {
			return notA(t, "complex", err)
		}
		item.PutComplex(out, z)
	case binfmt.Bool:
		truth, err := t.Truth(v)
		if truth {
			out[0] = 1
		}
		return err
	case binfmt.Char:
		b, ok := object.AsBytes(v)
		if !ok || len(b.Data()) != 1 {
			return errorf(t, "char format requires a bytes object of length 1")
		}
		out[0] = b.Data()[0]
	default:
		return writeString(t, item, out, v)
	}
	return nil
}

// notA replaces the failure of a conversion, unless it is an interruption.
func notA(t *object.Thread, kind string, err error) error {
	if !object.Matches(err, object.ExceptionType) {
		return err
	}
	return errorf(t, "required argument is not a %s", kind)
}

func writeInteger(t *object.Thread, item *binfmt.Item, out []byte, v object.Value) error {
	if v.IsSmallInt() && item.Holds(v.SmallInt()) {
		item.PutUint(out, uint64(v.SmallInt()))
		return nil
	}
	if !v.HasIndex() {
		return errorf(t, "required argument is not an integer")
	}
	bits, fits, err := t.IntegerBits(*item, v)
	switch {
	case err != nil:
		return err
	case fits:
		item.PutUint(out, bits)
		return nil
	case item.Code == 'P':
		return errorf(t, "int too large to convert")
	}
	least, greatest := item.Range()
	return errorf(t, "'%c' format requires %d <= number <= %d", item.Code, least, greatest)
}

func writeString(t *object.Thread, item *binfmt.Item, out []byte, v object.Value) error {
	if b, ok := object.AsBytes(v); ok {
		item.PutBytes(out, object.ViewBytes(b.Data()))
	} else if b, ok := object.AsByteArray(v); ok {
		item.PutBytes(out, b.Data())
	} else {
		return errorf(t, "argument for '%c' must be a bytes object", item.Code)
	}
	return nil
}

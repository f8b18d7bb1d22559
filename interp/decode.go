package interp

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"

	"github.com/subpy/subpy/internal/engine/object"
)

// A decoder copies Python values out of an interpreter.
type decoder struct {
	t     *object.Thread
	scope *scope // of the Go function whose arguments these are, or nil
	depth int
	size  int64 // of the copy so far, which can far exceed that of a value whose parts are shared

	refusesUnknownKeys bool // for a struct, in the arguments of a Go function
	handles            []*Object
}

// releaseHandles undoes a copy that nobody will get.
func (d *decoder) releaseHandles() {
	for _, o := range d.handles {
		o.Release()
	}
}

func mismatch(v object.Value, into reflect.Value) error {
	return &ValueError{Reason: fmt.Sprintf("want %v, got %s", into.Type(), v.TypeName())}
}

// spend counts part of the copy, which may be no larger than the interpreter's memory.
func (d *decoder) spend(bytes int) error {
	if d.size += int64(bytes); d.size > d.t.Interp.Heap.Limit() {
		return &ValueError{Reason: "the value is larger than the interpreter's memory limit"}
	}
	return d.t.Poll()
}

// decode stores v in a settable zero value.
func (d *decoder) decode(v object.Value, into reflect.Value) error {
	typ := into.Type()
	if isSet, err := d.plain(v, into, typ); isSet {
		return err
	}
	mark, err := d.enter(v, int(typ.Size()))
	if err == nil {
		err = d.convert(v, into)
	}
	d.leave(mark)
	return err
}

// plain is a short cut for the commonest values.
func (d *decoder) plain(v object.Value, into reflect.Value, typ reflect.Type) (isSet bool, err error) {
	switch kind := into.Kind(); {
	case kind == reflect.Int && typ == intType && v.Is(object.IntType):
		err = d.integer(v, into)
	case kind == reflect.Float64 && typ == floatType && v.Is(object.FloatType):
		f, _ := object.AsFloat(v)
		into.SetFloat(f)
	case kind == reflect.String && typ == stringType && v.Is(object.StrType):
		var text string
		text, err = d.textOf(v)
		into.SetString(text)
	default:
		return false, nil
	}
	return true, cmp.Or(err, d.spend(int(typ.Size())))
}

// enter begins a value whose copy takes some bytes. Pair it with leave, even if it fails.
func (d *decoder) enter(v object.Value, bytes int) (object.Mark, error) {
	if d.depth++; d.depth > maxNesting {
		return d.t.Hold(), tooDeep()
	}
	return d.t.Hold(v), d.spend(bytes)
}

func (d *decoder) leave(mark object.Mark) {
	d.t.Release(mark)
	d.depth--
}

func (d *decoder) convert(v object.Value, into reflect.Value) (err error) {
	typ, kind := into.Type(), into.Kind()
	switch {
	case v.IsNone() && (kind == reflect.Pointer || kind == reflect.Interface):
		return nil
	case typ == queueType:
		return decodeQueue(d.t, v, into)
	case typ == objectType:
		d.handles = append(d.handles, newObject(d.t, v))
		into.Set(reflect.ValueOf(d.handles[len(d.handles)-1]))
		return nil
	case v.IsA(goObjectType):
		return d.exposed(object.Unchecked[goObject](v), into)
	case kind == reflect.Pointer:
		into.Set(reflect.New(typ.Elem()))
		return d.decode(v, into.Elem())
	}
	f := formOf(typ)
	if kind != reflect.Struct || f.unmarshals() { // a plain struct takes the attributes of a member, such as its name
		if v, err = d.unwrapEnum(v); err != nil {
			return err
		}
	}
	switch typ {
	case timeType:
		return decodeTime(d.t, v, into)
	case durationType:
		return decodeDuration(d.t, v, into)
	case bigIntType:
		return d.integer(v, into)
	case jsonNumberType:
		return d.number(v, into)
	case errorType:
		return d.failure(v, into)
	}
	if applies, err := d.unmarshal(v, into, f); applies {
		return err
	}
	return d.byKind(v, into, f)
}

func (d *decoder) byKind(v object.Value, into reflect.Value, f form) error {
	switch kind := into.Kind(); {
	case v.IsNone() && (kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map || kind == reflect.Func):
		return nil
	case into.CanInt(), into.CanUint():
		return d.integer(v, into)
	case into.CanFloat(), into.CanComplex():
		return d.inexact(v, into)
	case kind == reflect.Bool && v.IsBool():
		into.SetBool(v == object.True)
		return nil
	case kind == reflect.String && (v.IsA(object.StrType) || isTextual(v.Type())):
		text, err := d.textOf(v)
		into.SetString(text)
		return err
	case kind == reflect.Interface && into.NumMethod() == 0:
		return d.dynamic(v, into)
	case kind == reflect.Slice, kind == reflect.Array:
		return d.sequence(v, into)
	case kind == reflect.Map:
		return d.mapping(v, into)
	case kind == reflect.Struct:
		return d.record(v, into, f)
	case kind == reflect.Func:
		return d.callable(v, into)
	}
	return mismatch(v, into)
}

// failure fills an error, from an exception or a message.
func (d *decoder) failure(v object.Value, into reflect.Value) error {
	if exc, ok := object.AsException(v); ok {
		e := exportException(d.t, exc)
		into.Set(reflect.ValueOf(e))
		return d.spend(e.copied.Size)
	}
	if !v.IsA(object.StrType) {
		return mismatch(v, into)
	}
	text, err := d.textOf(v)
	into.Set(reflect.ValueOf(errors.New(text)))
	return err
}

func (d *decoder) integer(v object.Value, into reflect.Value) (err error) {
	if !v.IsInt() && isDecimal(v.Type()) {
		if v, err = d.wholeDecimal(v, into); err != nil {
			return err
		}
	}
	if !v.IsInt() || v.IsBool() {
		return mismatch(v, into)
	}
	small, large := v.IntParts()
	switch {
	case into.Type() == bigIntType && large == nil:
		into.Addr().Interface().(*big.Int).SetInt64(small)
	case into.Type() == bigIntType:
		into.Addr().Interface().(*big.Int).Set(large)
		return d.spend(large.BitLen() / 8)
	case into.CanInt() && large == nil && !into.OverflowInt(small):
		into.SetInt(small)
	case into.CanUint() && large == nil && small >= 0 && !into.OverflowUint(uint64(small)):
		into.SetUint(uint64(small))
	case into.CanUint() && large != nil && large.IsUint64() && !into.OverflowUint(large.Uint64()):
		into.SetUint(large.Uint64())
	default:
		return &ValueError{Reason: fmt.Sprintf("the int does not fit in %v", into.Type())}
	}
	return nil
}

func (d *decoder) inexact(v object.Value, into reflect.Value) error {
	if c, ok := object.AsComplex(v); ok && into.CanComplex() {
		into.SetComplex(c.Number())
		return nil
	}
	if !isNumber(v) {
		return mismatch(v, into)
	}
	f, err := d.t.ToFloat(v)
	isExact := true
	if err == nil && math.IsInf(f, 0) { // a Decimal overflows to that
		isExact, err = d.t.Equal(v, object.Float(f))
	}
	switch {
	case !isExact && err == nil, object.Matches(err, object.OverflowError), into.CanFloat() && into.OverflowFloat(f):
		return &ValueError{Reason: fmt.Sprintf("the %s does not fit in %v", v.TypeName(), into.Type())}
	case err != nil:
		return err
	case into.CanFloat():
		into.SetFloat(f)
	default:
		into.SetComplex(complex(f, 0))
	}
	return nil
}

func (d *decoder) bytes(v object.Value) ([]byte, error) {
	data, err := d.t.ToFlatBytes(v)
	if err != nil {
		return nil, err
	}
	return bytes.Clone(data), d.spend(len(data))
}

// byteSequence fills a slice or an array of bytes, from a bytes-like object or a UUID.
func (d *decoder) byteSequence(v object.Value, into reflect.Value) (err error) {
	if !v.HasBuffer() {
		if v, err = d.t.GetAttr(v, names.bytes); err != nil {
			return err
		}
		d.t.Hold(v)
	}
	switch data, err := d.bytes(v); {
	case err != nil:
		return err
	case into.Kind() == reflect.Slice:
		into.SetBytes(data)
	case len(data) != into.Len():
		return &ValueError{Reason: fmt.Sprintf("want %v, got %d bytes", into.Type(), len(data))}
	default:
		copy(into.Bytes(), data)
	}
	return nil
}

func (d *decoder) sequence(v object.Value, into reflect.Value) error {
	if into.Type().Elem().Kind() == reflect.Uint8 && (v.HasBuffer() || isUUID(v.Type())) {
		return d.byteSequence(v, into)
	}
	if !isCollection(v) {
		return mismatch(v, into)
	}
	items := reflect.New(reflect.SliceOf(into.Type().Elem())).Elem()
	items.Set(reflect.MakeSlice(items.Type(), 0, 0))
	for item, err := range d.t.Items(v) {
		n := items.Len()
		if err == nil {
			items.Grow(1)
			items.SetLen(n + 1)
			err = d.decode(item, items.Index(n))
		}
		if err != nil {
			return within(fmt.Sprintf("[%d]", n), err)
		}
	}
	if into.Kind() == reflect.Array && items.Len() != into.Len() {
		return &ValueError{Reason: fmt.Sprintf("want %v, got %d items", into.Type(), items.Len())}
	}
	into.Set(items.Convert(into.Type()))
	return nil
}

// entries returns a private copy of the items of a mapping or the fields of a dataclass, or nil for anything else.
func (d *decoder) entries(v object.Value) (*object.Dict, error) {
	t, entries := d.t, d.t.NewDict()
	t.Hold(entries.Value())
	if v.Type().Has(object.FlagMapping) {
		return entries, entries.Merge(t, v)
	}
	if !isDataclass(v) {
		return nil, nil
	}
	fields, err := t.CallImported("dataclasses", names.fields, v)
	if err != nil {
		return nil, err
	}
	for f, err := range t.Items(fields) {
		var name, value object.Value
		if err == nil {
			name, err = t.GetAttr(f, names.name)
		}
		if err == nil {
			value, err = t.CallImported("builtins", names.getattr, v, name)
		}
		if err == nil {
			err = entries.Set(t, name, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func (d *decoder) mapping(v object.Value, into reflect.Value) error {
	entries, err := d.entries(v)
	switch {
	case err != nil:
		return err
	case entries == nil:
		return mismatch(v, into)
	}
	into.Set(reflect.MakeMapWithSize(into.Type(), entries.Len()))
	for k, value := range entries.All() {
		key, element := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
		if err := d.key(k, key); err != nil {
			return within("[key]", err)
		}
		if !key.Comparable() {
			return &ValueError{Reason: fmt.Sprintf("a %s cannot be the key of a Go map", k.TypeName())}
		}
		if err := d.decode(value, element); err != nil {
			return within(keyStep(key), err)
		}
		size := into.Len()
		if into.SetMapIndex(key, element); into.Len() == size {
			return within("[key]", sameKey(key))
		}
	}
	return nil
}

// key decodes the key of a map. As in encoding/json, UnmarshalText comes first there.
func (d *decoder) key(v object.Value, into reflect.Value) error {
	f := formOf(into.Type())
	if !f.unmarshals() || into.Type() == timeType {
		return d.decode(v, into)
	}
	mark, err := d.enter(v, int(into.Type().Size()))
	defer d.leave(mark)
	if err == nil {
		v, err = d.unwrapEnum(v)
	}
	switch {
	case err != nil:
		return err
	case f.unmarshalsText && (v.IsA(object.StrType) || isTextual(v.Type())):
		return d.unmarshalText(v, into)
	case into.Kind() == reflect.Struct:
		return d.convert(v, into)
	}
	return d.byKind(v, into, f)
}

func sameKey(key any) error {
	return &ValueError{Reason: fmt.Sprintf("two keys both become %.60s", fmt.Sprint(key))}
}

// dynamic stores v in an empty interface.
func (d *decoder) dynamic(v object.Value, into reflect.Value) error {
	typ := naturalType(v)
	if typ == nil {
		return &ValueError{Reason: "Go has no counterpart of " + v.TypeName()}
	}
	concrete := reflect.New(typ).Elem()
	err := d.convert(v, concrete)
	into.Set(concrete)
	return err
}

// naturalType returns the Go type that suits v best, or nil.
func naturalType(v object.Value) reflect.Type {
	switch class := v.Type(); {
	case v.IsBool():
		return reflect.TypeFor[bool]()
	case v.IsInt():
		if _, large := v.IntParts(); large != nil {
			return reflect.TypeFor[*big.Int]()
		}
		return reflect.TypeFor[int]()
	case v.IsA(object.FloatType):
		return reflect.TypeFor[float64]()
	case v.IsA(object.ComplexType):
		return reflect.TypeFor[complex128]()
	case v.IsA(object.StrType):
		return reflect.TypeFor[string]()
	case v.HasBuffer():
		return reflect.TypeFor[[]byte]()
	case isCollection(v):
		return reflect.TypeFor[[]any]()
	case hasOtherKeys(v):
		return reflect.TypeFor[map[any]any]()
	case class.Has(object.FlagMapping), isDataclass(v):
		return reflect.TypeFor[map[string]any]()
	case isDate(class):
		return timeType
	case isDuration(class):
		return durationType
	case isTextual(class):
		return reflect.TypeFor[string]()
	}
	return nil
}

// hasOtherKeys reports whether v is a dict with a key that is not a str.
func hasOtherKeys(v object.Value) bool {
	if dict, ok := object.AsDict(v); ok {
		for key := range dict.All() {
			if !key.IsA(object.StrType) {
				return true
			}
		}
	}
	return false
}

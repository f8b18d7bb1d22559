package interp

import (
	"bytes"
	"fmt"
	"math/big"
	"reflect"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// A decoder copies Python values out of an interpreter.
type decoder struct {
	t     *object.Thread
	depth int
	size  int64 // of the copy so far, which can far exceed that of a value whose parts are shared

	handles []*Object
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
	if d.depth++; d.depth > maxNesting {
		return tooDeep()
	}
	mark := d.t.Hold(v)
	err := d.spend(int(into.Type().Size()))
	if err == nil {
		err = d.convert(v, into)
	}
	d.t.Release(mark)
	d.depth--
	return err
}

func (d *decoder) convert(v object.Value, into reflect.Value) error {
	switch kind := into.Kind(); {
	case v.IsNone() && (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map):
		return nil
	case into.Type() == queueType:
		return decodeQueue(d.t, v, into)
	case into.Type() == objectType:
		d.handles = append(d.handles, newObject(d.t, v))
		into.Set(reflect.ValueOf(d.handles[len(d.handles)-1]))
		return nil
	case into.Type() == timeType:
		return decodeTime(d.t, v, into)
	case into.Type() == durationType:
		return decodeDuration(d.t, v, into)
	case into.Type() == bigIntType, into.CanInt(), into.CanUint():
		return d.integer(v, into)
	case into.CanFloat(), into.CanComplex():
		return d.inexact(v, into)
	case kind == reflect.Bool && v.IsBool():
		into.SetBool(v == object.True)
		return nil
	case kind == reflect.String:
		return d.text(v, into)
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return d.decode(v, into.Elem())
	case kind == reflect.Interface && into.NumMethod() == 0:
		return d.dynamic(v, into)
	case kind == reflect.Slice, kind == reflect.Array:
		return d.sequence(v, into)
	case kind == reflect.Map:
		return d.mapping(v, into)
	case kind == reflect.Struct:
		return d.record(v, into)
	}
	return mismatch(v, into)
}

func (d *decoder) integer(v object.Value, into reflect.Value) error {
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
	if v.IsBool() || !v.IsInt() && !v.IsA(object.FloatType) {
		return mismatch(v, into)
	}
	switch f, err := d.t.ToFloat(v); {
	case object.Matches(err, object.OverflowError), into.CanFloat() && into.OverflowFloat(f):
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

func (d *decoder) text(v object.Value, into reflect.Value) error {
	s, ok := object.AsStr(v)
	if !ok {
		return mismatch(v, into)
	}
	text, ok := wtf8.ToOS(s.Text())
	if !ok {
		return &ValueError{Reason: "the str has a lone surrogate, which UTF-8 cannot hold"}
	}
	into.SetString(text)
	return d.spend(len(text))
}

func isCollection(v object.Value) bool {
	_, isSet := object.AsAnySet(v)
	return isSet || v.Type().Has(object.FlagSequence)
}

func (d *decoder) sequence(v object.Value, into reflect.Value) error {
	if into.Kind() == reflect.Slice && into.Type().Elem().Kind() == reflect.Uint8 && v.HasBuffer() {
		data, err := d.t.ToFlatBytes(v)
		if err != nil {
			return err
		}
		into.SetBytes(bytes.Clone(data))
		return d.spend(len(data))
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
	if v.Type().Lookup(names.__dataclass_fields__).IsNull() {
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
		if err := d.decode(k, key); err != nil {
			return within("[key]", err)
		}
		if !key.Comparable() {
			return &ValueError{Reason: fmt.Sprintf("a %s cannot be the key of a Go map", k.TypeName())}
		}
		if err := d.decode(value, element); err != nil {
			return within(fmt.Sprintf("[%#v]", key), err)
		}
		into.SetMapIndex(key, element)
	}
	return nil
}

func (d *decoder) record(v object.Value, into reflect.Value) error {
	isMapping := v.Type().Has(object.FlagMapping)
	if !isMapping && !v.Type().HasAttrs() && v.Type().IsShared() {
		return mismatch(v, into)
	}
	for _, f := range fieldsOf(into.Type()) {
		var member object.Value
		var err error
		if isMapping {
			member, err = d.t.LookupItem(v, f.name.Value())
		} else {
			member, err = d.t.LookupAttr(v, f.name)
		}
		if !member.IsNull() {
			err = d.member(member, into, f.index)
		}
		if err != nil {
			return within(f.name.Text(), err)
		}
	}
	return nil
}

// member decodes a field, and makes the embedded structs on the way to it.
func (d *decoder) member(v object.Value, into reflect.Value, index []int) error {
	for _, i := range index {
		if into.Kind() == reflect.Pointer && into.IsNil() {
			if !into.CanSet() {
				return &ValueError{Reason: fmt.Sprintf("cannot fill the unexported embedded %v", into.Type())}
			}
			into.Set(reflect.New(into.Type().Elem()))
		}
		into = reflect.Indirect(into).Field(i)
	}
	return d.decode(v, into)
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
	case class.Has(object.FlagMapping), !class.Lookup(names.__dataclass_fields__).IsNull():
		return reflect.TypeFor[map[string]any]()
	case derivesFrom(class, "datetime"):
		return timeType
	case derivesFrom(class, "timedelta"):
		return durationType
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

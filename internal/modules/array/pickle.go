package array

import (
	"slices"

	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/algo/binfmt"
	"github.com/subpy/subpy/internal/engine/object"
)

// A machineFormat is how the machine that wrote a pickle stored an array's items.
type machineFormat struct {
	typeCode  rune // of an array that holds them here
	bigEndian bool
	encoding  codec.Encoding // for text
}

// machineFormats is indexed by the number that stands for each in pickles.
var machineFormats = []machineFormat{
	{typeCode: 'B'}, {typeCode: 'b'},
	{typeCode: 'H'}, {typeCode: 'H', bigEndian: true}, {typeCode: 'h'}, {typeCode: 'h', bigEndian: true},
	{typeCode: 'I'}, {typeCode: 'I', bigEndian: true}, {typeCode: 'i'}, {typeCode: 'i', bigEndian: true},
	{typeCode: 'Q'}, {typeCode: 'Q', bigEndian: true}, {typeCode: 'q'}, {typeCode: 'q', bigEndian: true},
	{typeCode: 'f'}, {typeCode: 'f', bigEndian: true}, {typeCode: 'd'}, {typeCode: 'd', bigEndian: true},
	{'w', false, codec.UTF16LE}, {'w', true, codec.UTF16BE}, {'w', false, codec.UTF32LE}, {'w', true, codec.UTF32BE},
}

func (e *element) machineFormat() int {
	if e.isText() {
		return slices.Index(machineFormats, machineFormat{'w', false, codec.UTF32LE})
	}
	return slices.IndexFunc(machineFormats, func(f machineFormat) bool {
		stored, _ := elementOf(f.typeCode)
		return stored.Kind == e.Kind && stored.Size == e.Size
	})
}

//py:method __reduce_ex__(value, /)
func (a *array) reduce(t *object.Thread, value object.Value) (object.Value, error) {
	if !value.IsInt() {
		return object.Null, t.TypeErrorf("__reduce_ex__ argument should be an integer")
	}
	protocol, err := t.ToInt(value)
	if err != nil {
		return object.Null, err
	}
	state, err := t.LookupAttr(a.Value(), names.__dict__)
	if err != nil {
		return object.Null, err
	}
	state = state.Or(object.None)
	defer t.Release(t.Hold(state))
	if protocol < 3 { // these protocols have no bytes
		items, err := a.toList(t)
		return t.Pack(a.Type().Value(), t.Pack(a.typeCode(t), items), state), err
	}
	reconstructor, err := t.ImportAttr("array", names._array_reconstructor)
	if err != nil {
		return object.Null, err
	}
	data, err := a.toBytes(t)
	if err != nil {
		return object.Null, err
	}
	return t.Pack(reconstructor, t.Pack(a.Type().Value(), a.typeCode(t), object.Int(a.item.machineFormat()), data.Value()), state), nil
}

//py:function _array_reconstructor(arraytype, typecode, mformat_code, items, /)
//py:doc Rebuild a pickled array, perhaps from another kind of machine.
func reconstruct(t *object.Thread, class, code object.Value, format int32, items object.Value) (*array, error) {
	typeCode, err := t.ToRune(code, "_array_reconstructor() argument 2 must be a unicode character")
	if err != nil {
		return nil, err
	}
	cls, isType := object.AsType(class)
	item, isCode := elementOf(typeCode)
	data, isBytes := object.AsBytes(items)
	switch {
	case !isType:
		return nil, t.TypeErrorf("first argument must be a type object, not %s", class.TypeName())
	case !cls.IsSubtype(arrayType) || !cls.HasLayout(arrayType):
		return nil, t.TypeErrorf("%s is not a subtype of array.array", cls.Name)
	case !isCode:
		return nil, t.ValueErrorf("second argument must be a valid type code")
	case format < 0 || int(format) >= len(machineFormats):
		return nil, t.ValueErrorf("third argument must be a valid machine format code.")
	case !isBytes:
		return nil, t.TypeErrorf("fourth argument should be bytes, not %s", items.TypeName())
	case int(format) == item.machineFormat():
		return build(t, cls, item, items)
	}
	return machineFormats[format].convert(t, cls, item, data)
}

// convert makes an array from foreign data. Integers keep their size rather than their type code.
func (f machineFormat) convert(t *object.Thread, cls *object.Type, item element, data *object.Bytes) (*array, error) {
	stored, _ := elementOf(f.typeCode)
	if stored.isText() {
		text, err := decodeText(t, f.encoding, object.ViewBytes(data.Data()))
		if err != nil {
			return nil, err
		}
		return build(t, cls, item, text)
	}
	foreign, err := build(t, arrayType, stored, data.Value())
	if err != nil {
		return nil, err
	}
	if f.bigEndian {
		foreign.byteSwap()
	}
	if stored.Kind != binfmt.Float {
		item = stored
	}
	return build(t, cls, item, foreign.Value())
}

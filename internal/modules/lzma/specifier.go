package lzma

import (
	"math"

	"github.com/subpy/subpy/internal/engine/object"
)

const (
	defaultPreset = 6
	extremePreset = 1 << 31
	maxFilters    = 4
)

// presetDictionaryBits gives the size of the dictionary for each preset.
var presetDictionaryBits = [...]uint8{18, 20, 21, 22, 22, 23, 23, 24, 25, 26}

func unsigned(t *object.Thread, v object.Value, most uint64) (uint64, error) {
	n, err := t.ToBig(v)
	switch {
	case err != nil:
		return 0, err
	case n.Sign() < 0:
		return 0, t.Errorf(object.OverflowError, "can't convert negative int to unsigned")
	case !n.IsUint64() || n.Uint64() > most:
		return 0, t.Errorf(object.OverflowError, "int too big to convert")
	}
	return n.Uint64(), nil
}

func (f *filter) usePreset(t *object.Thread, v object.Value) (err error) {
	preset := uint64(defaultPreset)
	if !v.IsAbsent() {
		if preset, err = unsigned(t, v, math.MaxUint32); err != nil {
			return err
		}
	}
	level := preset &^ extremePreset
	if level >= uint64(len(presetDictionaryBits)) {
		return t.Errorf(lzmaError, "Invalid compression preset: %d", preset)
	}
	f.dictSize, f.lc, f.lp, f.pb = 1<<presetDictionaryBits[level], 3, 0, 2
	return nil
}

func chainOf(t *object.Thread, specifiers object.Value) (chain, error) {
	n, err := t.Len(specifiers)
	switch {
	case err != nil:
		return nil, err
	case specifiers.IsA(object.DictType):
		return nil, t.TypeErrorf("dict is not a sequence")
	case n > maxFilters:
		return nil, t.Errorf(lzmaError, "Too many filters - liblzma supports a maximum of %d", maxFilters)
	}
	filters := make(chain, n)
	for i := range filters {
		specifier, err := t.GetItem(specifiers, object.Int(i))
		if err == nil {
			filters[i], err = toFilter(t, specifier)
		}
		if err != nil {
			return nil, err
		}
	}
	return filters, nil
}

func toFilter(t *object.Thread, specifier object.Value) (f filter, err error) {
	given, ok := object.AsDict(specifier)
	if !ok {
		return f, t.TypeErrorf("Filter specifier must be a dict or dict-like object")
	}
	rest := given.Copy(t)
	defer t.Release(t.Hold(rest.Value()))
	id := rest.PopStr(names.id)
	if id.IsNull() {
		return f, t.ValueErrorf(`Filter specifier must have an "id" entry`)
	}
	if f.id, err = unsigned(t, id, math.MaxUint64); err != nil {
		return f, err
	}
	var kind string
	var options map[*object.Str]*uint32
	switch ignored := new(uint32); {
	case f.isCoder():
		kind, err = "LZMA", f.usePreset(t, rest.PopStr(names.preset))
		options = map[*object.Str]*uint32{
			names.dict_size: &f.dictSize, names.lc: &f.lc, names.lp: &f.lp, names.pb: &f.pb,
			names.mode: ignored, names.nice_len: ignored, names.mf: ignored, names.depth: ignored,
		}
	case f.id == filterDelta:
		kind, f.distance, options = "delta", 1, map[*object.Str]*uint32{names.dist: &f.distance}
	case f.isBranch():
		kind, options = "BCJ", map[*object.Str]*uint32{names.start_offset: &f.startOffset}
	default:
		err = t.ValueErrorf("Invalid filter ID: %d", f.id)
	}
	if err != nil {
		return f, err
	}
	valid := true
	for name, field := range options {
		if v := rest.PopStr(name); !v.IsNull() {
			valid = valid && v.IsSmallInt() && v.SmallInt() >= 0 && v.SmallInt() <= math.MaxUint32
			*field = uint32(v.SmallInt())
		}
	}
	if !valid || rest.Len() > 0 {
		return f, t.ValueErrorf("Invalid filter specifier for %s filter", kind)
	}
	return f, nil
}

//py:function _encode_filter_properties(filter, /)
//py:doc Return the bytes that stand for a filter's options.
func encodeProperties(t *object.Thread, f filter) ([]byte, error) {
	if !f.isValid() {
		return nil, complaint(t, errOptions)
	}
	return f.properties(), nil
}

//py:function _decode_filter_properties(filter_id, encoded_props, /)
//py:doc Return the specifier of a filter, from the bytes that stand for its options.
func decodeProperties(t *object.Thread, id int64, properties []byte) (*object.Dict, error) {
	f, err := parseFilter(uint64(id), properties)
	if err != nil {
		return nil, complaint(t, err)
	}
	d := t.NewDict()
	d.SetStr(t, names.id, object.Int(id))
	switch {
	case f.id == filterLZMA1:
		d.SetStr(t, names.lc, object.Int(f.lc))
		d.SetStr(t, names.lp, object.Int(f.lp))
		d.SetStr(t, names.pb, object.Int(f.pb))
		fallthrough
	case f.id == filterLZMA2:
		d.SetStr(t, names.dict_size, object.Int(f.dictSize))
	case f.id == filterDelta:
		d.SetStr(t, names.dist, object.Int(f.distance))
	case f.startOffset != 0:
		d.SetStr(t, names.start_offset, object.Int(f.startOffset))
	}
	return d, nil
}

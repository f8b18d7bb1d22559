package leaf

import (
	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:function from_json(data, *, allow_inf_nan=True, cache_strings=True, allow_partial=False)
//py:doc Deserialize JSON data, which is a str, bytes or a bytearray, to a Python object.
func fromJSON(t *object.Thread, data, allowInfNaN, cache, partial object.Value) (_ object.Value, err error) {
	var options jsonparse.Options
	if options.AllowInfNaN, err = jsonparse.Flag(t, "allow_inf_nan", allowInfNaN, true); err != nil {
		return object.Null, err
	}
	if options.Cache, err = jsonparse.CacheModeOf(t, "cache_strings", cache); err != nil {
		return object.Null, err
	}
	if options.Partial, err = jsonparse.PartialModeOf(t, "allow_partial", partial); err != nil {
		return object.Null, err
	}
	if data, err = frozen(t, data); err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(data))
	text, isText, err := textOf(t, data)
	if !isText || err != nil {
		return object.Null, t.TypeErrorf("Expected bytes, bytearray or str")
	}
	return jsonparse.Load(t, text, options)
}

// frozen copies a bytearray to bytes, and leaves anything else as it is.
func frozen(t *object.Thread, v object.Value) (object.Value, error) {
	if !v.IsA(object.ByteArrayType) {
		return v, nil
	}
	b, err := t.BytesOf(v)
	if err != nil {
		return object.Null, err
	}
	return b.Value(), nil
}

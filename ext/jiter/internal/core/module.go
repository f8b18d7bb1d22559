// Package core is the module jiter.jiter.
package core

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

import (
	"github.com/subpy/subpy/ext/internal/distinfo"
	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/internal/engine/object"
)

// newestVersion is reported where no distribution says otherwise.
const newestVersion = "0.13.0"

// Module is jiter.jiter.
var Module = &object.ModuleDef{
	Name:      "jiter.jiter",
	Functions: functions,
	Types:     []*object.Type{losslessFloatType},
	Init: func(t *object.Thread, m *object.Module) error {
		version, err := distinfo.Version(t, m, "jiter", newestVersion)
		if err != nil {
			return err
		}
		m.Set(t, names.__version__, t.Text(version))
		m.Set(t, names.__all__, t.NewList([]object.Value{
			names.from_json.Value(), names.cache_clear.Value(), names.cache_usage.Value(), names.__version__.Value(), names.LosslessFloat.Value(),
		}).Value())
		return nil
	},
}

//py:function from_json(json_data, /, *, allow_inf_nan=True, cache_mode="all", partial_mode=False, catch_duplicate_keys=False, float_mode="float")
//py:doc Parse bytes of JSON into a Python object.
func fromJSON(t *object.Thread, data, allowInfNaN, cache, partial, catchDuplicates, floatMode object.Value) (_ object.Value, err error) {
	document, ok := object.AsBytes(data)
	if !ok {
		return object.Null, jsonparse.WrongType(t, "json_data", data, "bytes")
	}
	var options jsonparse.Options
	if options.AllowInfNaN, err = jsonparse.Flag(t, "allow_inf_nan", allowInfNaN, true); err != nil {
		return object.Null, err
	}
	if options.Cache, err = jsonparse.CacheModeOf(t, "cache_mode", cache); err != nil {
		return object.Null, err
	}
	if options.Partial, err = jsonparse.PartialModeOf(t, "partial_mode", partial); err != nil {
		return object.Null, err
	}
	if options.CatchDuplicateKeys, err = jsonparse.Flag(t, "catch_duplicate_keys", catchDuplicates, false); err != nil {
		return object.Null, err
	}
	const complaint = "Invalid float mode, should be `'float'`, `'decimal'` or `'lossless-float'`"
	mode, err := jsonparse.Choice(t, "float_mode", floatMode, complaint, "float", "decimal", "lossless-float")
	if err != nil {
		return object.Null, err
	}
	options.Float = [...]func(*object.Thread, string) (object.Value, error){nil, decimalOf, losslessFloatOf}[mode]
	return jsonparse.Load(t, document.Data(), options)
}

//py:function cache_clear()
//py:doc Empty the cache of strings.
func clearCache(t *object.Thread) { jsonparse.ClearCache(t) }

//py:function cache_usage()
//py:doc Count the strings in the cache.
func cacheUsage(t *object.Thread) int { return jsonparse.CacheUsage(t) }

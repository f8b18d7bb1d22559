// Package structs is the module _struct: Python's face of package binfmt.
package structs

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _struct.
var Module = &object.ModuleDef{
	Name:      "_struct",
	Doc:       "Converts between Python values and packed binary data.",
	Functions: functions,
	Types:     []*object.Type{packerType, structError},
}

//py:exception struct.error var=structError

func errorf(t *object.Thread, format string, args ...any) error {
	return t.Errorf(structError, format, args...)
}

// formatCache holds the formats that the module's functions have been given.
//
//py:state
type formatCache struct {
	last    *format            `walk:"shared" copy:"reset"`
	formats map[string]*format `copy:"reset"`
}

var cacheKey = object.NewStateKey[formatCache]()

// These bound the cache.
const (
	maxCachedFormats = 100
	maxCachedLength  = 256
)

// toCachedFormat converts the format argument of the module's functions.
func toCachedFormat(t *object.Thread, v object.Value) (cachedFormat, error) {
	text, err := formatText(t, v)
	if err != nil {
		return cachedFormat{}, err
	}
	cache := cacheKey.Get(t)
	if cache.last != nil && cache.last.text == text {
		return cachedFormat{cache.last}, nil
	}
	f := cache.formats[text]
	if f == nil {
		if f, err = parseFormat(t, text); err != nil || len(text) > maxCachedLength {
			return cachedFormat{f}, err
		}
		if cache.formats == nil || len(cache.formats) >= maxCachedFormats {
			cache.formats = map[string]*format{}
		}
		cache.formats[text] = f
	}
	cache.last = f
	return cachedFormat{f}, nil
}

type cachedFormat struct{ *format }

func leadingFormat(t *object.Thread, args []object.Value) (cachedFormat, error) {
	if len(args) == 0 {
		return cachedFormat{}, t.TypeErrorf("missing format argument")
	}
	return toCachedFormat(t, args[0])
}

//py:function _clearcache()
//py:doc Forget the formats parsed so far.
func clearCache(t *object.Thread) { *cacheKey.Get(t) = formatCache{} }

//py:function calcsize(format, /)
//py:doc Return the number of bytes that a format describes.
func calcSize(f cachedFormat) int { return f.Size }

//py:function pack(*args)
//py:doc pack(format, *values): return the values as bytes.
func pack(t *object.Thread, args []object.Value) (*object.Bytes, error) {
	f, err := leadingFormat(t, args)
	if err != nil {
		return nil, err
	}
	return f.pack(t, args[1:])
}

//py:function pack_into(*args)
//py:doc pack_into(format, buffer, offset, *values): write the values into a buffer.
func packInto(t *object.Thread, args []object.Value) error {
	f, err := leadingFormat(t, args)
	if err != nil {
		return err
	}
	return f.packInto(t, args[1:])
}

//py:function unpack(format, buffer, /)
//py:doc Return the values in a buffer of exactly the format's size.
func unpack(t *object.Thread, f cachedFormat, data []byte) (object.Value, error) {
	return f.unpackExactly(t, data)
}

//py:function unpack_from(format, /, buffer, offset=0)
//py:doc Return the values at an offset in a buffer.
func unpackFrom(t *object.Thread, f cachedFormat, data []byte, offset int) (object.Value, error) {
	return f.unpackFrom(t, data, offset)
}

//py:function iter_unpack(format, buffer, /)
//py:doc Return an iterator over the consecutive records in a buffer.
func iterUnpack(t *object.Thread, f cachedFormat, buffer object.Value) (*unpackIterator, error) {
	return f.iterUnpack(t, buffer)
}

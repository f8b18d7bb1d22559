// Package codecs is the module _codecs: Python's face of package codec.
package codecs

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _codecs.
var Module = &object.ModuleDef{Name: "_codecs", Doc: "The native part of module codecs.", Functions: functions}

//py:function register(search_function, /)
func register(t *object.Thread, search object.Value) error {
	if !search.IsCallable() {
		return t.TypeErrorf("argument must be callable")
	}
	registry, err := t.Codecs()
	if err == nil {
		registry.Register(search)
	}
	return err
}

//py:function unregister(search_function, /)
func unregister(t *object.Thread, search object.Value) error {
	registry, err := t.Codecs()
	if err == nil {
		registry.Unregister(search)
	}
	return err
}

//py:function lookup(encoding, /)
func lookup(t *object.Thread, encoding string) (*object.Tuple, error) { return t.LookupCodec(encoding) }

//py:function encode(obj, encoding='utf-8', errors=?)
//py:doc (obj, encoding='utf-8', errors='strict')
//py:doc --
func encode(t *object.Thread, input object.Value, encoding, errors string) (object.Value, error) {
	return run(t, object.Encoding, input, encoding, errors)
}

//py:function decode(obj, encoding='utf-8', errors=?)
//py:doc (obj, encoding='utf-8', errors='strict')
//py:doc --
func decode(t *object.Thread, input object.Value, encoding, errors string) (object.Value, error) {
	return run(t, object.Decoding, input, encoding, errors)
}

func run(t *object.Thread, direction object.CodecDirection, input object.Value, encoding, errors string) (object.Value, error) {
	info, err := t.LookupCodec(encoding)
	if err != nil {
		return object.Null, err
	}
	return t.RunCodec(info, direction, input, encoding, errors)
}

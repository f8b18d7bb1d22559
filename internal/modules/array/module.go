// Package array is the module array: sequences of numbers or characters, packed as in C.
package array

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is array.
var Module = &object.ModuleDef{
	Name:      "array",
	Doc:       "Compact sequences of numbers or characters.",
	Functions: functions,
	Types:     []*object.Type{arrayType},
	Constants: func(add func(string, object.Value)) {
		add("ArrayType", arrayType.Value())
		add("typecodes", object.SharedStr(typeCodes).Value())
	},
	Init: func(t *object.Thread, _ *object.Module) error {
		abc, err := t.ImportAttr("collections.abc", names.MutableSequence)
		if err == nil {
			_, err = t.CallMethod(abc, names.register, arrayType.Value())
		}
		return err
	},
}

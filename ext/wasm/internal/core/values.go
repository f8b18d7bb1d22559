package core

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/tetratelabs/wazero/api"

	"github.com/subpy/subpy/ext/wasm/internal/wasi"
	"github.com/subpy/subpy/internal/algo/wasmfile"
	"github.com/subpy/subpy/internal/engine/object"
)

// toPython reads an integer as signed, since WebAssembly does not say.
func toPython(typ wasmfile.ValueType, bits uint64) object.Value {
	switch typ {
	case wasmfile.I32:
		return object.Int(int32(bits))
	case wasmfile.I64:
		return object.Int(int64(bits))
	case wasmfile.F32:
		return object.Float(float64(api.DecodeF32(bits)))
	default:
		return object.Float(api.DecodeF64(bits))
	}
}

// fromPython takes an integer that fits as either signed or unsigned.
func fromPython(t *object.Thread, typ wasmfile.ValueType, v object.Value) (_ uint64, err error) {
	if typ == wasmfile.F32 || typ == wasmfile.F64 {
		f, err := t.ToFloat(v)
		if typ == wasmfile.F32 {
			return api.EncodeF32(float32(f)), err
		}
		return api.EncodeF64(f), err
	}
	if v, err = t.Index(v); err != nil {
		return 0, err
	}
	switch small, large := v.IntParts(); {
	case typ == wasmfile.I32 && large == nil && small >= math.MinInt32 && small <= math.MaxUint32:
		return uint64(uint32(small)), nil
	case typ == wasmfile.I64 && large == nil:
		return uint64(small), nil
	case typ == wasmfile.I64 && large.IsUint64():
		return large.Uint64(), nil
	}
	return 0, t.Errorf(object.OverflowError, "the int does not fit in %s", typeName(typ))
}

func typeName(typ wasmfile.ValueType) string { return api.ValueTypeName(api.ValueType(typ)) }

func typeNames(types []wasmfile.ValueType) string {
	words := make([]string, len(types))
	for i, typ := range types {
		words[i] = typeName(typ)
	}
	return strings.Join(words, ", ")
}

func describe(s wasmfile.Signature) string {
	return strings.TrimSuffix("("+typeNames(s.Params)+") -> "+typeNames(s.Results), " -> ")
}

// newFunction describes an export, whose self is an instance.
func newFunction(e wasmfile.Export, s wasmfile.Signature) object.FuncDef {
	params := []string{"$self"}
	for i := range s.Params {
		params = append(params, fmt.Sprint("arg", i+1))
	}
	isCallable := s.HasOnlyNumbers()
	call := func(t *object.Thread, self object.Value, args []object.Value, keywords *object.Tuple) (object.Value, error) {
		switch {
		case !isCallable:
			return object.Null, t.TypeErrorf("%s() takes or returns vectors or references, which Python cannot", e.Name)
		case keywords != nil && len(keywords.Items) > 0:
			return object.Null, t.TypeErrorf("%s() takes no keyword arguments", e.Name)
		case len(args) != len(s.Params):
			return object.Null, t.TypeErrorf("%s() takes %s (%d given)", e.Name, object.Plural(len(s.Params), "argument"), len(args))
		}
		return object.Unchecked[instance](self).callExport(t, e, s, args)
	}
	return object.FuncDef{Name: e.Name, Signature: "(" + strings.Join(params, ", ") + ", /)", Doc: e.Name + describe(s), Kind: object.KindMethod, Call: call}
}

func (in *instance) callExport(t *object.Thread, e wasmfile.Export, s wasmfile.Signature, args []object.Value) (_ object.Value, err error) {
	defer t.Release(t.Hold(in.Value()))
	values := make([]uint64, max(len(s.Params), len(s.Results)))
	for i, typ := range s.Params {
		if values[i], err = fromPython(t, typ, args[i]); err != nil {
			return object.Null, err
		}
	}
	switch err := in.call(t, e.Index, values); {
	case err != nil && e.Name == "_start" && errors.Is(err, wasi.Exit(0)): // which is how a command ends
		return object.None, nil
	case err != nil:
		return object.Null, err
	case len(s.Results) == 0:
		return object.None, nil
	case len(s.Results) == 1:
		return toPython(s.Results[0], values[0]), nil
	}
	results := t.MakeTuple(len(s.Results))
	for i, typ := range s.Results {
		results.Items[i] = toPython(typ, values[i])
	}
	return results.Value(), nil
}

// A global is one that can change.
//
//py:type wasm.Global
//py:doc A variable of a WebAssembly module. Read and assign its attribute value.
type global struct {
	object.Header
	owner *instance
	index int
}

//py:getter value
func (g *global) get(t *object.Thread) (object.Value, error) {
	if err := g.owner.attach(t); err != nil {
		return object.Null, err
	}
	return toPython(g.owner.program.Globals[g.index].Type, g.owner.live.global(g.index).Get()), nil
}

//py:setter value
func (g *global) set(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return t.TypeErrorf("cannot delete the value of a global")
	}
	bits, err := fromPython(t, g.owner.program.Globals[g.index].Type, v)
	if err == nil {
		err = g.owner.attach(t)
	}
	if err == nil {
		g.owner.live.global(g.index).Set(bits)
	}
	return err
}

//py:slot Repr
func (g *global) repr(t *object.Thread) (string, error) {
	v, err := g.get(t)
	if err != nil {
		return "", err
	}
	return t.Sprintf("<wasm.Global %s = %s>", typeName(g.owner.program.Globals[g.index].Type), v)
}

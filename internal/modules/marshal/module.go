// Package marshal is the module marshal. It converts between Python values and the object graphs
// that package bytecode reads and writes.
package marshal

import (
	"io"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "marshal",
	Doc:       "Built-in values and code objects in the binary format of .pyc files.",
	Functions: functions,
	Constants: func(add func(string, object.Value)) { add("version", object.Int(bytecode.MarshalVersion)) },
}

// bytesPerInputByte estimates the memory that a graph and its values take while loading.
const bytesPerInputByte = 8

//py:function dumps(value, version=5, /, *, allow_code=True)
//py:doc Return the bytes that stand for value.
func dumps(t *object.Thread, value object.Value, version int32, allowCode bool) ([]byte, error) {
	if err := t.Audit("marshal.dumps", value, object.Int(version)); err != nil {
		return nil, err
	}
	data, err := write(t, value, bytecode.MarshalOptions{Version: int(version), AllowCode: allowCode})
	return data, frontend.Error(t, err)
}

//py:function dump(value, file, version=5, /, *, allow_code=True)
//py:doc Write value to a binary file.
func dump(t *object.Thread, value, file object.Value, version int32, allowCode bool) (object.Value, error) {
	data, err := dumps(t, value, version, allowCode)
	if err != nil {
		return object.Null, err
	}
	return t.CallMethod(file, names.write, t.AdoptBytes(data).Value())
}

//py:function loads(bytes, /, *, allow_code=True)
//py:doc Return the value that a bytes-like object starts with.
func loads(t *object.Thread, source object.Value, allowCode bool) (object.Value, error) {
	if err := t.Audit("marshal.loads", source); err != nil {
		return object.Null, err
	}
	data, err := t.ToBytes(source)
	if err == nil {
		err = t.ReserveItems(len(data), bytesPerInputByte)
	}
	if err != nil {
		return object.Null, err
	}
	graph, err := bytecode.UnmarshalObject(data, allowCode)
	if err != nil {
		return object.Null, frontend.Error(t, err)
	}
	return build(t, graph)
}

//py:function load(file, /, *, allow_code=True)
//py:doc Read one value from a binary file.
func load(t *object.Thread, file object.Value, allowCode bool) (object.Value, error) {
	sample, err := t.CallMethod(file, names.read, object.Int(0))
	if err != nil {
		return object.Null, err
	}
	if !sample.IsA(object.BytesType) {
		return object.Null, t.TypeErrorf("file.read() returned not bytes but %s", sample.TypeName())
	}
	if err := t.Audit("marshal.load"); err != nil {
		return object.Null, err
	}
	graph, err := bytecode.ReadObject(&fileReader{t: t, file: file}, allowCode)
	if err != nil {
		return object.Null, frontend.Error(t, err)
	}
	return build(t, graph)
}

// A fileReader is an io.Reader over a Python file.
type fileReader struct {
	t     *object.Thread
	file  object.Value
	total int
}

func (r *fileReader) Read(p []byte) (int, error) {
	t := r.t
	if err := t.Poll(); err != nil {
		return 0, err
	}
	if err := t.ReserveItems(r.total+len(p), bytesPerInputByte); err != nil {
		return 0, err
	}
	buffer := make([]byte, len(p)) // the file may keep the view, so it cannot be of p
	result, err := t.CallMethod(r.file, names.readinto, t.ViewMemory(buffer, false).Value())
	if err != nil {
		return 0, err
	}
	n, err := t.ToSize(result, object.ValueError)
	switch {
	case err != nil:
		return 0, err
	case n > len(p):
		return 0, t.ValueErrorf("read() returned too much data: %d bytes requested, %d returned", len(p), n)
	case n <= 0:
		return 0, io.EOF
	}
	r.total += n
	return copy(p, buffer[:n]), nil
}

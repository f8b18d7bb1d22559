// Package core loads WebAssembly files as modules, and runs them on wazero.
package core

import (
	"bytes"
	"errors"
	"strings"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/algo/wasmfile"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/oscall"
	"github.com/subpy/subpy/internal/panics"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// A loading is the import of one file.
type loading struct {
	t          *object.Thread
	name, file *object.Str
}

// Run is an importlib.WasmRunner.
func Run(t *object.Thread, m *object.Module, name, file *object.Str) error {
	defer t.Release(t.Hold(m.Value(), name.Value(), file.Value()))
	l := loading{t, name, file}
	p, err := l.program()
	if err != nil {
		return err
	}
	if err := l.checkImports(p); err != nil {
		return err
	}
	in, err := newInstance(t, p)
	if err != nil {
		return err
	}
	t.Hold(in.Value())
	if err := in.attach(t); err != nil {
		return l.refuseFor(err)
	}
	if err := in.addExports(t, m); err != nil {
		return err
	}
	return l.refuseFor(in.initialize(t))
}

func (l loading) refuse(reason string) error {
	return l.t.ImportErrorf(object.ImportError, l.name.Value(), l.file.Value(), "cannot import %s from %s: %s", l.name.Value(), l.file.Value(), reason)
}

// refuseFor makes an ImportError of a fault of the file's own. Any other exception, and nil, pass.
func (l loading) refuseFor(err error) error {
	exc, isException := errors.AsType[*object.Exception](err)
	switch {
	case err == nil, errors.As(err, new(*ceval.StopError)), isException && !object.Matches(err, trapType):
		return err
	case isException:
		defer l.t.Release(l.t.HoldError(err))
		return l.t.Chain(l.refuse("it failed as it started: "+exc.Error()), err)
	}
	if bug, ok := errors.AsType[*panics.Error](err); ok {
		reason, _, _ := strings.Cut(bug.Error(), "\n")
		return l.refuse("the compiler failed on it: " + reason)
	}
	return l.refuse(err.Error())
}

func (l loading) read() ([]byte, error) {
	t := l.t
	if contents, ok := importlib.Kept(t, l.file); ok { // a pool's last good code, which its wrapper was written for
		return []byte(contents), nil
	}
	stream, err := t.CallImported("_io", names.open_code, l.file.Value())
	if err != nil {
		return nil, err
	}
	t.Hold(stream)
	defer func() { _, _ = t.CallMethod(stream, names.close) }() // it was only read
	size, err := t.CallMethod(stream, names.seek, object.Int(0), object.Int(2))
	if err == nil && size.IsSmallInt() && size.SmallInt() > wasmfile.MaxSize {
		return nil, l.refuse(wasmfile.TooLarge)
	}
	if err == nil {
		_, err = t.CallMethod(stream, names.seek, object.Int(0))
	}
	var contents object.Value
	if err == nil {
		contents, err = t.CallMethod(stream, names.read, size)
	}
	if err != nil {
		return nil, err
	}
	t.Hold(contents)
	data, err := t.ToBytes(contents)
	if !contents.Is(object.BytesType) { // it may change
		data = bytes.Clone(data)
	}
	return data, err
}

func (l loading) program() (*program, error) {
	t := l.t
	mark := t.Hold()
	data, err := l.read()
	if t.Release(mark); err != nil {
		return nil, err
	}
	left, meter := make(chan struct{}), t.Turn.Meter()
	defer close(left)
	p, err := oscall.Aside(t.Sched, func() (*program, error) { return programFor(data, left, meter.Measure) }, nil)
	return p, l.refuseFor(err)
}

// checkImports imports the Python modules that a program needs. Their functions are looked up at each call, and
// so may be missing from one whose body is still running, such as the wrapper that imports the file.
func (l loading) checkImports(p *program) error {
	t := l.t
	defer t.Release(t.Hold())
	for i, needed := range p.Imports {
		if p.system[i] != nil {
			continue
		}
		reason := "it imports " + needed.Module + "." + needed.Name
		if needed.Module == "" {
			return l.refuse(reason + ", which names no module")
		}
		module, err := t.Import(needed.Module)
		if object.Matches(err, object.ImportError) {
			t.HoldError(err)
			return t.Chain(l.refuse(reason+", and that module cannot be imported"), err)
		} else if err != nil {
			return err
		}
		t.Hold(module)
		function, err := t.LookupAttr(module, t.InternText(needed.Name))
		if err != nil {
			return err
		}
		if function.IsNull() {
			if spec, _ := t.LookupAttr(module, names.__spec__); !spec.IsAbsent() {
				if isRunning, _ := t.IsInitializing(spec); isRunning {
					continue
				}
			}
		}
		if function.IsNull() || !function.IsCallable() {
			return l.refuse(reason + ", and that module has no such function")
		}
	}
	return nil
}

func (in *instance) addExports(t *object.Thread, m *object.Module) error {
	p := in.program
	for i, e := range p.Exports {
		v := object.Null
		switch {
		case strings.HasPrefix(e.Name, "__") && strings.HasSuffix(e.Name, "__"): // those are the import system's
		case e.Kind == wasmfile.FunctionKind && e.Name != initializer:
			v = t.NewBuiltin(&p.functions[i], in.Value()).Value()
		case e.Kind == wasmfile.MemoryKind:
			v = (&memory{t.Header(memoryType), in}).Value()
		case e.Kind != wasmfile.GlobalKind || !p.Globals[e.Index].Type.IsNumber():
		case p.Globals[e.Index].IsMutable:
			v = (&global{t.Header(globalType), in, e.Index}).Value()
		default:
			v = toPython(p.Globals[e.Index].Type, in.live.module.ExportedGlobal(wasmfile.GlobalExport(e.Index)).Get())
		}
		if !v.IsNull() {
			m.Set(t, t.InternText(e.Name), v)
		}
		if err := t.Poll(); err != nil {
			return err
		}
	}
	return nil
}

// initializer is what a WASI library exports, to be called once before anything else.
const initializer = "_initialize"

func (in *instance) initialize(t *object.Thread) error {
	p := in.program
	for _, segment := range p.Data {
		copy(in.memory[segment.Offset:], segment.Data)
	}
	if p.Start >= 0 {
		if err := in.call(t, p.Start, nil); err != nil {
			return err
		}
	}
	for _, e := range p.Exports {
		if e.Kind == wasmfile.FunctionKind && e.Name == initializer {
			if signature := p.Functions[e.Index]; len(signature.Params)+len(signature.Results) > 0 {
				return errors.New(initializer + " takes or returns values")
			}
			return in.call(t, e.Index, nil)
		}
	}
	return nil
}

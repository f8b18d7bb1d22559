// Package pickle is the module _pickle: the pickler and unpickler behind module pickle.
package pickle

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _pickle.
var Module = &object.ModuleDef{
	Name:      "_pickle",
	Doc:       "The pickler and unpickler of module pickle.",
	Functions: functions,
	Types:     []*object.Type{picklerType, unpicklerType, pickleBufferType, pickleError, picklingError, unpicklingError},
}

//py:exception _pickle.PickleError var=pickleError

//py:exception _pickle.PicklingError var=picklingError base=pickleError

//py:exception _pickle.UnpicklingError var=unpicklingError base=pickleError

// state keeps the working memory of dumps and loads, which costs a small pickle more than the work.
// Whoever uses a spare takes it away, since hooks can reenter.
//
//py:state
type state struct {
	lastMemoSize int // of dumps: a program tends to pickle similar things
	spares       `walk:"more" copy:"reset"`
}

// spares are empty, and refer to no object.
type spares struct {
	output []byte
	slots  []indexEntry
	stack  stack
	memo   []object.Value
}

// maxSpareSize is the size in bytes of the largest array that is kept.
const maxSpareSize = 128 << 10

func (s *state) walkMore(w *object.Walker) {
	if !w.IsSearch() {
		s.spares = spares{}
	}
}

// emptied returns an array for reuse, of which only items has been written, or nil if it is too large.
func emptied[E any](items []E) []E {
	if object.SliceSize(items) > maxSpareSize {
		return nil
	}
	clear(items)
	return items[:0]
}

var stateKey = object.NewStateKey[state]()

//py:function dump(obj, file, protocol=None, *, fix_imports=True, buffer_callback=None)
//py:doc Write the pickle of obj to a binary file.
func dump(t *object.Thread, obj, file, protocol object.Value, fixImports bool, bufferCallback object.Value) error {
	p := object.New[pickler](t, picklerType)
	defer t.Release(t.Hold(p.Value()))
	if err := p.init(t, file, protocol, fixImports, bufferCallback); err != nil {
		return err
	}
	return p.run(t, obj)
}

//py:function dumps(obj, protocol=None, *, fix_imports=True, buffer_callback=None)
//py:doc Return the pickle of obj, as bytes.
func dumps(t *object.Thread, obj, protocol object.Value, fixImports bool, bufferCallback object.Value) (*object.Bytes, error) {
	p := object.New[pickler](t, picklerType)
	defer t.Release(t.Hold(p.Value()))
	if err := p.configure(t, protocol, fixImports, bufferCallback); err != nil {
		return nil, err
	}
	s := stateKey.Get(t)
	p.memo, p.out.data = indexTable{slots: s.slots, likelySize: s.lastMemoSize}, s.output
	s.slots, s.output = nil, nil
	if err := p.run(t, obj); err != nil {
		return nil, err
	}
	result, err := t.CopyBytes(p.out.data)
	s.lastMemoSize, s.slots, s.output = p.memo.neededSize(), p.memo.surrender(), emptied(p.out.data[:0])
	p.out.data = nil
	return result, err
}

//py:function load(file, *, fix_imports=True, encoding="ASCII", errors="strict", buffers=())
//py:doc Read a pickle from a binary file, and return its object.
func load(t *object.Thread, file object.Value, fixImports bool, encoding, errors string, buffers object.Value) (object.Value, error) {
	u := object.New[unpickler](t, unpicklerType)
	defer t.Release(t.Hold(u.Value()))
	if err := u.init(t, file, fixImports, encoding, errors, buffers); err != nil {
		return object.Null, err
	}
	return u.run(t)
}

//py:function loads(data, /, *, fix_imports=True, encoding="ASCII", errors="strict", buffers=())
//py:doc Return the object of the pickle in data.
func loads(t *object.Thread, data []byte, fixImports bool, encoding, errors string, buffers object.Value) (object.Value, error) {
	u := object.New[unpickler](t, unpicklerType)
	defer t.Release(t.Hold(u.Value()))
	u.in.data = data
	if err := u.configure(t, fixImports, encoding, errors, buffers); err != nil {
		return object.Null, err
	}
	s := stateKey.Get(t)
	u.memo.dense, s.memo = s.memo, nil
	result, err := u.run(t)
	u.memo, s.memo = memoTable{}, emptied(u.memo.dense)
	return result, err
}

// typeName returns the qualified name of v's class.
func typeName(v object.Value) string { return v.Type().FullName() }

// inContext makes an earlier exception the __context__ of err, and returns err.
func inContext(t *object.Thread, err, earlier error) error {
	if failure := t.SetAttr(t.Exception(err).Value(), names.__context__, t.Exception(earlier).Value()); failure != nil {
		return failure
	}
	return err
}

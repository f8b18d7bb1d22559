package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

// Function is a function written in Python.
//
//py:type function dict weakref method
//py:doc A function written in Python: code, with its globals, defaults and closure.
type Function struct {
	object.Header
	Code    *Code
	Globals *object.Dict `py:"__globals__"`
	// builtinDict is __builtins__ if that is exactly a dict, and otherwise noBuiltins.
	builtinDict *object.Dict
	Defaults    *object.Tuple
	KwDefaults  *object.Dict
	Closure     *object.Tuple `py:"__closure__"` // as many cells as Code has free variables

	module         *object.Str // __module__, if that is a str
	name, qualName *object.Str
	notes          *functionNotes // nil until one is set or read

	// Few programs read annotations, so __annotate__ is kept as its parts until one does.
	annotateCode    *Code
	annotateClosure *object.Tuple
}

// functionNotes are the attributes that most functions never get.
type functionNotes struct {
	doc         object.Value // null until set, since the code has it
	typeParams  *object.Tuple
	annotations *object.Dict
	annotate    object.Value

	oddModule, oddBuiltins object.Value // those that the function's own fields cannot hold
}

func (fn *Function) noted() *functionNotes {
	if fn.notes == nil {
		fn.notes = new(functionNotes)
	}
	return fn.notes
}

// noBuiltins never has a stamp, so no inline cache accepts it.
var noBuiltins = &object.Dict{Header: object.SharedHeader(object.DictType)}

func newFunction(t *object.Thread, code *Code, globals *object.Dict) *Function {
	fn := object.New[Function](t, FunctionType)
	fn.Code, fn.Globals, fn.name, fn.qualName = code, globals, code.Name(), code.QualName()
	fn.setModule(globals.GetStr(names.__name__))
	fn.setBuiltins(builtinsOf(t, globals))
	return fn
}

//py:getter __builtins__
func (fn *Function) builtins() object.Value {
	if fn.builtinDict == noBuiltins {
		return fn.notes.oddBuiltins
	}
	return fn.builtinDict.Value()
}

func (fn *Function) setBuiltins(v object.Value) {
	if v.Is(object.DictType) {
		fn.builtinDict = object.Unchecked[object.Dict](v)
	} else {
		fn.builtinDict, fn.noted().oddBuiltins = noBuiltins, v
	}
}

func builtinsOf(t *object.Thread, globals *object.Dict) object.Value {
	builtins := globals.GetStr(names.__builtins__)
	if builtins.IsNull() {
		return CurrentBuiltins(t)
	}
	if module, ok := object.AsModule(builtins); ok {
		return module.Dict(t).Value()
	}
	return builtins
}

// CurrentBuiltins returns the builtins of the innermost frame, or the interpreter's if there is none.
func CurrentBuiltins(t *object.Thread) object.Value {
	if f := stackOf(t).top(); f != nil {
		return f.Builtins()
	}
	return t.Interp.Builtins.Dict(t).Value()
}

//py:new function(code, globals, name=None, argdefs=None, closure=None, kwdefaults=None)
func constructFunction(t *object.Thread, _ *object.Type, code *Code, globals *object.Dict, name *object.Str,
	defaults object.Value, closure *object.Tuple, kwDefaults object.Value,
) (*Function, error) {
	fn := newFunction(t, code, globals)
	switch {
	case fn.setDefaults(t, defaults) != nil:
		return nil, t.TypeErrorf("arg 4 (defaults) must be None or tuple")
	case closure == nil && code.FreeCount() > 0:
		return nil, t.TypeErrorf("arg 5 (closure) must be tuple")
	case fn.setKwDefaults(t, kwDefaults) != nil:
		return nil, t.TypeErrorf("arg 6 (kwdefaults) must be None or dict")
	}
	if name != nil {
		fn.name = name
	}
	return fn, fn.setClosure(t, closure)
}

// setClosure checks closure, which may be nil, against the code.
func (fn *Function) setClosure(t *object.Thread, closure *object.Tuple) error {
	var cells []object.Value
	if closure != nil {
		cells = closure.Items
	}
	if len(cells) != fn.Code.FreeCount() {
		return t.ValueErrorf("%s requires closure of length %d, not %d", fn.Code.Name(), fn.Code.FreeCount(), len(cells))
	}
	for _, cell := range cells {
		if !cell.Is(object.CellType) {
			return t.TypeErrorf("arg 5 (closure) expected cell, found %s", cell.TypeName())
		}
	}
	fn.Closure = closure
	return nil
}

//py:slot Call
func (fn *Function) call(t *object.Thread, args object.Args) (object.Value, error) {
	s := stackOf(t)
	f, err := s.enter(t, fn, object.Null, args.Values, args.Keywords)
	if err != nil {
		return object.Null, err
	}
	return s.execute(t, f)
}

//py:slot DescrGet
func (fn *Function) bindTo(t *object.Thread, instance object.Value, _ *object.Type) object.Value {
	if instance.IsNull() {
		return fn.Value()
	}
	return t.NewMethod(fn.Value(), instance).Value()
}

//py:slot Repr
func (fn *Function) repr(t *object.Thread) (string, error) {
	return t.Sprintf("<function %s at %#x>", fn.qualName, t.Address(fn.Value()))
}

// Exec runs the code of a module, or code given to exec or eval. closure may be nil.
func Exec(t *object.Thread, code *Code, globals *object.Dict, locals object.Value, closure *object.Tuple) (object.Value, error) {
	fn := newFunction(t, code, globals)
	if err := fn.setClosure(t, closure); err != nil {
		return object.Null, err
	}
	return BuildClassBody(t, fn, locals.Or(globals.Value()))
}

// addedToClass is room for __dict__, __weakref__ and __doc__.
const addedToClass = 3

// BuildClassBody calls fn with namespace as its locals.
func BuildClassBody(t *object.Thread, fn *Function, namespace object.Value) (object.Value, error) {
	s := stackOf(t)
	f, err := s.enter(t, fn, object.Null, nil, nil)
	if err != nil {
		return object.Null, err
	}
	if f.namespace = namespace; namespace.Is(object.DictType) && f.code.program.Stores > 0 {
		object.Unchecked[object.Dict](namespace).Expect(t, f.code.program.Stores+addedToClass)
	}
	return s.execute(t, f)
}

const generatorFlags = bytecode.FlagGenerator | bytecode.FlagCoroutine | bytecode.FlagAsyncGenerator

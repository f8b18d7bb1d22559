package vm

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// call returns the result of a call, or the frame that will make it.
func (s *stack) call(t *object.Thread, fn object.Value, args []object.Value, keywords *object.Tuple) (result object.Value, f *Frame, err error) {
	switch fn.Type() {
	case object.BuiltinType:
		builtin := object.Unchecked[object.Builtin](fn)
		result, err = builtin.Def.Call(t, builtin.Self, args, keywords)
		return result, nil, err
	case object.MethodDescriptorType:
		method := object.Unchecked[object.MethodDescriptor](fn)
		if keywords == nil && len(args) > 0 && args[0].Is(method.Owner) {
			result, err = method.Def.Call(t, args[0], args[1:], nil)
			return result, nil, err
		}
	case FunctionType:
		f, err = s.enter(t, object.Unchecked[Function](fn), object.Null, args, keywords)
		return result, f, err
	case object.MethodType:
		if method := object.Unchecked[object.Method](fn); method.Func.Is(FunctionType) {
			f, err = s.enter(t, object.Unchecked[Function](method.Func), method.Self, args, keywords)
			return result, f, err
		}
	default:
		if fn == object.TypeType.Value() && len(args) == 1 && keywords == nil {
			return args[0].Type().Value(), nil, nil
		}
		if class, ok := object.AsType(fn); ok && class.HasPlainNew() {
			if init := class.Lookup(names.__init__); !init.IsNull() && init.Is(FunctionType) {
				f, err = s.construct(t, class, object.Unchecked[Function](init), args, keywords)
				return result, f, err
			}
		} else if method := pythonMethod(fn, names.__call__); method != nil {
			f, err = s.enter(t, method, fn, args, keywords)
			return result, f, err
		}
	}
	result, err = t.CallVector(fn, args, keywords)
	return result, nil, err
}

// callsIsInstance reports whether call is one of the built-in isinstance, with the result of the instruction before it last.
func (f *Frame) callsIsInstance(t *object.Thread, call *lower.Instr) bool {
	if call.Op != lower.Call || call.N != 2 || call.C+lower.RegisterSize != previous(call).A {
		return false
	}
	callee, ok := object.AsBuiltin(*f.base().at(call.B))
	return ok && callee.Def.Name == "isinstance" && callee.Self == t.Interp.Builtins.Value()
}

// testInstance runs that call, without making a tuple of the classes.
func (f *Frame) testInstance(t *object.Thread, classes []object.Value) (object.Value, error) {
	call, held := next(f.pc()), t.Hold(classes...)
	*f.base().at(f.pc().A) = object.None
	f.setPC(call)
	found, err := t.IsInstanceOfHeld(*f.base().at(call.C), held)
	t.Release(held)
	return object.Bool(found), err
}

// pythonMethod returns a special method of v's class if it is a function, whose frame the loop can push itself.
func pythonMethod(v object.Value, name *object.Str) *Function {
	if typ := v.Type(); !typ.IsShared() {
		if method := typ.Lookup(name); !method.IsNull() && method.Is(FunctionType) {
			return object.Unchecked[Function](method)
		}
	}
	return nil
}

// construct makes an instance, and returns the frame of its __init__.
func (s *stack) construct(t *object.Thread, class *object.Type, init *Function, args []object.Value, keywords *object.Tuple) (*Frame, error) {
	instance := t.NewInstance(class)
	f, err := s.enter(t, init, instance, args, keywords)
	if err == nil {
		f.state, f.namespace = constructing, instance
	}
	return f, err
}

// returnInline pops a frame that the loop called and that has some state, and returns the call's result.
func (s *stack) returnInline(t *object.Thread, f *Frame, result object.Value) (object.Value, error) {
	instance, isInit := f.namespace, f.state&constructing != 0
	if s.leave(t, f); isInit {
		return initResult(t, instance, result)
	}
	return result, nil
}

// callKeywords is call for operands that are self or null, the arguments, and the keywords.
func (s *stack) callKeywords(t *object.Thread, fn object.Value, operands []object.Value) (object.Value, *Frame, error) {
	keywords, err := keywordNames(t, operands)
	if err != nil {
		return object.Null, nil, err
	}
	last := len(operands) - 1
	if operands[0].IsNull() {
		return s.call(t, fn, operands[1:last], keywords)
	}
	return s.call(t, fn, operands[:last], keywords)
}

// keywordNames returns the last operand of callKeywords, or nil if it is empty.
func keywordNames(t *object.Thread, operands []object.Value) (*object.Tuple, error) {
	last := len(operands) - 1
	keywords, ok := object.AsTuple(operands[last])
	ok = ok && len(keywords.Items) < last
	for i := 0; ok && i < len(keywords.Items); i++ {
		ok = keywords.Items[i].Is(object.StrType)
	}
	if !ok {
		return nil, badOperand(t, "the names of keyword arguments", operands[last])
	}
	if len(keywords.Items) == 0 {
		keywords = nil
	}
	return keywords, nil
}

// maxCopiedArguments is the length of the longest list that a call unpacks without making a tuple of it.
const maxCopiedArguments = 32

// callUnpacked is call for fn(*args, **kwargs), where kwargs may be null.
func (s *stack) callUnpacked(t *object.Thread, fn, args, kwargs object.Value) (object.Value, *Frame, error) {
	defer t.Release(t.Hold())
	var dict *object.Dict
	switch {
	case kwargs.IsNull():
	case kwargs.Is(object.DictType) && (args.Is(object.TupleType) || args.Is(object.ListType)):
		dict = object.Unchecked[object.Dict](kwargs) // no Python code can change it before it is read
	default:
		dict = t.NewDict()
		t.Hold(dict.Value())
		if err := mergeKeywords(t, fn, dict, kwargs); err != nil {
			return object.Null, nil, err
		}
	}
	items, ok := args.ExactItems()
	if !ok && !args.IsIterable() {
		return object.Null, nil, t.TypeErrorf("%s argument after * must be an iterable, not %s", describeCallee(t, fn), args.TypeName())
	}
	if !ok || len(items) > maxCopiedArguments {
		tuple, err := t.TupleOf(args)
		if err != nil {
			return object.Null, nil, err
		}
		t.Hold(tuple.Value())
		items = tuple.Items
	}
	if (dict == nil || dict.Len() == 0) && (!args.Is(object.ListType) || len(items) > maxCopiedArguments) {
		return s.call(t, fn, items, nil)
	}
	values, keywords, err := t.HoldArguments(items, dict)
	if err != nil {
		return object.Null, nil, err
	}
	return s.call(t, fn, values, keywords)
}

// describeCallee names a callable in an error message, as module.name().
func describeCallee(t *object.Thread, fn object.Value) string {
	text := func(name *object.Str) string {
		if v, _ := t.LookupAttr(fn, name); !v.IsAbsent() { // a failure only makes the message plainer
			s, _ := t.StrText(v)
			return s
		}
		return ""
	}
	name, module := text(names.__qualname__), text(names.__module__)
	switch {
	case name == "":
		s, _ := t.StrText(fn)
		return s
	case module == "" || module == "builtins":
		return name + "()"
	}
	return module + "." + name + "()"
}

// mergeKeywords adds the entries of a mapping after ** to the keyword arguments of a call of fn.
func mergeKeywords(t *object.Thread, fn object.Value, into *object.Dict, mapping object.Value) error {
	add := func(key, value object.Value) error {
		before := into.Len()
		if _, err := into.SetDefault(t, key, value); err != nil || into.Len() > before {
			return err
		}
		name, err := t.StrText(key)
		if err != nil {
			return err
		}
		return t.TypeErrorf("%s got multiple values for keyword argument '%s'", describeCallee(t, fn), name)
	}
	if mapping.Is(object.DictType) && into.Len() == 0 {
		return into.Merge(t, mapping)
	}
	if dict, ok := object.AsPlainDict(mapping); ok {
		for key, value := range dict.All() {
			if err := add(key, value); err != nil {
				return err
			}
		}
		return nil
	}
	keys, err := t.CallMethod(mapping, names.keys)
	if object.Matches(err, object.AttributeError) {
		return t.TypeErrorf("%s argument after ** must be a mapping, not %s", describeCallee(t, fn), mapping.TypeName())
	} else if err != nil {
		return err
	}
	for key, err := range t.Items(keys) {
		var value object.Value
		if err == nil {
			value, err = t.GetItem(mapping, key)
		}
		if err == nil {
			err = add(key, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// executeInit is execute for the frame that construct pushed, and returns the instance.
func (s *stack) executeInit(t *object.Thread, f *Frame) (object.Value, error) {
	instance := f.namespace
	result, err := s.execute(t, f)
	if err != nil {
		return object.Null, err
	}
	return initResult(t, instance, result)
}

func initResult(t *object.Thread, instance, result object.Value) (object.Value, error) {
	if !result.IsNone() {
		return object.Null, t.TypeErrorf("__init__() should return None, not '%s'", result.TypeName())
	}
	return instance, nil
}

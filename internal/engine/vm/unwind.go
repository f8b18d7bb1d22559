package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// reraised is an exception that the frame has already recorded in its traceback.
type reraised struct{ *object.Exception }

func reraise(t *object.Thread, v object.Value) error {
	exc, ok := object.AsException(v)
	if !ok {
		return badOperand(t, "an exception", v)
	}
	return reraised{exc}
}

// badOperand reports a value that compiled code never gives an instruction.
func badOperand(t *object.Thread, want string, got object.Value) error {
	return t.Errorf(object.SystemError, "invalid bytecode: expected %s, not %s", want, got.TypeName())
}

// unwind raises err in the innermost frame. It returns the frame that handles it, ready to run, or nil and the
// exception once that has left a frame called from Go.
func (s *stack) unwind(t *object.Thread, err error) (*Frame, error) {
	f := s.top()
	again, recorded := err.(reraised)
	exc := again.Exception
	if !recorded {
		exc = t.Exception(err)
	}
	for {
		program, origin, event := f.program(), f.origin(), EventRaise
		if recorded {
			event, exc.Unseen = EventReraise, false
		} else {
			f.addTraceback(t, exc)
		}
		if s.traced {
			exc.Unseen = false
			exc = s.reportException(t, f, event, int(origin.Offset), exc)
		}
		if s.traced && s.traces(f.code) && f.code.prepareTraced(t) {
			program = &f.code.traced().Program
		}
		if origin.Handler >= 0 {
			f.leaveLoops(t, int(program.Handlers[origin.Handler].Register/lower.RegisterSize), exc)
		} else {
			f.leaveLoops(t, 0, exc)
		}
		if recorded {
			f.restoreRaisePoint()
		}
		if origin.Handler >= 0 && s.mayHandle(t) {
			h := &program.Handlers[origin.Handler]
			if s.traced {
				exc = s.reportException(t, f, EventHandled, int(program.Origins[h.Target].Offset), exc)
			}
			f.enterHandler(program, h, exc)
			return f, nil
		}
		if s.traced {
			exc = s.reportException(t, f, EventUnwind, int(origin.Offset), exc)
		}
		fromGo := f.state&calledFromGo != 0
		if s.leave(t, f); fromGo {
			return nil, exc
		}
		f, recorded = s.top(), false
	}
}

// restoreRaisePoint moves f from a Reraise back to the instruction that first raised.
func (f *Frame) restoreRaisePoint() {
	if pc := f.pc(); pc.Op == lower.Reraise && pc.X != 0 {
		saved := *f.base().at(pc.A)
		if !saved.IsSmallInt() {
			return
		}
		index, instrs := saved.SmallInt(), f.code.program.Instrs
		if index < 0 && f.code.traced() != nil {
			index, instrs = ^index, f.code.traced().Instrs
		}
		if uint64(index) < uint64(len(instrs)) {
			f.setPC(&instrs[index])
		}
	}
}

// enterHandler goes to a handler of program. The raise point that it saves is an index, inverted if into traced code.
func (f *Frame) enterHandler(program *lower.Program, h *lower.Handler, exc *object.Exception) {
	register := h.Register
	if h.PushLasti {
		index := f.index()
		if f.isTraced() {
			index = ^index
		}
		*f.base().at(register) = object.Int(index)
		register += lower.RegisterSize
	}
	*f.base().at(register) = exc.Value()
	f.previous = f.origin().Offset
	f.setPC(&program.Instrs[h.Target])
}

// checkLoop serves the eval breaker at a backward jump.
func checkLoop(t *object.Thread, pc *lower.Instr) error {
	if pc.Op == lower.LoopQuietly {
		return t.Sched.Err()
	}
	return t.Sched.Checkpoint()
}

// raise is the raise statement, with no operands, an exception, or an exception and its cause.
func raise(t *object.Thread, operands []object.Value) error {
	if len(operands) == 0 {
		if handled := t.Handled(); handled != nil {
			return reraised{handled}
		}
		return t.Errorf(object.RuntimeError, "No active exception to reraise")
	}
	exc, err := t.Instantiate(operands[0])
	switch {
	case err != nil:
		return err
	case exc == nil:
		return t.TypeErrorf("exceptions must derive from BaseException")
	case len(operands) == 1:
		return t.Raise(exc)
	}
	operands[0] = exc.Value() // keeps it reachable
	cause, err := t.Instantiate(operands[1])
	switch {
	case err != nil:
		return err
	case cause == nil && !operands[1].IsNone():
		return t.TypeErrorf("exception causes must derive from BaseException")
	}
	exc.Cause, exc.SuppressContext = cause, true
	return t.Raise(exc)
}

// exceptClasses returns the classes that an except clause names.
func exceptClasses(t *object.Thread, clause []object.Value) ([]object.Value, error) {
	if tuple, ok := object.AsTuple(clause[0]); ok {
		clause = tuple.Items
	}
	for _, class := range clause {
		if !class.IsExceptionClass() {
			return nil, t.TypeErrorf("catching classes that do not inherit from BaseException is not allowed")
		}
	}
	return clause, nil
}

// runExceptionOp runs the Stack instructions of try and with statements.
func (f *Frame) runExceptionOp(t *object.Thread, op bytecode.Op, arg int, slots []object.Value) (err error) {
	switch op {
	case bytecode.RaiseVarargs:
		return raise(t, slots[:arg])
	case bytecode.PushExcInfo:
		exc, ok := object.AsException(slots[0])
		if !ok {
			return badOperand(t, "an exception", slots[0])
		}
		slots[0], slots[1] = object.None, exc.Value()
		if previous := t.Handling.Exception; previous != nil {
			slots[0] = previous.Value()
		}
		t.Handling.Exception = exc
	case bytecode.PopExcept:
		f.forgetTraceback(t.Handling.Exception)
		t.Handling.Exception, _ = object.AsException(slots[0])
	case bytecode.CheckExcMatch:
		classes, err := exceptClasses(t, slots[1:2])
		if err != nil {
			return err
		}
		matches := false
		for _, class := range classes {
			matches = matches || slots[0].IsA(object.Unchecked[object.Type](class))
		}
		if exc, ok := object.AsException(slots[0]); ok {
			exc.Discarded = matches && arg == lower.Discards
		}
		slots[1] = object.Bool(matches)
	case bytecode.CheckEgMatch:
		return f.matchGroup(t, slots)
	case bytecode.LoadSpecial:
		return loadContextMethod(t, arg, slots)
	case bytecode.WithExceptStart:
		exc, ok := object.AsException(slots[4])
		if !ok {
			return badOperand(t, "an exception", slots[4])
		}
		args := []object.Value{slots[1], exc.Type().Value(), exc.Value(), exc.Traceback.Or(object.None)}
		if slots[1].IsNull() {
			args = args[1:]
		}
		return store(&slots[5])(t.Call(slots[0], args...))
	}
	return nil
}

// matchGroup splits the exception in slots[0] by the classes in slots[1], into the rest and the match.
func (f *Frame) matchGroup(t *object.Thread, slots []object.Value) error {
	classes, err := exceptClasses(t, slots[1:2])
	if err != nil {
		return err
	}
	for _, class := range classes {
		if object.Unchecked[object.Type](class).IsSubtype(object.BaseExceptionGroup) {
			return t.TypeErrorf("catching ExceptionGroups with except* is not allowed. Use except instead.")
		}
	}
	match, rest := object.None, object.None
	if raised, ok := object.AsException(slots[0]); ok {
		if match, rest, err = t.SplitExceptionGroup(raised.Value(), slots[1]); err != nil {
			return err
		}
	}
	if exc, ok := object.AsException(match); ok {
		if exc.Traceback.IsAbsent() && !slots[0].IsA(object.BaseExceptionGroup) {
			f.addTraceback(t, exc) // the group that wraps a lone exception starts here
		}
		t.Handling.Exception = exc
	}
	slots[0], slots[1] = rest, match
	return nil
}

var contextMethods = [...]*object.Str{
	bytecode.SpecialEnter: names.__enter__, bytecode.SpecialExit: names.__exit__,
	bytecode.SpecialAenter: names.__aenter__, bytecode.SpecialAexit: names.__aexit__,
}

// loadContextMethod replaces a context manager with one of its methods, and self or null.
func loadContextMethod(t *object.Thread, which int, slots []object.Value) error {
	manager := slots[0]
	typ := manager.Type()
	method := typ.Lookup(contextMethods[which])
	switch {
	case method.IsNull():
	case method.Type().Has(object.FlagMethodDescriptor):
		slots[0], slots[1] = method, manager
		return nil
	default:
		bound, err := t.BindDescriptor(method, manager, typ)
		if err == nil {
			slots[0], slots[1] = bound, object.Null
		}
		return err
	}
	protocol, other := "context manager", contextMethods[bytecode.SpecialAenter:]
	hint := " but it supports the asynchronous context manager protocol. Did you mean to use 'async with'?"
	if which >= bytecode.SpecialAenter {
		protocol, other = "asynchronous context manager", contextMethods[:]
		hint = " but it supports the context manager protocol. Did you mean to use 'with'?"
	}
	if typ.Lookup(other[0]).IsNull() || typ.Lookup(other[1]).IsNull() {
		hint = ""
	}
	return t.TypeErrorf("'%s' object does not support the %s protocol (missed %s method)%s", typ.FullName(), protocol, contextMethods[which], hint)
}

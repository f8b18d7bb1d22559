package object

import "slices"

// ExceptionGroupObject is an instance of BaseExceptionGroup.
//
//py:exception BaseExceptionGroup base=BaseException generic
//py:doc Several exceptions, raised together.
type ExceptionGroupObject struct {
	Exception
	Message    Value  `py:"message"`
	Exceptions *Tuple `py:"exceptions"` // of at least one Exception, unless __new__ was bypassed
}

//py:exception ExceptionGroup base=BaseExceptionGroup,ExceptionType weakref

//py:new BaseExceptionGroup(*args, **kwargs)
func exceptionGroupNew(t *Thread, cls *Type, args Args) (*ExceptionGroupObject, error) {
	values := args.Positional()
	switch {
	case len(values) != 2:
		return nil, t.TypeErrorf("BaseExceptionGroup.__new__() takes exactly 2 arguments (%d given)", len(values))
	case !values[0].IsA(StrType):
		return nil, t.TypeErrorf("BaseExceptionGroup.__new__() argument 1 must be str, not %s", values[0].TypeName())
	case !values[1].IsSequence():
		return nil, t.TypeErrorf("second argument (exceptions) must be a sequence")
	}
	members, err := t.TupleOf(values[1])
	if err != nil {
		return nil, err
	}
	if len(members.Items) == 0 {
		return nil, t.ValueErrorf("second argument (exceptions) must be a non-empty sequence")
	}
	allOrdinary := true
	for i, member := range members.Items {
		if _, ok := AsException(member); !ok {
			return nil, t.ValueErrorf("Item %d of second argument (exceptions) is not an exception", i)
		}
		allOrdinary = allOrdinary && member.IsA(ExceptionType)
	}
	switch {
	case cls == BaseExceptionGroup && allOrdinary:
		cls = ExceptionGroup
	case cls == ExceptionGroup && !allOrdinary:
		return nil, t.TypeErrorf("Cannot nest BaseExceptions in an ExceptionGroup")
	case cls.IsSubtype(ExceptionType) && !allOrdinary:
		return nil, t.TypeErrorf("Cannot nest BaseExceptions in '%s'", cls.Name)
	}
	g := New[ExceptionGroupObject](t, cls)
	g.Args, g.Message, g.Exceptions = t.NewTuple(values...), values[0], members
	return g, nil
}

func (t *Thread) newExceptionGroup(message Value, members []Value) (Value, error) {
	return t.Call(BaseExceptionGroup.Value(), message, t.NewListCopy(members).Value())
}

func (g *ExceptionGroupObject) members() []Value {
	if g.Exceptions == nil {
		return nil
	}
	return g.Exceptions.Items
}

//py:slot Str
func (g *ExceptionGroupObject) describe(t *Thread) (string, error) {
	message, err := t.StrText(g.Message.Or(None))
	return message + " (" + Plural(len(g.members()), "sub-exception") + ")", err
}

//py:slot Repr
func (g *ExceptionGroupObject) reprWithMembers(t *Thread) (string, error) {
	members := t.Pack(g.members()...)
	if !g.argument(1).Or(None).IsA(TupleType) {
		members = t.NewListCopy(g.members()).Value()
	}
	return t.Sprintf("%s(%s, %s)", g.typ.ShortName(), g.Message.Or(None), members)
}

//py:method derive(excs, /)
//py:doc Return a group with the same message and other exceptions.
func (g *ExceptionGroupObject) derive(t *Thread, members Value) (Value, error) {
	return t.Call(BaseExceptionGroup.Value(), g.Message.Or(None), members)
}

// subset returns a group like g with other members, or None if there are none.
func (g *ExceptionGroupObject) subset(t *Thread, members *List) (Value, error) {
	if len(members.Items) == 0 {
		return None, nil
	}
	v, err := t.CallMethod(g.Value(), names.derive, members.Value())
	if err != nil {
		return Null, err
	}
	derived, ok := AsExceptionGroupObject(v)
	if !ok {
		return Null, t.TypeErrorf("derive must return an instance of BaseExceptionGroup")
	}
	defer t.Release(t.Hold(v))
	derived.Traceback, derived.Context, derived.Cause, derived.SuppressContext = g.Traceback, g.Context, g.Cause, true
	notes, err := t.LookupAttr(g.Value(), names.__notes__)
	if notes.IsNull() || !notes.IsSequence() {
		return v, err
	}
	copied, err := t.ListOf(notes)
	if err != nil {
		return Null, err
	}
	return v, t.SetAttr(v, names.__notes__, copied.Value())
}

type exceptionTest func(exc Value) (bool, error)

// partition splits exc, keeping its nesting, into what passes test and, if wantRest, what does not. An empty part is None.
func (t *Thread) partition(exc Value, test exceptionTest, wantRest bool) (match, rest Value, err error) {
	if passes, err := test(exc); passes || err != nil {
		return exc, None, err
	}
	g, ok := AsExceptionGroupObject(exc)
	if !ok {
		return None, exc, nil
	}
	if err := t.Enter(); err != nil {
		return Null, Null, err
	}
	defer t.Leave()
	matches, others := t.NewList(nil), t.NewList(nil)
	defer t.Release(t.Hold(matches.Value(), others.Value()))
	for _, member := range g.members() {
		if err := t.Poll(); err != nil {
			return Null, Null, err
		}
		if match, rest, err = t.partition(member, test, wantRest); err != nil {
			return Null, Null, err
		}
		if !match.IsNone() {
			matches.Append(t, match)
		}
		if wantRest && !rest.IsNone() {
			others.Append(t, rest)
		}
	}
	if match, err = g.subset(t, matches); err != nil {
		return Null, Null, err
	}
	t.Hold(match)
	rest, err = g.subset(t, others)
	return match, rest, err
}

// exceptionTestOf interprets the argument of split: a class, a tuple of classes, or a predicate.
func (t *Thread) exceptionTestOf(condition Value) (exceptionTest, error) {
	if _, isClass := AsType(condition); condition.IsCallable() && !isClass {
		return func(exc Value) (bool, error) { return t.truthOf(t.Call(condition, exc)) }, nil
	}
	classes := []Value{condition}
	if tuple, ok := AsTuple(condition); ok {
		classes = tuple.Items
	}
	if slices.ContainsFunc(classes, func(class Value) bool { return !class.IsExceptionClass() }) {
		return nil, t.TypeErrorf("expected an exception type, a tuple of exception types, or a callable (other than a class)")
	}
	return func(exc Value) (bool, error) {
		return slices.ContainsFunc(classes, func(class Value) bool { return exc.IsA(Unchecked[Type](class)) }), nil
	}, nil
}

//py:method split(matcher_value, /)
//py:doc Return the part of the group that matches, and the rest. An empty part is None.
func (g *ExceptionGroupObject) split(t *Thread, condition Value) (Value, error) {
	test, err := t.exceptionTestOf(condition)
	if err != nil {
		return Null, err
	}
	match, rest, err := t.partition(g.Value(), test, true)
	return t.Pack(match, rest), err
}

//py:method subgroup(matcher_value, /)
//py:doc Return the part of the group that matches, or None.
func (g *ExceptionGroupObject) subgroup(t *Thread, condition Value) (Value, error) {
	test, err := t.exceptionTestOf(condition)
	if err != nil {
		return Null, err
	}
	match, _, err := t.partition(g.Value(), test, false)
	return match, err
}

// SplitExceptionGroup returns the part of exc that an except* clause catches, as a group, and the rest. An empty part is None.
func (t *Thread) SplitExceptionGroup(exc, classes Value) (match, rest Value, err error) {
	test, err := t.exceptionTestOf(classes)
	if err != nil {
		return Null, Null, err
	}
	whole, err := test(exc)
	_, isGroup := AsExceptionGroupObject(exc)
	switch {
	case err != nil || whole && isGroup:
		return exc, None, err
	case whole:
		match, err = t.Call(BaseExceptionGroup.Value(), EmptyStr.Value(), t.Pack(exc))
		return match, None, err
	case !isGroup:
		return None, exc, nil
	}
	result, err := t.CallMethod(exc, names.split, classes)
	switch {
	case err != nil:
		return Null, Null, err
	case !result.Is(TupleType):
		return Null, Null, t.TypeErrorf("%s.split must return a tuple, not %s", exc.TypeName(), result.TypeName())
	}
	parts := Unchecked[Tuple](result).Items
	if len(parts) < 2 {
		return Null, Null, t.TypeErrorf("%s.split must return a 2-tuple, got tuple of size %d", exc.TypeName(), len(parts))
	}
	return parts[0], parts[1], nil
}

// ReraiseStar returns what a try statement with except* clauses raises, or None. raised lists what
// the clauses raised and what none of them caught. Parts of original go back into its structure.
func (t *Thread) ReraiseStar(original Value, raised *List) (Value, error) {
	g, isGroup := AsExceptionGroupObject(original)
	var fresh []Value
	leaves := map[Value]bool{}
	for _, v := range raised.Items {
		switch e, ok := AsException(v); {
		case !ok:
		case !isGroup:
			return v, nil // only one clause can have run
		case e.Traceback == g.Traceback && e.Cause == g.Cause && e.Context == g.Context:
			collectLeaves(v, leaves)
		default:
			fresh = append(fresh, v)
		}
	}
	if len(leaves) > 0 {
		isKept := func(exc Value) (bool, error) { return leaves[exc], nil }
		kept, _, err := t.partition(original, isKept, false)
		if err != nil {
			return Null, err
		}
		if !kept.IsNone() {
			fresh = append(fresh, kept)
		}
	}
	switch len(fresh) {
	case 0:
		return None, nil
	case 1:
		return fresh[0], nil
	}
	return t.newExceptionGroup(EmptyStr.Value(), fresh)
}

// collectLeaves maps the exceptions within exc to true, and the groups that hold them to false.
func collectLeaves(exc Value, leaves map[Value]bool) {
	for pending := []Value{exc}; len(pending) > 0; {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if _, seen := leaves[v]; !seen {
			g, isGroup := AsExceptionGroupObject(v)
			if leaves[v] = !isGroup; isGroup {
				pending = append(pending, g.members()...)
			}
		}
	}
}

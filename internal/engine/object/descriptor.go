package object

// Method is a callable bound to its first argument.
//
//py:type method weakref
//py:doc A function bound to its first argument.
type Method struct {
	Header
	Func Value `py:"__func__"`
	Self Value `py:"__self__"`
}

// NewMethod binds fn to self.
func (t *Thread) NewMethod(fn, self Value) *Method { return &Method{t.Header(MethodType), fn, self} }

//py:new method(function, instance, /)
func methodNew(t *Thread, _ *Type, fn, self Value) (*Method, error) {
	switch {
	case !fn.IsCallable():
		return nil, t.TypeErrorf("first argument must be callable")
	case self.IsNone():
		return nil, t.TypeErrorf("instance must not be None")
	}
	return t.NewMethod(fn, self), nil
}

//py:slot Call
func (m *Method) call(t *Thread, args Args) (Value, error) {
	return t.CallWithSelf(m.Func, m.Self, args.Values, args.Keywords)
}

//py:slot GetAttrFallback
func (m *Method) functionAttr(t *Thread, name *Str) (Value, error) { return t.GetAttr(m.Func, name) }

//py:getter __doc__
func (m *Method) doc(t *Thread) (Value, error) { return t.GetAttr(m.Func, names.__doc__) }

//py:slot DescrGet
func (m *Method) get(Value, *Type) Value { return m.Value() }

//py:slot Compare
func (m *Method) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	n, ok := AsMethod(other)
	if !ok || !op.IsEquality() {
		return NotImplemented, nil
	}
	equal, err := t.Equal(m.Func, n.Func)
	return valueUnless(Bool((equal && m.Self == n.Self) == (op == OpEq)), err)
}

//py:slot Hash
func (m *Method) hash(t *Thread) (int64, error) {
	hash, err := t.Hash(m.Func)
	return (hash*31 ^ t.IdentityHash(m.Self)) &^ (-1 << 63), err
}

//py:slot Repr
func (m *Method) repr(t *Thread) (string, error) {
	label, err := t.LookupAttr(m.Func, names.__qualname__)
	if label.IsNull() && err == nil {
		label, err = t.LookupAttr(m.Func, names.__name__)
	}
	if err != nil {
		return "", err
	}
	if name, ok := AsStr(label.Or(None)); ok {
		return t.Sprintf("<bound method %s of %s>", name, m.Self)
	}
	return t.Sprintf("<bound method ? of %s>", m.Self)
}

//py:method __reduce__()
func (m *Method) reduce(t *Thread) (Value, error) {
	name, err := t.GetAttr(m.Func, names.__name__)
	if err != nil {
		return Null, err
	}
	return t.reduceToAttribute(m.Self, name)
}

// ClassMethod is a classmethod. Func is null until __init__ has run.
//
//py:type classmethod subclassable dict generic
//py:doc Turn a function into a method that receives the class as its first argument.
type ClassMethod struct {
	Header
	Func Value `py:"__func__"`
}

// StaticMethod is a staticmethod. Func is null until __init__ has run.
//
//py:type staticmethod subclassable dict generic
//py:doc Turn a function into a method that receives no implicit first argument.
type StaticMethod struct {
	Header
	Func Value `py:"__func__"`
}

// NewClassMethod is classmethod(fn), without copying the attributes of fn.
func (t *Thread) NewClassMethod(fn Value) Value {
	m := New[ClassMethod](t, ClassMethodType)
	m.Func = fn
	return m.Value()
}

// NewStaticMethod is staticmethod(fn), without copying the attributes of fn.
func (t *Thread) NewStaticMethod(fn Value) Value {
	m := New[StaticMethod](t, StaticMethodType)
	m.Func = fn
	return m.Value()
}

// decorated returns the Func of a classmethod or staticmethod.
func decorated(decorator Value) *Value {
	if m, ok := AsClassMethod(decorator); ok {
		return &m.Func
	}
	return &Unchecked[StaticMethod](decorator).Func
}

//py:init classmethod(function, /)
//py:init staticmethod(function, /)
func decoratorInit(t *Thread, self, fn Value) error {
	*decorated(self) = fn
	for _, name := range [...]*Str{names.__module__, names.__name__, names.__qualname__, names.__doc__} {
		v, err := t.LookupAttr(fn, name)
		if !v.IsNull() {
			err = t.SetAttr(self, name, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

//py:slot DescrGet
func (m *ClassMethod) get(t *Thread, _ Value, owner *Type) (Value, error) {
	if m.Func.IsNull() {
		return Null, t.Errorf(RuntimeError, "uninitialized classmethod object")
	}
	return t.NewMethod(m.Func, owner.Value()).Value(), nil
}

//py:slot DescrGet
func (m *StaticMethod) get(t *Thread, _ Value, _ *Type) (Value, error) {
	if m.Func.IsNull() {
		return Null, t.Errorf(RuntimeError, "uninitialized staticmethod object")
	}
	return m.Func, nil
}

//py:slot Call
func (m *StaticMethod) call(t *Thread, args Args) (Value, error) {
	return t.CallVector(m.Func.Or(None), args.Values, args.Keywords)
}

//py:slot classmethod.Repr staticmethod.Repr
func decoratorRepr(t *Thread, self Value) (string, error) {
	return t.Sprintf("<%s(%s)>", self.Type().native.Name, decoratorWrapped(self))
}

//py:getter classmethod.__wrapped__
//py:getter staticmethod.__wrapped__
func decoratorWrapped(self Value) Value { return decorated(self).Or(None) }

//py:getter classmethod.__isabstractmethod__
//py:getter staticmethod.__isabstractmethod__
func decoratorIsAbstract(t *Thread, self Value) (bool, error) { return t.IsAbstract(*decorated(self)) }

// IsAbstract reports whether v, which may be null, has a true __isabstractmethod__.
func (t *Thread) IsAbstract(v Value) (bool, error) {
	if v.IsNull() {
		return false, nil
	}
	mark, err := t.LookupAttr(v, names.__isabstractmethod__)
	if mark.IsNull() {
		return false, err
	}
	return t.Truth(mark)
}

//py:getter classmethod.__annotations__
//py:getter staticmethod.__annotations__
func decoratorAnnotations(t *Thread, self Value) (Value, error) {
	return decoratorCopyLazily(t, self, names.__annotations__)
}

//py:getter classmethod.__annotate__
//py:getter staticmethod.__annotate__
func decoratorAnnotate(t *Thread, self Value) (Value, error) {
	return decoratorCopyLazily(t, self, names.__annotate__)
}

//py:setter classmethod.__annotations__
//py:setter staticmethod.__annotations__
func decoratorSetAnnotations(t *Thread, self, value Value) error {
	return decoratorStore(t, self, names.__annotations__, value)
}

//py:setter classmethod.__annotate__
//py:setter staticmethod.__annotate__
func decoratorSetAnnotate(t *Thread, self, value Value) error {
	return decoratorStore(t, self, names.__annotate__, value)
}

// decoratorCopyLazily copies an attribute of the function on first use, since reading it may run code.
func decoratorCopyLazily(t *Thread, self Value, name *Str) (Value, error) {
	if own := self.OwnAttr(name); !own.IsNull() {
		return own, nil
	}
	v, err := t.GetAttr(decoratorWrapped(self), name)
	if err == nil {
		t.SetOwnAttr(self, name, v)
	}
	return v, err
}

func decoratorStore(t *Thread, self Value, name *Str, value Value) error {
	if !value.IsNull() {
		t.SetOwnAttr(self, name, value)
	} else if !t.deleteOwnAttr(self, name) {
		return t.NoAttribute(self, name)
	}
	return nil
}

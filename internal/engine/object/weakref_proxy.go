package object

// weakProxy stands for its target in every operation.
//
//py:type weakref.ProxyType var=WeakProxyType slots=fillProxySlots
type weakProxy struct{ weakLink }

//py:type weakref.CallableProxyType var=CallableWeakProxyType slots=fillProxySlots
type callableWeakProxy struct{ weakLink }

// NewWeakProxy is weakref.proxy(target, callback). callback may be null.
func (t *Thread) NewWeakProxy(target, callback Value) (Value, error) {
	cls := WeakProxyType
	if target.IsCallable() {
		cls = CallableWeakProxyType
	}
	link, err := t.newWeakLink(cls, target, callback)
	if err != nil {
		return Null, err
	}
	return link.Value(), nil
}

// throughProxies runs do with each proxy among operands replaced by its target.
func throughProxies[R any](t *Thread, operands [3]Value, do func(a, b, c Value) (R, error)) (R, error) {
	for i, v := range operands {
		if v.IsNull() || !v.Is(WeakProxyType) && !v.Is(CallableWeakProxyType) {
			continue
		}
		if operands[i] = Unchecked[weakLink](v).target; operands[i].IsNull() {
			var zero R
			return zero, t.Errorf(ReferenceError, "weakly-referenced object no longer exists")
		}
	}
	defer t.Release(t.Hold(operands[:]...))
	return do(operands[0], operands[1], operands[2])
}

func forwardUnary[R any](do func(*Thread, Value) (R, error)) func(*Thread, Value) (R, error) {
	return func(t *Thread, self Value) (R, error) {
		return throughProxies(t, [3]Value{self}, func(a, _, _ Value) (R, error) { return do(t, a) })
	}
}

func forwardBinary[R any](do func(*Thread, Value, Value) (R, error)) func(*Thread, Value, Value) (R, error) {
	return func(t *Thread, self, other Value) (R, error) {
		return throughProxies(t, [3]Value{self, other}, func(a, b, _ Value) (R, error) { return do(t, a, b) })
	}
}

func forwardStatement(t *Thread, self Value, do func(target Value) error) error {
	_, err := throughProxies(t, [3]Value{self}, func(a, _, _ Value) (bool, error) { return false, do(a) })
	return err
}

func fillProxySlots(s *Slots) {
	for op := range binaryOpCount {
		s.Binary[op] = forwardBinary(func(t *Thread, a, b Value) (Value, error) { return t.Binary(op, a, b) })
		s.Reflected[op] = forwardBinary(func(t *Thread, a, b Value) (Value, error) { return t.Binary(op, b, a) })
		if op != OpDivMod {
			s.InPlace[op] = forwardBinary(func(t *Thread, a, b Value) (Value, error) { return t.InPlace(op, a, b) })
		}
	}
	s.Neg, s.Pos, s.Abs = forwardUnary((*Thread).Neg), forwardUnary((*Thread).Pos), forwardUnary((*Thread).Abs)
	s.Invert, s.Index = forwardUnary((*Thread).Invert), forwardUnary((*Thread).Index)
	s.Bool, s.Len = forwardUnary((*Thread).Truth), forwardUnary((*Thread).Len)
	s.GetItem, s.Contains = forwardBinary((*Thread).GetItem), forwardBinary((*Thread).Contains)
	s.Iter, s.Next = forwardUnary((*Thread).Iter), forwardUnary(nextOfTarget)
	for slot, class := range map[*UnaryFunc]*Type{&s.Int: IntType, &s.Float: FloatType, &s.Str: StrType} {
		*slot = forwardUnary(func(t *Thread, v Value) (Value, error) { return t.Call(class.Value(), v) })
	}
	s.Compare = func(t *Thread, self, other Value, op CompareOp) (Value, error) {
		return throughProxies(t, [3]Value{self, other}, func(a, b, _ Value) (Value, error) { return t.RichCompare(op, a, b) })
	}
	s.PowMod = func(t *Thread, self, exponent, modulus Value) (Value, error) {
		return throughProxies(t, [3]Value{self, exponent, modulus}, t.PowMod)
	}
	s.GetAttr = func(t *Thread, self Value, name *Str) (Value, error) {
		return throughProxies(t, [3]Value{self}, func(a, _, _ Value) (Value, error) { return t.GetAttr(a, name) })
	}
	s.SetAttr = func(t *Thread, self Value, name *Str, value Value) error {
		return forwardStatement(t, self, func(target Value) error { return t.SetAttr(target, name, value) })
	}
	s.SetItem = func(t *Thread, self, key, value Value) error {
		return forwardStatement(t, self, func(target Value) error { return t.SetItem(target, key, value) })
	}
	s.DelItem = func(t *Thread, self, key Value) error {
		return forwardStatement(t, self, func(target Value) error { return t.DelItem(target, key) })
	}
}

func nextOfTarget(t *Thread, target Value) (Value, error) {
	if !target.IsIterator() {
		return Null, t.TypeErrorf("Weakref proxy referenced a non-iterator '%s' object", target.TypeName())
	}
	return t.RawNext(target)
}

//py:slot Call
func (p *callableWeakProxy) call(t *Thread, args Args) (Value, error) {
	return throughProxies(t, [3]Value{p.Value()}, func(fn, _, _ Value) (Value, error) {
		return t.CallVector(fn, args.Values, args.Keywords)
	})
}

//py:method __bytes__()
func (p *weakProxy) bytes(t *Thread) (Value, error) { return p.callMethod(t, names.__bytes__) }

//py:method __reversed__()
func (p *weakProxy) reversed(t *Thread) (Value, error) { return p.callMethod(t, names.__reversed__) }

func (p *weakProxy) callMethod(t *Thread, name *Str) (Value, error) {
	return throughProxies(t, [3]Value{p.Value()}, func(target, _, _ Value) (Value, error) { return t.CallMethod(target, name) })
}

//py:slot ProxyType.Repr CallableProxyType.Repr
func (l *weakLink) proxyRepr(t *Thread) (string, error) {
	if l.target.IsNull() {
		return t.Sprintf("<weakproxy at %#x; dead>", t.Address(l.Value()))
	}
	return t.Sprintf("<weakproxy at %#x; to '%s' at %#x>", t.Address(l.Value()), l.target.Type().FullName(), t.Address(l.target))
}

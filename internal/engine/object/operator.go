package object

// Binary is a op b.
func (t *Thread) Binary(op BinaryOp, a, b Value) (Value, error) {
	result, err := t.tryBinary(op, a, b)
	if err != nil || !result.IsNotImplemented() {
		return result, err
	}
	return t.sequenceOperator(op, a, b, binaryOps[op].symbol)
}

// InPlace is a op= b.
func (t *Thread) InPlace(op BinaryOp, a, b Value) (Value, error) {
	slots := &a.head.typ.Slots
	if inPlace := slots.InPlace[op]; inPlace != nil {
		if result, err := inPlace(t, a, b); err != nil || !result.IsNotImplemented() {
			return result, err
		}
	}
	result, err := t.tryBinary(op, a, b)
	switch {
	case err != nil || !result.IsNotImplemented():
		return result, err
	case op == OpAdd && slots.InPlaceConcat != nil:
		return slots.InPlaceConcat(t, a, b)
	case op == OpMul && slots.InPlaceRepeat != nil:
		return t.repeatBy(slots.InPlaceRepeat, a, b)
	}
	return t.sequenceOperator(op, a, b, binaryOps[op].inPlaceSymbol)
}

// tryBinary offers the operation to both operands, and returns NotImplemented if both decline.
func (t *Thread) tryBinary(op BinaryOp, a, b Value) (Value, error) {
	left, right := a.head.typ, b.head.typ
	var reflected BinaryFunc
	if left != right {
		reflected = right.Slots.Reflected[op]
	}
	if forward := left.Slots.Binary[op]; forward != nil {
		if reflected != nil && right.overrides(left, binaryOps[op].reflected) {
			if result, err := reflected(t, b, a); err != nil || !result.IsNotImplemented() {
				return result, err
			}
			reflected = nil
		}
		if result, err := forward(t, a, b); err != nil || !result.IsNotImplemented() {
			return result, err
		}
	}
	if reflected != nil {
		return reflected(t, b, a)
	}
	return NotImplemented, nil
}

// overrides reports whether typ derives from base and gives name another meaning.
func (typ *Type) overrides(base *Type, name *Str) bool {
	return typ.IsSubtype(base) && typ.Lookup(name) != base.Lookup(name)
}

func (t *Thread) sequenceOperator(op BinaryOp, a, b Value, symbol string) (Value, error) {
	left, right := &a.head.typ.Slots, &b.head.typ.Slots
	switch {
	case op == OpAdd && left.Concat != nil:
		return left.Concat(t, a, b)
	case op == OpMul && left.Repeat != nil:
		return t.repeatBy(left.Repeat, a, b)
	case op == OpMul && right.Repeat != nil:
		return t.repeatBy(right.Repeat, b, a)
	}
	return Null, t.TypeErrorf("unsupported operand type(s) for %s: '%s' and '%s'", symbol, a.TypeName(), b.TypeName())
}

func (t *Thread) repeatBy(repeat func(*Thread, Value, int) (Value, error), sequence, count Value) (Value, error) {
	if !count.HasIndex() {
		return Null, t.TypeErrorf("can't multiply sequence by non-int of type '%s'", count.TypeName())
	}
	n, err := t.ToSize(count, OverflowError)
	if err != nil {
		return Null, err
	}
	return repeat(t, sequence, max(n, 0))
}

// PowMod is pow(base, exponent, modulus). A modulus of None gives base ** exponent.
func (t *Thread) PowMod(base, exponent, modulus Value) (Value, error) {
	if modulus.IsNone() {
		return t.Binary(OpPow, base, exponent)
	}
	forward := func() (Value, error) { return t.CallSpecial(base, names.__pow__, exponent, modulus) }
	reflected := func() (Value, error) { return t.CallSpecial(exponent, names.__rpow__, base, modulus) }
	attempts := []func() (Value, error){forward, reflected}
	switch left, right := base.head.typ, exponent.head.typ; {
	case left == right:
		attempts = attempts[:1]
	case right.overrides(left, names.__rpow__):
		attempts[0], attempts[1] = reflected, forward
	}
	for _, attempt := range attempts {
		if result, err := attempt(); err != nil || !result.IsNull() && !result.IsNotImplemented() {
			return result, err
		}
	}
	if lastResort := modulus.head.typ.Slots.PowMod; lastResort != nil {
		if result, err := lastResort(t, base, exponent, modulus); err != nil || !result.IsNotImplemented() {
			return result, err
		}
	}
	return Null, t.TypeErrorf("unsupported operand type(s) for ** or pow(): '%s', '%s', '%s'",
		base.TypeName(), exponent.TypeName(), modulus.TypeName())
}

// Neg is -v.
func (t *Thread) Neg(v Value) (Value, error) { return t.unary(v.head.typ.Slots.Neg, v, "unary -") }

// Pos is +v.
func (t *Thread) Pos(v Value) (Value, error) { return t.unary(v.head.typ.Slots.Pos, v, "unary +") }

// Invert is ~v.
func (t *Thread) Invert(v Value) (Value, error) {
	return t.unary(v.head.typ.Slots.Invert, v, "unary ~")
}

// Abs is abs(v).
func (t *Thread) Abs(v Value) (Value, error) { return t.unary(v.head.typ.Slots.Abs, v, "abs()") }

func (t *Thread) unary(slot UnaryFunc, v Value, symbol string) (Value, error) {
	if slot == nil {
		return Null, t.TypeErrorf("bad operand type for %s: '%s'", symbol, v.TypeName())
	}
	return slot(t, v)
}

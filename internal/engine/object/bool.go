package object

//py:type bool var=BoolType base=IntType
//py:doc A truth value: True or False, which are also the integers 1 and 0.

//py:new bool(object=False, /)
func boolNew(_ *Type, truth bool) bool { return truth }

//py:slot bool.Repr
func boolRepr(self Value) *Str {
	if self == True {
		return names.True
	}
	return names.False
}

//py:slot bool.And symmetric
func boolAnd(t *Thread, a, b Value) (Value, error) {
	if a.IsBool() && b.IsBool() {
		return Bool(a.bits&b.bits != 0), nil
	}
	return intAnd(t, a, b)
}

//py:slot bool.Or symmetric
func boolOr(t *Thread, a, b Value) (Value, error) {
	if a.IsBool() && b.IsBool() {
		return Bool(a.bits|b.bits != 0), nil
	}
	return intOr(t, a, b)
}

//py:slot bool.Xor symmetric
func boolXor(t *Thread, a, b Value) (Value, error) {
	if a.IsBool() && b.IsBool() {
		return Bool(a != b), nil
	}
	return intXor(t, a, b)
}

//py:slot bool.Invert
func boolInvert(t *Thread, self Value) (Value, error) {
	return Int(^self.SmallInt()), t.Warn(DeprecationWarning, "Bitwise inversion '~' on bool is deprecated and will be removed "+
		"in Python 3.16. This returns the bitwise inversion of the underlying int object and is usually not what you expect "+
		"from negating a bool. Use the 'not' operator for boolean negation or ~int(x) if you really want the bitwise "+
		"inversion of the underlying int.")
}

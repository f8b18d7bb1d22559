package decimal

import "github.com/subpy/subpy/internal/engine/object"

//py:slot Decimal.Add symmetric
func add(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operator(t, (*calc).Add, a, b)
}

//py:slot Decimal.Sub symmetric
func subtract(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operator(t, (*calc).Subtract, a, b)
}

//py:slot Decimal.Mul symmetric
func multiply(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operator(t, (*calc).Multiply, a, b)
}

//py:slot Decimal.TrueDiv symmetric
func divide(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operator(t, (*calc).Divide, a, b)
}

//py:slot Decimal.FloorDiv symmetric
func divideInteger(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operator(t, (*calc).DivideInteger, a, b)
}

//py:slot Decimal.Mod symmetric
func remainder(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operator(t, (*calc).Remainder, a, b)
}

//py:slot Decimal.Pow symmetric
func power(t *object.Thread, a, b object.Value) (object.Value, error) {
	return operator(t, (*calc).Power, a, b)
}

//py:slot Neg
func (d *decimal) minus(t *object.Thread) (object.Value, error) {
	return d.unary(t, (*calc).Minus, object.None)
}

//py:slot Pos
func (d *decimal) plus(t *object.Thread) (object.Value, error) {
	return d.unary(t, (*calc).Plus, object.None)
}

//py:slot Abs
func (d *decimal) abs(t *object.Thread) (object.Value, error) {
	return d.unary(t, (*calc).Abs, object.None)
}

//py:slot Decimal.DivMod symmetric
func divMod(t *object.Thread, a, b object.Value) (object.Value, error) {
	x, xOK := operand(a)
	y, yOK := operand(b)
	if !xOK || !yOK {
		return object.NotImplemented, nil
	}
	return currentContext(t).divmod(t, x, y)
}

//py:slot Decimal.PowMod
func powerMod(t *object.Thread, base, exponent, modulus object.Value) (object.Value, error) {
	m, ok := operand(modulus)
	if !ok {
		return object.NotImplemented, nil
	}
	return operator(t, func(k *calc, x, y number) number { return k.PowerMod(x, y, m) }, base, exponent)
}

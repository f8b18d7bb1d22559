package operator

import "github.com/subpy/subpy/internal/engine/object"

//py:function lt(a, b, /)
//py:doc a < b
func lt(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.RichCompare(object.OpLt, a, b)
}

//py:function le(a, b, /)
//py:doc a <= b
func le(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.RichCompare(object.OpLe, a, b)
}

//py:function eq(a, b, /)
//py:doc a == b
func eq(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.RichCompare(object.OpEq, a, b)
}

//py:function ne(a, b, /)
//py:doc a != b
func ne(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.RichCompare(object.OpNe, a, b)
}

//py:function gt(a, b, /)
//py:doc a > b
func gt(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.RichCompare(object.OpGt, a, b)
}

//py:function ge(a, b, /)
//py:doc a >= b
func ge(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.RichCompare(object.OpGe, a, b)
}

//py:function neg(a, /)
//py:doc -a
func neg(t *object.Thread, a object.Value) (object.Value, error) { return t.Neg(a) }

//py:function pos(a, /)
//py:doc +a
func pos(t *object.Thread, a object.Value) (object.Value, error) { return t.Pos(a) }

//py:function abs(a, /)
//py:doc abs(a)
func abs(t *object.Thread, a object.Value) (object.Value, error) { return t.Abs(a) }

//py:function inv(a, /)
//py:function invert(a, /)
//py:doc ~a
func invert(t *object.Thread, a object.Value) (object.Value, error) { return t.Invert(a) }

//py:function add(a, b, /)
//py:doc a + b
func add(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpAdd, a, b)
}

//py:function sub(a, b, /)
//py:doc a - b
func sub(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpSub, a, b)
}

//py:function mul(a, b, /)
//py:doc a * b
func mul(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpMul, a, b)
}

//py:function matmul(a, b, /)
//py:doc a @ b
func matmul(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpMatMul, a, b)
}

//py:function truediv(a, b, /)
//py:doc a / b
func truediv(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpTrueDiv, a, b)
}

//py:function floordiv(a, b, /)
//py:doc a // b
func floordiv(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpFloorDiv, a, b)
}

//py:function mod(a, b, /)
//py:doc a % b
func mod(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpMod, a, b)
}

//py:function pow(a, b, /)
//py:doc a ** b
func pow(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpPow, a, b)
}

//py:function lshift(a, b, /)
//py:doc a << b
func lshift(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpLShift, a, b)
}

//py:function rshift(a, b, /)
//py:doc a >> b
func rshift(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpRShift, a, b)
}

//py:function and_(a, b, /)
//py:doc a & b
func and(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpAnd, a, b)
}

//py:function or_(a, b, /)
//py:doc a | b
func or(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpOr, a, b)
}

//py:function xor(a, b, /)
//py:doc a ^ b
func xor(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpXor, a, b)
}

//py:function iadd(a, b, /)
//py:doc a += b
func iadd(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpAdd, a, b)
}

//py:function isub(a, b, /)
//py:doc a -= b
func isub(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpSub, a, b)
}

//py:function imul(a, b, /)
//py:doc a *= b
func imul(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpMul, a, b)
}

//py:function imatmul(a, b, /)
//py:doc a @= b
func imatmul(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpMatMul, a, b)
}

//py:function itruediv(a, b, /)
//py:doc a /= b
func itruediv(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpTrueDiv, a, b)
}

//py:function ifloordiv(a, b, /)
//py:doc a //= b
func ifloordiv(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpFloorDiv, a, b)
}

//py:function imod(a, b, /)
//py:doc a %= b
func imod(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpMod, a, b)
}

//py:function ipow(a, b, /)
//py:doc a **= b
func ipow(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpPow, a, b)
}

//py:function ilshift(a, b, /)
//py:doc a <<= b
func ilshift(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpLShift, a, b)
}

//py:function irshift(a, b, /)
//py:doc a >>= b
func irshift(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpRShift, a, b)
}

//py:function iand(a, b, /)
//py:doc a &= b
func iand(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpAnd, a, b)
}

//py:function ior(a, b, /)
//py:doc a |= b
func ior(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpOr, a, b)
}

//py:function ixor(a, b, /)
//py:doc a ^= b
func ixor(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.OpXor, a, b)
}

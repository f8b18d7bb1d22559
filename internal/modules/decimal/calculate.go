package decimal

import (
	"github.com/subpy/subpy/internal/algo/decnum"
	"github.com/subpy/subpy/internal/engine/object"
)

type (
	calc   = decnum.Calc
	number = decnum.Number

	unaryOp   = func(*calc, number) number
	binaryOp  = func(*calc, number, number) number
	ternaryOp = func(*calc, number, number, number) number
)

// calculator is the Calc of one thread, which saves allocating one for each operation, and its Guard.
//
//py:state
type calculator struct {
	calc   calc           `walk:"opaque" copy:"reset"`
	thread *object.Thread `copy:"reset"` // nil until calc is set up
	text   [64]byte
}

var calculatorKey = object.NewStateKey[calculator]()

// Poll keeps the Calc safe from signal handlers and finalizers that calculate too.
func (k *calculator) Poll() error {
	saved := k.calc
	err := k.thread.Poll()
	k.calc = saved
	return err
}

// ReserveBits is as careful as Poll, since it may collect garbage.
func (k *calculator) ReserveBits(bits int64) error {
	saved := k.calc
	err := k.thread.ReserveBits(bits)
	k.calc = saved
	return err
}

// calculate calls f with a Calc, and returns the conditions that it raised.
func calculate(t *object.Thread, limits decnum.Context, f func(*calc)) (decnum.Condition, error) {
	k := calculatorKey.OfThread(t)
	if k.thread == nil {
		k.thread, k.calc.Guard = t, k
	}
	k.calc.Context, k.calc.Status = limits, 0
	err := k.calc.Run(func() { f(&k.calc) })
	return k.calc.Status, err
}

// evaluate returns the result of a calculation that needs no context.
func evaluate[T any](t *object.Thread, f func(*calc) T) (result T, err error) {
	_, err = calculate(t, decnum.Widest(), func(k *calc) { result = f(k) })
	return result, err
}

// run calls f under the context, and signals the conditions that it raised.
func (c *context) run(t *object.Thread, f func(*calc)) error {
	conditions, err := calculate(t, c.Context, f)
	if err != nil || conditions == 0 {
		return err
	}
	return c.signal(t, conditions)
}

// compute is run for a calculation that gives a Decimal.
func (c *context) compute(t *object.Thread, f func(*calc) number) (object.Value, error) {
	var x number
	if err := c.run(t, func(k *calc) { x = f(k) }); err != nil {
		return object.Value{}, err
	}
	return newDecimal(t, x), nil
}

// operand converts a Decimal or an int.
func operand(v object.Value) (number, bool) {
	if d, ok := asDecimal(v); ok {
		return d.number, true
	}
	if !v.IsInt() {
		return number{}, false
	}
	small, large := v.IntParts()
	if large != nil {
		return decnum.FromBig(large), true
	}
	return decnum.FromInt(small), true
}

func toNumber(t *object.Thread, v object.Value) (number, error) {
	x, ok := operand(v)
	if !ok {
		return x, unconvertible(t, v)
	}
	return x, nil
}

func unconvertible(t *object.Thread, v object.Value) error {
	return t.TypeErrorf("conversion from %s to Decimal is not supported", v.TypeName())
}

func (c *context) unary(t *object.Thread, op unaryOp, x number) (object.Value, error) {
	return c.compute(t, func(k *calc) number { return op(k, x) })
}

func (c *context) binary(t *object.Thread, op binaryOp, x, y number) (object.Value, error) {
	return c.compute(t, func(k *calc) number { return op(k, x, y) })
}

func (c *context) ternary(t *object.Thread, op ternaryOp, x, y, z number) (object.Value, error) {
	return c.compute(t, func(k *calc) number { return op(k, x, y, z) })
}

// ask answers a question about x that depends on the context.
func ask[T any](t *object.Thread, ctx object.Value, question func(*calc, number) T, x number) (answer T, err error) {
	c, err := contextOr(t, ctx)
	if err == nil {
		err = c.run(t, func(k *calc) { answer = question(k, x) })
	}
	return answer, err
}

func (d *decimal) unary(t *object.Thread, op unaryOp, ctx object.Value) (object.Value, error) {
	c, err := contextOr(t, ctx)
	if err != nil {
		return object.Value{}, err
	}
	return c.unary(t, op, d.number)
}

func (d *decimal) binary(t *object.Thread, op binaryOp, other number, ctx object.Value) (object.Value, error) {
	c, err := contextOr(t, ctx)
	if err != nil {
		return object.Value{}, err
	}
	return c.binary(t, op, d.number, other)
}

// withRounding applies op in the rounding mode given as an optional argument.
func (d *decimal) withRounding(t *object.Thread, op unaryOp, rounding, ctx object.Value) (object.Value, error) {
	c, err := contextOr(t, ctx)
	if err != nil {
		return object.Value{}, err
	}
	mode := c.Rounding
	if !rounding.IsNone() {
		if mode, err = roundingOf(t, rounding); err != nil {
			return object.Value{}, err
		}
	}
	return c.compute(t, func(k *calc) number {
		k.Rounding = mode
		return op(k, d.number)
	})
}

// operator applies op in the current context, or declines operands of other types.
func operator(t *object.Thread, op binaryOp, a, b object.Value) (object.Value, error) {
	x, xOK := operand(a)
	y, yOK := operand(b)
	if !xOK || !yOK {
		return object.NotImplemented, nil
	}
	return currentContext(t).binary(t, op, x, y)
}

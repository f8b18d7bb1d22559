package decimal

import (
	"fmt"

	"github.com/subpy/subpy/internal/algo/decnum"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type decimal.Context subclassable
//py:doc The precision, rounding, exponent limits, flags and traps of decimal arithmetic.
type context struct {
	object.Header
	settings
	flagView, trapView *signalView
}

type settings struct {
	decnum.Context
	flags, traps decnum.Condition
	capitals     bool
}

var roundingNames = [...]*object.Str{
	decnum.Up: names.ROUND_UP, decnum.Down: names.ROUND_DOWN, decnum.Ceiling: names.ROUND_CEILING,
	decnum.Floor: names.ROUND_FLOOR, decnum.HalfUp: names.ROUND_HALF_UP, decnum.HalfDown: names.ROUND_HALF_DOWN,
	decnum.HalfEven: names.ROUND_HALF_EVEN, decnum.ZeroFiveUp: names.ROUND_05UP,
}

func roundingOf(t *object.Thread, v object.Value) (decnum.Rounding, error) {
	if s, ok := object.AsStr(v); ok {
		for mode, name := range roundingNames {
			if s.Text() == name.Text() {
				return decnum.Rounding(mode), nil
			}
		}
	}
	return 0, t.TypeErrorf("valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n" +
		"   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]")
}

func newContext(t *object.Thread, s settings) *context {
	return &context{Header: t.Header(contextType), settings: s}
}

//py:new Context(*args, **kwargs)
func constructContext(t *object.Thread, cls *object.Type, _ object.Args) *context {
	c := object.New[context](t, cls)
	c.settings = stateOf(t).defaults.settings
	return c
}

//py:init (prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None)
func (c *context) configure(t *object.Thread, prec, rounding, emin, emax, capitals, clamp, flags, traps object.Value) error {
	setters := [...]func(*context, *object.Thread, object.Value) error{
		(*context).setPrec, (*context).setRounding, (*context).setEmin, (*context).setEmax, (*context).setCapitals, (*context).setClamp,
	}
	for i, v := range [...]object.Value{prec, rounding, emin, emax, capitals, clamp} {
		if v.IsNone() {
			continue
		}
		if err := setters[i](c, t, v); err != nil {
			return err
		}
	}
	if !traps.IsNone() {
		if err := assign(t, &c.traps, traps, conditionsIn); err != nil {
			return err
		}
	}
	if flags.IsNone() {
		return nil
	}
	return assign(t, &c.flags, flags, conditionsIn)
}

// assign converts v and stores it in a field of a context.
func assign[T any](t *object.Thread, field *T, v object.Value, convert func(*object.Thread, object.Value) (T, error)) error {
	if v.IsNull() {
		return t.Errorf(object.AttributeError, "context attributes cannot be deleted")
	}
	value, err := convert(t, v)
	if err == nil {
		*field = value
	}
	return err
}

func assignInt(t *object.Thread, field *int64, v object.Value, low, high int64, complaint string) error {
	return assign(t, field, v, func(t *object.Thread, v object.Value) (int64, error) {
		if !v.IsInt() {
			return 0, t.TypeErrorf("an integer is required")
		}
		n, err := t.ToInt64(v)
		if err == nil && (n < low || n > high) {
			err = t.ValueErrorf("%s", complaint)
		}
		return n, err
	})
}

func assignBit(t *object.Thread, field *bool, v object.Value, name string) error {
	var n int64
	err := assignInt(t, &n, v, 0, 1, "valid values for "+name+" are 0 or 1")
	if err == nil {
		*field = n == 1
	}
	return err
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

//py:getter prec
func (c *context) prec() int64 { return c.Prec }

//py:setter prec
func (c *context) setPrec(t *object.Thread, v object.Value) error {
	return assignInt(t, &c.Prec, v, 1, decnum.MaxPrec, "valid range for prec is [1, MAX_PREC]")
}

//py:getter Emin
func (c *context) emin() int64 { return c.Emin }

//py:setter Emin
func (c *context) setEmin(t *object.Thread, v object.Value) error {
	return assignInt(t, &c.Emin, v, decnum.MinEmin, 0, "valid range for Emin is [MIN_EMIN, 0]")
}

//py:getter Emax
func (c *context) emax() int64 { return c.Emax }

//py:setter Emax
func (c *context) setEmax(t *object.Thread, v object.Value) error {
	return assignInt(t, &c.Emax, v, 0, decnum.MaxEmax, "valid range for Emax is [0, MAX_EMAX]")
}

//py:getter rounding
func (c *context) rounding() object.Value { return roundingNames[c.Rounding].Value() }

//py:setter rounding
func (c *context) setRounding(t *object.Thread, v object.Value) error {
	return assign(t, &c.Rounding, v, roundingOf)
}

//py:getter capitals
func (c *context) getCapitals() int { return bit(c.capitals) }

//py:setter capitals
func (c *context) setCapitals(t *object.Thread, v object.Value) error {
	return assignBit(t, &c.capitals, v, "capitals")
}

//py:getter clamp
func (c *context) clamp() int { return bit(c.Clamp) }

//py:setter clamp
func (c *context) setClamp(t *object.Thread, v object.Value) error {
	return assignBit(t, &c.Clamp, v, "clamp")
}

//py:getter flags
func (c *context) getFlags(t *object.Thread) (*signalView, error) {
	return c.view(t, &c.flagView, false)
}

//py:setter flags
func (c *context) setFlags(t *object.Thread, v object.Value) error {
	return assign(t, &c.flags, v, conditionsInDict)
}

//py:getter traps
func (c *context) getTraps(t *object.Thread) (*signalView, error) {
	return c.view(t, &c.trapView, true)
}

//py:setter traps
func (c *context) setTraps(t *object.Thread, v object.Value) error {
	return assign(t, &c.traps, v, conditionsInDict)
}

//py:method Etiny()
//py:doc Return the least exponent of a subnormal result.
func (c *context) etiny() int64 { return c.Etiny() }

//py:method Etop()
//py:doc Return the greatest exponent of a result when clamp is 1.
func (c *context) etop() int64 { return c.Etop() }

//py:method clear_flags()
//py:doc Reset all flags.
func (c *context) clearFlags() { c.flags = 0 }

//py:method clear_traps()
//py:doc Reset all traps.
func (c *context) clearTraps() { c.traps = 0 }

//py:method copy()
//py:method __copy__()
//py:doc Return a duplicate of the context.
func (c *context) copy(t *object.Thread) *context { return newContext(t, c.settings) }

// fresh returns a copy with no flags.
func (c *context) fresh(t *object.Thread) *context {
	c = c.copy(t)
	c.clearFlags()
	return c
}

//py:method __reduce__()
func (c *context) reduce(t *object.Thread) object.Value {
	return t.Pack(c.Type().Value(), t.Pack(
		object.Int(c.Prec), c.rounding(), object.Int(c.Emin), object.Int(c.Emax), object.Int(c.getCapitals()), object.Int(c.clamp()),
		t.NewList(classesOf(signals[:], c.flags)).Value(), t.NewList(classesOf(signals[:], c.traps)).Value()))
}

//py:slot Repr
func (c *context) repr() string {
	return fmt.Sprintf("Context(prec=%d, rounding=%s, Emin=%d, Emax=%d, capitals=%d, clamp=%d, flags=[%s], traps=[%s])",
		c.Prec, roundingNames[c.Rounding].Text(), c.Emin, c.Emax, c.getCapitals(), c.clamp(), signalNames(c.flags), signalNames(c.traps))
}

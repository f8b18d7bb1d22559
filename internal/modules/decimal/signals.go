package decimal

import (
	"cmp"
	"strings"

	"github.com/subpy/subpy/internal/algo/decnum"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:exception decimal.DecimalException var=decimalException base=object.ArithmeticError

//py:exception decimal.Clamped var=clamped base=decimalException

//py:exception decimal.InvalidOperation var=invalidOperation base=decimalException

//py:exception decimal.ConversionSyntax var=conversionSyntax base=invalidOperation

//py:exception decimal.DivisionImpossible var=divisionImpossible base=invalidOperation

//py:exception decimal.DivisionUndefined var=divisionUndefined base=invalidOperation,object.ZeroDivisionError

//py:exception decimal.InvalidContext var=invalidContext base=invalidOperation

//py:exception decimal.DivisionByZero var=divisionByZero base=decimalException,object.ZeroDivisionError

//py:exception decimal.FloatOperation var=floatOperation base=decimalException,object.TypeError

//py:exception decimal.Inexact var=inexact base=decimalException

//py:exception decimal.Rounded var=rounded base=decimalException

//py:exception decimal.Subnormal var=subnormal base=decimalException

//py:exception decimal.Overflow var=overflow base=inexact,rounded

//py:exception decimal.Underflow var=underflow base=inexact,rounded,subnormal

// A signal is the class that stands for some conditions.
type signal struct {
	class      *object.Type
	conditions decnum.Condition
}

// signals is in order of precedence.
var signals = [...]signal{
	{invalidOperation, decnum.Invalid}, {floatOperation, decnum.FloatOperation}, {divisionByZero, decnum.DivisionByZero},
	{overflow, decnum.Overflow}, {underflow, decnum.Underflow}, {subnormal, decnum.Subnormal},
	{inexact, decnum.Inexact}, {rounded, decnum.Rounded}, {clamped, decnum.Clamped},
}

// invalidCauses tells apart the conditions of the first signal.
var invalidCauses = [...]signal{
	{invalidOperation, decnum.InvalidOperation}, {conversionSyntax, decnum.ConversionSyntax},
	{divisionImpossible, decnum.DivisionImpossible}, {divisionUndefined, decnum.DivisionUndefined},
	{invalidContext, decnum.InvalidContext},
}

func classesOf(table []signal, conditions decnum.Condition) (classes []object.Value) {
	for _, s := range table {
		if s.conditions&conditions != 0 {
			classes = append(classes, s.class.Value())
		}
	}
	return classes
}

// signal records conditions, and raises the foremost of those that are trapped.
func (c *context) signal(t *object.Thread, conditions decnum.Condition) error {
	c.flags |= conditions
	trapped := conditions & c.traps
	if trapped == 0 {
		return nil
	}
	class, _ := object.AsType(classesOf(signals[:], trapped)[0])
	causes := append(classesOf(invalidCauses[:], trapped), classesOf(signals[1:], trapped)...)
	return t.Raise(t.NewException(class, t.NewList(causes).Value()))
}

// signalNames lists signals in the order of their conditions.
func signalNames(conditions decnum.Condition) string {
	var list []string
	for conditions != 0 {
		for _, s := range signals {
			if first := conditions & -conditions; s.conditions&first != 0 {
				list = append(list, s.class.ShortName())
				conditions &^= s.conditions
				break
			}
		}
	}
	return strings.Join(list, ", ")
}

func conditionsOf(t *object.Thread, class object.Value) (decnum.Condition, error) {
	for _, s := range signals {
		if s.class.Value() == class {
			return s.conditions, nil
		}
	}
	return 0, t.Errorf(object.KeyError, "valid values for signals are:\n"+
		"  [InvalidOperation, FloatOperation, DivisionByZero,\n   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]")
}

// conditionsInDict converts a mapping of every signal to its truth.
func conditionsInDict(t *object.Thread, v object.Value) (conditions decnum.Condition, err error) {
	if view, ok := asSignalView(v); ok {
		bits, err := view.bits(t)
		if err != nil {
			return 0, err
		}
		return *bits, nil
	}
	d, ok := object.AsDict(v)
	if !ok {
		return 0, t.TypeErrorf("argument must be a signal dict")
	}
	for _, s := range signals {
		value, err := d.Get(t, s.class.Value())
		if err != nil {
			return 0, err
		}
		if value.IsNull() || d.Len() != len(signals) {
			return 0, t.Errorf(object.KeyError, "invalid signal dict")
		}
		if isSet, err := t.Truth(value); err != nil {
			return 0, err
		} else if isSet {
			conditions |= s.conditions
		}
	}
	return conditions, nil
}

// conditionsIn is conditionsInDict, but also takes a list of signals.
func conditionsIn(t *object.Thread, v object.Value) (conditions decnum.Condition, err error) {
	list, ok := object.AsList(v)
	if !ok {
		return conditionsInDict(t, v)
	}
	for _, class := range list.Items {
		more, err := conditionsOf(t, class)
		if err != nil {
			return 0, err
		}
		conditions |= more
	}
	return conditions, nil
}

// signalView shows the flags or the traps of a context as a mapping.
//
//py:type decimal.SignalDictMixin subclassable attrs=unhashable
type signalView struct {
	object.Header
	owner   *context // nil if Python code made the view
	isTraps bool
}

func unhashable(add func(string, object.Value)) { add("__hash__", object.None) }

//py:new SignalDictMixin(*args, **kwargs)
func newSignalView(t *object.Thread, cls *object.Type, _ object.Args) *signalView {
	return object.New[signalView](t, cls)
}

// view returns the view in *cache, which it makes at first use.
func (c *context) view(t *object.Thread, cache **signalView, isTraps bool) (*signalView, error) {
	if *cache == nil {
		s, err := stateWithClasses(t)
		if err != nil {
			return nil, err
		}
		cls, ok := object.AsType(s.signalDict)
		if !ok || !cls.Extends(signalViewType) {
			return nil, t.TypeErrorf("SignalDict has been tampered with")
		}
		v := object.New[signalView](t, cls)
		v.owner, v.isTraps, *cache = c, isTraps, v
	}
	return *cache, nil
}

func (v *signalView) bits(t *object.Thread) (*decnum.Condition, error) {
	switch {
	case v.owner == nil:
		return nil, t.ValueErrorf("invalid signal dict")
	case v.isTraps:
		return &v.owner.traps, nil
	}
	return &v.owner.flags, nil
}

//py:slot Len
func (v *signalView) length(t *object.Thread) (int, error) {
	_, err := v.bits(t)
	return len(signals), err
}

//py:slot Iter
func (v *signalView) iter(t *object.Thread) (object.Value, error) {
	if _, err := v.bits(t); err != nil {
		return object.Value{}, err
	}
	return t.Iter(t.Pack(classesOf(signals[:], ^decnum.Condition(0))...))
}

//py:slot GetItem
func (v *signalView) get(t *object.Thread, key object.Value) (bool, error) {
	bits, err := v.bits(t)
	if err != nil {
		return false, err
	}
	conditions, err := conditionsOf(t, key)
	return *bits&conditions != 0, err
}

//py:slot SetItem
func (v *signalView) set(t *object.Thread, key, value object.Value) error {
	bits, err := v.bits(t)
	if err != nil {
		return err
	}
	conditions, err := conditionsOf(t, key)
	if err != nil {
		return err
	}
	isSet, err := t.Truth(value)
	if isSet {
		*bits |= conditions
	} else if err == nil {
		*bits &^= conditions
	}
	return err
}

//py:slot DelItem
func (v *signalView) remove(t *object.Thread, _ object.Value) error {
	return t.ValueErrorf("signal keys cannot be deleted")
}

//py:method copy()
func (v *signalView) copy(t *object.Thread) (*object.Dict, error) {
	bits, err := v.bits(t)
	d := t.NewDict()
	for i := 0; i < len(signals) && err == nil; i++ {
		err = d.Set(t, signals[i].class.Value(), object.Bool(*bits&signals[i].conditions != 0))
	}
	return d, err
}

//py:slot Repr
func (v *signalView) repr(t *object.Thread) (string, error) {
	d, err := v.copy(t)
	if err != nil {
		return "", err
	}
	text, err := t.ReprText(d.Value())
	return strings.ReplaceAll(text, ": ", ":"), err
}

//py:slot Compare
func (v *signalView) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	bits, err := v.bits(t)
	if err != nil || !op.IsEquality() || !other.IsA(object.DictType) && !other.IsA(signalViewType) {
		return object.NotImplemented, err
	}
	conditions, err := conditionsInDict(t, other)
	if object.Matches(err, object.KeyError) {
		return object.NotImplemented, nil
	}
	return object.Bool(op.Holds(cmp.Compare(wholeSignals(*bits), wholeSignals(conditions)))), err
}

// wholeSignals adds the conditions that share a signal with those given.
func wholeSignals(conditions decnum.Condition) decnum.Condition {
	if conditions&decnum.Invalid != 0 {
		conditions |= decnum.Invalid
	}
	return conditions
}

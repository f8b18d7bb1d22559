// Package decimal is the module _decimal, which gives the arithmetic of package decnum to Python.
package decimal

import (
	"github.com/subpy/subpy/internal/algo/decnum"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/contextvars"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _decimal.
var Module = &object.ModuleDef{
	Name:      "_decimal",
	Doc:       "Decimal floating-point arithmetic.",
	Functions: functions,
	Types: []*object.Type{
		decimalType, contextType, decimalException, clamped, invalidOperation, conversionSyntax, divisionImpossible,
		divisionUndefined, invalidContext, divisionByZero, floatOperation, inexact, rounded, subnormal, overflow, underflow,
	},
	Constants: func(add func(string, object.Value)) {
		add("MAX_PREC", object.Int(int64(decnum.MaxPrec)))
		add("MAX_EMAX", object.Int(int64(decnum.MaxEmax)))
		add("MIN_EMIN", object.Int(int64(decnum.MinEmin)))
		add("MIN_ETINY", object.Int(int64(decnum.MinEtiny)))
		add("IEEE_CONTEXT_MAX_BITS", object.Int(maxInterchangeBits))
		add("HAVE_THREADS", object.Bool(true))
		add("HAVE_CONTEXTVAR", object.Bool(true))
		add("__version__", object.SharedStr("1.70").Value())           // of the specification
		add("__libmpdec_version__", object.SharedStr("2.5.1").Value()) // whose behaviour this follows
		for _, name := range roundingNames {
			add(name.Text(), name.Value())
		}
	},
	Init: initModule,
}

//py:state
type state struct {
	current                     *contextvars.Variable
	defaults, basic, extended   *context
	signalDict, tuple, rational object.Value // classes
}

var stateKey = object.NewStateKey[state]()

// stateOf does not count on Init, since a script can reach the classes and functions without it.
func stateOf(t *object.Thread) *state {
	s := stateKey.Get(t)
	if s.current == nil {
		const errors = decnum.Invalid | decnum.DivisionByZero | decnum.Overflow
		s.defaults = template(t, 28, decnum.HalfEven, errors)
		s.basic = template(t, 9, decnum.HalfUp, errors|decnum.Underflow|decnum.Clamped)
		s.extended = template(t, 9, decnum.HalfEven, 0)
		s.current = contextvars.NewVariable(t, names.current_context)
	}
	return s
}

// stateWithClasses is stateOf for a caller that needs the classes too.
func stateWithClasses(t *object.Thread) (*state, error) {
	s := stateOf(t)
	if s.signalDict.IsNull() {
		return s, s.makeClasses(t)
	}
	return s, nil
}

func initModule(t *object.Thread, m *object.Module) error {
	s, err := stateWithClasses(t)
	if err != nil {
		return err
	}
	m.Set(t, names.DefaultContext, s.defaults.Value())
	m.Set(t, names.BasicContext, s.basic.Value())
	m.Set(t, names.ExtendedContext, s.extended.Value())
	m.Set(t, names.DecimalTuple, s.tuple)
	return nil
}

func template(t *object.Thread, prec int64, mode decnum.Rounding, traps decnum.Condition) *context {
	limits := decnum.Context{Prec: prec, Emin: -999_999, Emax: 999_999, Rounding: mode}
	return newContext(t, settings{Context: limits, traps: traps, capitals: true})
}

// makeClasses makes what depends on classes of the standard library.
func (s *state) makeClasses(t *object.Thread) error {
	number, err := t.ImportAttr("numbers", names.Number)
	if err != nil {
		return err
	}
	if _, err = t.CallMethod(number, names.register, decimalType.Value()); err != nil {
		return err
	}
	if s.rational, err = t.ImportAttr("numbers", names.Rational); err != nil {
		return err
	}
	if s.tuple, err = t.CallImported("collections", names.namedtuple, names.DecimalTuple.Value(), t.Text("sign digits exponent")); err != nil {
		return err
	}
	if err = t.SetAttr(s.tuple, names.__module__, names.decimal.Value()); err != nil {
		return err
	}
	mapping, err := t.ImportAttr("_collections_abc", names.MutableMapping)
	if err != nil {
		return err
	}
	namespace := t.NewDict()
	namespace.SetStr(t, names.__module__, names.abc.Value())
	s.signalDict, err = t.Call(mapping.Type().Value(), names.SignalDict.Value(), t.Pack(signalViewType.Value(), mapping), namespace.Value())
	return err
}

//py:function getcontext()
//py:doc Return the current context.
func currentContext(t *object.Thread) *context {
	s := stateOf(t)
	if v := s.current.Current(t); !v.IsNull() {
		if c, ok := asContext(v); ok {
			return c
		}
	}
	c := s.defaults.fresh(t)
	s.current.Assign(t, c.Value())
	return c
}

//py:function setcontext(context, /)
//py:doc Make c the current context.
func setContext(t *object.Thread, v object.Value) error {
	c, ok := asContext(v)
	if !ok {
		return t.TypeErrorf("argument must be a context")
	}
	s := stateOf(t)
	if c == s.defaults || c == s.basic || c == s.extended {
		c = c.fresh(t)
	}
	s.current.Assign(t, c.Value())
	return nil
}

// contextOr returns the context given as an optional argument, or else the current one.
func contextOr(t *object.Thread, v object.Value) (*context, error) {
	if v.IsNone() {
		return currentContext(t), nil
	}
	if c, ok := asContext(v); ok {
		return c, nil
	}
	return nil, t.TypeErrorf("optional argument must be a context")
}

//py:type decimal.ContextManager
type manager struct {
	object.Header
	inner, outer *context
}

//py:function localcontext(ctx=None, prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None)
//py:doc (ctx=None, **kwargs)
//py:doc --
//py:doc Return a context manager that makes a changed copy of ctx, or of the current context, current.
func localContext(t *object.Thread, ctx, prec, rounding, emin, emax, capitals, clamp, flags, traps object.Value) (*manager, error) {
	outer := currentContext(t)
	model, err := contextOr(t, ctx)
	if err != nil {
		return nil, err
	}
	m := &manager{Header: t.Header(managerType), inner: model.copy(t), outer: outer}
	return m, m.inner.configure(t, prec, rounding, emin, emax, capitals, clamp, flags, traps)
}

//py:method __enter__()
func (m *manager) enter(t *object.Thread) (*context, error) {
	return m.inner, setContext(t, m.inner.Value())
}

//py:method __exit__(*args)
func (m *manager) exit(t *object.Thread, _ []object.Value) error {
	return setContext(t, m.outer.Value())
}

const maxInterchangeBits = 512

//py:function IEEEContext(bits, /)
//py:doc Return the context of the IEEE 754 interchange format of some width.
func interchangeContext(t *object.Thread, bits int64) (*context, error) {
	if bits <= 0 || bits > maxInterchangeBits || bits%32 != 0 {
		return nil, t.ValueErrorf("argument must be a multiple of 32, with a maximum of %d", maxInterchangeBits)
	}
	emax := int64(3) << (bits/16 + 3)
	limits := decnum.Context{Prec: 9*bits/32 - 2, Emin: 1 - emax, Emax: emax, Rounding: decnum.HalfEven, Clamp: true}
	return newContext(t, settings{Context: limits, capitals: true}), nil
}

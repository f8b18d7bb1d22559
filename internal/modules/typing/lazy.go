package typing

import "github.com/subpy/subpy/internal/engine/object"

// lazy is a bound, a default or the like, which the syntax of type parameters computes on first use.
// With both fields null, there is none.
type lazy struct {
	value    object.Value
	evaluate object.Value
}

func (l *lazy) get(t *object.Thread, fallback object.Value) (object.Value, error) {
	if l.value.IsNull() && !l.evaluate.IsNull() {
		value, err := t.Call(l.evaluate)
		if err != nil {
			return object.Null, err
		}
		l.value = value
	}
	return l.value.Or(fallback), nil
}

// evaluator returns a function for annotationlib.call_evaluate_function, or None.
func (l *lazy) evaluator(t *object.Thread) object.Value {
	if l.evaluate.IsNull() && !l.value.IsNull() {
		return (&constEvaluator{t.Header(constEvaluatorType), l.value}).Value()
	}
	return l.evaluate.Or(object.None)
}

// lazyFrom takes a function, or None for no value.
func lazyFrom(evaluate object.Value) lazy {
	if evaluate.IsNone() {
		return lazy{}
	}
	return lazy{evaluate: evaluate}
}

// constEvaluator stands in for the function behind a value that was given outright.
//
//py:type _typing._ConstEvaluator
type constEvaluator struct {
	object.Header
	value object.Value
}

// formatString is annotationlib.Format.STRING.
const formatString = 4

//py:slot Call
func (e *constEvaluator) call(t *object.Thread, args object.Args) (object.Value, error) {
	if len(args.Values) != 1 || len(args.Positional()) != 1 {
		return object.Null, t.TypeErrorf("constevaluator.__call__() takes exactly 1 argument (%d given)", len(args.Positional()))
	}
	switch format, err := t.ToInt32(args.Values[0]); {
	case err != nil:
		return object.Null, err
	case format != formatString:
		return e.value, nil
	}
	if tuple, ok := object.AsTuple(e.value); ok {
		text, err := t.JoinTypeReprs(tuple.Items, ", ")
		return t.Text("(" + text + ")"), err
	}
	text, err := t.TypeRepr(e.value)
	return t.Text(text), err
}

//py:slot Repr
func (e *constEvaluator) repr(t *object.Thread) (string, error) {
	return t.Sprintf("<constevaluator %s>", e.value)
}

//py:type NoDefaultType var=noDefaultType
//py:doc The type of NoDefault, which is the __default__ of a type parameter that has none.

// noDefault is the default of a type parameter that has none.
var noDefault = (&object.Instance{Header: object.SharedHeader(noDefaultType)}).Value()

//py:new NoDefaultType()
func newNoDefault(t *object.Thread, _ *object.Type, args object.Args) (object.Value, error) {
	if len(args.Values) > 0 {
		return object.Null, t.TypeErrorf("NoDefaultType takes no arguments")
	}
	return noDefault, nil
}

//py:slot NoDefaultType.Repr
func noDefaultRepr(object.Value) string { return "typing.NoDefault" }

//py:method NoDefaultType.__reduce__()
func noDefaultReduce(object.Value) string { return "NoDefault" }

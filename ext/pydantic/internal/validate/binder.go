package validate

import (
	"cmp"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A binder matches the arguments of a call with parameters.
type binder struct {
	naming
	input      object.Value
	positional []object.Value
	keywords   mapping // its value is null if there are none
	used       usedKeys
	errs       failure.Collector
	given      int // how many parameters got a valid argument
	// isDataclass says that a bad default does not end the call, and that default factories hear of errors.
	isDataclass bool
	hidesNames  bool // from the info of functions
}

const noPosition = -1

// open takes an ArgsKwargs, a dict, a tuple or a list. Unless it fails, close b.errs.
func (b *binder) open(s *state, v object.Value, n naming) (err error) {
	t := s.T
	var args *object.Tuple
	var kwargs *object.Dict
	if both, ok := asArgsKwargs(v); ok {
		args, kwargs = both.args, both.kwargs
	} else if d, ok := object.AsDict(v); ok {
		args, kwargs = object.EmptyTuple, d
	} else if list, ok := object.AsList(v); ok {
		args = t.NewTuple(list.Items...)
	} else if args, ok = object.AsTuple(v); !ok {
		return failure.New(t, failure.ArgumentsType, v)
	}
	if b.naming, err = n.in(s); err != nil {
		return err
	}
	if kwargs != nil {
		b.keywords = mapping{value: kwargs.Value(), dict: kwargs}
	}
	b.input, b.positional, b.errs = v, args.Items, failure.Collect(t)
	t.Hold(args.Value())
	return nil
}

// take validates the argument for a parameter, or finds its default. It returns null if it has added an error.
func (b *binder) take(s *state, f *field, position int, byKeyword bool, missing *failure.Kind) (v object.Value, isPositional bool, err error) {
	t, name := s.T, s.at(f.name)
	if outer := s.fieldName; !b.hidesNames {
		s.fieldName = s.str(f.name)
		defer func() { s.fieldName = outer }()
	}
	var found path
	if byKeyword && b.keywords.dict != nil {
		if v, found, err = b.keywords.find(s, b.paths(f)); err != nil {
			return object.Null, false, err
		} else if found != nil {
			b.used.add(s.str(found[0]))
		}
	}
	switch isPositional = position != noPosition && position < len(b.positional); {
	case isPositional && found != nil:
		return object.Null, false, b.errs.Reject(failure.MultipleArgumentValues, v, name)
	case isPositional:
		v, err = s.validateHeld(f.node, b.positional[position])
		err = failure.At(t, err, object.Int(position))
	case found != nil:
		if v, err = s.validateHeld(f.node, v); err != nil {
			err = b.place(f, found).locate(s, err)
		}
	default:
		if v, err = s.defaultOf(f.node); err == nil && !v.IsNull() {
			return v, !byKeyword, nil
		} else if err != nil && !b.isDataclass {
			return object.Null, false, failure.At(t, err, name)
		} else if err == failure.ErrOmit {
			return object.Null, false, nil
		} else if err != nil {
			err = failure.At(t, err, name)
		} else if byKeyword {
			return object.Null, false, b.errs.Add(b.place(f, nil).locate(s, failure.New(t, missing, b.input)))
		} else {
			return object.Null, false, b.errs.Reject(missing, b.input, object.Int(position))
		}
	}
	if err != nil {
		s.hasFieldError = s.hasFieldError || b.isDataclass
		return object.Null, false, b.errs.Add(err)
	}
	b.given++
	return v, isPositional, nil
}

// takeSurplus validates the positional arguments from some index on. Without a node, they are errors.
func (b *binder) takeSurplus(s *state, first int, n node, into *object.List) error {
	for i := first; i < len(b.positional); i++ {
		v, err := b.positional[i], error(nil)
		if n == nil {
			err = failure.New(s.T, failure.UnexpectedPositionalArgument, v)
		} else if v, err = n.validate(s, v); err == nil {
			err = into.Push(s.T, v)
		}
		if err = cmp.Or(b.errs.Add(err, object.Int(i)), s.T.Poll()); err != nil {
			return err
		}
	}
	return nil
}

// takeKeyword validates a keyword argument that no parameter has the name of.
func (b *binder) takeKeyword(s *state, isAllowed bool, n node, key, value object.Value, into *object.Dict) error {
	if !isAllowed {
		return b.errs.Reject(failure.UnexpectedKeywordArgument, value, key)
	}
	value, err := s.validateExtra(n, value)
	if err != nil {
		return b.errs.Add(err, key)
	}
	return store(s.T, into, key, value)
}

//py:type pydantic_core._pydantic_core.ArgsKwargs attrs=unhashable
type argsKwargs struct {
	object.Header
	args   *object.Tuple `py:"args"`
	kwargs *object.Dict  `py:"kwargs"`
}

func unhashable(add func(string, object.Value)) { add("__hash__", object.None) }

//py:new ArgsKwargs(args, kwargs=None)
func newArgsKwargs(t *object.Thread, cls *object.Type, args, kwargs object.Value) (*argsKwargs, error) {
	a := object.New[argsKwargs](t, cls)
	var ok bool
	if a.args, ok = object.AsTuple(args); !ok {
		return nil, schema.WrongArgument(t, "args", args, "tuple")
	}
	if d, ok := object.AsDict(kwargs); !ok && !kwargs.IsNone() {
		return nil, schema.WrongArgument(t, "kwargs", kwargs, "dict")
	} else if ok && d.Len() > 0 {
		a.kwargs = d
	}
	return a, nil
}

func (a *argsKwargs) pair(t *object.Thread) object.Value {
	if a.kwargs == nil {
		return t.Pack(a.args.Value())
	}
	return t.Pack(a.args.Value(), a.kwargs.Value())
}

//py:slot Compare
func (a *argsKwargs) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	b, ok := asArgsKwargs(other)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	left, right := a.pair(t), b.pair(t)
	defer t.Release(t.Hold(left, right))
	return t.RichCompare(op, left, right)
}

//py:slot Repr
func (a *argsKwargs) repr(t *object.Thread) (string, error) {
	if a.kwargs == nil {
		return t.Sprintf("ArgsKwargs(%s)", a.args.Value())
	}
	return t.Sprintf("ArgsKwargs(%s, %s)", a.args.Value(), a.kwargs.Value())
}

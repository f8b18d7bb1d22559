package typing

import "github.com/subpy/subpy/internal/engine/object"

//py:type typing.ParamSpecArgs weakref
//py:doc The positional arguments of a ParamSpec, as in *args: P.args.
//py:doc
//py:doc >>> P = ParamSpec("P")
//py:doc >>> P.args.__origin__ is P
//py:doc True
type paramSpecArgs struct {
	object.Header
	origin object.Value `py:"__origin__"`
}

//py:type typing.ParamSpecKwargs weakref
//py:doc The keyword arguments of a ParamSpec, as in **kwargs: P.kwargs.
//py:doc
//py:doc >>> ParamSpec("P").kwargs
//py:doc P.kwargs
type paramSpecKwargs struct {
	object.Header
	origin object.Value `py:"__origin__"`
}

//py:new ParamSpecArgs(origin)
func newParamSpecArgs(t *object.Thread, cls *object.Type, origin object.Value) *paramSpecArgs {
	return &paramSpecArgs{t.Header(cls), origin}
}

//py:new ParamSpecKwargs(origin)
func newParamSpecKwargs(t *object.Thread, cls *object.Type, origin object.Value) *paramSpecKwargs {
	return &paramSpecKwargs{t.Header(cls), origin}
}

//py:getter args
func (ps *paramSpec) args(t *object.Thread) *paramSpecArgs {
	return newParamSpecArgs(t, paramSpecArgsType, ps.Value())
}

//py:getter kwargs
func (ps *paramSpec) kwargs(t *object.Thread) *paramSpecKwargs {
	return newParamSpecKwargs(t, paramSpecKwargsType, ps.Value())
}

// partOf takes a ParamSpecArgs or a ParamSpecKwargs.
func partOf(v object.Value) (origin object.Value, attribute string) {
	if args, ok := asParamSpecArgs(v); ok {
		return args.origin, "args"
	}
	return object.Unchecked[paramSpecKwargs](v).origin, "kwargs"
}

//py:slot ParamSpecArgs.Repr ParamSpecKwargs.Repr
func partRepr(t *object.Thread, self object.Value) (string, error) {
	origin, attribute := partOf(self)
	if ps, ok := asParamSpec(origin); ok {
		return ps.name.Text() + "." + attribute, nil
	}
	return t.Sprintf("%s.%s", origin, attribute)
}

//py:slot ParamSpecArgs.Compare ParamSpecKwargs.Compare
func partCompare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.Is(self.Type()) || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	a, _ := partOf(self)
	b, _ := partOf(other)
	return t.RichCompare(op, a, b)
}

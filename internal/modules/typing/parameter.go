package typing

import "github.com/subpy/subpy/internal/engine/object"

// parameter is what the three kinds of type parameter have in common.
type parameter struct {
	name     *object.Str
	fallback lazy // the default
}

type variance struct{ covariant, contravariant, inferred bool }

func (v variance) check(t *object.Thread) error {
	switch {
	case v.covariant && v.contravariant:
		return t.ValueErrorf("Bivariant types are not supported.")
	case v.inferred && (v.covariant || v.contravariant):
		return t.ValueErrorf("Variance cannot be specified with infer_variance.")
	}
	return nil
}

func (v variance) prefix() string {
	switch {
	case v.inferred:
		return ""
	case v.covariant:
		return "+"
	case v.contravariant:
		return "-"
	}
	return "~"
}

//py:type typing.TypeVar dict weakref
//py:doc A type variable, which stands for one type in a generic function, class or alias.
type typeVar struct {
	object.Header
	parameter
	variance
	bound, constraints lazy
}

//py:type typing.ParamSpec dict weakref
//py:doc A variable that stands for all the parameters of a callable.
//py:doc
//py:doc >>> Callable[ParamSpec("P"), int]
//py:doc typing.Callable[~P, int]
type paramSpec struct {
	object.Header
	parameter
	variance
	bound object.Value `py:"__bound__"`
}

//py:type typing.TypeVarTuple dict weakref
//py:doc A variable that stands for any number of types.
type typeVarTuple struct {
	object.Header
	parameter
}

// parameterOf returns nil unless v is a type parameter.
func parameterOf(v object.Value) *parameter {
	switch v.Type() {
	case typeVarType:
		return &object.Unchecked[typeVar](v).parameter
	case paramSpecType:
		return &object.Unchecked[paramSpec](v).parameter
	case typeVarTupleType:
		return &object.Unchecked[typeVarTuple](v).parameter
	}
	return nil
}

func toParameter(t *object.Thread, v object.Value) (*parameter, error) {
	if p := parameterOf(v); p != nil {
		return p, nil
	}
	return nil, t.TypeErrorf("Expected a type param, got %s", v)
}

// varianceOf takes a TypeVar or a ParamSpec.
func varianceOf(v object.Value) variance {
	if tv, ok := asTypeVar(v); ok {
		return tv.variance
	}
	return object.Unchecked[paramSpec](v).variance
}

// declare completes a parameter that Python code made by calling its class.
func declare(t *object.Thread, self, fallback object.Value) {
	parameterOf(self).fallback.value = fallback.Or(noDefault)
	t.SetOwnAttr(self, names.__module__, callerModule(t))
}

//py:new TypeVar(name, *constraints, bound=None, default=?, covariant=False, contravariant=False, infer_variance=False)
func newTypeVar(t *object.Thread, _ *object.Type, name *object.Str, constraints []object.Value, bound, fallback object.Value,
	covariant, contravariant, inferred bool,
) (*typeVar, error) {
	v := variance{covariant, contravariant, inferred}
	switch err := v.check(t); {
	case err != nil:
		return nil, err
	case len(constraints) == 1:
		return nil, t.TypeErrorf("A single constraint is not allowed")
	case len(constraints) > 0 && !bound.IsNone():
		return nil, t.TypeErrorf("Constraints cannot be combined with bound=...")
	}
	tv := implicitTypeVar(t, name, object.None, object.None)
	defer t.Release(t.Hold(tv.Value()))
	tv.variance = v
	if len(constraints) > 0 {
		tv.constraints.value = t.Pack(constraints...)
	}
	declare(t, tv.Value(), fallback)
	var err error
	if !bound.IsNone() {
		tv.bound.value, err = t.CheckTypeArgument(bound, "Bound must be a type.")
	}
	return tv, err
}

//py:function _typevar(name, evaluate_bound=None, evaluate_constraints=None)
func implicitTypeVar(t *object.Thread, name *object.Str, bound, constraints object.Value) *typeVar {
	tv := object.New[typeVar](t, typeVarType)
	tv.name, tv.inferred, tv.bound, tv.constraints = name, true, lazyFrom(bound), lazyFrom(constraints)
	return tv
}

//py:new ParamSpec(name, *, bound=None, default=?, covariant=False, contravariant=False, infer_variance=False)
func newParamSpec(t *object.Thread, _ *object.Type, name *object.Str, bound, fallback object.Value,
	covariant, contravariant, inferred bool,
) (*paramSpec, error) {
	v := variance{covariant, contravariant, inferred}
	if err := v.check(t); err != nil {
		return nil, err
	}
	bound, err := t.CheckTypeArgument(bound, "Bound must be a type.")
	if err != nil {
		return nil, err
	}
	ps := implicitParamSpec(t, name)
	ps.variance, ps.bound = v, bound
	declare(t, ps.Value(), fallback)
	return ps, nil
}

//py:function _paramspec(name)
func implicitParamSpec(t *object.Thread, name *object.Str) *paramSpec {
	ps := object.New[paramSpec](t, paramSpecType)
	ps.name, ps.inferred = name, true
	return ps
}

//py:new TypeVarTuple(name, *, default=?)
func newTypeVarTuple(t *object.Thread, _ *object.Type, name *object.Str, fallback object.Value) *typeVarTuple {
	tvt := implicitTypeVarTuple(t, name)
	declare(t, tvt.Value(), fallback)
	return tvt
}

//py:function _typevartuple(name)
func implicitTypeVarTuple(t *object.Thread, name *object.Str) *typeVarTuple {
	tvt := object.New[typeVarTuple](t, typeVarTupleType)
	tvt.name = name
	return tvt
}

//py:function _set_default(param, evaluate_default)
func setDefault(t *object.Thread, param, evaluate object.Value) (object.Value, error) {
	p, err := toParameter(t, param)
	if err != nil {
		return object.Null, err
	}
	p.fallback = lazyFrom(evaluate)
	return param, nil
}

//py:getter TypeVar.__name__
//py:getter ParamSpec.__name__
//py:getter TypeVarTuple.__name__
//py:method TypeVar.__reduce__()
//py:method ParamSpec.__reduce__()
//py:method TypeVarTuple.__reduce__()
//py:slot TypeVarTuple.Repr
func parameterName(p *parameter) *object.Str { return p.name }

//py:slot TypeVar.Repr ParamSpec.Repr
func reprWithVariance(self object.Value) string {
	return varianceOf(self).prefix() + parameterOf(self).name.Text()
}

//py:getter TypeVar.__default__
//py:getter ParamSpec.__default__
//py:getter TypeVarTuple.__default__
func getDefault(t *object.Thread, p *parameter) (object.Value, error) {
	return p.fallback.get(t, noDefault)
}

//py:getter TypeVar.evaluate_default
//py:getter ParamSpec.evaluate_default
//py:getter TypeVarTuple.evaluate_default
func defaultEvaluator(t *object.Thread, p *parameter) object.Value { return p.fallback.evaluator(t) }

//py:method TypeVar.has_default()
//py:method ParamSpec.has_default()
//py:method TypeVarTuple.has_default()
//py:doc Say whether the parameter has a default.
func hasDefault(p *parameter) bool {
	return !p.fallback.evaluate.IsNull() || p.fallback.value.Or(noDefault) != noDefault
}

//py:getter TypeVar.__covariant__
//py:getter ParamSpec.__covariant__
func isCovariant(self object.Value) bool { return varianceOf(self).covariant }

//py:getter TypeVar.__contravariant__
//py:getter ParamSpec.__contravariant__
func isContravariant(self object.Value) bool { return varianceOf(self).contravariant }

//py:getter TypeVar.__infer_variance__
//py:getter ParamSpec.__infer_variance__
func infersVariance(self object.Value) bool { return varianceOf(self).inferred }

//py:slot TypeVar.Or ParamSpec.Or symmetric
func unionWithVariable(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.GetItem(object.UnionType.Value(), t.Pack(a, b))
}

//py:method TypeVar.__mro_entries__(bases, /)
//py:method ParamSpec.__mro_entries__(bases, /)
//py:method TypeVarTuple.__mro_entries__(bases, /)
//py:method ParamSpecArgs.__mro_entries__(bases, /)
//py:method ParamSpecKwargs.__mro_entries__(bases, /)
func refuseAsBase(t *object.Thread, self, _ object.Value) error {
	return t.TypeErrorf("Cannot subclass an instance of %s", self.Type().ShortName())
}

//py:getter __bound__
func (tv *typeVar) getBound(t *object.Thread) (object.Value, error) {
	return tv.bound.get(t, object.None)
}

//py:getter evaluate_bound
func (tv *typeVar) boundEvaluator(t *object.Thread) object.Value { return tv.bound.evaluator(t) }

//py:getter __constraints__
func (tv *typeVar) getConstraints(t *object.Thread) (object.Value, error) {
	return tv.constraints.get(t, object.EmptyTuple.Value())
}

//py:getter evaluate_constraints
func (tv *typeVar) constraintsEvaluator(t *object.Thread) object.Value {
	return tv.constraints.evaluator(t)
}

//py:method __typing_subst__(arg, /)
func (tv *typeVar) substitute(t *object.Thread, arg object.Value) (object.Value, error) {
	return t.CallImported("typing", names._typevar_subst, tv.Value(), arg)
}

// prepare adds the variable's default to args if they stop just short of it.
//
//py:method __typing_prepare_subst__(alias, args, /)
func (tv *typeVar) prepare(t *object.Thread, alias, args object.Value) (object.Value, error) {
	params, err := t.GetAttr(alias, names.__parameters__)
	if err != nil {
		return object.Null, err
	}
	position, err := t.CallMethod(params, names.index, tv.Value())
	if err != nil {
		return object.Null, err
	}
	index, err := t.ToInt(position)
	if err != nil {
		return object.Null, err
	}
	switch given, err := t.Len(args); {
	case err != nil || index < given:
		return args, err
	case index > given || !hasDefault(&tv.parameter):
		return object.Null, t.TypeErrorf("Too few arguments for %s; actual %d, expected at least %d", alias, given, index+1)
	}
	fallback, err := tv.fallback.get(t, noDefault)
	if err != nil {
		return object.Null, err
	}
	return t.Binary(object.OpAdd, args, t.Pack(fallback))
}

//py:method __typing_subst__(arg, /)
func (ps *paramSpec) substitute(t *object.Thread, arg object.Value) (object.Value, error) {
	return t.CallImported("typing", names._paramspec_subst, ps.Value(), arg)
}

//py:method __typing_prepare_subst__(alias, args, /)
func (ps *paramSpec) prepare(t *object.Thread, alias, args object.Value) (object.Value, error) {
	return t.CallImported("typing", names._paramspec_prepare_subst, ps.Value(), alias, args)
}

//py:method __typing_subst__(arg, /)
func (*typeVarTuple) substitute(t *object.Thread, _ object.Value) error {
	return t.TypeErrorf("Substitution of bare TypeVarTuple is not supported")
}

//py:method __typing_prepare_subst__(alias, args, /)
func (tvt *typeVarTuple) prepare(t *object.Thread, alias, args object.Value) (object.Value, error) {
	return t.CallImported("typing", names._typevartuple_prepare_subst, tvt.Value(), alias, args)
}

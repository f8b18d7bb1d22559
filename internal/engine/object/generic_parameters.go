package object

import "slices"

// Finding and replacing the type variables among the arguments of a GenericAlias or a Union.

// typeParameters returns the distinct type variables in args, remembering them in cache.
func (t *Thread) typeParameters(args *Tuple, cache **Tuple) (*Tuple, error) {
	if *cache == nil {
		found := t.NewList(nil)
		defer t.Release(t.Hold(found.Value()))
		if err := t.collectParameters(args.Value(), found); err != nil {
			return nil, err
		}
		*cache = t.NewTuple(found.Items...)
	}
	return *cache, nil
}

func isArgumentList(v Value) bool {
	return v.Type().HasLayout(TupleType) || v.Type().HasLayout(ListType)
}

func (t *Thread) collectParameters(args Value, found *List) error {
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	for arg, err := range t.Items(args) {
		if err != nil {
			return err
		}
		replace, parameters, err := t.examineArgument(arg)
		switch {
		case !replace.IsNull():
			parameters = []Value{arg}
		case err == nil && parameters == nil && isArgumentList(arg):
			err = t.collectParameters(arg, found)
		}
		if err != nil {
			return err
		}
		for _, parameter := range parameters {
			if !slices.Contains(found.Items, parameter) {
				found.Append(t, parameter)
			}
		}
	}
	return nil
}

// examineArgument returns the __typing_subst__ of a type variable, or the __parameters__ of an alias.
// A bare class has neither: its parameters are not those of an alias that mentions it.
func (t *Thread) examineArgument(arg Value) (replace Value, parameters []Value, err error) {
	if _, isClass := AsType(arg); isClass {
		return Null, nil, nil
	}
	if replace, err = t.LookupAttr(arg, names.__typing_subst__); !replace.IsNull() || err != nil {
		return replace, nil, err
	}
	v, err := t.LookupAttr(arg, names.__parameters__)
	if tuple, ok := AsTuple(v.Or(None)); ok {
		parameters = tuple.Items
	}
	return Null, parameters, err
}

// substitution maps the parameters of an alias to their values.
type substitution struct{ parameters, values []Value }

// substitute returns args as they are in alias[key].
func (t *Thread) substitute(alias Value, args *Tuple, cache **Tuple, key Value) (*Tuple, error) {
	parameters, err := t.typeParameters(args, cache)
	if err != nil {
		return nil, err
	}
	if len(parameters.Items) == 0 {
		return nil, t.TypeErrorf("%s is not a generic class", alias)
	}
	defer t.Release(t.Hold(parameters.Value()))
	values, err := t.matchParameters(alias, parameters.Items, key)
	if err != nil {
		return nil, err
	}
	t.Hold(values.Value())
	replaced, err := substitution{parameters.Items, values.Items}.applyToAll(t, args.Value())
	if err != nil {
		return nil, err
	}
	return t.NewTuple(replaced.Items...), nil
}

// matchParameters returns one value for each parameter. Each may regroup the values or supply a default.
func (t *Thread) matchParameters(alias Value, parameters []Value, key Value) (*Tuple, error) {
	values, err := t.spliceUnpackedTuples(t.subscriptTuple(key))
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold())
	for _, parameter := range parameters {
		t.Hold(values.Value())
		prepared, err := t.LookupAttr(parameter, names.__typing_prepare_subst__)
		if !prepared.IsAbsent() {
			if prepared, err = t.Call(prepared, alias, values.Value()); err == nil {
				values = t.subscriptTuple(prepared)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if given, wanted := len(values.Items), len(parameters); given != wanted {
		amount := "few"
		if given > wanted {
			amount = "many"
		}
		return nil, t.TypeErrorf("Too %s arguments for %s; actual %d, expected %d", amount, alias, given, wanted)
	}
	return values, nil
}

// spliceUnpackedTuples replaces *tuple[int, str] with int, str. One of unknown length stays as it is.
func (t *Thread) spliceUnpackedTuples(values *Tuple) (*Tuple, error) {
	spliced := t.NewList(nil)
	defer t.Release(t.Hold(values.Value(), spliced.Value()))
	for _, value := range values.Items {
		items := []Value{value}
		if _, isClass := AsType(value); !isClass {
			inner, err := t.LookupAttr(value, names.__typing_unpacked_tuple_args__)
			if err != nil {
				return nil, err
			}
			if tuple, ok := AsTuple(inner.Or(None)); ok && (len(tuple.Items) == 0 || tuple.Items[len(tuple.Items)-1] != Ellipsis) {
				items = tuple.Items
			}
		}
		if err := spliced.AppendAll(t, items); err != nil {
			return nil, err
		}
	}
	return t.NewTuple(spliced.Items...), nil
}

func (s substitution) applyToAll(t *Thread, args Value) (*List, error) {
	if err := t.Enter(); err != nil {
		return nil, err
	}
	defer t.Leave()
	replaced := t.NewList(nil)
	defer t.Release(t.Hold(replaced.Value()))
	for arg, err := range t.Items(args) {
		if err == nil {
			err = s.appendReplacement(t, replaced, arg)
		}
		if err != nil {
			return nil, err
		}
	}
	return replaced, nil
}

func (s substitution) appendReplacement(t *Thread, to *List, arg Value) error {
	isVariadic := false
	if _, isClass := AsType(arg); !isClass {
		var err error
		if isVariadic, err = t.isAttrTrue(arg, names.__typing_is_unpacked_typevartuple__); err != nil {
			return err
		}
	}
	replacement, err := s.apply(t, arg)
	if err != nil {
		return err
	}
	if !isVariadic {
		to.Append(t, replacement)
		return nil
	}
	tuple, ok := AsTuple(replacement)
	if !ok {
		return t.TypeErrorf("expected __typing_subst__ of %s objects to return a tuple, not %s", arg.Type().FullName(), replacement.Type().FullName())
	}
	return to.AppendAll(t, tuple.Items)
}

func (s substitution) apply(t *Thread, arg Value) (Value, error) {
	if isArgumentList(arg) {
		list, err := s.applyToAll(t, arg)
		switch {
		case err != nil:
			return Null, err
		case arg.Type().HasLayout(TupleType):
			return t.Pack(list.Items...), nil
		}
		return list.Value(), nil
	}
	switch replace, inner, err := t.examineArgument(arg); {
	case err != nil:
		return Null, err
	case !replace.IsNull():
		return t.Call(replace, s.valueOf(arg).Or(arg))
	case len(inner) > 0:
		key := t.Pack(s.valuesOf(inner)...)
		defer t.Release(t.Hold(key))
		return t.GetItem(arg, key)
	}
	return arg, nil
}

func (s substitution) valueOf(parameter Value) Value {
	if i := slices.Index(s.parameters, parameter); i >= 0 {
		return s.values[i]
	}
	return Null
}

// valuesOf spreads out the value of a TypeVarTuple, which is the only iterable kind of parameter.
func (s substitution) valuesOf(parameters []Value) (values []Value) {
	for _, parameter := range parameters {
		value := s.valueOf(parameter).Or(parameter)
		if tuple, ok := AsTuple(value); ok && parameter.Type().Slots.Iter != nil {
			values = append(values, tuple.Items...)
		} else {
			values = append(values, value)
		}
	}
	return values
}

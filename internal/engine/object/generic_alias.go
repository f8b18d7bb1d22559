package object

import (
	"slices"
	"strings"
)

// GenericAlias is a class with type arguments, such as list[int].
//
//py:type types.GenericAlias subclassable weakref
//py:doc A generic class together with its type arguments, such as list[int].
type GenericAlias struct {
	Header
	origin     Value  `py:"__origin__"`
	args       *Tuple `py:"__args__"`
	isUnpacked bool   `py:"__unpacked__"`
	parameters *Tuple // nil until asked for
}

// NewGenericAlias is origin[args].
func (t *Thread) NewGenericAlias(origin, args Value) Value {
	return genericAliasNew(t, GenericAliasType, origin, args).Value()
}

//py:new GenericAlias(origin, args, /)
func genericAliasNew(t *Thread, cls *Type, origin, args Value) *GenericAlias {
	alias := New[GenericAlias](t, cls)
	alias.origin, alias.args = origin, t.subscriptTuple(args)
	return alias
}

// subscriptTuple returns the items between the brackets of a subscript.
func (t *Thread) subscriptTuple(key Value) *Tuple {
	if tuple, ok := AsTuple(key); ok {
		return tuple
	}
	return t.NewTuple(key)
}

func (a *GenericAlias) with(t *Thread, args *Tuple, isUnpacked bool) Value {
	return (&GenericAlias{Header: t.Header(GenericAliasType), origin: a.origin, args: args, isUnpacked: isUnpacked}).Value()
}

//py:slot Repr
func (a *GenericAlias) repr(t *Thread) (string, error) {
	origin, err := t.TypeRepr(a.origin)
	if err != nil {
		return "", err
	}
	if a.isUnpacked {
		origin = "*" + origin
	}
	if len(a.args.Items) == 0 {
		return origin + "[()]", nil
	}
	args, err := t.joinReprs(a.args.Items, ", ", (*Thread).typeArgumentRepr)
	return origin + "[" + args + "]", err
}

// typeArgumentRepr is TypeRepr, but also looks inside the list that stands for a ParamSpec.
func (t *Thread) typeArgumentRepr(v Value) (string, error) {
	if !v.Is(ListType) {
		return t.TypeRepr(v)
	}
	items, err := t.JoinTypeReprs(Unchecked[List](v).Items, ", ")
	return "[" + items + "]", err
}

// JoinTypeReprs joins the TypeRepr of each item.
func (t *Thread) JoinTypeReprs(items []Value, separator string) (string, error) {
	return t.joinReprs(items, separator, (*Thread).TypeRepr)
}

func (t *Thread) joinReprs(items []Value, separator string, repr func(*Thread, Value) (string, error)) (string, error) {
	mark := t.Hold(items...)
	defer t.Release(mark)
	var joined strings.Builder
	for i, item := range t.heldSince(mark) {
		text, err := repr(t, item)
		if err == nil {
			err = t.ReserveItems(joined.Len()+len(text), 1)
		}
		if err != nil {
			return "", err
		}
		if i > 0 {
			joined.WriteString(separator)
		}
		joined.WriteString(text)
	}
	return joined.String(), nil
}

// TypeRepr spells v as an annotation would.
func (t *Thread) TypeRepr(v Value) (string, error) {
	switch v {
	case Ellipsis:
		return "...", nil
	case NoneType.Value():
		return "None", nil
	}
	_, args, err := t.lookupBoth(v, names.__origin__, names.__args__)
	if err != nil {
		return "", err
	}
	if !args.IsNull() {
		return t.ReprText(v)
	}
	qualName, module, err := t.lookupBoth(v, names.__qualname__, names.__module__)
	if err != nil {
		return "", err
	}
	if module.IsAbsent() {
		return t.ReprText(v)
	}
	defer t.Release(t.Hold(qualName, module))
	prefix, err := t.StrText(module)
	if err != nil {
		return "", err
	}
	name, err := t.StrText(qualName)
	if prefix == "builtins" {
		return name, err
	}
	return prefix + "." + name, err
}

// lookupBoth looks up two attributes. If the first is missing, both are null.
func (t *Thread) lookupBoth(v Value, firstName, secondName *Str) (first, second Value, err error) {
	if first, err = t.LookupAttr(v, firstName); !first.IsNull() {
		defer t.Release(t.Hold(first))
		second, err = t.LookupAttr(v, secondName)
	}
	return first, second, err
}

// aliasOwnAttributes are not taken from the origin. An alias must not seem to have the last three.
var aliasOwnAttributes = []*Str{
	names.__class__, names.__origin__, names.__args__, names.__unpacked__, names.__parameters__,
	names.__typing_unpacked_tuple_args__, names.__mro_entries__, names.__reduce_ex__, names.__reduce__,
	names.__bases__, names.__copy__, names.__deepcopy__,
}

//py:slot GetAttr
func (a *GenericAlias) getAttr(t *Thread, name *Str) (Value, error) {
	if slices.ContainsFunc(aliasOwnAttributes, name.Equal) {
		return t.GenericGetAttr(a.Value(), name)
	}
	return t.GetAttr(a.origin, name)
}

//py:method __dir__()
func (a *GenericAlias) dir(t *Thread) (*List, error) {
	list, err := t.Dir(a.origin)
	if err != nil {
		return nil, err
	}
	list.Items = slices.DeleteFunc(list.Items, func(entry Value) bool {
		name, ok := AsStr(entry)
		return ok && slices.ContainsFunc(aliasOwnAttributes, name.Equal)
	})
	for _, name := range aliasOwnAttributes {
		if !GenericAliasType.Lookup(name).IsNull() {
			list.Append(t, name.Value())
		}
	}
	return list, nil
}

//py:slot Call
func (a *GenericAlias) call(t *Thread, args Args) (Value, error) {
	v, err := t.CallVector(a.origin, args.Values, args.Keywords)
	if err != nil {
		return Null, err
	}
	defer t.Release(t.Hold(v))
	if err := t.SetAttr(v, names.__orig_class__, a.Value()); err != nil && !Matches(err, AttributeError) && !Matches(err, TypeError) {
		return Null, err
	}
	return v, nil
}

//py:slot Hash
func (a *GenericAlias) hash(t *Thread) (int64, error) {
	return t.Hash(t.Pack(a.origin, a.args.Value()))
}

//py:slot Compare
func (a *GenericAlias) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	b, ok := AsGenericAlias(other)
	if !ok || !op.IsEquality() {
		return NotImplemented, nil
	}
	return t.RichCompare(op, t.Pack(Bool(a.isUnpacked), a.origin, a.args.Value()), t.Pack(Bool(b.isUnpacked), b.origin, b.args.Value()))
}

//py:getter __parameters__
func (a *GenericAlias) getParameters(t *Thread) (*Tuple, error) {
	return t.typeParameters(a.args, &a.parameters)
}

//py:slot GetItem
func (a *GenericAlias) getItem(t *Thread, key Value) (Value, error) {
	args, err := t.substitute(a.Value(), a.args, &a.parameters, key)
	if err != nil {
		return Null, err
	}
	return a.with(t, args, a.isUnpacked), nil
}

//py:getter __typing_unpacked_tuple_args__
func (a *GenericAlias) unpackedTupleArgs() *Tuple {
	if a.isUnpacked && a.origin == TupleType.Value() {
		return a.args
	}
	return nil
}

//py:method __mro_entries__(bases, /)
func (a *GenericAlias) mroEntries(t *Thread, _ Value) Value { return t.Pack(a.origin) }

//py:method __instancecheck__(instance, /)
func (*GenericAlias) hasInstance(t *Thread, _ Value) error {
	return t.TypeErrorf("isinstance() argument 2 cannot be a parameterized generic")
}

//py:method __subclasscheck__(subclass, /)
func (*GenericAlias) hasSubclass(t *Thread, _ Value) error {
	return t.TypeErrorf("issubclass() argument 2 cannot be a parameterized generic")
}

//py:method __reduce__()
func (a *GenericAlias) reduce(t *Thread) (Value, error) {
	if !a.isUnpacked {
		return t.Pack(a.typ.Value(), t.Pack(a.origin, a.args.Value())), nil
	}
	return t.ReduceToBuiltin(names.next, Unchecked[GenericAlias](a.with(t, a.args, false)).iter(t).Value(), Null)
}

// aliasIterator yields the unpacked form of an alias, which is how *tuple[int] is evaluated.
//
//py:type generic_alias_iterator iterator
type aliasIterator struct {
	Header
	alias *GenericAlias // nil once exhausted
}

//py:slot Iter
func (a *GenericAlias) iter(t *Thread) *aliasIterator {
	return &aliasIterator{t.Header(aliasIteratorType), a}
}

//py:slot Next
func (it *aliasIterator) next(t *Thread) Value {
	alias := it.alias
	if it.alias = nil; alias == nil {
		return Null
	}
	return alias.with(t, alias.args, true)
}

//py:method __reduce__()
func (it *aliasIterator) reduce(t *Thread) (Value, error) {
	if it.alias == nil {
		return t.ReduceToBuiltin(names.iter, EmptyTuple.Value(), Null)
	}
	return t.ReduceToBuiltin(names.iter, it.alias.Value(), Null)
}

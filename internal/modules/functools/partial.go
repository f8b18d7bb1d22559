package functools

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type functools._PlaceholderType
//py:doc The type of Placeholder, which keeps a place among the arguments of a partial.
type placeholder struct{ object.Header }

// gap is functools.Placeholder.
var gap = (&placeholder{object.SharedHeader(placeholderType)}).Value()

//py:new _PlaceholderType(*args, **kwargs)
func newPlaceholder(t *object.Thread, _ *object.Type, args object.Args) (object.Value, error) {
	if len(args.Values) > 0 {
		return object.Null, t.TypeErrorf("PlaceholderType takes no arguments")
	}
	return gap, nil
}

//py:slot Repr
//py:method __reduce__()
func (*placeholder) name() string { return "Placeholder" }

//py:type functools.partial subclassable dict weakref generic
//py:doc A callable with some of its arguments already supplied.
type partial struct {
	object.Header
	function object.Value  `py:"func"`
	args     *object.Tuple `py:"args"`
	keywords *object.Dict  `py:"keywords"`
	gaps     int           // how many of args are placeholders
}

//py:new partial(func, /, *args, **keywords)
func newPartial(t *object.Thread, cls *object.Type, function object.Value, args object.Args) (*partial, error) {
	positional, keywords := args.Positional(), args.KeywordDict(t)
	switch {
	case !function.IsCallable():
		return nil, t.TypeErrorf("the first argument must be callable")
	case slices.Contains(args.Values[len(positional):], gap):
		return nil, t.TypeErrorf("Placeholder cannot be passed as a keyword argument")
	}
	if err := checkLastArgument(t, positional); err != nil {
		return nil, err
	}
	p := object.New[partial](t, cls)
	defer t.Release(t.Hold(p.Value()))
	p.function, p.args, p.keywords = function, object.EmptyTuple, t.NewDict()
	if inner, ok := asPartial(function); ok && inner.canBeAbsorbed(t) {
		p.function, p.args, p.keywords = inner.function, inner.args, inner.keywords.Copy(t)
	}
	if err := t.ReserveItems(len(p.args.Items)+len(positional), object.ValueSize); err != nil {
		return nil, err
	}
	var room [8]object.Value
	p.setArgs(t.NewTuple(merge(room[:0], p.args.Items, positional)...))
	if keywords == nil {
		return p, nil
	}
	return p, p.keywords.Update(t, keywords.Value())
}

func checkLastArgument(t *object.Thread, args []object.Value) error {
	if len(args) > 0 && args[len(args)-1] == gap {
		return t.TypeErrorf("trailing Placeholders are not allowed")
	}
	return nil
}

// canBeAbsorbed reports whether nothing is lost if a partial of p calls p's function directly.
func (p *partial) canBeAbsorbed(t *object.Thread) bool {
	return p.Type().Lookup(names.__call__) == partialType.Lookup(names.__call__) && t.InstanceDict(p.Value()).Len() == 0
}

func (p *partial) setArgs(args *object.Tuple) {
	p.args, p.gaps = args, 0
	for _, arg := range args.Items {
		if arg == gap {
			p.gaps++
		}
	}
}

// merge appends stored to out, with the first of given in its gaps, and then the rest of given.
func merge(out, stored, given []object.Value) []object.Value {
	for _, arg := range stored {
		if arg == gap && len(given) > 0 {
			arg, given = given[0], given[1:]
		}
		out = append(out, arg)
	}
	return append(out, given...)
}

//py:slot Call
func (p *partial) call(t *object.Thread, args object.Args) (object.Value, error) {
	positional := args.Positional()
	if len(positional) < p.gaps {
		return object.Null, t.TypeErrorf("missing positional arguments in 'partial' call; expected at least %d, got %d", p.gaps, len(positional))
	}
	if len(p.args.Items) == 1 && p.keywords.Len() == 0 {
		return t.CallWithSelf(p.function, p.args.Items[0], args.Values, args.Keywords)
	}
	var room [8]object.Value
	function, merged := p.function, merge(room[:0], p.args.Items, positional)
	switch {
	case args.Keywords == nil:
		return t.CallDict(function, merged, p.keywords)
	case p.keywords.Len() == 0:
		merged = append(merged, args.Values[len(positional):]...)
		if len(merged) > 0 {
			return t.CallWithSelf(function, merged[0], merged[1:], args.Keywords)
		}
	}
	keywords := p.keywords.Copy(t)
	for i, value := range args.Values[len(positional):] {
		keywords.SetStr(t, object.Unchecked[object.Str](args.Keywords.Items[i]), value)
	}
	return t.CallDict(function, merged, keywords)
}

//py:slot Repr
func (p *partial) repr(t *object.Thread) (object.Value, error) {
	if !t.EnterRepr(p.Value()) {
		return t.Text("..."), nil
	}
	defer t.LeaveRepr()
	args, keywords := p.args, p.keywords.Copy(t)
	defer t.Release(t.Hold(args.Value(), keywords.Value()))
	w := t.NewReprWriter(p.Type().ModuleName() + "." + p.Type().QualName())
	w.Write("(", p.function)
	for _, arg := range args.Items {
		w.Write(", ", arg)
	}
	for key, value := range keywords.All() {
		name, err := t.StrText(key)
		if err != nil {
			return object.Null, err
		}
		w.Write(", "+name+"=", value)
	}
	return w.Finish(")")
}

//py:method __reduce__()
func (p *partial) reduce(t *object.Thread) object.Value {
	attributes := object.None
	if dict := t.InstanceDict(p.Value()); dict.Len() > 0 {
		attributes = dict.Value()
	}
	return t.Pack(p.Type().Value(), t.Pack(p.function), t.Pack(p.function, p.args.Value(), p.keywords.Value(), attributes))
}

//py:method __setstate__(state, /)
func (p *partial) setState(t *object.Thread, state object.Value) error {
	parts, ok := object.AsTuple(state)
	if !ok || len(parts.Items) != 4 {
		return t.TypeErrorf("invalid partial state")
	}
	function := parts.Items[0]
	args, argsOK := object.AsTuple(parts.Items[1])
	keywords, keywordsOK := optionalDict(t, parts.Items[2])
	attributes, attributesOK := optionalDict(t, parts.Items[3])
	if !function.IsCallable() || !argsOK || !keywordsOK || !attributesOK {
		return t.TypeErrorf("invalid partial state")
	}
	if err := checkLastArgument(t, args.Items); err != nil {
		return err
	}
	if keywords.Type() != object.DictType {
		keywords = keywords.Copy(t)
	}
	if args.Type() != object.TupleType {
		args = t.NewTuple(args.Items...)
	}
	p.function, p.keywords = function, keywords
	p.setArgs(args)
	t.SetInstanceDict(p.Value(), attributes)
	return nil
}

func optionalDict(t *object.Thread, v object.Value) (*object.Dict, bool) {
	if v.IsNone() {
		return t.NewDict(), true
	}
	return object.AsDict(v)
}

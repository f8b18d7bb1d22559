package operator

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

// getter is a callable that takes one argument, and remembers those that it was made from.
type getter struct {
	object.Header
	args     []object.Value
	keywords *object.Tuple // the names of the last of args, or nil
}

func (g *getter) remember(t *object.Thread, first object.Value, rest object.Args) {
	g.args, g.keywords = append([]object.Value{first}, rest.Values...), rest.Keywords
	t.Charge(object.SliceSize(g.args))
}

func (g *getter) madeFrom() object.Args { return object.Args{Values: g.args, Keywords: g.keywords} }

// subject returns the only argument of a call.
func (g *getter) subject(t *object.Thread, args object.Args) (object.Value, error) {
	switch n := len(args.Positional()); {
	case n < len(args.Values):
		return object.Null, t.TypeErrorf("%s() takes no keyword arguments", g.Type().ShortName())
	case n != 1:
		return object.Null, t.TypeErrorf("%s expected 1 argument, got %d", g.Type().ShortName(), n)
	}
	return args.Values[0], nil
}

// gather returns get(subject, i) for each remembered argument: in a tuple, unless there is only one.
func (g *getter) gather(t *object.Thread, args object.Args, get func(subject object.Value, i int) (object.Value, error)) (object.Value, error) {
	subject, err := g.subject(t, args)
	if err != nil {
		return object.Null, err
	}
	if len(g.args) == 1 {
		return get(subject, 0)
	}
	results := t.MakeTuple(len(g.args))
	defer t.Release(t.Hold(results.Value()))
	for i := range results.Items {
		if results.Items[i], err = get(subject, i); err != nil {
			return object.Null, err
		}
	}
	return results.Value(), nil
}

//py:slot attrgetter.Repr itemgetter.Repr methodcaller.Repr
func (g *getter) repr(t *object.Thread) (object.Value, error) {
	if !t.EnterRepr(g.Value()) {
		return t.Text(g.Type().Name + "(...)"), nil
	}
	defer t.LeaveRepr()
	w := t.NewReprWriter(g.Type().Name + "(")
	positional := g.madeFrom().Positional()
	w.WriteAll(&positional)
	for i, v := range g.args[len(positional):] {
		w.Write(", "+object.Unchecked[object.Str](g.keywords.Items[i]).Text()+"=", v)
	}
	return w.Finish(")")
}

//py:method attrgetter.__reduce__()
//py:method itemgetter.__reduce__()
//py:method methodcaller.__reduce__()
func (g *getter) reduce(t *object.Thread) (object.Value, error) {
	class, positional := g.Type().Value(), g.madeFrom().Positional()
	if g.keywords == nil {
		return t.Pack(class, t.Pack(positional...)), nil
	}
	partial, err := t.ImportAttr("functools", names.partial)
	if err != nil {
		return object.Null, err
	}
	constructor, err := t.CallDict(partial, []object.Value{class, positional[0]}, g.madeFrom().KeywordDict(t))
	if err != nil {
		return object.Null, err
	}
	return t.Pack(constructor, t.Pack(positional[1:]...)), nil
}

//py:getter attrgetter.__text_signature__
//py:getter itemgetter.__text_signature__
//py:getter methodcaller.__text_signature__
func (g *getter) signature() string { return "(obj, /)" }

//py:type operator.itemgetter
//py:doc A callable that returns obj[item], or a tuple of several such.
type itemGetter struct{ getter }

//py:new itemgetter(item, /, *items)
func newItemGetter(t *object.Thread, cls *object.Type, item object.Value, items []object.Value) *itemGetter {
	g := object.New[itemGetter](t, cls)
	g.remember(t, item, object.Args{Values: items})
	return g
}

//py:slot Call
func (g *itemGetter) call(t *object.Thread, args object.Args) (object.Value, error) {
	if len(g.args) == 1 && len(args.Values) == 1 && args.Keywords == nil {
		return itemOf(t, args.Values[0], g.args[0])
	}
	return g.gather(t, args, func(subject object.Value, i int) (object.Value, error) { return itemOf(t, subject, g.args[i]) })
}

func itemOf(t *object.Thread, subject, key object.Value) (object.Value, error) {
	if items, ok := subject.ExactItems(); ok && key.IsSmallInt() && uint(key.SmallInt()) < uint(len(items)) {
		return items[key.SmallInt()], nil
	}
	return t.GetItem(subject, key)
}

//py:type operator.attrgetter
//py:doc A callable that returns an attribute of obj, or a tuple of several. A name may have dots in it.
type attrGetter struct {
	getter
	paths [][]*object.Str // each name, split at its dots
}

//py:new attrgetter(attr, /, *attrs)
func newAttrGetter(t *object.Thread, cls *object.Type, attr object.Value, attrs []object.Value) (*attrGetter, error) {
	g := object.New[attrGetter](t, cls)
	g.remember(t, attr, object.Args{Values: attrs})
	defer t.Release(t.Hold(g.Value()))
	g.paths = make([][]*object.Str, len(g.args))
	for i, v := range g.args {
		dotted, ok := object.AsStr(v)
		if !ok {
			return nil, t.TypeErrorf("attribute name must be a string")
		}
		for name := range strings.SplitSeq(dotted.Text(), ".") {
			g.paths[i] = append(g.paths[i], t.InternText(name))
			t.Charge(object.ValueSize)
			if err := t.Poll(); err != nil {
				return nil, err
			}
		}
	}
	return g, nil
}

//py:slot Call
func (g *attrGetter) call(t *object.Thread, args object.Args) (object.Value, error) {
	return g.gather(t, args, func(v object.Value, i int) (_ object.Value, err error) {
		for _, name := range g.paths[i] {
			if v, err = t.GetAttr(v, name); err != nil {
				break
			}
		}
		return v, err
	})
}

//py:type operator.methodcaller
//py:doc A callable that returns obj.name(*args, **kwargs).
type methodCaller struct {
	getter
	name *object.Str
}

//py:new methodcaller(name, /, *args, **kwargs)
func newMethodCaller(t *object.Thread, cls *object.Type, name object.Value, args object.Args) (*methodCaller, error) {
	s, ok := object.AsStr(name)
	if !ok {
		return nil, t.TypeErrorf("method name must be a string")
	}
	m := object.New[methodCaller](t, cls)
	m.remember(t, name, args)
	m.name = t.InternText(s.Text())
	return m, nil
}

//py:slot Call
func (m *methodCaller) call(t *object.Thread, args object.Args) (object.Value, error) {
	subject, err := m.subject(t, args)
	if err != nil {
		return object.Null, err
	}
	if m.keywords == nil {
		return t.CallMethod(subject, m.name, m.args[1:]...)
	}
	method, err := t.GetAttr(subject, m.name)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(method))
	return t.CallVector(method, m.args[1:], m.keywords)
}

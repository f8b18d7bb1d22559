package object

import "slices"

// Args are the unparsed arguments of a call, laid out as CallFunc describes. They must not be kept.
type Args struct {
	Values   []Value
	Keywords *Tuple
}

// Positional returns the positional arguments.
func (a Args) Positional() []Value {
	if a.Keywords == nil {
		return a.Values
	}
	return a.Values[:len(a.Values)-len(a.Keywords.Items)]
}

// KeywordDict returns the keyword arguments in a new dict, or nil if there are none.
func (a Args) KeywordDict(t *Thread) *Dict {
	if a.Keywords == nil {
		return nil
	}
	values := a.Values[len(a.Positional()):]
	d := t.NewDictSized(len(values))
	for i, name := range a.Keywords.Items {
		d.SetStr(t, Unchecked[Str](name), values[i])
	}
	return d
}

// IsCallable reports whether v can be called.
func (v Value) IsCallable() bool { return v.head.typ.Slots.Call != nil }

// Call calls fn with positional arguments. It allocates nothing, and keeps fn and args reachable.
func (t *Thread) Call(fn Value, args ...Value) (Value, error) {
	mark := t.Hold(fn)
	t.Hold(args...)
	result, err := t.CallVector(fn, t.heldSince(mark+1), nil)
	t.Release(mark)
	return result, err
}

// CallWithSelf calls fn with self before args.
func (t *Thread) CallWithSelf(fn, self Value, args []Value, keywords *Tuple) (Value, error) {
	mark := t.Hold(fn, self)
	t.Hold(args...)
	result, err := t.CallVector(fn, t.heldSince(mark+1), keywords)
	t.Release(mark)
	return result, err
}

// CallVector calls fn as CallFunc describes. The caller keeps fn and args reachable.
func (t *Thread) CallVector(fn Value, args []Value, keywords *Tuple) (Value, error) {
	call := fn.head.typ.Slots.Call
	if call == nil {
		return Null, t.TypeErrorf("'%s' object is not callable", fn.TypeName())
	}
	if t.nativeDepth > deepCall {
		if err := t.admitDeepCall(len(args)); err != nil {
			return Null, err
		}
	}
	if err := t.Enter(); err != nil {
		return Null, err
	}
	result, err := call(t, fn, args, keywords)
	t.Leave()
	return result, err
}

// CallDict is fn(*args, **kwargs). kwargs may be nil.
func (t *Thread) CallDict(fn Value, args []Value, kwargs *Dict) (Value, error) {
	if kwargs == nil || kwargs.Len() == 0 {
		return t.Call(fn, args...)
	}
	defer t.Release(t.Hold(fn))
	values, keywords, err := t.HoldArguments(args, kwargs)
	if err != nil {
		return Null, err
	}
	return t.CallVector(fn, values, keywords)
}

// HoldArguments lays out a copy of the arguments as CallFunc describes, and leaves it held. kwargs may be nil.
func (t *Thread) HoldArguments(args []Value, kwargs *Dict) ([]Value, *Tuple, error) {
	mark := t.Hold(args...)
	if kwargs == nil || kwargs.Len() == 0 {
		return t.heldSince(mark), nil, nil
	}
	for _, value := range kwargs.All() {
		t.Hold(value)
	}
	keywords, err := t.keywordsOf(kwargs)
	return t.heldSince(mark), keywords, err
}

// keywordsOf returns the keys of kwargs. A wrapper mostly passes on the same ones as last time, and reuses that tuple.
func (t *Thread) keywordsOf(kwargs *Dict) (*Tuple, error) {
	if last := t.lastKeywords; last != nil &&
		slices.EqualFunc(last.Items, kwargs.entries, func(key Value, e dictEntry) bool { return key.head == e.key.head }) {
		return last, nil
	}
	keywords, i := t.MakeTuple(kwargs.Len()), 0
	for key := range kwargs.All() {
		if _, ok := AsStr(key); !ok {
			return nil, t.TypeErrorf("keywords must be strings")
		}
		keywords.Items[i] = key
		i++
	}
	t.lastKeywords = keywords
	return keywords, nil
}

// CallMethod is self.name(args...).
func (t *Thread) CallMethod(self Value, name *Str, args ...Value) (Value, error) {
	typ := self.head.typ
	if typ.Slots.GetAttr == nil {
		method := typ.Lookup(name)
		if !method.IsNull() && method.head.typ.Has(FlagMethodDescriptor) &&
			(!typ.Has(FlagDict) || self.OwnAttr(name).IsNull()) {
			return t.CallWithSelf(method, self, args, nil)
		}
	}
	defer t.Release(t.Hold(args...))
	method, err := t.GetAttr(self, name)
	if err != nil {
		return Null, err
	}
	return t.Call(method, args...)
}

// CallSpecial calls a special method, which is looked up on the class of self alone.
// It returns null if there is none.
func (t *Thread) CallSpecial(self Value, name *Str, args ...Value) (Value, error) {
	method := self.head.typ.Lookup(name)
	if method.IsNull() {
		return Null, nil
	}
	return t.CallUnbound(method, self, args, nil)
}

// CallUnbound binds method, an attribute of the class of self, and calls it.
func (t *Thread) CallUnbound(method, self Value, args []Value, keywords *Tuple) (Value, error) {
	if method.head.typ.Has(FlagMethodDescriptor) {
		return t.CallWithSelf(method, self, args, keywords)
	}
	mark := t.Hold(self)
	defer t.Release(mark)
	t.Hold(args...)
	window := t.heldSince(mark + 1)
	bound, err := t.BindDescriptor(method, self, self.head.typ)
	if err != nil {
		return Null, err
	}
	t.Hold(bound)
	return t.CallVector(bound, window, keywords)
}

// LookupSpecial returns a special method bound to self, or null if its class has none.
func (t *Thread) LookupSpecial(self Value, name *Str) (Value, error) {
	method := self.head.typ.Lookup(name)
	if method.IsNull() {
		return Null, nil
	}
	return t.BindDescriptor(method, self, self.head.typ)
}

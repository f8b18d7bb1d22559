package contextvars

import (
	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// context maps variables to values. Copies and iterators share its trie.
//
//py:type _contextvars.Context weakref
//py:doc A set of values for context variables.
type context struct {
	object.Header
	values  *node
	size    int
	lent    bool // something else may be reading the root of values
	entered bool
	caller  *ceval.Caller `walk:"shared" copy:"reset"` // whose work made this copy
}

func emptyContext(t *object.Thread) *context {
	return &context{Header: t.Header(contextType)}
}

//py:new Context(*args, **kwargs)
func newContext(t *object.Thread, _ *object.Type, args object.Args) (*context, error) {
	if len(args.Values) > 0 {
		return nil, t.TypeErrorf("Context() does not accept any arguments")
	}
	return emptyContext(t), nil
}

func (c *context) lend() *node {
	c.lent = true
	return c.values
}

// put gives a variable a value, or with null removes it, and returns the one that it had, or null.
func (c *context) put(t *object.Thread, v *Variable, value object.Value) object.Value {
	old := c.values.get(v)
	switch {
	case old == value:
		return old
	case old.IsNull():
		c.size++
	case value.IsNull():
		c.size--
	}
	if c.lent || c.values == nil {
		c.values, c.lent = c.values.clone(t), false
	}
	c.values.put(t, v, value, 0)
	return old
}

//py:method copy()
//py:doc Return a context with the same values.
func (c *context) copy(t *object.Thread) *context {
	return &context{Header: t.Header(contextType), values: c.lend(), size: c.size, lent: true, caller: t.Sched.Caller()}
}

//py:method run(*args, **kwargs)
//py:doc Call the first argument with the others, while this is the current context.
func (c *context) run(t *object.Thread, args object.Args) (object.Value, error) {
	switch {
	case len(args.Positional()) == 0:
		return object.Null, t.TypeErrorf("run() missing 1 required positional argument")
	case c.entered:
		return object.Null, t.Errorf(object.RuntimeError, "cannot enter context: %s is already entered", c.Value())
	}
	state := threadKey.OfThread(t)
	outer := state.current
	defer t.Release(t.Hold(Current(t)))
	// A copy brings its caller to an event loop or a worker. A call may also run, itself, a copy that an earlier call left.
	if !c.caller.HasEnded() || c.caller != nil && !t.Sched.IsServing() {
		defer t.Sched.SetCaller(t.Sched.SetCaller(c.caller))
	}
	state.current, c.entered = c, true
	result, err := t.CallVector(args.Values[0], args.Values[1:], args.Keywords)
	state.current, c.entered = outer, false
	return result, err
}

// lookup returns the value of a variable, or null.
func (c *context) lookup(t *object.Thread, key object.Value) (object.Value, error) {
	v, ok := AsVariable(key)
	if !ok {
		return object.Null, t.TypeErrorf("a ContextVar key was expected, got %s", key)
	}
	return c.values.get(v), nil
}

//py:method get(key, default=None, /)
//py:doc Return the value of a variable in this context, or else default.
func (c *context) get(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	v, err := c.lookup(t, key)
	return v.Or(fallback), err
}

//py:slot GetItem
func (c *context) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	v, err := c.lookup(t, key)
	if v.IsNull() && err == nil {
		err = t.KeyError(key)
	}
	return v, err
}

//py:slot Contains
func (c *context) contains(t *object.Thread, key object.Value) (bool, error) {
	v, err := c.lookup(t, key)
	return !v.IsNull(), err
}

//py:slot Len
func (c *context) length() int { return c.size }

//py:slot Compare
func (c *context) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	right, ok := asContext(other)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	equal, err := c.equal(t, right)
	return object.Bool(equal == (op == object.OpEq)), err
}

func (c *context) equal(t *object.Thread, other *context) (bool, error) {
	if c.size != other.size || c.size == 0 {
		return c.size == other.size, nil
	}
	left, right := traversal{current: c.lend()}, other.lend()
	defer t.Release(t.Hold(c.values.Value(), right.Value()))
	for e := left.next(); e.variable != nil; e = left.next() {
		value := right.get(e.variable)
		if err := t.Poll(); err != nil || value.IsNull() {
			return false, err
		}
		if equal, err := t.Equal(e.value, value); !equal || err != nil {
			return false, err
		}
	}
	return true, nil
}

//py:slot Iter
//py:method keys()
//py:doc Iterate over the variables that have a value.
func (c *context) keys(t *object.Thread) *contextIterator { return c.iterate(t, object.DictKeys) }

//py:method values()
//py:doc Iterate over the values of the variables.
func (c *context) iterValues(t *object.Thread) *contextIterator {
	return c.iterate(t, object.DictValues)
}

//py:method items()
//py:doc Iterate over (variable, value) pairs.
func (c *context) items(t *object.Thread) *contextIterator { return c.iterate(t, object.DictItems) }

//py:type _contextvars.context_iterator iterator
type contextIterator struct {
	object.Header
	entries traversal
	size    int
	part    object.DictPart
}

func (c *context) iterate(t *object.Thread, part object.DictPart) *contextIterator {
	return &contextIterator{Header: t.Header(contextIteratorType), entries: traversal{current: c.lend()}, size: c.size, part: part}
}

//py:slot Len
func (it *contextIterator) length() int { return it.size }

//py:slot Next
func (it *contextIterator) next(t *object.Thread) object.Value {
	e := it.entries.next()
	if e.variable == nil {
		return object.Null
	}
	return it.part.Of(t, e.variable.Value(), e.value)
}

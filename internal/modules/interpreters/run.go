package interpreters

import (
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
)

// A visit is some work in another interpreter.
type visit struct {
	failure *snapshot // what the work raised
	// lost names a value that could not cross, if that is the failure.
	lost string
}

// make has m call work, and records what that raises.
func (v *visit) make(t *object.Thread, m member, work func(*object.Thread) error) error {
	if m.isMain() {
		return t.Errorf(InterpreterError, "%v", crossinterp.ErrRunning)
	}
	err := m.Run(t, func(there *object.Thread) {
		if err := work(there); err != nil {
			v.failure = takeSnapshot(there, there.Exception(err))
		}
	})
	if err == nil && v.lost != "" {
		return crossinterp.NotShareable(t, v.failure.raise(t, object.ExceptionType), "%s not shareable", v.lost)
	}
	return raise(t, err)
}

// open opens a parcel for the rest of the visit.
func (v *visit) open(there *object.Thread, p *crossinterp.Parcel, name string) (object.Value, error) {
	value, err := p.Open(there)
	if err != nil {
		v.lost = name
	}
	there.Hold(value)
	return value, err
}

// packNamespace packs a dict with str keys, which may be nil, as a tuple of keys and values by turns.
func packNamespace(t *object.Thread, ns *object.Dict, fallback crossinterp.Fallback) (*crossinterp.Parcel, error) {
	var items []object.Value
	if ns != nil {
		for key, value := range ns.All() {
			name, ok := object.AsStr(key)
			if !ok {
				return nil, t.TypeErrorf("keywords must be strings")
			}
			items = append(items, name.Exact(t).Value(), value)
		}
	}
	p, err := crossinterp.Pack(t, t.Pack(items...), fallback)
	if object.Matches(err, crossinterp.NotShareableError) && t.Exception(err).Cause != nil {
		err = t.Exception(err).Cause // the one that names the value, not the tuple
	}
	return p, err
}

// openNamespace adds what packNamespace packed to a dict.
func (v *visit) openNamespace(there *object.Thread, p *crossinterp.Parcel, name string, into *object.Dict) error {
	there.Hold(into.Value())
	tuple, err := v.open(there, p, name)
	if err != nil {
		return err
	}
	for items, _ := tuple.ExactItems(); len(items) > 0; items = items[2:] {
		into.SetStr(there, there.Intern(object.Unchecked[object.Str](items[0])), items[1])
	}
	return nil
}

// inMain binds shared in m's __main__, and calls work with that namespace. It returns what that raised, or nil.
func inMain(t *object.Thread, m member, shared *object.Dict, work func(*object.Thread, *object.Dict) error) (*snapshot, error) {
	bindings, err := packNamespace(t, shared, crossinterp.NoFallback)
	if err != nil {
		return nil, err
	}
	defer bindings.Discard()
	var v visit
	err = v.make(t, m, func(there *object.Thread) error {
		globals, err := crossinterp.MainGlobals(there)
		if err == nil {
			err = v.openNamespace(there, bindings, "namespace", globals)
		}
		if err != nil {
			return err
		}
		return work(there, globals)
	})
	return v.failure, err
}

//py:function set___main___attrs(id, updates, *, restrict=False)
//py:doc Bind shareable values in an interpreter's __main__.
func setMainAttrs(t *object.Thread, m member, updates *object.Dict, restrict bool) error {
	if err := m.permit(t, restrict, "update __main__ for"); err != nil {
		return err
	}
	if updates.Len() == 0 {
		return t.ValueErrorf("arg 2 must be a non-empty dict")
	}
	failure, err := inMain(t, m, updates, func(*object.Thread, *object.Dict) error { return nil })
	if err == nil && failure != nil {
		return failure.raise(t, InterpreterError)
	}
	return err
}

// A call is a function and its arguments, in transit.
type call struct{ fn, args, kwargs *crossinterp.Parcel }

func (c *call) pack(t *object.Thread, fn object.Value, args *object.Tuple, kwargs *object.Dict) (err error) {
	if c.fn, err = crossinterp.Pack(t, fn, crossinterp.FullFallback); err != nil {
		return err
	}
	if c.args, err = crossinterp.Pack(t, t.Pack(args.Items...), crossinterp.FullFallback); err != nil {
		return err
	}
	c.kwargs, err = packNamespace(t, kwargs, crossinterp.FullFallback)
	return err
}

func (c *call) discard() {
	c.fn.Discard()
	c.args.Discard()
	c.kwargs.Discard()
}

func (c *call) perform(there *object.Thread, v *visit) (*crossinterp.Parcel, error) {
	fn, err := v.open(there, c.fn, "func")
	if err != nil {
		return nil, err
	}
	args, err := v.open(there, c.args, "args")
	if err != nil {
		return nil, err
	}
	kwargs := there.NewDict()
	if err := v.openNamespace(there, c.kwargs, "kwargs", kwargs); err != nil {
		return nil, err
	}
	positional, _ := args.ExactItems()
	result, err := there.CallDict(fn, positional, kwargs)
	if err != nil {
		return nil, err
	}
	p, err := crossinterp.Pack(there, result, crossinterp.FullFallback)
	if object.Matches(err, crossinterp.NotShareableError) {
		v.lost = "result"
	}
	return p, err
}

//py:function call(id, callable, args=?, kwargs=?, *, preserve_exc=False, restrict=False)
//py:doc Call an object in an interpreter. Return (result, None), or (None, a description of what it raised).
func callIn(t *object.Thread, m member, fn object.Value, args *object.Tuple, kwargs *object.Dict, _, restrict bool) (object.Value, error) {
	if err := m.permit(t, restrict, "make a call in"); err != nil {
		return object.Null, err
	}
	if !fn.IsCallable() {
		return object.Null, t.TypeErrorf("expected a callable, got %s", fn)
	}
	if args == nil {
		args = object.EmptyTuple
	}
	var c call
	defer c.discard()
	if err := c.pack(t, fn, args, kwargs); err != nil {
		return object.Null, err
	}
	var v visit
	var reply *crossinterp.Parcel
	err := v.make(t, m, func(there *object.Thread) (err error) {
		reply, err = c.perform(there, &v)
		return err
	})
	defer reply.Discard()
	result := object.None
	if err == nil && reply != nil {
		result, err = reply.Open(t)
	}
	if err != nil {
		return object.Null, err
	}
	return t.Pack(result, v.failure.value(t)), nil
}

package thread

import "github.com/subpy/subpy/internal/engine/object"

// local is an object whose __dict__ is another in each thread.
//
//py:type _thread._local subclassable weakref dict
//py:doc ()
//py:doc --
type local struct {
	object.Header
	dicts  map[*threadState]*object.Dict `walk:"more" copy:"more"`
	idle   *object.Dict                  // the instance's between uses, so that no other thread's outlives it
	args   *object.Tuple                 // for __init__, which runs in each thread
	kwargs *object.Dict
}

//py:new _local(*args, **kwargs)
func newLocal(t *object.Thread, cls *object.Type, args []object.Value, kwargs *object.Dict) (*local, error) {
	if cls.Slots.Init == nil && (len(args) > 0 || kwargs != nil) {
		return nil, t.TypeErrorf("Initialization arguments are not supported")
	}
	l := object.New[local](t, cls)
	l.dicts, l.args, l.kwargs = map[*threadState]*object.Dict{}, t.NewTuple(args...), kwargs
	l.idle = t.NewDict()
	t.Charge(object.MapSize(l.dicts))
	l.addDict(t)
	return l, nil
}

func (l *local) addDict(t *object.Thread) {
	dict := t.NewDict()
	if t == t.Interp.Threads[0] {
		l.idle = dict
	}
	before := object.MapSize(l.dicts)
	l.dicts[threadStateKey.OfThread(t)] = dict
	t.Charge(object.MapSize(l.dicts) - before)
}

func (l *local) relinkMore(c *object.Copier) {
	dict := l.dicts[threadStateKey.PeekThread(c.Source())]
	if l.dicts = (map[*threadState]*object.Dict{}); dict != nil {
		l.dicts[threadStateKey.OfThread(c.Thread())] = object.Counterpart(c, dict)
	}
}

// walkMore drops the dicts of threads that have ended. A thread thus needs no list of its locals, which would keep them alive.
func (l *local) walkMore(w *object.Walker) {
	w.Charge(object.MapSize(l.dicts))
	for owner, dict := range l.dicts {
		if owner.ended {
			delete(l.dicts, owner)
		} else {
			w.Value(dict.Value())
		}
	}
}

// enter makes the running thread's dict the instance's.
func (l *local) enter(t *object.Thread) error {
	id := threadStateKey.OfThread(t)
	if l.dicts[id] == nil {
		l.addDict(t)
		if l.Type().Slots.Init != nil {
			init, err := t.LookupSpecial(l.Value(), names.__init__)
			if err == nil {
				_, err = t.CallDict(init, l.args.Items, l.kwargs)
			}
			if err != nil {
				delete(l.dicts, id)
				return err
			}
		}
	}
	t.SetInstanceDict(l.Value(), l.dicts[id])
	return nil
}

//py:slot GetAttr
func (l *local) getAttr(t *object.Thread, name *object.Str) (object.Value, error) {
	if err := l.enter(t); err != nil {
		return object.Null, err
	}
	defer l.leave(t)
	return t.GenericGetAttr(l.Value(), name)
}

// leave lets go of the thread's dict, which must not outlive its thread.
func (l *local) leave(t *object.Thread) { t.SetInstanceDict(l.Value(), l.idle) }

//py:slot SetAttr
func (l *local) setAttr(t *object.Thread, name *object.Str, value object.Value) error {
	if name.Equal(names.__dict__) {
		return t.Errorf(object.AttributeError, "'%s' object attribute '__dict__' is read-only", l.Type().Name)
	}
	if err := l.enter(t); err != nil {
		return err
	}
	defer l.leave(t)
	return t.GenericSetAttr(l.Value(), name, value)
}

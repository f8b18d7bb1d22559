package core

import (
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A message is what a switch passes: arguments, or an error to raise.
type message struct {
	args  object.Args  // for a greenlet that starts
	value object.Value // the same, for one that is resumed
	err   error
}

func (m *message) hold(t *object.Thread) object.Mark {
	mark := t.Hold(m.value)
	t.HoldError(m.err)
	return mark
}

// outcome returns the message for the parent of a greenlet that has finished. GreenletExit is a result like any other.
func outcome(t *object.Thread, result object.Value, err error) message {
	if object.Matches(err, greenletExit) {
		exit := t.Exception(err)
		result, exit.Unseen = exit.Value(), false
	} else if err != nil {
		return message{err: err}
	}
	return message{args: object.Args{Values: []object.Value{result}}, value: result}
}

//py:method greenlet.switch(*args, **kwargs)
//py:doc Suspend the current greenlet and go on in this one, or in its nearest living ancestor.
//py:doc The arguments go to its run, or are returned by the switch at which it is suspended.
func (g *greenlet) switchMethod(t *object.Thread, args object.Args) (object.Value, error) {
	m := message{args: args}
	switch positional := args.Positional(); {
	case len(args.Values) == 1 && len(positional) == 1:
		m.value = positional[0]
	case len(args.Values) == len(positional):
		m.value = t.Pack(positional...)
	case len(positional) == 0:
		m.value = args.KeywordDict(t).Value()
	default:
		m.value = t.Pack(t.Pack(positional...), args.KeywordDict(t).Value())
	}
	return g.send(t, m)
}

//py:method throw(typ=?, val=None, tb=None, /)
//py:doc Switch to this greenlet and raise an exception in it, by default GreenletExit.
func (g *greenlet) throw(t *object.Thread, class, value, traceback object.Value) (object.Value, error) {
	exc, err := exceptionToThrow(t, class.Or(greenletExit.Value()), value, traceback)
	switch {
	case err != nil:
		return object.Null, err
	case g.status == dead:
		return g.send(t, outcome(t, object.Null, exc))
	}
	return g.send(t, message{err: exc})
}

func exceptionToThrow(t *object.Thread, class, value, traceback object.Value) (*object.Exception, error) {
	var args []object.Value
	switch _, isInstance := object.AsException(class); {
	case !traceback.IsNone() && !traceback.Is(vm.TracebackType):
		return nil, t.TypeErrorf("throw() third argument must be a traceback object")
	case !isInstance && !class.IsExceptionClass():
		return nil, t.TypeErrorf("exceptions must be classes, or instances, not %s", class.TypeName())
	case value.IsNone():
	case isInstance:
		return nil, t.TypeErrorf("instance exception may not have a separate value")
	case value.IsA(object.Unchecked[object.Type](class)):
		class = value
	case value.IsA(object.TupleType):
		args = object.Unchecked[object.Tuple](value).Items
	default:
		args = []object.Value{value}
	}
	exc, err := t.Instantiate(class, args...)
	if err != nil {
		exc = t.Exception(err) // the failure is thrown in its place
	} else if !traceback.IsNone() {
		exc.Traceback = traceback
	}
	exc.Unseen = false
	return exc, nil
}

// send switches to g, or to its nearest living ancestor.
func (g *greenlet) send(t *object.Thread, m message) (object.Value, error) {
	tr := treeOf(t)
	mark := m.hold(t)
	tr.killDropped(t)
	target, err := tr.recipient(t, g, m)
	if t.Release(mark); err != nil {
		return object.Null, err
	}
	collector.BeforeSettingAside(t)
	return tr.switchTo(t, target, m)
}

// recipient returns the greenlet that gets a message for g, which it starts if need be. If it fails, it returns the one that it failed on.
func (tr *tree) recipient(t *object.Thread, g *greenlet, m message) (*greenlet, error) {
	defer t.Release(t.Hold())
	run := object.Null
	for {
		switch err := tr.admit(t, g); {
		case err != nil:
			return g, err
		case g.status == active:
			return g, nil
		case g.status == dead:
			g, run = g.parent, object.Null
		case !run.IsNull():
			return g, tr.start(t, g, run, m.args)
		default: // the look-up may run any code, so all is checked again
			t.Hold(g.Value())
			if run, err = t.GetAttr(g.Value(), names.run); err != nil {
				return g, err
			}
			t.Hold(run)
		}
	}
}

// admit fails unless the current greenlet may switch to g.
func (tr *tree) admit(t *object.Thread, g *greenlet) error {
	switch home := g.home(); {
	case home.hasEnded:
		return t.Errorf(switchError, "cannot switch to a different thread (which happens to have exited)")
	case home != tr:
		return t.Errorf(switchError, "Cannot switch to a different thread\n\tCurrent:  %s\n\tExpected: %s", tr.main.Value(), home.main.Value())
	case tr.isPinned(t) && g != tr.current:
		return t.Errorf(switchError, "cannot switch out of a greenlet while it serves a call from Go")
	}
	return nil
}

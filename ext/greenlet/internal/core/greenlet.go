package core

import (
	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/modules/contextvars"
)

//py:type greenlet.greenlet subclassable dict weakref attrs=addExceptions slots=fillSlots
//py:doc A coroutine with a stack of its own. The first switch to it calls run, whose outcome goes to its parent.
type greenlet struct {
	object.Header
	status status
	run    object.Value // null if it has none, or has started
	parent *greenlet    // nil only for a main greenlet
	tree   *tree        // nil until it starts

	// The thread has these while the greenlet is current.
	context object.Value
	strand  object.Strand `copy:"reset"`
	caller  *ceval.Caller `walk:"shared" copy:"reset"`

	goroutine *goroutine `walk:"opaque" copy:"more"` // nil unless it is active, and for a main greenlet
}

type status uint8

const (
	unstarted status = iota
	active           // current or suspended
	dead
)

func addExceptions(add func(string, object.Value)) {
	add("error", switchError.Value())
	add("GreenletExit", greenletExit.Value())
}

//py:new greenlet(*args, **kwargs)
func newGreenlet(t *object.Thread, cls *object.Type, _ object.Args) (object.Value, error) {
	tr := treeOf(t)
	tr.killDropped(t)
	v, err := object.ObjectType.Slots.New(t, cls, nil, nil) // which refuses an abstract class
	if err == nil {
		object.Unchecked[greenlet](v).parent = tr.current
	}
	return v, err
}

//py:init greenlet(run=?, parent=None)
func (g *greenlet) init(t *object.Thread, run, parent object.Value) error {
	if !run.IsNull() {
		if err := g.setRun(t, run); err != nil {
			return err
		}
	}
	if parent.IsNone() {
		return nil
	}
	return g.setParent(t, parent)
}

func (g *greenlet) relinkMore(c *object.Copier) {
	if g.goroutine != nil {
		c.Refuse("a greenlet that has started and not finished")
	}
}

func (g *greenlet) isMain() bool { return g.parent == nil }

func (g *greenlet) isCurrent() bool { return g.tree != nil && g.tree.current == g }

// home returns the tree in which g runs, or would if it started now.
func (g *greenlet) home() *tree {
	for g.tree == nil {
		g = g.parent
	}
	return g.tree
}

// isWithin reports whether g is other, or descends from it.
func (g *greenlet) isWithin(other *greenlet) bool {
	for g != nil && g != other {
		g = g.parent
	}
	return g != nil
}

//py:slot Bool
func (g *greenlet) isActive() bool { return g.status == active }

//py:getter dead
//py:doc Whether it has finished, or its thread has.
func (g *greenlet) isDead() bool { return g.status == dead }

const mainHasNoRun = "Main greenlets do not have a run attribute."

//py:getter run
//py:doc What the greenlet calls as it starts. After that it has no such attribute.
func (g *greenlet) getRun(t *object.Thread) (object.Value, error) {
	switch {
	case g.isMain():
		return object.Null, t.Errorf(object.AttributeError, mainHasNoRun)
	case g.run.IsNull():
		return object.Null, t.Errorf(object.AttributeError, "run")
	}
	return g.run, nil
}

//py:setter run
func (g *greenlet) setRun(t *object.Thread, run object.Value) error {
	switch {
	case g.isMain():
		return t.Errorf(object.AttributeError, mainHasNoRun)
	case g.status != unstarted:
		return t.Errorf(object.AttributeError, "run cannot be set after the start of the greenlet")
	}
	g.run = run
	return nil
}

//py:getter parent
//py:doc The greenlet that goes on when this one finishes, or None for a main greenlet.
func (g *greenlet) getParent() *greenlet { return g.parent }

//py:setter parent
func (g *greenlet) setParent(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return t.Errorf(object.AttributeError, "can't delete attribute")
	}
	switch parent, ok := asGreenlet(v); {
	case g.isMain():
		return t.Errorf(object.AttributeError, "cannot set the parent of a main greenlet")
	case !ok:
		return t.TypeErrorf("GreenletChecker: Expected any type of greenlet, not %s", v.TypeName())
	case parent.isWithin(g):
		return t.ValueErrorf("cyclic parent chain")
	case g.tree != nil && g.tree != parent.home():
		return t.ValueErrorf("parent cannot be on a different thread")
	default:
		g.parent = parent
		return nil
	}
}

//py:getter gr_frame
//py:doc The innermost frame of a suspended greenlet, or else None.
func (g *greenlet) getFrame() *vm.Frame { return vm.InnermostFrame(g.strand.Stack()) }

//py:getter _stack_saved
func (g *greenlet) stackSaved() int { return g.strand.StackSize() }

//py:getter gr_context
//py:doc The contextvars.Context in which it runs, or None if it has not needed one.
func (g *greenlet) getContext(t *object.Thread) (object.Value, error) {
	switch {
	case !g.isCurrent():
		return g.context.Or(object.None), nil
	case !g.tree.belongsTo(t):
		return object.Null, t.ValueErrorf("cannot get context of a greenlet that is running in a different thread")
	}
	return contextvars.Current(t).Or(object.None), nil
}

//py:setter gr_context
func (g *greenlet) setContext(t *object.Thread, context object.Value) error {
	switch {
	case context.IsNull():
		return t.Errorf(object.AttributeError, "can't delete context attribute")
	case !context.IsNone() && !contextvars.IsContext(context):
		return t.TypeErrorf("greenlet context must be a contextvars.Context or None")
	case !g.isCurrent():
		g.context = context
	case !g.tree.belongsTo(t):
		return t.ValueErrorf("cannot set context of a greenlet that is running in a different thread")
	default:
		contextvars.SetCurrent(t, context)
	}
	return nil
}

//py:method __getstate__()
func (g *greenlet) getState(t *object.Thread) error {
	return t.TypeErrorf("cannot serialize '%s' object", g.Type().Name)
}

//py:slot Repr
func (g *greenlet) repr(t *object.Thread) (string, error) {
	const format = "<%s object at %#x (otid=%#x) %s>"
	var owner int64
	if g.tree != nil && !g.tree.hasEnded {
		owner = t.Address(g.tree.Value())
	}
	return t.Sprintf(format, g.Type().Name, t.Address(g.Value()), owner, g.describeStatus(t))
}

func (g *greenlet) describeStatus(t *object.Thread) string {
	description := "suspended active started"
	switch {
	case g.status == unstarted:
		return "pending"
	case g.tree.hasEnded:
		return "(thread exited) dead"
	case g.status == dead:
		return "dead"
	case g.isCurrent() && g.tree.belongsTo(t):
		description = "current active started"
	}
	if g.isMain() {
		description += " main"
	}
	return description
}

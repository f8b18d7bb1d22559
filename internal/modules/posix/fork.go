package posix

// There is no fork, but making a template and copying it are the same to a script: its hooks run for both.

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:state
type forkState struct {
	before, inParent, inChild []object.Value
	environ                   *object.Dict // behind os.environ
}

var forkStateKey = object.NewStateKey[forkState]()

//py:function register_at_fork(*, before=?, after_in_child=?, after_in_parent=?)
//py:doc Register functions to call around the making of a template, and in each of its copies.
func registerAtFork(t *object.Thread, before, inChild, inParent object.Value) error {
	if before.IsNull() && inChild.IsNull() && inParent.IsNull() {
		return t.TypeErrorf("At least one argument is required.")
	}
	hooks := [...]object.Value{before, inChild, inParent}
	for i, hook := range hooks {
		if !hook.IsNull() && !hook.IsCallable() {
			return t.TypeErrorf("'%s' must be callable, not %s", [...]string{"before", "after_in_child", "after_in_parent"}[i], hook.TypeName())
		}
	}
	s := forkStateKey.Get(t)
	for i, list := range [...]*[]object.Value{&s.before, &s.inChild, &s.inParent} {
		if hooks[i].IsNull() {
			continue
		}
		grown, err := object.Grow(t, *list, 1)
		if err != nil {
			return err
		}
		*list = append(grown, hooks[i])
	}
	return nil
}

func runHooks(t *object.Thread, hooks []object.Value) {
	for _, hook := range hooks {
		if _, err := t.Call(hook); err != nil && t.Sched.Err() == nil {
			t.Unraisable(err, "Exception ignored in atfork callback", hook)
		}
	}
}

// BeforeFork runs the hooks for an interpreter that is about to be frozen, newest first.
func BeforeFork(t *object.Thread) {
	hooks := slices.Clone(forkStateKey.Get(t).before)
	slices.Reverse(hooks)
	runHooks(t, hooks)
}

// AfterFork runs the hooks for an interpreter that has been frozen.
func AfterFork(t *object.Thread) { runHooks(t, forkStateKey.Get(t).inParent) }

// AfterForkInChild gives a copy's os.environ its own variables, and runs the hooks.
func AfterForkInChild(t *object.Thread) error {
	s := forkStateKey.Get(t)
	if s.environ != nil {
		if err := fillEnviron(t, s.environ); err != nil {
			return err
		}
	}
	runHooks(t, s.inChild)
	return nil
}

// A template keeps none of its variables, which may be secrets.
func (s *forkState) relinkMore(c *object.Copier) {
	if s.environ != nil && c.IsFreezing() {
		c.Afterwards(s.environ.Clear)
	}
}

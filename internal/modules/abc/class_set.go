package abc

import (
	"maps"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// classSet is a set of classes, in the order of their arrival, that does not keep them alive.
type classSet struct {
	refs  []*object.WeakRef                `copy:"more"`
	index map[*object.Type]*object.WeakRef `walk:"more" copy:"more"`
}

// walkMore lets Go free the classes that have ended, which the keys of index would keep.
func (s *classSet) walkMore(w *object.Walker) {
	if !w.IsSearch() {
		s.dropDead()
	}
	w.Charge(object.MapSize(s.index))
}

func (s *classSet) relinkMore(c *object.Copier) {
	refs := s.refs
	s.refs, s.index = make([]*object.WeakRef, 0, len(refs)), object.EmptyLike(c, s.index)
	for _, ref := range refs {
		if class := c.Weak(ref.Target()); !class.IsNull() {
			s.refs = append(s.refs, object.Counterpart(c, ref))
			s.index[object.Unchecked[object.Type](class)] = s.refs[len(s.refs)-1]
		}
	}
}

func isDead(ref *object.WeakRef) bool { return ref.Target().IsNull() }

func (s *classSet) has(v object.Value) bool {
	class, ok := object.AsType(v)
	return ok && s.index[class] != nil
}

func (s *classSet) add(t *object.Thread, class *object.Type) error {
	if s.index[class] != nil {
		return nil
	}
	ref, err := t.NewWeakRef(class.Value(), object.Null)
	if err != nil {
		return err
	}
	if s.index == nil {
		s.index = map[*object.Type]*object.WeakRef{}
	}
	if len(s.refs) == cap(s.refs) {
		s.dropDead()
	}
	s.refs, s.index[class] = append(s.refs, ref), ref
	return nil
}

// dropDead leaves room for as many members again, so that its cost is spread over as many additions.
func (s *classSet) dropDead() {
	maps.DeleteFunc(s.index, func(_ *object.Type, ref *object.WeakRef) bool { return isDead(ref) })
	s.refs = slices.Grow(slices.DeleteFunc(s.refs, isDead), len(s.index))
}

func (s *classSet) classes() (alive []object.Value) {
	for _, ref := range s.refs {
		if !isDead(ref) {
			alive = append(alive, ref.Target())
		}
	}
	return alive
}

// references returns a Python set with a weak reference to each class.
func (s *classSet) references(t *object.Thread) (object.Value, error) {
	refs := t.NewList(nil)
	for _, ref := range s.refs {
		if !isDead(ref) {
			refs.Append(t, ref.Value())
		}
	}
	return t.Call(object.SetType.Value(), refs.Value())
}

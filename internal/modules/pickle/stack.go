package pickle

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// A stack holds an unpickler's operands. Those below the latest mark are out of reach.
type stack struct {
	items []object.Value
	floor int   // the latest mark, or 0
	marks []int // the floor from before each mark
}

// emptied returns the stack's memory for reuse, if there is so little that clearing it all is quick.
func (s *stack) emptied() stack {
	const few = 256
	if cap(s.items) > few || cap(s.marks) > few {
		return stack{}
	}
	return stack{items: emptied(s.items[:cap(s.items)]), marks: s.marks[:0]}
}

func (s *stack) push(t *object.Thread, v object.Value) error {
	if s.items = append(s.items, v); len(s.items) < cap(s.items) {
		return nil
	}
	return s.grow(t)
}

func (s *stack) grow(t *object.Thread) error {
	if err := t.Reserve(object.SliceSize(s.items)); err != nil {
		return err
	}
	s.items = slices.Grow(s.items, max(len(s.items), 15))
	return nil
}

// require fails unless count items are within reach.
func (s *stack) require(t *object.Thread, count int) error {
	if len(s.items)-count >= s.floor {
		return nil
	}
	return s.underflow(t)
}

func (s *stack) underflow(t *object.Thread) error {
	if len(s.marks) > 0 {
		return t.Errorf(unpicklingError, "unexpected MARK found")
	}
	return t.Errorf(unpicklingError, "unpickling stack underflow")
}

func (s *stack) popTuple(t *object.Thread, count int) (object.Value, error) {
	if err := s.require(t, count); err != nil {
		return object.Null, err
	}
	base := len(s.items) - count
	tuple := t.Pack(s.items[base:]...)
	s.items = s.items[:base]
	return tuple, nil
}

func (s *stack) top(t *object.Thread) (object.Value, error) {
	if err := s.require(t, 1); err != nil {
		return object.Null, err
	}
	return s.items[len(s.items)-1], nil
}

// pop drops an item or a mark, whichever is on top.
func (s *stack) pop(t *object.Thread) error {
	if len(s.marks) > 0 && s.floor == len(s.items) {
		_, err := s.unmark(t)
		return err
	}
	if err := s.require(t, 1); err != nil {
		return err
	}
	s.items = s.items[:len(s.items)-1]
	return nil
}

func (s *stack) mark(t *object.Thread) {
	if len(s.marks) == cap(s.marks) {
		t.Charge(object.SliceSize(s.marks))
	}
	s.marks, s.floor = append(s.marks, s.floor), len(s.items)
}

// unmark drops the latest mark, and returns how many items are above it.
func (s *stack) unmark(t *object.Thread) (int, error) {
	last := len(s.marks) - 1
	if last < 0 {
		return 0, t.Errorf(unpicklingError, "could not find MARK")
	}
	count := len(s.items) - s.floor
	s.marks, s.floor = s.marks[:last], s.marks[last]
	return count, nil
}

package pickle

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// A stack holds an unpickler's operands. Those below the latest mark are out of reach.
type stack struct {
	items []object.Value
	marks []int
}

func (s *stack) push(t *object.Thread, v object.Value) error {
	if len(s.items) == cap(s.items) {
		if err := t.Reserve(object.SliceSize(s.items)); err != nil {
			return err
		}
		s.items = slices.Grow(s.items, len(s.items))
	}
	s.items = append(s.items, v)
	return nil
}

// require fails unless count items are within reach.
func (s *stack) require(t *object.Thread, count int) error {
	switch marks := len(s.marks); {
	case marks > 0 && len(s.items)-count < s.marks[marks-1]:
		return t.Errorf(unpicklingError, "unexpected MARK found")
	case len(s.items) < count:
		return t.Errorf(unpicklingError, "unpickling stack underflow")
	}
	return nil
}

func (s *stack) top(t *object.Thread) (object.Value, error) {
	if err := s.require(t, 1); err != nil {
		return object.Null, err
	}
	return s.items[len(s.items)-1], nil
}

// pop drops an item or a mark, whichever is on top.
func (s *stack) pop(t *object.Thread) error {
	if last := len(s.marks) - 1; last >= 0 && s.marks[last] == len(s.items) {
		s.marks = s.marks[:last]
		return nil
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
	s.marks = append(s.marks, len(s.items))
}

// unmark drops the latest mark, and returns how many items are above it.
func (s *stack) unmark(t *object.Thread) (int, error) {
	last := len(s.marks) - 1
	if last < 0 {
		return 0, t.Errorf(unpicklingError, "could not find MARK")
	}
	count := len(s.items) - s.marks[last]
	s.marks = s.marks[:last]
	return count, nil
}

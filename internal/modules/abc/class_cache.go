package abc

import (
	"maps"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// A classCache is a set of classes that refers to none of the interpreter's own. So it keeps none alive,
// and the copies of a template share it without copying any.
type classCache struct {
	// bySerial has nil for a class that is not built in.
	bySerial   map[uint64]*object.Type `walk:"more" copy:"more"`
	isBorrowed bool                    // from a template
}

// maxCached bounds what classes that have ended leave behind.
const maxCached = 1 << 12

func (s *classCache) walkMore(w *object.Walker) {
	if !s.isBorrowed {
		w.Charge(object.MapSize(s.bySerial))
	}
}

func (s *classCache) relinkMore(c *object.Copier) {
	if c.IsFreezing() && !s.isBorrowed {
		s.bySerial, s.isBorrowed = maps.Clone(s.bySerial), true
	}
}

func (s *classCache) has(v object.Value) bool {
	class, ok := object.AsType(v)
	if ok {
		_, ok = s.bySerial[class.Serial()]
	}
	return ok
}

func (s *classCache) add(t *object.Thread, class *object.Type) {
	before := object.MapSize(s.bySerial)
	switch {
	case s.bySerial == nil || len(s.bySerial) >= maxCached:
		s.bySerial, before = map[uint64]*object.Type{}, 0
	case s.isBorrowed:
		s.bySerial, before = maps.Clone(s.bySerial), 0
	}
	if s.isBorrowed, s.bySerial[class.Serial()] = false, nil; class.IsShared() {
		s.bySerial[class.Serial()] = class
	}
	t.Charge(object.MapSize(s.bySerial) - before)
}

// references returns a Python set with a weak reference to each class.
func (s *classCache) references(t *object.Thread) (object.Value, error) {
	var members classSet
	add := func(class *object.Type) error {
		if class == nil || !s.has(class.Value()) {
			return nil
		}
		return members.add(t, class)
	}
	for _, class := range append(t.Interp.Classes(), slices.Collect(maps.Values(s.bySerial))...) {
		if err := add(class); err != nil {
			return object.Null, err
		}
	}
	return members.references(t)
}

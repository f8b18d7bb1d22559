package gc

import (
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
)

const (
	defaultThreshold = 2000
	// typicalSize turns counts of objects into bytes, which is how allocation is measured.
	typicalSize = 64
)

// paceFor returns when walks are due under a first threshold. A walk costs as much as the heap is large, so
// only a threshold far below the default is taken literally. One of 700 walks once the heap could have doubled.
func paceFor(threshold int) limits.Pace {
	pace, ratio := limits.DefaultPace(), float64(threshold)/defaultThreshold
	switch {
	case threshold <= 0:
		return pace
	case ratio < 1:
		return limits.Pace{Bytes: int64(threshold) * typicalSize, PerLiveByte: pace.PerLiveByte * ratio * ratio}
	}
	return limits.Pace{Bytes: int64(float64(pace.Bytes) * ratio), PerLiveByte: pace.PerLiveByte * ratio}
}

// dueGeneration returns the oldest generation whose count is past its threshold.
func (s *state) dueGeneration() int {
	generation := generations - 1
	for generation > 0 && s.counts[generation] <= s.thresholds[generation] {
		generation--
	}
	return generation
}

func (s *state) countCollection() {
	clear(s.counts[:s.generation+1])
	if older := s.generation + 1; older < generations {
		s.counts[older]++
	}
}

//py:function enable()
func enable(t *object.Thread) { stateKey.Get(t).setDisabled(t, false) }

//py:function disable()
func disable(t *object.Thread) { stateKey.Get(t).setDisabled(t, true) }

// setDisabled stops automatic collection if asked to, or if the first threshold is zero.
func (s *state) setDisabled(t *object.Thread, disabled bool) {
	s.disabled = disabled
	collector.Of(t).Disabled = disabled || s.thresholds[0] == 0
}

//py:function isenabled()
func isEnabled(t *object.Thread) bool { return !stateKey.Get(t).disabled }

//py:function get_threshold()
func getThreshold(t *object.Thread) object.Value {
	n := stateKey.Get(t).thresholds
	return t.Pack(object.Int(n[0]), object.Int(n[1]), object.Int(n[2]))
}

//py:function set_threshold(threshold0, threshold1=?, threshold2=?, /)
func setThreshold(t *object.Thread, first, second, third object.Value) error {
	s := stateKey.Get(t)
	thresholds := s.thresholds
	for i, v := range []object.Value{first, second, third} {
		n, err := t.ToInt32(v.Or(object.Int(thresholds[i])))
		if err != nil {
			return err
		}
		thresholds[i] = int(n)
	}
	s.thresholds = thresholds
	t.Interp.Heap.SetPace(paceFor(thresholds[0]))
	s.setDisabled(t, s.disabled)
	return nil
}

//py:function get_count()
func getCount(t *object.Thread) object.Value {
	counts := stateKey.Get(t).counts
	return t.Pack(object.Int(t.Interp.Heap.Spent()/typicalSize), object.Int(counts[1]), object.Int(counts[2]))
}

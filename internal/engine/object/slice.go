package object

// Slice is a slice object. An omitted bound is None.
//
//py:type slice
//py:doc The start, stop and step that select part of a sequence.
type Slice struct {
	Header
	Start Value `py:"start"`
	Stop  Value `py:"stop"`
	Step  Value `py:"step"`
}

// NewSlice returns a slice object.
func (t *Thread) NewSlice(start, stop, step Value) *Slice {
	return &Slice{t.Header(SliceType), start, stop, step}
}

// Span is a slice applied to a length: the Count indexes from Start, Step apart.
type Span struct{ Start, Stop, Step, Count int }

// Bounds is a slice converted to numbers, but not yet applied to a length. The two steps are
// apart because conversion runs Python code, which may resize the sequence.
type Bounds struct{ start, stop, step int }

const unbounded = 1<<63 - 1

// Bounds converts the slice's members.
func (s *Slice) Bounds(t *Thread) (Bounds, error) {
	step, err := t.SliceIndex(s.Step, 1)
	if err != nil {
		return Bounds{}, err
	}
	if step == 0 {
		return Bounds{}, t.ValueErrorf("slice step cannot be zero")
	}
	b := Bounds{0, unbounded, max(step, -unbounded)}
	if step < 0 {
		b.start, b.stop = unbounded, -unbounded-1
	}
	if b.start, err = t.SliceIndex(s.Start, b.start); err == nil {
		b.stop, err = t.SliceIndex(s.Stop, b.stop)
	}
	return b, err
}

// SliceIndex converts one bound of a slice, clamping it to the range of int. None or null gives fallback.
func (t *Thread) SliceIndex(v Value, fallback int) (int, error) {
	switch {
	case v.IsSmallInt():
		return int(v.SmallInt()), nil
	case v.IsAbsent():
		return fallback, nil
	case !v.HasIndex():
		return 0, t.TypeErrorf("slice indices must be integers or None or have an __index__ method")
	}
	return t.ToSize(v, nil)
}

// Span applies the bounds to a length.
func (b Bounds) Span(length int) Span {
	lowest, highest := 0, length
	if b.step < 0 {
		lowest, highest = -1, length-1
	}
	clamp := func(i int) int {
		if i < 0 {
			return max(i+length, lowest)
		}
		return min(i, highest)
	}
	s := Span{Start: clamp(b.start), Stop: clamp(b.stop), Step: b.step}
	switch {
	case s.Step == 1:
		s.Count = max(s.Stop-s.Start, 0)
	case s.Step == -1:
		s.Count = max(s.Start-s.Stop, 0)
	case s.Step > 0 && s.Start < s.Stop:
		s.Count = (s.Stop-s.Start-1)/s.Step + 1
	case s.Step < 0 && s.Stop < s.Start:
		s.Count = (s.Start-s.Stop-1)/-s.Step + 1
	}
	return s
}

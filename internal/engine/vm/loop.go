package vm

// The iterator of a for loop is seen by nothing else, so the commonest ones are not objects. A list, tuple
// or str is its own cursor, with a position in the spare word of its Value, and a short range is a counter.

import (
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

func isOwnCursor(v object.Value) bool {
	return v.Is(object.ListType) || v.Is(object.TupleType) || v.Is(object.StrType)
}

// A counter is kept as an int. From the top, it has 32 bits of next item, 8 of step and 24 of remaining items.
type counter int64

const maxCount = 1<<24 - 1

func (c counter) item() int64      { return int64(c >> 32) }
func (c counter) remaining() int   { return int(c & maxCount) }
func (c counter) step() int64      { return int64(int8(c >> 24)) }
func (c counter) advance() counter { return c + counter(c.step()<<32-1) }

// newCounter returns the counter for the arguments of range, if they fit one.
func newCounter(args []object.Value) (counter, bool) {
	if len(args) < 1 || len(args) > 3 {
		return 0, false
	}
	for _, arg := range args {
		if !arg.IsSmallInt() || !isHalfWord(arg.SmallInt()) {
			return 0, false
		}
	}
	start, count, step := int64(0), args[0].SmallInt(), int64(1)
	if len(args) > 1 {
		start, count = count, args[1].SmallInt()-count
	}
	if len(args) > 2 {
		switch step = args[2].SmallInt(); {
		case step == 0 || step != int64(int8(step)):
			return 0, false
		case step > 0:
			count = (count + step - 1) / step
		default:
			count = (count + step + 1) / step
		}
	}
	return counter(start<<32 | step&0xFF<<24 | max(count, 0)), count <= maxCount
}

// cursorToIterator returns an iterator over what a cursor or a counter has left, and any other v as it is.
func cursorToIterator(t *object.Thread, v object.Value) object.Value {
	switch c := counter(v.SmallInt()); {
	case v.IsSmallInt():
		return (&object.RangeIterator{Header: t.Header(object.RangeIteratorType), Next: c.item(), Step: c.step(), Remaining: int64(c.remaining())}).Value()
	case v.Is(object.ListType):
		return (&object.ListIterator{Header: t.Header(object.ListIteratorType), List: object.Unchecked[object.List](v), Index: v.Cursor()}).Value()
	case v.Is(object.TupleType):
		v = t.Pack(object.Unchecked[object.Tuple](v).Items[v.Cursor():]...)
	case v.Is(object.StrType):
		v = t.Text(object.Unchecked[object.Str](v).Text()[v.Cursor():])
	default:
		return v
	}
	iterator, _ := t.Iter(v) // it cannot fail for a tuple or a str
	return iterator
}

// loopsOverResult reports whether the result of the instruction pc goes nowhere but into a for loop.
func loopsOverResult(pc *lower.Instr) bool {
	use := next(pc)
	return use.Op == lower.GetIter && use.X != 0 && use.A == pc.A && use.B == pc.A
}

// startCounting runs a call of range for which loopsOverResult holds, and if it can the GetIter too.
func (s *stack) startCounting(t *object.Thread, f *Frame, pc *lower.Instr, args []object.Value) (*Frame, error) {
	if c, ok := newCounter(args); ok {
		*f.base().at(pc.A) = object.Int(c)
		f.setPC(next(next(pc)))
		return f, nil
	}
	r, err := t.CallVector(object.RangeType.Value(), args, nil)
	if err == nil {
		f.produce(r)
	}
	return f, err
}

// produce gives the instruction in hand its result, and goes on to the next.
func (f *Frame) produce(result object.Value) {
	pc := f.pc()
	*f.base().at(pc.A) = result
	f.setPC(next(pc))
}

// jump takes the jump of the instruction in hand.
func (f *Frame) jump() { f.setPC(advance(f.pc(), f.pc().C)) }

// These bound the room that a comprehension starts with, since its loop may end early, and its keys may repeat.
const maxPresizedList, maxPresizedDict = 1024, 32

// containerFor returns an empty list or dict, with room for the items of a loop's iterator if their number is known.
func containerFor(t *object.Thread, iterator object.Value, isDict bool) object.Value {
	items, _ := iterator.ExactItems()
	count := len(items)
	if iterator.IsSmallInt() {
		count = counter(iterator.SmallInt()).remaining()
	} else if entries, ok := object.AsDictIterator(iterator); ok {
		count = entries.Remaining()
	} else if pairs, ok := object.AsDictItemIterator(iterator); ok {
		count = pairs.Remaining()
	}
	if isDict {
		return t.NewDictSized(min(count, maxPresizedDict)).Value()
	}
	list := t.MakeList(min(count, maxPresizedList))
	list.Items = list.Items[:0]
	return list.Value()
}

// step runs a ForIter, and returns the frame to go on with, which may be a generator's.
func (s *stack) step(t *object.Thread, f *Frame, pc *lower.Instr) (*Frame, error) {
	iterator := f.base().at(pc.B)
	var item object.Value
	var err error
	switch typ := iterator.Type(); {
	case typ == GeneratorType:
		if resumed := s.resumeInline(t, object.Unchecked[resumable](*iterator), object.None); resumed != nil {
			return resumed, nil
		}
		item, err = nextItem(t, *iterator)
	case typ == object.StrType && pc.X != 0:
		item = nextChar(t, iterator)
	case pc.N != 0 && typ.Slots.NextParts != nil && typ.IsShared():
		switch step, err := nextParts(t, *iterator, f.base().window(pc.A, int(pc.N))); {
		case err != nil:
			return nil, err
		case step == object.Exhausted:
			f.finishLoop(t, iterator)
			return f, nil
		case step == object.Stepped:
			f.setPC(next(next(pc)))
			return f, nil
		}
		fallthrough
	default:
		item, err = nextItem(t, *iterator)
	}
	switch {
	case err != nil:
	case item.IsNull():
		f.finishLoop(t, iterator)
	default:
		f.produce(item)
	}
	return f, err
}

// finishLoop leaves the loop whose ForIter has exhausted its iterator, which may be a file or have other generators behind it.
func (f *Frame) finishLoop(t *object.Thread, iterator *object.Value) {
	if v := *iterator; v.IsPrivate() || f.state&relays != 0 && v.Type().Has(object.FlagRelay) {
		*iterator = object.None
		f.drop(t, v)
	}
	f.jump()
}

func nextChar(t *object.Thread, cursor *object.Value) object.Value {
	rest := object.Unchecked[object.Str](*cursor).Text()[cursor.Cursor():]
	if rest == "" {
		return object.Null
	}
	r, size := wtf8.DecodeRune(rest)
	cursor.SetCursor(cursor.Cursor() + size)
	return t.Char(r).Value()
}

// nextItem is Thread.Next for a for loop, which checks the eval breaker itself.
func nextItem(t *object.Thread, iterator object.Value) (object.Value, error) {
	if iterator.Is(GeneratorType) {
		item, returned, err := object.Unchecked[resumable](iterator).resume(t, object.None, nil)
		if returned {
			item = object.Null
		}
		return item, err
	}
	next := iterator.Type().Slots.Next
	if next == nil {
		return t.Next(iterator)
	}
	item, err := next(t, iterator)
	if err != nil && object.Matches(err, object.StopIteration) {
		return object.Null, nil
	}
	return item, err
}

// nextParts is nextItem and then Unpack, for a built-in iterator with that slot.
func nextParts(t *object.Thread, iterator object.Value, targets []object.Value) (object.Step, error) {
	step, err := iterator.Type().Slots.NextParts(t, iterator, targets)
	if step == object.Stepped {
		for i, j := 0, len(targets)-1; i < j; i, j = i+1, j-1 {
			targets[i], targets[j] = targets[j], targets[i]
		}
	} else if err != nil && object.Matches(err, object.StopIteration) {
		err = nil
	}
	return step, err
}

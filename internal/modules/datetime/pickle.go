package datetime

import (
	"github.com/subpy/subpy/internal/engine/object"
)

// A pickle holds a date in four bytes and a time of day in six, big end first. From protocol 4, the
// fold is the top bit of a time's hour or a datetime's month.
const (
	dateSize, clockSize = 4, 6
	monthIndex          = 2
	foldShift           = 7
	foldMask            = 1<<foldShift - 1
)

func (c civil) packed() []byte { return []byte{byte(c.year >> 8), byte(c.year), c.month, c.day} }

func unpackCivil(b string) civil {
	return civil{uint16(b[0])<<8 | uint16(b[1]), b[monthIndex] & foldMask, b[3]}
}

// reduce returns a __reduce__ value whose state is b followed by c.
func (c *clock) reduce(t *object.Thread, cls *object.Type, b []byte, foldIndex, protocol int) object.Value {
	b = append(b, c.hour, c.minute, c.second, byte(c.microsecond>>16), byte(c.microsecond>>8), byte(c.microsecond))
	if protocol > 3 {
		b[foldIndex] |= c.fold << foldShift
	}
	if c.zone.IsNull() {
		return t.Pack(cls.Value(), t.Pack(t.AdoptBytes(b).Value()))
	}
	return t.Pack(cls.Value(), t.Pack(t.AdoptBytes(b).Value(), c.zone))
}

func unpackClock(t *object.Thread, b string, folded byte, zone object.Value) (clock, error) {
	zone, err := checkZone(t, zone)
	if err != nil {
		return clock{}, t.TypeErrorf("bad tzinfo state arg")
	}
	return clock{b[0] & foldMask, b[1], b[2], folded >> foldShift, int32(b[3])<<16 | int32(b[4])<<8 | int32(b[5]), zone}, nil
}

// pickledState returns size bytes, or "" if v is no such state. Python 2's pickles give it as Latin-1 text.
func pickledState(t *object.Thread, v object.Value, size int, kind string) (string, error) {
	if s, ok := object.AsStr(v); ok && s.Len() == size {
		var err error
		if v, err = t.Encode(s, "latin-1", "strict"); err != nil {
			return "", t.ValueErrorf("Failed to encode latin1 string when unpickling a %s object. pickle.load(data, encoding='latin1') is assumed.", kind)
		}
	}
	if b, ok := object.AsBytes(v); ok && len(b.Data()) == size {
		return b.Data(), nil
	}
	return "", nil
}

func isMonth(b byte) bool { return 1 <= b && b <= 12 }

// unpickleDate, like the two functions after it, returns null if its argument is not a pickle's.
func unpickleDate(t *object.Thread, cls *object.Type, state object.Value) (object.Value, error) {
	b, err := pickledState(t, state, dateSize, "date")
	if b == "" || !isMonth(b[monthIndex]) {
		return object.Null, err
	}
	return allocateDate(t, cls, unpackCivil(b)), nil
}

func unpickleTime(t *object.Thread, cls *object.Type, state, zone object.Value) (object.Value, error) {
	b, err := pickledState(t, state, clockSize, "time")
	if b == "" || b[0]&foldMask >= 24 {
		return object.Null, err
	}
	at, err := unpackClock(t, b, b[0], zone)
	return allocateTime(t, cls, at), err
}

func unpickleDatetime(t *object.Thread, cls *object.Type, state, zone object.Value) (object.Value, error) {
	b, err := pickledState(t, state, dateSize+clockSize, "datetime")
	if b == "" || !isMonth(b[monthIndex]&foldMask) {
		return object.Null, err
	}
	at, err := unpackClock(t, b[dateSize:], b[monthIndex], zone)
	return allocateDatetime(t, cls, unpackCivil(b), at), err
}

//py:method __reduce__()
func (d *delta) reduce(t *object.Thread) object.Value {
	return t.Pack(d.Type().Value(), t.Pack(object.Int(d.days()), object.Int(d.secondsOfDay()), object.Int(d.micros)))
}

//py:method __reduce__()
func (d *date) reduce(t *object.Thread) object.Value {
	return t.Pack(d.Type().Value(), t.Pack(t.AdoptBytes(d.packed()).Value()))
}

//py:method __reduce__()
func (d *timeOfDay) reduce(t *object.Thread) object.Value { return d.reduceEx(t, 2) }

//py:method __reduce_ex__(protocol, /)
func (d *timeOfDay) reduceEx(t *object.Thread, protocol int) object.Value {
	return d.clock.reduce(t, d.Type(), nil, 0, protocol)
}

//py:method __reduce__()
func (d *datetime) reduce(t *object.Thread) object.Value { return d.reduceEx(t, 2) }

//py:method __reduce_ex__(protocol, /)
func (d *datetime) reduceEx(t *object.Thread, protocol int) object.Value {
	return d.clock.reduce(t, d.Type(), d.packed(), monthIndex, protocol)
}

//py:method IsoCalendarDate.__reduce__()
func reduceWeekDate(t *object.Thread, w *object.Tuple) object.Value {
	return t.Pack(object.TupleType.Value(), t.Pack(t.Pack(w.Items[0], w.Items[1], w.Items[2])))
}

//py:method __reduce__()
func (z *TZInfo) reduce(t *object.Thread) (object.Value, error) {
	args := t.Pack()
	method, err := t.LookupAttr(z.Value(), names.__getinitargs__)
	if !method.IsNull() {
		args, err = t.Call(method)
	}
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(args))
	state, err := t.CallMethod(z.Value(), names.__getstate__)
	if err != nil {
		return object.Null, err
	}
	return t.Pack(z.Type().Value(), args, state), nil
}

//py:method __getinitargs__()
func (z *timezone) initArguments(t *object.Thread) object.Value {
	if z.name.IsNull() {
		return t.Pack(z.offset.Value())
	}
	return t.Pack(z.offset.Value(), z.name)
}

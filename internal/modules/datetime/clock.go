package datetime

import (
	"fmt"

	"github.com/subpy/subpy/internal/engine/object"
)

// A clock is what a time and a datetime have in common.
type clock struct {
	hour, minute, second, fold uint8
	microsecond                int32
	zone                       object.Value // a tzinfo, or null
}

func clockAt(micros int64) clock {
	return clock{hour: uint8(micros / hour), minute: uint8(micros / minute % 60), second: uint8(micros / second % 60), microsecond: int32(micros % second)}
}

func clockOf(v object.Value) *clock {
	if d, ok := asDatetime(v); ok {
		return &d.clock
	}
	return &object.Unchecked[timeOfDay](v).clock
}

func (c *clock) sinceMidnight() int64 {
	return int64(c.hour)*hour + int64(c.minute)*minute + int64(c.second)*second + int64(c.microsecond)
}

// clockFields are an hour, minute, second, microsecond and fold that have not been checked.
type clockFields [5]int32

var clockLimits = [...]struct {
	name string
	last int32
}{{"hour", 23}, {"minute", 59}, {"second", 59}, {"microsecond", second - 1}}

func (f *clockFields) check(t *object.Thread, zone object.Value) (c clock, err error) {
	for i := range clockLimits {
		if limit := &clockLimits[i]; f[i] < 0 || f[i] > limit.last {
			return c, t.ValueErrorf("%s must be in 0..%d, not %d", limit.name, limit.last, f[i])
		}
	}
	if f[4] != 0 && f[4] != 1 {
		return c, t.ValueErrorf("fold must be either 0 or 1, not %d", f[4])
	}
	zone, err = checkZone(t, zone)
	return clock{uint8(f[0]), uint8(f[1]), uint8(f[2]), uint8(f[4]), f[3], zone}, err
}

// changed returns c with the fields that are not null.
func (c clock) changed(t *object.Thread, hour, minute, second, microsecond, zone, fold object.Value) (clock, error) {
	f := clockFields{int32(c.hour), int32(c.minute), int32(c.second), c.microsecond, int32(c.fold)}
	if err := override(t, f[:], hour, minute, second, microsecond, fold); err != nil {
		return c, err
	}
	return f.check(t, zone.Or(c.zone))
}

var foldKeyword = object.SharedTuple(object.SharedStr("fold").Value())

// construct calls a subclass with args and then the fields of c.
func (c clock) construct(t *object.Thread, cls *object.Type, args ...object.Value) (object.Value, error) {
	args = append(args, object.Int(c.hour), object.Int(c.minute), object.Int(c.second), object.Int(c.microsecond), c.zone.Or(object.None))
	if c.fold == 0 {
		return t.Call(cls.Value(), args...)
	}
	return t.CallVector(cls.Value(), append(args, object.Int(c.fold)), foldKeyword)
}

// reprParts returns the positional arguments of a repr, and its two keyword arguments if they are needed.
func (c *clock) reprParts(t *object.Thread) (numbers, zone, fold string, err error) {
	numbers = fmt.Sprintf("%d, %d", c.hour, c.minute)
	if c.microsecond != 0 {
		numbers += fmt.Sprintf(", %d, %d", c.second, c.microsecond)
	} else if c.second != 0 {
		numbers += fmt.Sprintf(", %d", c.second)
	}
	if c.fold != 0 {
		fold = ", fold=1"
	}
	if !c.zone.IsNull() {
		zone, err = t.Sprintf(", tzinfo=%s", c.zone)
	}
	return numbers, zone, fold, err
}

//py:getter time.hour
//py:getter datetime.hour
func getHour(self object.Value) int { return int(clockOf(self).hour) }

//py:getter time.minute
//py:getter datetime.minute
func getMinute(self object.Value) int { return int(clockOf(self).minute) }

//py:getter time.second
//py:getter datetime.second
func getSecond(self object.Value) int { return int(clockOf(self).second) }

//py:getter time.microsecond
//py:getter datetime.microsecond
func getMicrosecond(self object.Value) int32 { return clockOf(self).microsecond }

//py:getter time.fold
//py:getter datetime.fold
func getFold(self object.Value) int { return int(clockOf(self).fold) }

//py:getter time.tzinfo
//py:getter datetime.tzinfo
func getZone(self object.Value) object.Value { return clockOf(self).zone.Or(object.None) }

// zoneOf returns the zone of a date, time or datetime, or null, and the argument for its methods.
func zoneOf(v object.Value) (zone, argument object.Value) {
	if d, ok := asDatetime(v); ok {
		return d.zone, v
	}
	if d, ok := asTimeOfDay(v); ok {
		return d.zone, object.None
	}
	return object.Null, object.None
}

//py:method time.utcoffset()
//py:method datetime.utcoffset()
//py:doc Return how far the zone is ahead of UTC, or None.
func utcOffset(t *object.Thread, self object.Value) (*delta, error) {
	zone, argument := zoneOf(self)
	if isFixed(zone) {
		return object.Unchecked[timezone](zone).offset, nil
	}
	return askOffset(t, zone, names.utcoffset, argument)
}

//py:method time.dst()
//py:method datetime.dst()
//py:doc Return the adjustment for summer time, or None.
func summerOffset(t *object.Thread, self object.Value) (*delta, error) {
	zone, argument := zoneOf(self)
	return askOffset(t, zone, names.dst, argument)
}

//py:method time.tzname()
//py:method datetime.tzname()
//py:doc Return the name of the zone, or None.
func zoneName(t *object.Thread, self object.Value) (object.Value, error) {
	zone, argument := zoneOf(self)
	if zone.IsNull() {
		return object.None, nil
	}
	name, err := t.CallMethod(zone, names.tzname, argument)
	if err == nil && !name.IsNone() && !name.IsA(object.StrType) {
		return object.Null, t.TypeErrorf("tzinfo.tzname() must return None or a string, not '%s'", name.TypeName())
	}
	return name, err
}

// offsetGap returns a's offset less b's, unless only one of them is aware. Within one zone it is zero.
func offsetGap(t *object.Thread, a, b object.Value) (gap int64, isMixed bool, err error) {
	if clockOf(a).zone == clockOf(b).zone {
		return 0, false, nil
	}
	x, err := utcOffset(t, a)
	if err != nil {
		return 0, false, err
	}
	y, err := utcOffset(t, b)
	return x.asOffset() - y.asOffset(), (x == nil) != (y == nil), err
}

func compareMixed(t *object.Thread, op object.CompareOp, kind string) (object.Value, error) {
	if op.IsEquality() {
		return object.Bool(op.Holds(1)), nil
	}
	return object.Null, t.TypeErrorf("can't compare offset-naive and offset-aware %s", kind)
}

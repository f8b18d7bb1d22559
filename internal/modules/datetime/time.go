package datetime

import (
	"cmp"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type datetime.time subclassable attrs=timeAttributes
//py:doc A time of day, with or without a zone.
type timeOfDay struct {
	object.Header
	clock
}

func timeAttributes(add func(string, object.Value)) {
	add("min", (&timeOfDay{object.SharedHeader(timeOfDayType), clock{}}).Value())
	add("max", (&timeOfDay{object.SharedHeader(timeOfDayType), clockAt(day - 1)}).Value())
	add("resolution", sharedDelta(span{0, 1}).Value())
}

func allocateTime(t *object.Thread, cls *object.Type, c clock) object.Value {
	d := object.New[timeOfDay](t, cls)
	d.clock = c
	return d.Value()
}

// makeTime goes through the constructor of a subclass.
func makeTime(t *object.Thread, cls *object.Type, c clock) (object.Value, error) {
	if cls == timeOfDayType {
		return allocateTime(t, cls, c), nil
	}
	return c.construct(t, cls)
}

//py:new time(hour=0, minute=?, second=?, microsecond=?, tzinfo=None, *, fold=0)
func newTime(t *object.Thread, cls *object.Type, hour, minute, second, microsecond, zone, fold object.Value) (object.Value, error) {
	if second.IsNull() {
		if d, err := unpickleTime(t, cls, hour, minute); err != nil || !d.IsNull() {
			return d, err
		}
	}
	c, err := clock{}.changed(t, hour, minute, second, microsecond, zone, fold)
	if err != nil {
		return object.Null, err
	}
	return allocateTime(t, cls, c), nil
}

//py:method replace(hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)
//py:method __replace__(hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)
//py:doc Return a copy with some fields changed.
func (d *timeOfDay) replace(t *object.Thread, hour, minute, second, microsecond, zone, fold object.Value) (object.Value, error) {
	c, err := d.changed(t, hour, minute, second, microsecond, zone, fold)
	if err != nil {
		return object.Null, err
	}
	return makeTime(t, d.Type(), c)
}

//py:slot Compare
func (d *timeOfDay) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	e, ok := asTimeOfDay(other)
	if !ok {
		return object.NotImplemented, nil
	}
	gap, isMixed, err := offsetGap(t, d.Value(), other)
	if err != nil {
		return object.Null, err
	} else if isMixed {
		return compareMixed(t, op, "times")
	}
	return object.Bool(op.Holds(cmp.Compare(d.sinceMidnight()-gap, e.sinceMidnight()))), nil
}

//py:slot Hash
func (d *timeOfDay) hash(t *object.Thread) (int64, error) {
	offset, err := utcOffset(t, d.Value())
	return hashOf(d.sinceMidnight() - offset.asOffset()), err
}

//py:slot Repr
func (d *timeOfDay) repr(t *object.Thread) (object.Value, error) {
	numbers, zone, fold, err := d.reprParts(t)
	return t.Text(d.Value().TypeName() + "(" + numbers + zone + fold + ")"), err
}

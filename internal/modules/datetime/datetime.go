package datetime

import (
	"cmp"
	"fmt"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type datetime.datetime base=dateType subclassable attrs=datetimeAttributes
//py:doc A date and a time of day, with or without a zone.
type datetime struct {
	date
	clock
}

func datetimeAttributes(add func(string, object.Value)) {
	add("min", (&datetime{date{object.SharedHeader(datetimeType), firstDay}, clock{}}).Value())
	add("max", (&datetime{date{object.SharedHeader(datetimeType), lastDay}, clockAt(day - 1)}).Value())
	add("resolution", sharedDelta(span{0, 1}).Value())
}

func allocateDatetime(t *object.Thread, cls *object.Type, on civil, at clock) object.Value {
	d := object.New[datetime](t, cls)
	d.civil, d.clock = on, at
	return d.Value()
}

// makeDatetime goes through the constructor of a subclass.
func makeDatetime(t *object.Thread, cls *object.Type, on civil, at clock) (object.Value, error) {
	if cls == datetimeType {
		return allocateDatetime(t, cls, on, at), nil
	}
	return at.construct(t, cls, object.Int(on.year), object.Int(on.month), object.Int(on.day))
}

// wall is the moment that d would be if its zone were UTC.
func (d *datetime) wall() int64 { return (d.ordinal()-epochOrdinal)*day + d.sinceMidnight() }

// splitMoment raises OverflowError outside the years 1 to 9999.
func splitMoment(t *object.Thread, moment int64) (civil, clock, error) {
	days, micros := floorDivide(moment, day)
	if days += epochOrdinal; days < 1 || days > maxOrdinal {
		return civil{}, clock{}, errDateOverflow(t)
	}
	on, err := civilOf(t, days)
	return on, clockAt(micros), err
}

func datetimeAt(t *object.Thread, cls *object.Type, wall int64, zone object.Value) (object.Value, error) {
	on, at, err := splitMoment(t, wall)
	if err != nil {
		return object.Null, err
	}
	at.zone = zone
	return makeDatetime(t, cls, on, at)
}

//py:new datetime(year, month=?, day=?, hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0)
func newDatetime(t *object.Thread, cls *object.Type, year, month, day, hour, minute, second, microsecond, zone, fold object.Value) (object.Value, error) {
	if day.IsNull() {
		if d, err := unpickleDatetime(t, cls, year, month); err != nil || !d.IsNull() {
			return d, err
		}
	}
	if err := requireDay(t, month, day); err != nil {
		return object.Null, err
	}
	on, err := civil{}.with(t, year, month, day)
	if err != nil {
		return object.Null, err
	}
	at, err := clock{}.changed(t, hour, minute, second, microsecond, zone, fold)
	if err != nil {
		return object.Null, err
	}
	return allocateDatetime(t, cls, on, at), nil
}

//py:classmethod datetime.combine(date, time, tzinfo=?)
//py:doc Join a date and a time of day.
func combine(t *object.Thread, cls *object.Type, on *date, of *timeOfDay, zone object.Value) (_ object.Value, err error) {
	at := of.clock
	if at.zone, err = checkZone(t, zone.Or(at.zone)); err != nil {
		return object.Null, err
	}
	return makeDatetime(t, cls, on.civil, at)
}

//py:method replace(year=?, month=?, day=?, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)
//py:method __replace__(year=?, month=?, day=?, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)
//py:doc Return a copy with some fields changed.
func (d *datetime) replace(t *object.Thread, year, month, day, hour, minute, second, microsecond, zone, fold object.Value) (object.Value, error) {
	on, err := d.with(t, year, month, day)
	if err != nil {
		return object.Null, err
	}
	at, err := d.changed(t, hour, minute, second, microsecond, zone, fold)
	if err != nil {
		return object.Null, err
	}
	return makeDatetime(t, d.Type(), on, at)
}

//py:method date()
//py:doc Return the year, month and day.
func (d *datetime) toDate(t *object.Thread) object.Value { return allocateDate(t, dateType, d.civil) }

//py:method time()
//py:doc Return the time of day, without its zone.
func (d *datetime) toNaiveTime(t *object.Thread) object.Value {
	at := d.clock
	at.zone = object.Null
	return allocateTime(t, timeOfDayType, at)
}

//py:method timetz()
//py:doc Return the time of day, with its zone.
func (d *datetime) toTime(t *object.Thread) object.Value {
	return allocateTime(t, timeOfDayType, d.clock)
}

//py:method timetuple()
//py:doc Return the fields as a time.struct_time.
func (d *datetime) toTimeTuple(t *object.Thread) (object.Value, error) {
	switch summer, err := summerOffset(t, d.Value()); {
	case err != nil:
		return object.Null, err
	case summer == nil:
		return d.timeTuple(t, d.clock, -1)
	case summer.isNonzero():
		return d.timeTuple(t, d.clock, 1)
	}
	return d.timeTuple(t, d.clock, 0)
}

//py:method utctimetuple()
//py:doc Return the moment in UTC, as a time.struct_time.
func (d *datetime) toUTCTimeTuple(t *object.Thread) (object.Value, error) {
	offset, err := utcOffset(t, d.Value())
	if err != nil {
		return object.Null, err
	}
	on, at, err := splitMoment(t, d.wall()-offset.asOffset())
	if err != nil {
		return object.Null, err
	}
	return on.timeTuple(t, at, 0)
}

func (d *datetime) plus(t *object.Thread, by span) (object.Value, error) {
	micros, fits := by.total()
	if !fits {
		return object.Null, errDateOverflow(t)
	}
	return datetimeAt(t, d.Type(), d.wall()+micros, d.zone)
}

//py:slot Add RAdd
func (d *datetime) add(t *object.Thread, other object.Value) (object.Value, error) {
	if by, ok := asDelta(other); ok {
		return d.plus(t, by.span)
	}
	return object.NotImplemented, nil
}

//py:slot datetime.Sub symmetric
func subtractFromDatetime(t *object.Thread, a, b object.Value) (object.Value, error) {
	d, ok := asDatetime(a)
	if !ok {
		return object.NotImplemented, nil
	}
	if by, ok := asDelta(b); ok {
		return d.plus(t, by.negated())
	}
	e, ok := asDatetime(b)
	if !ok {
		return object.NotImplemented, nil
	}
	gap, isMixed, err := offsetGap(t, a, b)
	if err != nil {
		return object.Null, err
	} else if isMixed {
		return object.Null, t.TypeErrorf("can't subtract offset-naive and offset-aware datetimes")
	}
	return deltaOf(t, d.wall()-e.wall()-gap).Value(), nil
}

//py:slot Compare
func (d *datetime) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	e, ok := asDatetime(other)
	if !ok {
		return object.NotImplemented, nil
	}
	if d.zone == e.zone {
		return object.Bool(op.Holds(cmp.Compare(d.key()*day+d.sinceMidnight(), e.key()*day+e.sinceMidnight()))), nil
	}
	gap, isMixed, err := offsetGap(t, d.Value(), other)
	if err != nil {
		return object.Null, err
	} else if isMixed {
		return compareMixed(t, op, "datetimes")
	}
	order := cmp.Compare(d.wall()-gap, e.wall())
	if order == 0 && op.IsEquality() {
		// A repeated or skipped time equals nothing in another zone, since its hash ignores the fold.
		for _, side := range [...]*datetime{d, e} {
			if matters, err := side.foldMatters(t); matters || err != nil {
				return object.Bool(op.Holds(1)), err
			}
		}
	}
	return object.Bool(op.Holds(order)), nil
}

func (d *datetime) offsetInFold(t *object.Thread, fold uint8) (*delta, error) {
	if d.fold == fold || isFixed(d.zone) {
		return utcOffset(t, d.Value())
	}
	at := d.clock
	at.fold = fold
	return utcOffset(t, allocateDatetime(t, d.Type(), d.civil, at))
}

func (d *datetime) foldMatters(t *object.Thread) (bool, error) {
	earlier, err := d.offsetInFold(t, 0)
	if err != nil {
		return false, err
	}
	later, err := d.offsetInFold(t, 1)
	return (earlier == nil) != (later == nil) || earlier.asOffset() != later.asOffset(), err
}

//py:slot Hash
func (d *datetime) hash(t *object.Thread) (int64, error) {
	offset, err := d.offsetInFold(t, 0)
	return hashOf(d.wall() - offset.asOffset()), err
}

//py:slot Repr
func (d *datetime) repr(t *object.Thread) (object.Value, error) {
	numbers, zone, fold, err := d.reprParts(t)
	return t.Text(fmt.Sprintf("%s(%d, %d, %d, %s%s%s)", d.Value().TypeName(), d.year, d.month, d.day, numbers, fold, zone)), err
}

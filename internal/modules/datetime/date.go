package datetime

import (
	"cmp"
	"fmt"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type datetime.date subclassable attrs=dateAttributes
//py:doc A year, month and day.
type date struct {
	object.Header
	civil
}

var firstDay, lastDay = civil{minYear, 1, 1}, civil{maxYear, 12, 31}

func dateAttributes(add func(string, object.Value)) {
	add("min", (&date{object.SharedHeader(dateType), firstDay}).Value())
	add("max", (&date{object.SharedHeader(dateType), lastDay}).Value())
	add("resolution", sharedDelta(span{secondsPerDay, 0}).Value())
}

func allocateDate(t *object.Thread, cls *object.Type, c civil) object.Value {
	d := object.New[date](t, cls)
	d.civil = c
	return d.Value()
}

// makeDate goes through the constructor of a subclass.
func makeDate(t *object.Thread, cls *object.Type, c civil) (object.Value, error) {
	if cls == dateType {
		return allocateDate(t, cls, c), nil
	}
	return t.Call(cls.Value(), object.Int(c.year), object.Int(c.month), object.Int(c.day))
}

// asPlainDate refuses a datetime, which does not mix with dates.
func asPlainDate(v object.Value) (*date, bool) {
	d, ok := asDate(v)
	return d, ok && (v.Is(dateType) || !v.IsA(datetimeType))
}

//py:new date(year, month=?, day=?)
func newDate(t *object.Thread, cls *object.Type, year, month, day object.Value) (object.Value, error) {
	if month.IsNull() && day.IsNull() {
		if d, err := unpickleDate(t, cls, year); err != nil || !d.IsNull() {
			return d, err
		}
	}
	if err := requireDay(t, month, day); err != nil {
		return object.Null, err
	}
	c, err := civil{}.with(t, year, month, day)
	if err != nil {
		return object.Null, err
	}
	return allocateDate(t, cls, c), nil
}

//py:classmethod date.fromordinal(ordinal, /)
//py:doc Return the day of a number, where 1 is January 1 of year 1.
func fromOrdinal(t *object.Thread, cls *object.Type, ordinal int32) (object.Value, error) {
	if ordinal < 1 {
		return object.Null, t.ValueErrorf("ordinal must be >= 1")
	}
	c, err := civilOf(t, int64(ordinal))
	if err != nil {
		return object.Null, err
	}
	return makeDate(t, cls, c)
}

//py:classmethod date.fromisocalendar(year, week, day)
//py:doc Return the day of an ISO year, week and weekday.
func fromISOCalendar(t *object.Thread, cls *object.Type, year, week, weekday object.Value) (object.Value, error) {
	var f [3]int32
	if err := override(t, f[:], year, week, weekday); object.Matches(err, object.OverflowError) {
		return object.Null, t.ValueErrorf("ISO calendar component out of range")
	} else if err != nil {
		return object.Null, err
	}
	c, err := civilOfWeek(t, f[0], f[1], f[2])
	if err != nil {
		return object.Null, err
	}
	return makeDate(t, cls, c)
}

//py:getter year
func (d *date) getYear() int { return int(d.year) }

//py:getter month
func (d *date) getMonth() int { return int(d.month) }

//py:getter day
func (d *date) getDay() int { return int(d.day) }

//py:method toordinal()
//py:doc Return the number of the day, where 1 is January 1 of year 1.
func (d *date) toOrdinal() int64 { return d.ordinal() }

//py:method weekday()
//py:doc Return 0 for Monday, up to 6 for Sunday.
func (d *date) getWeekday() int64 { return d.weekday() }

//py:method isoweekday()
//py:doc Return 1 for Monday, up to 7 for Sunday.
func (d *date) isoWeekday() int64 { return d.weekday() + 1 }

//py:method isocalendar()
//py:doc Return the ISO year, week and weekday.
func (d *date) isoCalendar(t *object.Thread) object.Value {
	year, week := d.midnight().ISOWeek()
	return newWeekDate(t, weekDateType, year, week, int(d.isoWeekday()))
}

//py:method timetuple()
//py:doc Return the day as a time.struct_time.
func (d *date) toTimeTuple(t *object.Thread) (object.Value, error) {
	return d.timeTuple(t, clock{}, -1)
}

//py:method replace(year=?, month=?, day=?)
//py:method __replace__(year=?, month=?, day=?)
//py:doc Return a copy with some fields changed.
func (d *date) replace(t *object.Thread, year, month, day object.Value) (object.Value, error) {
	c, err := d.with(t, year, month, day)
	if err != nil {
		return object.Null, err
	}
	return makeDate(t, d.Type(), c)
}

func (d *date) plusDays(t *object.Thread, days int64) (object.Value, error) {
	c, err := civilOf(t, d.ordinal()+days)
	if err != nil {
		return object.Null, errDateOverflow(t)
	}
	return makeDate(t, d.Type(), c)
}

//py:slot Add RAdd
func (d *date) add(t *object.Thread, other object.Value) (object.Value, error) {
	if by, ok := asDelta(other); ok && !d.Value().IsA(datetimeType) {
		return d.plusDays(t, by.days())
	}
	return object.NotImplemented, nil
}

//py:slot date.Sub symmetric
func subtractFromDate(t *object.Thread, a, b object.Value) (object.Value, error) {
	if d, ok := asPlainDate(a); ok {
		if e, ok := asPlainDate(b); ok {
			return deltaOf(t, (d.ordinal()-e.ordinal())*day).Value(), nil
		}
		if by, ok := asDelta(b); ok {
			return d.plusDays(t, -by.days())
		}
	}
	return object.NotImplemented, nil
}

//py:slot Compare
func (d *date) compare(other object.Value, op object.CompareOp) object.Value {
	_, isPlain := asPlainDate(d.Value())
	if e, ok := asPlainDate(other); ok && isPlain {
		return object.Bool(op.Holds(cmp.Compare(d.key(), e.key())))
	}
	return object.NotImplemented
}

//py:slot Hash
func (d *date) hash() int64 { return hashOf(d.key()) }

//py:slot Repr
func (d *date) repr(t *object.Thread) object.Value {
	return t.Text(fmt.Sprintf("%s(%d, %d, %d)", d.Value().TypeName(), d.year, d.month, d.day))
}

package datetime

import (
	"time"

	"github.com/subpy/subpy/internal/engine/object"
)

const (
	minYear, maxYear = 1, 9999

	epochOrdinal = 719_163 // of 1970-01-01
	maxOrdinal   = 3_652_059
)

// A civil is a day of the proleptic Gregorian calendar.
type civil struct {
	year       uint16
	month, day uint8
}

func daysInMonth(year, month int32) int32 {
	switch {
	case month != 2:
		return 30 + (month+month/8)%2
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

func checkYear(t *object.Thread, year int) error {
	if year < minYear || year > maxYear {
		return t.ValueErrorf("year must be in %d..%d, not %d", minYear, maxYear, year)
	}
	return nil
}

// dateFields are a year, month and day that have not been checked.
type dateFields [3]int32

func (f dateFields) check(t *object.Thread) (civil, error) {
	year, month, day := f[0], f[1], f[2]
	if err := checkYear(t, int(year)); err != nil {
		return civil{}, err
	}
	if month < 1 || month > 12 {
		return civil{}, t.ValueErrorf("month must be in 1..12, not %d", month)
	}
	if last := daysInMonth(year, month); day < 1 || day > last {
		return civil{}, t.ValueErrorf("day %d must be in range 1..%d for month %d in year %d", day, last, month, year)
	}
	return civil{uint16(year), uint8(month), uint8(day)}, nil
}

// with returns c with the year, month and day that are not null.
func (c civil) with(t *object.Thread, year, month, day object.Value) (civil, error) {
	f := dateFields{int32(c.year), int32(c.month), int32(c.day)}
	if err := override(t, f[:], year, month, day); err != nil {
		return c, err
	}
	return f.check(t)
}

func (c civil) midnight() time.Time {
	return time.Date(int(c.year), time.Month(c.month), int(c.day), 0, 0, 0, 0, time.UTC)
}

// ordinal counts in years that start in March, which puts the leap day last.
func (c civil) ordinal() int64 {
	const shift = 400 // keeps the year positive, and is a whole cycle of 146097 days
	year, month := uint32(c.year)+shift, uint32(c.month)
	if month < 3 {
		year, month = year-1, month+12
	}
	return int64(year*365+year/4-year/100+year/400+(153*month-457)/5+uint32(c.day)) - 146_097 - 306
}

// key is ordered as days are.
func (c civil) key() int64 { return int64(c.year)<<16 | int64(c.month)<<8 | int64(c.day) }

// weekday is 0 for Monday.
func (c civil) weekday() int64 { return (c.ordinal() + 6) % 7 }

func civilOf(t *object.Thread, ordinal int64) (civil, error) {
	year, month, day := time.Unix((ordinal-epochOrdinal)*secondsPerDay, 0).UTC().Date()
	return civil{uint16(year), uint8(month), uint8(day)}, checkYear(t, year)
}

func errDateOverflow(t *object.Thread) error {
	return t.Errorf(object.OverflowError, "date value out of range")
}

func civilOfWeek(t *object.Thread, year, week, weekday int32) (civil, error) {
	if err := checkYear(t, int(year)); err != nil {
		return civil{}, err
	}
	if _, weeks := (civil{uint16(year), 12, 28}).midnight().ISOWeek(); week < 1 || int(week) > weeks {
		return civil{}, t.ValueErrorf("Invalid week: %d", week)
	}
	if weekday < 1 || weekday > 7 {
		return civil{}, t.ValueErrorf("Invalid weekday: %d (range is [1, 7])", weekday)
	}
	inFirstWeek := civil{uint16(year), 1, 4}
	return civilOf(t, inFirstWeek.ordinal()-inFirstWeek.weekday()+int64((week-1)*7+weekday-1))
}

// timeTuple returns a time.struct_time.
func (c civil) timeTuple(t *object.Thread, at clock, isDST int) (object.Value, error) {
	return t.CallImported("time", names.struct_time, t.Pack(object.Int(c.year), object.Int(c.month), object.Int(c.day),
		object.Int(at.hour), object.Int(at.minute), object.Int(at.second),
		object.Int(c.weekday()), object.Int(c.midnight().YearDay()), object.Int(isDST)))
}

//py:type datetime.IsoCalendarDate var=weekDateType base=object.TupleType
//py:doc A year, week and weekday of the ISO calendar.

//py:new IsoCalendarDate(year, week, weekday)
func newWeekDate(t *object.Thread, cls *object.Type, year, week, weekday int) object.Value {
	w := object.New[object.Tuple](t, cls)
	w.Items = []object.Value{object.Int(year), object.Int(week), object.Int(weekday)}
	return w.Value()
}

//py:getter IsoCalendarDate.year
func weekDateYear(w *object.Tuple) object.Value { return w.Items[0] }

//py:getter IsoCalendarDate.week
func weekDateWeek(w *object.Tuple) object.Value { return w.Items[1] }

//py:getter IsoCalendarDate.weekday
func weekDateWeekday(w *object.Tuple) object.Value { return w.Items[2] }

//py:slot IsoCalendarDate.Repr
func weekDateRepr(t *object.Thread, w *object.Tuple) (object.Value, error) {
	text, err := t.Sprintf("datetime.IsoCalendarDate(year=%s, week=%s, weekday=%s)", w.Items[0], w.Items[1], w.Items[2])
	return t.Text(text), err
}

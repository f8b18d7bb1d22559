package datetime

import "github.com/subpy/subpy/internal/engine/object"

// This file is what other native modules need to make and read dates, times and durations.

// Classes returns date, time, datetime and timedelta.
func Classes() (date, time, datetime, timedelta *object.Type) {
	return dateType, timeOfDayType, datetimeType, deltaType
}

// Fields describe a date, a time or a datetime.
type Fields struct {
	Year, Month, Day int
	SinceMidnight    int64        // in microseconds
	Zone             object.Value // a tzinfo, or null
}

// FieldsOf returns the fields that v has. It must be a date, a time or a datetime.
func FieldsOf(v object.Value) (f Fields) {
	d, isDate := asDate(v)
	if isDate {
		f.Year, f.Month, f.Day = int(d.year), int(d.month), int(d.day)
	}
	if !isDate || v.IsA(datetimeType) {
		c := clockOf(v)
		f.SinceMidnight, f.Zone = c.sinceMidnight(), c.zone
	}
	return f
}

// New returns an instance of cls, which is date, time or datetime. The fields that it needs must be in range.
func (f Fields) New(t *object.Thread, cls *object.Type) object.Value {
	on, at := civil{uint16(f.Year), uint8(f.Month), uint8(f.Day)}, clockAt(f.SinceMidnight)
	switch at.zone = f.Zone; cls {
	case dateType:
		return allocateDate(t, cls, on)
	case timeOfDayType:
		return allocateTime(t, cls, at)
	}
	return allocateDatetime(t, cls, on, at)
}

// NewDuration returns a timedelta, or raises OverflowError.
func NewDuration(t *object.Thread, seconds, micros int64) (object.Value, error) {
	return spanOf(seconds, micros).instance(t, deltaType)
}

// DurationOf returns the length of v, if it is a timedelta. The microseconds are from 0 to 999999.
func DurationOf(v object.Value) (seconds, micros int64, ok bool) {
	d, ok := asDelta(v)
	if !ok {
		return 0, 0, false
	}
	return d.seconds, d.micros, true
}

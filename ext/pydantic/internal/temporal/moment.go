// Package temporal reads dates, times and durations from the texts and numbers that pydantic accepts.
package temporal

import (
	"cmp"
	"fmt"
	"time"
)

// An Error says why an input was refused.
type Error string

func (e Error) Error() string { return string(e) }

const (
	errTooShort      Error = "input is too short"
	errExtra         Error = "unexpected extra characters at the end of the input"
	errDateSeparator Error = "invalid date separator, expected `-`"
	errTimeSeparator Error = "invalid time separator, expected `:`"
	errSeparator     Error = "invalid datetime separator, expected `T`, `t`, `_` or space"
	errYear          Error = "invalid character in year"
	errMonth         Error = "invalid character in month"
	errDay           Error = "invalid character in day"
	errHour          Error = "invalid character in hour"
	errMinute        Error = "invalid character in minute"
	errSecond        Error = "invalid character in second"
	errMonthRange    Error = "month value is outside expected range of 1-12"
	errDayRange      Error = "day value is outside expected range"
	errHourRange     Error = "hour value is outside expected range of 0-23"
	errMinuteRange   Error = "minute value is outside expected range of 0-59"
	errSecondRange   Error = "second value is outside expected range of 0-59"
	errNoFraction    Error = "second fraction digits missing after `.`"
	errLongFraction  Error = "second fraction value is more than 6 digits long"
	errLongMillis    Error = "millisecond fraction value is more than 3 digits long"
	errZoneSign      Error = "invalid timezone sign"
	errZoneHour      Error = "invalid timezone hour"
	errZoneMinute    Error = "invalid timezone minute"
	errZoneMinutes   Error = "timezone minute value is outside expected range of 0-59"
	errNaN           Error = "NaN values not permitted"
	errTooEarly      Error = "dates before 0000 are not supported as unix timestamps"
	errTooLate       Error = "dates after 9999 are not supported as unix timestamps"
	errInexactDate   Error = "Timestamp is not an exact date"
	errNegativeTime  Error = "time in seconds should be positive"
	errTimeTooLarge  Error = "numeric times may not exceed 86,399 seconds"
	errDigit         Error = "invalid digit in duration"
	errRepeatedT     Error = "`t` character repeated in duration"
	errEarlyFraction Error = "quantity fraction invalid in duration"
	errDateUnit      Error = "quantity invalid in date part of duration"
	errTimeUnit      Error = "quantity invalid in time part of duration"
	errDayWord       Error = `"day" identifier in duration not correctly formatted`
	errQuantity      Error = "a numeric value in the duration is too large"
	errTooManyDays   Error = "durations may not exceed 999,999,999 days"
	errTooManyHours  Error = "durations may not exceed 999,999,999 hours"
	// ErrZoneRange is for an offset of a day or more.
	ErrZoneRange Error = "timezone offset must be less than 24 hours"
)

// Units of time.
const (
	MicrosPerSecond = 1_000_000
	SecondsPerDay   = 86_400
)

// A Moment is a date, a time of day or both. What it lacks is zero.
type Moment struct {
	Year, Month, Day int
	SinceMidnight    int64 // in microseconds
	Offset           int   // in seconds east of UTC
	IsAware          bool
}

// At returns the moment that a clock shows, without an offset.
func At(clock time.Time) Moment {
	year, month, day := clock.Date()
	hour, minute, second := clock.Clock()
	micros := int64(hour*3600+minute*60+second)*MicrosPerSecond + int64(clock.Nanosecond()/1000)
	return Moment{Year: year, Month: int(month), Day: day, SinceMidnight: micros}
}

// Date returns m without its time and offset.
func (m Moment) Date() Moment { return Moment{Year: m.Year, Month: m.Month, Day: m.Day} }

func (m Moment) wall() int64 {
	return time.Date(m.Year, time.Month(m.Month), m.Day, 0, 0, 0, 0, time.UTC).UnixMicro() + m.SinceMidnight
}

// Compare heeds the offsets only if both moments have one.
func (m Moment) Compare(other Moment) int {
	a, b := m.wall(), other.wall()
	if m.IsAware && other.IsAware {
		a -= int64(m.Offset-other.Offset) * MicrosPerSecond
	}
	return cmp.Compare(a, b)
}

// DateText returns the date in ISO 8601.
func (m Moment) DateText() string { return fmt.Sprintf("%04d-%02d-%02d", m.Year, m.Month, m.Day) }

// TimeText returns the time and offset in ISO 8601.
func (m Moment) TimeText() string {
	layout := "15:04:05"
	if m.SinceMidnight%MicrosPerSecond != 0 {
		layout += ".000000"
	}
	if m.IsAware {
		layout += "Z07:00"
	}
	return time.UnixMicro(m.SinceMidnight - int64(m.Offset)*MicrosPerSecond).In(time.FixedZone("", m.Offset)).Format(layout)
}

// DatetimeText returns the date, time and offset in ISO 8601.
func (m Moment) DatetimeText() string { return m.DateText() + "T" + m.TimeText() }

package time

import (
	"fmt"
	"math"
	"syscall"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/clocks"
)

var structTime = object.NewStructSequence("time.struct_time", []string{
	"tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday", "tm_isdst", "tm_zone", "tm_gmtoff",
}, 9)

// A calendarTime is a struct_time. Its fields need not agree with each other.
type calendarTime struct {
	year, month, day, hour, minute, second int
	weekday                                int // Monday is 0
	yearDay, dst                           int
	zone                                   string
	offset                                 int
	hasOffset                              bool
}

func calendarOf(moment time.Time) calendarTime {
	c := calendarTime{weekday: (int(moment.Weekday()) + 6) % 7, yearDay: moment.YearDay(), hasOffset: true}
	c.year, c.month, c.day = moment.Year(), int(moment.Month()), moment.Day()
	c.hour, c.minute, c.second = moment.Clock()
	if c.zone, c.offset = moment.Zone(); moment.IsDST() {
		c.dst = 1
	}
	return c
}

func (c *calendarTime) numbers() []*int {
	return []*int{&c.year, &c.month, &c.day, &c.hour, &c.minute, &c.second, &c.weekday, &c.yearDay, &c.dst}
}

func (c calendarTime) value(t *object.Thread) object.Value {
	var fields []object.Value
	for _, n := range c.numbers() {
		fields = append(fields, object.Int(*n))
	}
	return t.NewStructSequence(structTime, append(fields, t.Text(c.zone), object.Int(c.offset))...)
}

// parseCalendar converts the argument of a function, which is the local time if it is null.
func parseCalendar(t *object.Thread, v object.Value, function string) (c calendarTime, err error) {
	if v.IsNull() {
		return calendarOf(clocks.Now(t.Sched).In(LocalZone(t))), nil
	}
	tuple, ok := object.AsTuple(v)
	switch {
	case !ok:
		return c, t.TypeErrorf("Tuple or struct_time argument required")
	case len(tuple.Items) != len(c.numbers()):
		return c, t.TypeErrorf("%s(): illegal time tuple argument", function)
	}
	for i, field := range c.numbers() {
		n, err := t.ToInt32(tuple.Items[i])
		if err != nil {
			return c, err
		}
		*field = int(n)
	}
	if c.year < math.MinInt32+1900 {
		return c, t.Errorf(object.OverflowError, "year out of range")
	}
	if v.Is(structTime) {
		fields := object.StructFields(v)
		if zone, ok := object.AsStr(fields[9]); ok {
			c.zone = zone.Text()
		}
		c.offset, c.hasOffset = int(fields[10].SmallInt()), fields[10].IsSmallInt()
	}
	return c, nil
}

// parseForText is parseCalendar, and checks each field's range. Zero stands for the first month or day.
func parseForText(t *object.Thread, v object.Value, function string) (calendarTime, error) {
	c, err := parseCalendar(t, v, function)
	if err != nil {
		return c, err
	}
	for _, field := range []struct {
		name          string
		value, lo, hi int
	}{
		{"month", c.month, 0, 12}, {"day of month", c.day, 0, 31}, {"hour", c.hour, 0, 23}, {"minute", c.minute, 0, 59},
		{"seconds", c.second, 0, 61}, {"day of week", c.weekday, -1, math.MaxInt32}, {"day of year", c.yearDay, 0, 366},
	} {
		if field.value < field.lo || field.value > field.hi {
			return c, t.ValueErrorf("%s out of range", field.name)
		}
	}
	c.month, c.day, c.yearDay, c.weekday = max(c.month, 1), max(c.day, 1), max(c.yearDay, 1), (c.weekday+7)%7
	return c, nil
}

// A timestamp is an optional number of seconds since the epoch, rounded down.
type timestamp struct{ time.Time }

func toTimestamp(t *object.Thread, v object.Value) (timestamp, error) {
	if v.IsNone() {
		return timestamp{clocks.Now(t.Sched)}, nil
	}
	whole, isFloat := object.AsFloat(v)
	if !isFloat {
		n, err := t.ToSize(v, nil)
		if err != nil {
			return timestamp{}, err
		}
		whole = float64(n)
	}
	const secondsInLargestYear = math.MaxInt32 * 365.2425 * 86400
	switch {
	case math.IsNaN(whole):
		return timestamp{}, t.ValueErrorf("Invalid value NaN (not a number)")
	case math.Abs(whole) >= math.MaxInt64:
		return timestamp{}, t.Errorf(object.OverflowError, "timestamp out of range for platform time_t")
	case math.Abs(whole) > secondsInLargestYear:
		return timestamp{}, syscall.EOVERFLOW
	}
	return timestamp{time.Unix(int64(math.Floor(whole)), 0)}, nil
}

//py:function gmtime(seconds=None, /)
//py:doc Convert seconds since the epoch, by default now, to a struct_time in UTC.
func gmtime(t *object.Thread, at timestamp) object.Value {
	c := calendarOf(at.UTC())
	c.zone = "GMT"
	return c.value(t)
}

//py:function localtime(seconds=None, /)
//py:doc Convert seconds since the epoch, by default now, to a struct_time in local time.
func localtime(t *object.Thread, at timestamp) object.Value {
	return calendarOf(at.In(LocalZone(t))).value(t)
}

//py:function mktime(tuple, /)
//py:doc Convert a local time to seconds since the epoch.
func mktime(t *object.Thread, v object.Value) (float64, error) {
	c, err := parseCalendar(t, v, "mktime")
	if err != nil {
		return 0, err
	}
	moment := time.Date(c.year, time.Month(c.month), c.day, c.hour, c.minute, c.second, 0, LocalZone(t))
	if c.dst < 0 || moment.IsDST() == (c.dst > 0) {
		return float64(moment.Unix()), nil
	}
	// The caller says that the clock showed the other season's time.
	meant, summer := seasons(LocalZone(t), c.year)
	if c.dst > 0 {
		meant = summer
	}
	return float64(moment.Unix() + int64(offsetOf(moment)-offsetOf(meant))), nil
}

func (c calendarTime) asctime() string {
	return fmt.Sprintf("%.3s %.3s%3d %02d:%02d:%02d %d", c.weekdayName(), time.Month(c.month), c.day, c.hour, c.minute, c.second, c.year)
}

//py:function asctime(tuple=?, /)
//py:doc Format a time tuple, by default now, like 'Sun Jun 20 23:21:05 1993'.
func asctime(t *object.Thread, v object.Value) (string, error) {
	c, err := parseForText(t, v, "asctime")
	return c.asctime(), err
}

//py:function ctime(seconds=None, /)
//py:doc Format seconds since the epoch, by default now, as asctime does.
func ctime(t *object.Thread, at timestamp) string { return calendarOf(at.In(LocalZone(t))).asctime() }

//py:function strptime(string, format=?, /)
//py:doc Parse a string as a struct_time, by a format like strftime's.
func strptime(t *object.Thread, text, format object.Value) (object.Value, error) {
	if format.IsNull() {
		return t.CallImported("_strptime", names._strptime_time, text)
	}
	return t.CallImported("_strptime", names._strptime_time, text, format)
}

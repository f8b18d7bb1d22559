package datetime

import (
	"math"
	"syscall"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/clocks"
	timemodule "github.com/subpy/subpy/internal/modules/time"
)

// localZoneAt returns the name and offset, in seconds, of the interpreter's zone at a timestamp.
func localZoneAt(t *object.Thread, seconds int64) (name string, offset int64) {
	name, east := time.Unix(seconds, 0).In(timemodule.LocalZone(t)).Zone()
	return name, int64(east)
}

// localOffset returns the offset of a local time, in seconds. Where the clocks repeat or skip that
// time, fold 0 takes the offset from before the change and fold 1 that from after it.
func localOffset(t *object.Thread, wall int64, fold uint8) int64 {
	_, preferred := localZoneAt(t, wall+(2*int64(fold)-1)*secondsPerDay)
	_, other := localZoneAt(t, wall-preferred)
	if other == preferred {
		return preferred
	}
	if _, actual := localZoneAt(t, wall-other); actual == other {
		return other
	}
	return preferred
}

// spanOfTimestamp rounds a float to microseconds.
func spanOfTimestamp(t *object.Thread, v object.Value, round func(float64) float64) (s span, err error) {
	f, isFloat := object.AsFloat(v)
	switch {
	case !isFloat && !v.HasIndex():
		return s, t.TypeErrorf("argument must be int or float, not %s", v.TypeName())
	case !isFloat:
		s.seconds, err = t.ToInt64(v)
	case math.IsNaN(f):
		return s, t.ValueErrorf("Invalid value NaN (not a number)")
	default:
		whole, fraction := math.Modf(f)
		s = spanOf(int64(whole), int64(round(fraction*second)))
	}
	const limit = 67e15 // the years of C's struct tm end here
	if math.Abs(f) >= 1<<63 || object.Matches(err, object.OverflowError) {
		return s, t.Errorf(object.OverflowError, "timestamp out of range for platform time_t")
	} else if err == nil && (s.seconds > limit || s.seconds < -limit) {
		return s, t.OSError(syscall.EOVERFLOW)
	}
	return s, err
}

// fieldsAt returns the day and the time that a zone at offset shows, at a time since 1970.
func (s span) fieldsAt(t *object.Thread, offset int64) (civil, clock, error) {
	s.seconds += offset
	on, err := civilOf(t, s.days()+epochOrdinal)
	return on, clockAt(s.secondsOfDay()*second + s.micros), err
}

func (s span) inUTC(t *object.Thread, cls *object.Type, zone object.Value) (object.Value, error) {
	on, at, err := s.fieldsAt(t, 0)
	if err != nil {
		return object.Null, err
	}
	at.zone = zone
	return makeDatetime(t, cls, on, at)
}

func (s span) inLocalZone(t *object.Thread, cls *object.Type) (object.Value, error) {
	_, offset := localZoneAt(t, s.seconds)
	on, at, err := s.fieldsAt(t, offset)
	if err != nil {
		return object.Null, err
	}
	if first := localOffset(t, s.seconds+offset, 0); first != offset {
		at.fold = 1
	}
	return makeDatetime(t, cls, on, at)
}

func (s span) inZone(t *object.Thread, cls *object.Type, zone object.Value) (object.Value, error) {
	zone, err := checkZone(t, zone)
	if err != nil {
		return object.Null, err
	} else if zone.IsNull() {
		return s.inLocalZone(t, cls)
	}
	d, err := s.inUTC(t, cls, zone)
	if err != nil || zone == utc.Value() && cls == datetimeType {
		return d, err
	}
	defer t.Release(t.Hold(d))
	return t.CallMethod(zone, names.fromutc, d)
}

func sinceEpoch(t *object.Thread) span { return spanOf(0, clocks.Now(t.Sched).UnixMicro()) }

//py:classmethod date.today()
//py:doc Return the current local date.
func today(t *object.Thread, cls *object.Type) (object.Value, error) {
	if cls == dateType {
		return dateFromTimestamp(t, cls, object.Int(sinceEpoch(t).seconds))
	}
	timestamp, err := t.CallImported("time", names.time)
	if err != nil {
		return object.Null, err
	}
	return t.CallMethod(cls.Value(), names.fromtimestamp, timestamp)
}

//py:classmethod date.fromtimestamp(timestamp, /)
//py:doc Return the local date at a number of seconds since 1970.
func dateFromTimestamp(t *object.Thread, cls *object.Type, timestamp object.Value) (object.Value, error) {
	s, err := spanOfTimestamp(t, timestamp, math.Floor)
	if err != nil {
		return object.Null, err
	}
	_, offset := localZoneAt(t, s.seconds)
	on, _, err := s.fieldsAt(t, offset)
	if err != nil {
		return object.Null, err
	}
	return makeDate(t, cls, on)
}

//py:classmethod datetime.now(tz=None)
//py:doc Return the current time in tz, or the naive local time.
func now(t *object.Thread, cls *object.Type, zone object.Value) (object.Value, error) {
	return sinceEpoch(t).inZone(t, cls, zone)
}

//py:classmethod datetime.fromtimestamp(timestamp, tz=None)
//py:doc Return the time in tz, or the naive local time, at a number of seconds since 1970.
func fromTimestamp(t *object.Thread, cls *object.Type, timestamp, zone object.Value) (object.Value, error) {
	s, err := spanOfTimestamp(t, timestamp, math.RoundToEven)
	if err != nil {
		return object.Null, err
	}
	return s.inZone(t, cls, zone)
}

func warnOfNaiveUTC(t *object.Thread, method, replacement string) error {
	return t.Warn(object.DeprecationWarning, "datetime.datetime.%s() is deprecated and scheduled for removal in a future version. "+
		"Use timezone-aware objects to represent datetimes in UTC: datetime.datetime.%s.", method, replacement)
}

//py:classmethod datetime.utcnow()
//py:doc Return the naive time in UTC. Deprecated.
func utcNow(t *object.Thread, cls *object.Type) (object.Value, error) {
	if err := warnOfNaiveUTC(t, "utcnow", "now(datetime.UTC)"); err != nil {
		return object.Null, err
	}
	return sinceEpoch(t).inUTC(t, cls, object.Null)
}

//py:classmethod datetime.utcfromtimestamp(timestamp, /)
//py:doc Return the naive time in UTC at a number of seconds since 1970. Deprecated.
func utcFromTimestamp(t *object.Thread, cls *object.Type, timestamp object.Value) (object.Value, error) {
	if err := warnOfNaiveUTC(t, "utcfromtimestamp", "fromtimestamp(timestamp, datetime.UTC)"); err != nil {
		return object.Null, err
	}
	s, err := spanOfTimestamp(t, timestamp, math.RoundToEven)
	if err != nil {
		return object.Null, err
	}
	return s.inUTC(t, cls, object.Null)
}

// moment reads d at an offset, or as a local time if that is nil.
func (d *datetime) moment(t *object.Thread, offset *delta) int64 {
	wall := d.wall()
	if offset != nil {
		return wall - offset.asOffset()
	}
	local := localOffset(t, spanOf(0, wall).seconds, d.fold)
	return wall - local*second
}

//py:method timestamp()
//py:doc Return the seconds since 1970.
func (d *datetime) timestamp(t *object.Thread) (object.Value, error) {
	if d.zone.IsNull() {
		s := spanOf(0, d.moment(t, nil))
		return object.Float(float64(s.seconds) + float64(s.micros)/second), nil
	}
	offset, err := utcOffset(t, d.Value())
	if err != nil {
		return object.Null, err
	} else if offset == nil {
		return object.Null, t.TypeErrorf("can't subtract offset-naive and offset-aware datetimes")
	}
	return t.Binary(object.OpTrueDiv, object.Int(d.moment(t, offset)), object.Int(second))
}

//py:method astimezone(tz=None)
//py:doc Return the same moment in tz, or in the local zone.
func (d *datetime) convert(t *object.Thread, zone object.Value) (object.Value, error) {
	zone, err := checkZone(t, zone)
	if err != nil || !zone.IsNull() && zone == d.zone {
		return d.Value(), err
	}
	offset, err := utcOffset(t, d.Value())
	if err != nil {
		return object.Null, err
	}
	moment := d.moment(t, offset)
	if zone.IsNull() {
		name, east := localZoneAt(t, spanOf(0, moment).seconds)
		if zone, err = newTimezone(t, timezoneType, deltaOf(t, east*second), t.Text(name)); err != nil {
			return object.Null, err
		}
	}
	inUTC, err := datetimeAt(t, d.Type(), moment, zone)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(inUTC))
	return t.CallMethod(zone, names.fromutc, inUTC)
}

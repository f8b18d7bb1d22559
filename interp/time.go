package interp

import (
	"math"
	"reflect"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
)

// Times cross by the public attributes of module datetime, and so are exact to the microsecond.

func encodeDuration(t *object.Thread, d time.Duration) (object.Value, error) {
	return t.CallImported("datetime", names.timedelta, object.Int(0), object.Int(0), object.Int(d.Microseconds()))
}

func encodeTime(t *object.Thread, at time.Time) (object.Value, error) {
	_, seconds := at.Zone()
	zone, err := encodeDuration(t, time.Duration(seconds)*time.Second)
	if err == nil {
		zone, err = t.CallImported("datetime", names.timezone, zone)
	}
	if err != nil {
		return object.Null, err
	}
	return t.CallImported("datetime", names.datetime, object.Int(at.Year()), object.Int(at.Month()), object.Int(at.Day()),
		object.Int(at.Hour()), object.Int(at.Minute()), object.Int(at.Second()), object.Int(at.Nanosecond()/1000), zone)
}

func intAttributes(t *object.Thread, v object.Value, attributes ...*object.Str) ([]int, error) {
	numbers := make([]int, len(attributes))
	for i, name := range attributes {
		attribute, err := t.GetAttr(v, name)
		if err == nil {
			numbers[i], err = t.ToInt(attribute)
		}
		if err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

func decodeDuration(t *object.Thread, v object.Value, into reflect.Value) error {
	if !isDuration(v.Type()) {
		return mismatch(v, into)
	}
	const day = 24 * time.Hour
	n, err := intAttributes(t, v, names.days, names.seconds, names.microseconds)
	if err != nil {
		return err
	}
	if limit := int(math.MaxInt64 / day); n[0] >= limit || n[0] < -limit {
		return &ValueError{Reason: "the timedelta does not fit in time.Duration"}
	}
	into.SetInt(int64(time.Duration(n[0])*day + time.Duration(n[1])*time.Second + time.Duration(n[2])*time.Microsecond))
	return nil
}

// decodeTime takes a naive datetime to be in UTC, and a date to be its midnight there.
func decodeTime(t *object.Thread, v object.Value, into reflect.Value) error {
	if !isDate(v.Type()) {
		return mismatch(v, into)
	}
	if !isDatetime(v.Type()) {
		n, err := intAttributes(t, v, names.year, names.month, names.day)
		if err == nil {
			into.Set(reflect.ValueOf(time.Date(n[0], time.Month(n[1]), n[2], 0, 0, 0, 0, time.UTC)))
		}
		return err
	}
	n, err := intAttributes(t, v, names.year, names.month, names.day, names.hour, names.minute, names.second, names.microsecond)
	if err != nil {
		return err
	}
	var offset time.Duration
	delta, err := t.CallMethod(v, names.utcoffset)
	if !delta.IsAbsent() {
		t.Hold(delta)
		err = decodeDuration(t, delta, reflect.ValueOf(&offset).Elem())
	}
	zone := time.UTC
	if offset != 0 {
		zone = time.FixedZone("", int(offset.Seconds()))
	}
	into.Set(reflect.ValueOf(time.Date(n[0], time.Month(n[1]), n[2], n[3], n[4], n[5], n[6]*1000, zone)))
	return err
}

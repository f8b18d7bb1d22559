package serialize

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/datetime"
)

var dateType, timeType, datetimeType, timedeltaType = datetime.Classes()

const (
	microsPerSecond = 1_000_000
	secondsPerDay   = 24 * 60 * 60
)

// temporal outputs a date, a time, a datetime or a timedelta.
func (r *run) temporal(k kind, v object.Value, format temporalFormat) (object.Value, error) {
	if format != iso8601 {
		return r.timestamp(k, v, format)
	}
	text := make([]byte, 0, 48)
	if seconds, micros, ok := datetime.DurationOf(v); ok {
		return r.ascii(appendDuration(text, seconds, micros))
	}
	f := datetime.FieldsOf(v)
	if k != timeKind {
		text = appendPadded(append(appendPadded(append(appendPadded(text, f.Year, 4), '-'), f.Month, 2), '-'), f.Day, 2)
	}
	if k == datetimeKind {
		text = append(text, 'T')
	}
	if k != dateKind {
		text = appendClock(text, f.SinceMidnight)
	}
	if !f.Zone.IsAbsent() {
		moment := v
		if k == timeKind {
			moment = object.None
		}
		mark := r.t.Hold(v)
		offset, err := r.t.CallMethod(f.Zone, names.utcoffset, moment)
		r.t.Release(mark)
		if err != nil {
			return object.Null, err
		}
		if seconds, micros, ok := datetime.DurationOf(offset); ok {
			if seconds < -secondsPerDay || seconds >= secondsPerDay {
				return object.Null, r.t.ValueErrorf("offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24)")
			}
			text = appendOffset(text, int(math.Round(float64(seconds)+float64(micros)/microsPerSecond)))
		} else if !offset.IsNone() {
			return object.Null, schema.WrongType(r.t, offset, "timedelta")
		}
	}
	return r.ascii(text)
}

// appendPadded appends the last digits of n, which is not negative.
func appendPadded(b []byte, n, digits int) []byte {
	b = append(b, "000000"[:digits]...)
	for i := len(b) - 1; n > 0 && i >= len(b)-digits; i-- {
		b[i], n = '0'+byte(n%10), n/10
	}
	return b
}

func appendClock(b []byte, sinceMidnight int64) []byte {
	seconds, micros := int(sinceMidnight/microsPerSecond), int(sinceMidnight%microsPerSecond)
	b = appendPadded(append(appendMinutes(b, seconds/60), ':'), seconds%60, 2)
	if micros != 0 {
		b = appendPadded(append(b, '.'), micros, 6)
	}
	return b
}

func appendMinutes(b []byte, minutes int) []byte {
	return appendPadded(append(appendPadded(b, minutes/60, 2), ':'), minutes%60, 2)
}

func appendOffset(b []byte, seconds int) []byte {
	switch {
	case seconds == 0:
		return append(b, 'Z')
	case seconds < 0:
		return appendMinutes(append(b, '-'), -seconds/60)
	}
	return appendMinutes(append(b, '+'), seconds/60)
}

// magnitude splits a timedelta, whose microseconds are never negative, into its size and its sign.
func magnitude(seconds, micros int64) (wholeSeconds, restMicros int64, isNegative bool) {
	switch {
	case seconds >= 0:
		return seconds, micros, false
	case micros == 0:
		return -seconds, 0, true
	}
	return -seconds - 1, microsPerSecond - micros, true
}

// appendDuration appends a duration of ISO 8601, in which a year has 365 days.
func appendDuration(b []byte, seconds, micros int64) []byte {
	seconds, micros, isNegative := magnitude(seconds, micros)
	if isNegative {
		b = append(b, '-')
	}
	days, seconds := seconds/secondsPerDay, seconds%secondsPerDay
	b = appendUnit(appendUnit(append(b, 'P'), days/365, 'Y'), days%365, 'D')
	if seconds == 0 && micros == 0 {
		if days == 0 {
			b = append(b, "T0S"...)
		}
		return b
	}
	b = appendUnit(appendUnit(append(b, 'T'), seconds/3600, 'H'), seconds/60%60, 'M')
	if micros == 0 {
		return appendUnit(b, seconds%60, 'S')
	}
	b = appendPadded(append(strconv.AppendInt(b, seconds%60, 10), '.'), int(micros), 6)
	return append(bytes.TrimRight(b, "0"), 'S')
}

func appendUnit(b []byte, count int64, unit byte) []byte {
	if count == 0 {
		return b
	}
	return append(strconv.AppendInt(b, count, 10), unit)
}

// timestamp outputs a number of seconds or milliseconds. As in pydantic's own core, a time zone has no effect on it.
func (r *run) timestamp(k kind, v object.Value, format temporalFormat) (object.Value, error) {
	perSecond := int64(1)
	if format == inMilliseconds {
		perSecond = 1000
	}
	microsPerUnit := float64(microsPerSecond / perSecond)
	count := func(seconds, micros int64) float64 { return float64(seconds*perSecond) + float64(micros)/microsPerUnit }
	// The order of each sum is the compiled core's, since it shows in the last digit.
	var x float64
	if seconds, micros, ok := datetime.DurationOf(v); ok && max(seconds, -seconds) < math.MaxInt64/microsPerSecond {
		x = float64(seconds*microsPerSecond+micros) / microsPerUnit
	} else if ok {
		x = count(seconds, micros)
	} else {
		f := datetime.FieldsOf(v)
		midnight := int64(0)
		if k != timeKind {
			midnight = time.Date(f.Year, time.Month(f.Month), f.Day, 0, 0, 0, 0, time.UTC).Unix()
		}
		if seconds, micros = f.SinceMidnight/microsPerSecond, f.SinceMidnight%microsPerSecond; release.Is212(r.t) {
			x = count(midnight+seconds, micros)
		} else {
			x = count(midnight, 0) + count(seconds, micros)
		}
	}
	if r.output == asKey {
		return r.string(plainFloat(x))
	}
	return r.float(object.Float(x), asNull)
}

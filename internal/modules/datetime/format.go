package datetime

import (
	"time"

	"github.com/subpy/subpy/internal/engine/object"
)

// Lengths of a time of day in ISO format.
const toMinutes, toSeconds, toMicroseconds = len("00:00"), len("00:00:00"), len("00:00:00.000000")

// appendDigits appends n, which has at most width digits, padded with zeros.
func appendDigits(b []byte, n, width int) []byte {
	b = append(b, "000000"[:width]...)
	for i := len(b) - 1; n > 0 && i >= len(b)-width; i, n = i-1, n/10 {
		b[i] += byte(n % 10)
	}
	return b
}

func (c civil) appendISO(b []byte) []byte {
	b = append(appendDigits(b, int(c.year), 4), '-')
	b = append(appendDigits(b, int(c.month), 2), '-')
	return appendDigits(b, int(c.day), 2)
}

func (c *clock) appendISO(b []byte, length int) []byte {
	end := len(b) + length
	b = append(appendDigits(b, int(c.hour), 2), ':')
	b = append(appendDigits(b, int(c.minute), 2), ':')
	b = append(appendDigits(b, int(c.second), 2), '.')
	return appendDigits(b, int(c.microsecond), 6)[:end]
}

func (c *clock) autoLength() int {
	if c.microsecond == 0 {
		return toSeconds
	}
	return toMicroseconds
}

// appendOffset appends nothing for nil.
func appendOffset(b []byte, offset *delta, separator string) []byte {
	if offset == nil {
		return b
	}
	micros, sign := offset.asOffset(), byte('+')
	if micros < 0 {
		micros, sign = -micros, '-'
	}
	c := clockAt(micros)
	length := c.autoLength()
	if micros%minute == 0 {
		length = toMinutes
	}
	var room [toMicroseconds]byte
	b = append(b, sign)
	for _, char := range c.appendISO(room[:0], length) {
		if char != ':' || separator != "" {
			b = append(b, char)
		}
	}
	return b
}

// finishISO returns b, followed by the time of day and offset of self.
func finishISO(t *object.Thread, b []byte, self object.Value, timespec string) (object.Value, error) {
	c := clockOf(self)
	length := c.autoLength()
	switch timespec {
	case "auto":
	case "hours":
		length = len("00")
	case "minutes":
		length = toMinutes
	case "seconds":
		length = toSeconds
	case "milliseconds":
		length = len("00:00:00.000")
	case "microseconds":
		length = toMicroseconds
	default:
		if _, err := t.Encode(t.NewStr(timespec), "utf-8", "strict"); err != nil {
			return object.Null, err
		}
		return object.Null, t.ValueErrorf("Unknown timespec value")
	}
	offset, err := utcOffset(t, self)
	if err != nil {
		return object.Null, err
	}
	return t.Text(string(appendOffset(c.appendISO(b, length), offset, ":"))), nil
}

//py:method isoformat()
//py:doc Return the date as YYYY-MM-DD.
func (d *date) isoFormat(t *object.Thread) object.Value {
	return t.Text(string(d.appendISO(make([]byte, 0, 10))))
}

//py:method isoformat(timespec="auto")
//py:doc Return the time as HH:MM:SS.ffffff+HH:MM, to the precision that timespec names.
func (d *timeOfDay) isoFormat(t *object.Thread, timespec string) (object.Value, error) {
	return finishISO(t, make([]byte, 0, 32), d.Value(), timespec)
}

//py:method isoformat(sep="T", timespec="auto")
//py:doc Return the date, sep and the time, to the precision that timespec names.
func (d *datetime) isoFormat(t *object.Thread, sep object.Value, timespec string) (object.Value, error) {
	s, ok := object.AsStr(sep)
	if !ok || s.Len() != 1 {
		return object.Null, t.TypeErrorf("isoformat() argument 1 must be a unicode character, not %s", sep.TypeName())
	}
	return finishISO(t, append(d.civil.appendISO(make([]byte, 0, 48)), s.Text()...), d.Value(), timespec)
}

//py:slot date.Str time.Str
func isoText(t *object.Thread, self object.Value) (object.Value, error) {
	return t.CallMethod(self, names.isoformat)
}

//py:slot Str
func (d *datetime) str(t *object.Thread) (object.Value, error) {
	return t.CallMethod(d.Value(), names.isoformat, t.Char(' ').Value())
}

//py:method ctime()
//py:doc Return text such as Sat Mar  2 00:00:00 2002.
func (d *date) ctime() string { return d.midnight().Format(time.ANSIC) }

//py:method ctime()
//py:doc Return text such as Sat Mar  2 18:03:05 2002.
func (d *datetime) ctime() string {
	return d.midnight().Add(time.Duration(d.sinceMidnight()) * time.Microsecond).Format(time.ANSIC)
}

//py:method date.__format__(format, /)
//py:method time.__format__(format, /)
func formatBySpec(t *object.Thread, self, format object.Value) (*object.Str, error) {
	spec, ok := object.AsStr(format)
	if !ok {
		return nil, t.TypeErrorf("__format__() argument 1 must be str, not %s", format.TypeName())
	} else if spec.Len() == 0 {
		return t.Str(self)
	}
	text, err := t.CallMethod(self, names.strftime, format)
	if err != nil {
		return nil, err
	} else if s, ok := object.AsStr(text); ok {
		return s, nil
	}
	return nil, t.TypeErrorf("__format__ must return a str, not %s", text.TypeName())
}

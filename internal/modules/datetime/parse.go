package datetime

import (
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// A scanner reads ISO 8601 text. After a mistake its results mean nothing.
type scanner struct {
	rest  string
	isBad bool
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (s *scanner) atDigit() bool { return s.rest != "" && isDigit(s.rest[0]) }

func (s *scanner) accept(c byte) bool {
	if s.rest == "" || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) expect(holds bool) { s.isBad = s.isBad || !holds }

func (s *scanner) isDone() bool { return !s.isBad && s.rest == "" }

func (s *scanner) number(digits int) (n int32) {
	for range digits {
		if s.expect(s.atDigit()); s.isBad {
			return 0
		}
		n, s.rest = n*10+int32(s.rest[0]-'0'), s.rest[1:]
	}
	return n
}

// clock reads HH[:MM[:SS[.fff]]], with all its colons or none.
func (s *scanner) clock() (f clockFields) {
	f[0] = s.number(2)
	hasColons := strings.HasPrefix(s.rest, ":")
	for i := 1; i <= 2; i++ {
		if hasColons && !s.accept(':') || !hasColons && !s.atDigit() {
			return f
		}
		f[i] = s.number(2)
	}
	if s.accept('.') || s.accept(',') {
		s.expect(s.atDigit())
		for unit := int32(second / 10); s.atDigit() && !s.isBad; unit /= 10 {
			f[3] += unit * s.number(1)
		}
	}
	return f
}

// offset reads Z or a signed clock.
func (s *scanner) offset() int64 {
	if s.accept('Z') {
		return 0
	}
	sign := int64(1)
	if !s.accept('+') {
		sign = -1
		s.expect(s.accept('-'))
	}
	f := s.clock()
	return sign * (int64(f[0])*hour + int64(f[1])*minute + int64(f[2])*second + int64(f[3]))
}

func errInvalidISO(t *object.Thread, whole object.Value) error {
	return t.ValueErrorf("Invalid isoformat string: %s", whole)
}

func parseDate(t *object.Thread, text string, whole object.Value) (civil, error) {
	s := scanner{rest: text}
	f := dateFields{s.number(4), 1, 1}
	hasDashes, isWeek := s.accept('-'), s.accept('W')
	if f[1] = s.number(2); !isWeek {
		s.expect(s.accept('-') == hasDashes)
		f[2] = s.number(2)
	} else if s.rest != "" {
		s.expect(s.accept('-') == hasDashes)
		f[2] = s.number(1)
	}
	if !s.isDone() {
		return civil{}, errInvalidISO(t, whole)
	} else if !isWeek {
		return f.check(t)
	}
	c, err := civilOfWeek(t, f[0], f[1], f[2])
	if err != nil {
		return c, errInvalidISO(t, whole)
	}
	return c, nil
}

// parseClock reads 24:00 as 00:00 of the next day.
func parseClock(t *object.Thread, text string, whole object.Value) (c clock, isNextDay bool, err error) {
	s := scanner{rest: text}
	f, offset, zone := s.clock(), int64(0), object.Null
	isAware := s.rest != ""
	if isAware {
		offset = s.offset()
	}
	if !s.isDone() {
		return c, false, errInvalidISO(t, whole)
	}
	if isAware && offset == 0 {
		zone = utc.Value()
	} else if isAware {
		if zone, err = newTimezone(t, timezoneType, deltaOf(t, offset), object.Null); err != nil {
			return c, false, err
		}
	}
	if isNextDay = f[0] == 24; isNextDay {
		if f[0] = 0; f != (clockFields{}) {
			return c, false, t.ValueErrorf("minute, second, and microsecond must be 0 when hour is 24")
		}
	}
	c, err = f.check(t, zone)
	return c, isNextDay, err
}

// dateLength finds the separator of a date and time. Any character may be one, even a digit, so a
// week's optional day is told by the digits that follow: a time has an even number of them.
func dateLength(text string) int {
	switch {
	case len(text) <= 8:
		return len(text)
	case text[4:6] == "-W":
		if text[8] != '-' || len(text) > 10 && isDigit(text[10]) {
			return 8
		}
		return min(10, len(text))
	case text[4] == '-':
		return min(10, len(text))
	case text[4] == 'W':
		digits := len(text[7:]) - len(strings.TrimLeft(text[7:], "0123456789"))
		if digits == 0 || digits > 1 && digits%2 == 1 {
			return 7
		}
	}
	return 8
}

func isoArgument(t *object.Thread, v object.Value) (string, error) {
	if s, ok := object.AsStr(v); ok {
		return s.Text(), nil
	}
	return "", t.TypeErrorf("fromisoformat: argument must be str")
}

//py:classmethod date.fromisoformat(string, /)
//py:doc Parse a date in ISO 8601 format.
func dateFromISO(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	text, err := isoArgument(t, v)
	if err != nil {
		return object.Null, err
	}
	on, err := parseDate(t, text, v)
	if err != nil {
		return object.Null, err
	}
	return makeDate(t, cls, on)
}

//py:classmethod time.fromisoformat(string, /)
//py:doc Parse a time of day in ISO 8601 format.
func timeFromISO(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	text, err := isoArgument(t, v)
	if err != nil {
		return object.Null, err
	}
	at, _, err := parseClock(t, strings.TrimPrefix(text, "T"), v)
	if err != nil {
		return object.Null, err
	}
	return makeTime(t, cls, at)
}

//py:classmethod datetime.fromisoformat(string, /)
//py:doc Parse a date and time in ISO 8601 format.
func datetimeFromISO(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	text, err := isoArgument(t, v)
	if err != nil {
		return object.Null, err
	}
	length := dateLength(text)
	on, err := parseDate(t, text[:length], v)
	if err != nil {
		return object.Null, err
	} else if length == len(text) {
		return makeDatetime(t, cls, on, clock{})
	}
	_, separator := wtf8.DecodeRune(text[length:])
	at, isNextDay, err := parseClock(t, text[length+separator:], v)
	if isNextDay && err == nil {
		on, err = civilOf(t, on.ordinal()+1)
	}
	if err != nil {
		return object.Null, err
	}
	return makeDatetime(t, cls, on, at)
}

//py:classmethod date.strptime(string, format, /)
//py:doc Parse a date by the % directives in format.
func dateByFormat(t *object.Thread, cls *object.Type, text, format *object.Str) (object.Value, error) {
	return t.CallImported("_strptime", names._strptime_datetime_date, cls.Value(), text.Value(), format.Value())
}

//py:classmethod time.strptime(string, format, /)
//py:doc Parse a time of day by the % directives in format.
func timeByFormat(t *object.Thread, cls *object.Type, text, format *object.Str) (object.Value, error) {
	return t.CallImported("_strptime", names._strptime_datetime_time, cls.Value(), text.Value(), format.Value())
}

//py:classmethod datetime.strptime(string, format, /)
//py:doc Parse a date and time by the % directives in format.
func datetimeByFormat(t *object.Thread, cls *object.Type, text, format *object.Str) (object.Value, error) {
	return t.CallImported("_strptime", names._strptime_datetime_datetime, cls.Value(), text.Value(), format.Value())
}

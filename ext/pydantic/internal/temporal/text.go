package temporal

import (
	"strings"
	"time"
)

// A Format holds the settings for reading.
type Format struct {
	Unit Unit
	// IsPrecise makes an error of a fraction that is finer than microseconds.
	IsPrecise bool
}

// A scanner keeps its first error, after which what it reads means nothing.
type scanner struct {
	Format
	rest string
	err  error
}

func (s *scanner) require(ok bool, otherwise Error) {
	if !ok {
		s.fail(otherwise)
	}
}

func (s *scanner) fail(err Error) {
	if s.err == nil {
		s.err = err
	}
}

// accept skips one byte if it is among choices.
func (s *scanner) accept(choices string) bool {
	for i := range len(choices) {
		if s.rest != "" && s.rest[0] == choices[i] {
			s.rest = s.rest[1:]
			return true
		}
	}
	return false
}

// digits takes all the digits that come next.
func (s *scanner) digits() (digits string) {
	n := 0
	for n < len(s.rest) && s.rest[n]-'0' <= 9 {
		n++
	}
	digits, s.rest = s.rest[:n], s.rest[n:]
	return digits
}

// pair reads two digits.
func (s *scanner) pair(otherwise Error) int {
	text := s.rest
	if len(text) < 2 || text[0]-'0' > 9 || text[1]-'0' > 9 {
		s.fail(otherwise)
		return 0
	}
	s.rest = text[2:]
	return int(text[0]-'0')*10 + int(text[1]-'0')
}

func (s *scanner) finish() error {
	s.require(s.rest == "", errExtra)
	return s.err
}

func (s *scanner) date() (m Moment) {
	s.require(len(s.rest) >= len("2000-01-01"), errTooShort)
	m.Year = s.pair(errYear)*100 + s.pair(errYear)
	s.require(s.accept("-"), errDateSeparator)
	m.Month = s.pair(errMonth)
	s.require(s.accept("-"), errDateSeparator)
	m.Day = s.pair(errDay)
	s.require(1 <= m.Month && m.Month <= 12, errMonthRange)
	s.require(m.Day >= 1 && (m.Day <= 28 || m.Day <= time.Date(m.Year, time.Month(m.Month+1), 0, 0, 0, 0, 0, time.UTC).Day()), errDayRange)
	return m
}

// clock reads HH:MM[:SS[.fraction]] as microseconds.
func (s *scanner) clock() int64 {
	s.require(len(s.rest) >= len("00:00"), errTooShort)
	hour := s.pair(errHour)
	s.require(s.accept(":"), errTimeSeparator)
	minute := s.pair(errMinute)
	s.require(hour < 24, errHourRange)
	return int64(hour)*3600*MicrosPerSecond + s.fromMinute(minute)
}

// fromMinute reads what may follow the minute, and returns the microseconds since the hour.
func (s *scanner) fromMinute(minute int) int64 {
	s.require(minute < 60, errMinuteRange)
	var second, micros int
	if s.accept(":") {
		second = s.pair(errSecond)
		if s.require(second < 60, errSecondRange); s.accept(".,") {
			fraction := s.digits()
			s.require(fraction != "", errNoFraction)
			s.require(len(fraction) <= 6 || !s.IsPrecise, errLongFraction)
			for i := range 6 {
				if micros *= 10; i < len(fraction) {
					micros += int(fraction[i] - '0')
				}
			}
		}
	}
	return int64(minute*60+second)*MicrosPerSecond + int64(micros)
}

// timeOn adds a time, and any offset, to a date.
func (s *scanner) timeOn(m Moment) Moment {
	m.SinceMidnight = s.clock()
	if m.IsAware = s.rest != ""; !m.IsAware || s.accept("Zz") {
		return m
	}
	sign := -1
	if rest, hasMinusSign := strings.CutPrefix(s.rest, "−"); hasMinusSign {
		s.rest = rest
	} else if !s.accept("-") {
		sign = 1
		s.require(s.accept("+"), errZoneSign)
	}
	hours := s.pair(errZoneHour)
	s.accept(":")
	minutes := s.pair(errZoneMinute)
	s.require(minutes < 60, errZoneMinutes)
	s.require(hours < 24, ErrZoneRange)
	m.Offset = sign * (hours*3600 + minutes*60)
	return m
}

// ParseDate reads YYYY-MM-DD, or a whole timestamp at midnight.
func (f Format) ParseDate(text string) (Moment, error) {
	s := scanner{Format: f, rest: text}
	m := s.date()
	if s.finish() == nil {
		return m, nil
	}
	n, isWhole := parseWhole(text)
	if !isWhole {
		return m, s.err
	}
	m, err := f.Unit.timestamp(n, 0)
	if err == nil && m.SinceMidnight != 0 {
		err = errInexactDate
	}
	return m.Date(), err
}

// ParseTime reads a time of day, which may have an offset.
func (f Format) ParseTime(text string) (Moment, error) {
	s := scanner{Format: f, rest: text}
	m := s.timeOn(Moment{})
	return m, s.finish()
}

// ParseDatetime reads a date and a time, or a timestamp.
func (f Format) ParseDatetime(text string) (Moment, error) {
	s := scanner{Format: f, rest: text}
	m := s.date()
	s.require(s.accept("Tt_ "), errSeparator)
	if m = s.timeOn(m); s.finish() == nil {
		return m, nil
	}
	if n, isWhole := parseWhole(text); isWhole {
		return f.Unit.timestamp(n, 0)
	}
	if x, isNumber := parseFractional(text); isNumber {
		return f.fractionalTimestamp(text, x)
	}
	return m, s.err
}

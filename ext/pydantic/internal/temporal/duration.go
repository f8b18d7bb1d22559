package temporal

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

const (
	maxDays     = 999_999_999
	maxHours    = 2_400_000_000
	maxQuantity = math.MaxUint32
)

// A Duration is the sum of its fields.
type Duration struct {
	Seconds int64
	Micros  int64 // from 0 to 999999
}

func newDuration(isNegative bool, seconds, micros int64) (Duration, error) {
	d := Duration{seconds + micros/MicrosPerSecond, micros % MicrosPerSecond}
	switch {
	case d.Seconds/SecondsPerDay > maxDays:
		return Duration{}, errTooManyDays
	case isNegative && d.Micros != 0:
		return Duration{-d.Seconds - 1, MicrosPerSecond - d.Micros}, nil
	case isNegative:
		d.Seconds = -d.Seconds
	}
	return d, nil
}

// Compare orders durations.
func (d Duration) Compare(other Duration) int {
	return cmp.Or(cmp.Compare(d.Seconds, other.Seconds), cmp.Compare(d.Micros, other.Micros))
}

// String spells the duration out in English. Only the days can be negative.
func (d Duration) String() string {
	var parts []string
	add := func(n int64, unit string) {
		if n == 1 {
			parts = append(parts, "1 "+unit)
		} else if n != 0 {
			parts = append(parts, strconv.FormatInt(n, 10)+" "+unit+"s")
		}
	}
	seconds := (d.Seconds%SecondsPerDay + SecondsPerDay) % SecondsPerDay
	add((d.Seconds-seconds)/SecondsPerDay, "day")
	add(seconds/3600, "hour")
	add(seconds/60%60, "minute")
	add(seconds%60, "second")
	add(d.Micros, "microsecond")
	return cmp.Or(strings.Join(parts, " and "), "0 seconds")
}

// ParseDuration reads, after any sign, a duration of ISO 8601, or days and a clock as in "2 days, 3:04:05".
func (f Format) ParseDuration(text string) (Duration, error) {
	s := scanner{Format: f, rest: text}
	s.accept("+-")
	s.require(s.rest != "", errTooShort)
	var seconds, micros int64
	switch {
	case s.accept("P"):
		seconds, micros = s.period()
	case strings.ContainsAny(text, "dD") || len(s.rest) < len("00:00"):
		seconds, micros = s.daysAndClock()
	default:
		micros = s.longClock()
	}
	if err := s.finish(); err != nil {
		return Duration{}, err
	}
	return newDuration(text[0] == '-', seconds, micros)
}

// saturated returns the value of digits, or something above maxQuantity.
func saturated(digits string) (n int64) {
	for _, c := range []byte(digits) {
		n = min(n*10+int64(c-'0'), maxQuantity+1)
	}
	return n
}

func (s *scanner) quantity() int64 {
	digits := s.digits()
	n := saturated(digits)
	s.require(digits != "", errDigit)
	s.require(n <= maxQuantity, errQuantity)
	return n
}

// unit reads one of letters, and returns the size at its index.
func (s *scanner) unit(letters string, otherwise Error, sizes ...int64) int64 {
	for i, size := range sizes {
		if s.accept(letters[i : i+1]) {
			return size
		}
	}
	s.fail(otherwise)
	return 0
}

// period reads what follows the P of ISO 8601.
func (s *scanner) period() (_, micros int64) {
	var days, seconds int64
	var isInTime, hasFraction, hasQuantity bool
	for s.rest != "" && s.err == nil {
		if s.accept("T") {
			s.require(!isInTime, errRepeatedT)
			isInTime = true
			continue
		}
		n, fraction := s.quantity(), 0.0
		s.require(!hasFraction, errEarlyFraction)
		if hasQuantity, hasFraction = true, s.accept(".,"); hasFraction {
			fraction, _ = strconv.ParseFloat("0."+s.digits(), 64)
		}
		if isInTime {
			size := s.unit("HMS", errTimeUnit, 3600, 60, 1)
			seconds, fraction = seconds+n*size, fraction*float64(size)
		} else {
			size := s.unit("YMWD", errDateUnit, 365, 30, 7, 1)
			whole, part := math.Modf(fraction * float64(size))
			days, fraction = days+n*size+int64(whole), part*SecondsPerDay
		}
		seconds, micros = seconds+int64(fraction), fractionOf(fraction, MicrosPerSecond)
		s.require(max(days, seconds) <= maxQuantity, errQuantity)
	}
	s.require(hasQuantity, errTooShort)
	return days*SecondsPerDay + seconds, micros
}

func (s *scanner) daysAndClock() (seconds, micros int64) {
	days := s.quantity()
	s.accept(" ")
	s.require(s.accept("dD"), errDayWord)
	for _, letters := range [...]string{"ays", "AYS"} {
		if s.accept(letters[:1]) {
			s.require(s.accept(letters[1:2]), errDayWord)
			s.accept(letters[2:])
			break
		}
	}
	s.accept(",")
	if s.accept(" "); s.rest != "" {
		micros = s.longClock()
		s.require(s.rest == "", errExtra)
		s.require(micros < SecondsPerDay*MicrosPerSecond, errTooManyHours)
	}
	return days * SecondsPerDay, micros
}

// longClock is clock with any number of digits in the hour.
func (s *scanner) longClock() int64 {
	s.require(len(s.rest) >= len("00:00"), errTooShort)
	s.require(strings.Contains(s.rest, ":"), errHour)
	s.require(strings.IndexByte(s.rest, ':') <= len("2400000000"), errTooManyHours)
	hours := saturated(s.digits())
	s.require(s.accept(":"), errHour)
	s.require(hours <= maxHours, errTooManyHours)
	s.require(len(s.rest) >= len("00"), errTooShort)
	if longest := len("00:00.000000"); len(s.rest) > longest { // pydantic truncates whatever follows, not only digits
		s.require(!s.IsPrecise, errLongFraction)
		s.rest = s.rest[:longest]
	}
	return min(hours, maxHours)*3600*MicrosPerSecond + s.fromMinute(s.pair(errMinute))
}

package temporal

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Unit is what a timestamp counts.
type Unit uint8

// The units.
const (
	Infer Unit = iota // seconds up to the watershed, and milliseconds beyond it
	Seconds
	Milliseconds
)

const (
	watershed   = 20_000_000_000  // in the year 2603
	firstSecond = -62_167_219_200 // of the year 0
	lastSecond  = 253_402_300_799 // of the year 9999
)

func (u Unit) meansMillis(x float64) bool {
	return u == Milliseconds || u == Infer && math.Abs(x) > watershed
}

// saturate converts a whole number, keeping well clear of overflow.
func saturate(x float64) int64 { return int64(min(max(x, -1<<62), 1<<62)) }

// fractionOf scales and rounds the part of x after the point.
func fractionOf(x, scale float64) int64 {
	if math.IsInf(x, 0) {
		return 0
	}
	_, fraction := math.Modf(math.Abs(x))
	return int64(math.Round(fraction * scale))
}

func parseWhole(text string) (int64, bool) {
	s := scanner{rest: text}
	if s.accept("+-"); s.digits() == "" || s.rest != "" {
		return 0, false
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

// parseFractional reads a decimal number that has a point.
func parseFractional(text string) (float64, bool) {
	whole, _, hasPoint := strings.Cut(text, ".")
	if _, fits := parseWhole(whole); !hasPoint || !fits && len(whole) > 1 || strings.Contains(text, "_") {
		return 0, false
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

func (u Unit) timestamp(n, micros int64) (Moment, error) {
	if u.meansMillis(float64(n)) {
		clock := time.UnixMilli(n)
		n, micros = clock.Unix(), micros+int64(clock.Nanosecond()/1000)
	}
	switch carry := micros / MicrosPerSecond; {
	case n < firstSecond-carry:
		return Moment{}, errTooEarly
	case n > lastSecond-carry:
		return Moment{}, errTooLate
	}
	m := At(time.Unix(n, micros*1000).UTC())
	m.IsAware = true
	return m, nil
}

// fractionalTimestamp converts x, which was written as text. As in pydantic, it is scaled by its size before the unit applies.
func (f Format) fractionalTimestamp(text string, x float64) (Moment, error) {
	places, complaint := 6, errLongFraction
	if Infer.meansMillis(x) {
		x, places, complaint = x/1000, 3, errLongMillis
	}
	if f.IsPrecise && len(text)-strings.IndexByte(text, '.')-1 > places {
		return Moment{}, complaint
	}
	if x > math.MaxInt64 {
		return Moment{}, errTimeTooLarge
	}
	whole := saturate(math.Floor(x))
	return f.Unit.timestamp(whole, fractionOf(x-float64(whole), MicrosPerSecond))
}

// Datetime converts a timestamp. As in pydantic, the fraction of a negative one counts forwards from the whole number below it.
func (u Unit) Datetime(x float64) (Moment, error) {
	if math.IsNaN(x) {
		return Moment{}, errNaN
	}
	scale := float64(MicrosPerSecond)
	if u.meansMillis(x) {
		scale = 1000
	}
	return u.timestamp(saturate(math.Floor(x)), fractionOf(x, scale))
}

// TimeOf converts seconds since midnight in UTC.
func TimeOf(x float64) (Moment, error) {
	switch {
	case math.IsNaN(x):
		return Moment{}, errNaN
	case x < 0:
		return Moment{}, errNegativeTime
	}
	micros := int64(min(x, SecondsPerDay))*MicrosPerSecond + fractionOf(x, MicrosPerSecond)
	if micros >= SecondsPerDay*MicrosPerSecond {
		return Moment{}, errTimeTooLarge
	}
	return Moment{SinceMidnight: micros, IsAware: true}, nil
}

// DurationOf converts seconds.
func DurationOf(x float64) (Duration, error) {
	if math.IsNaN(x) {
		return Duration{}, errNaN
	}
	return newDuration(x < 0, saturate(math.Trunc(math.Abs(x))), fractionOf(x, MicrosPerSecond))
}

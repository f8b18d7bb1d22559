package zoneinfo

import (
	"strconv"
	"strings"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
)

// A rule is a TZ string of POSIX, with the extensions of RFC 8536: "CET-1CEST,M3.5.0,M10.5.0/3".
type rule struct {
	standard, summer period
	start, end       anniversary // of summer time
	hasSummer        bool
}

// An anniversary is a local time in each year.
type anniversary struct {
	form             byte // 'M' for a weekday of a month, 'J' for a day of a common year, or 0 for a day of the year
	month, week, day int
	clock            int
}

func (a anniversary) in(year int) int64 {
	date := func(month, day int) time.Time { return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC) }
	var on time.Time
	switch {
	case a.form == 'M':
		if on = date(a.month, 7*a.week-6); a.week == 5 { // the last seven days
			on = date(a.month+1, -6)
		}
		return on.Unix() + int64((a.day-int(on.Weekday())+7)%7*day+a.clock)
	// In the forms that count days, CPython is one day from POSIX for J59 in a leap year, and for any plain number.
	case a.form == 'J' && a.day >= 59:
		on = date(3, a.day-59)
	default:
		on = date(1, a.day)
	}
	return on.Unix() + int64(a.clock)
}

// changesAround returns the start and the end of summer time in the year of a moment.
func (r *rule) changesAround(moment int64) (start, end change) {
	year, standard, summer := time.Unix(moment, 0).UTC().Year(), r.standard.offset, r.summer.offset
	return change{r.start.in(year) - int64(standard), standard, summer}, change{r.end.in(year) - int64(summer), summer, standard}
}

// between returns the period at a moment. In the south, summer starts later in the year than it ends.
func (r *rule) between(start, end, moment int64) *period {
	if start < end && start <= moment && moment < end || start >= end && (start <= moment || moment < end) {
		return &r.summer
	}
	return &r.standard
}

func (r *rule) atWall(moment int64, fold bool) *period {
	if !r.hasSummer {
		return &r.standard
	}
	start, end := r.changesAround(moment)
	return r.between(start.onWall(fold), end.onWall(fold), moment)
}

func (r *rule) atUTC(moment int64) (_ *period, fold bool) {
	if !r.hasSummer {
		return &r.standard, false
	}
	start, end := r.changesAround(moment)
	return r.between(start.at, end.at, moment), start.repeats(moment) || end.repeats(moment)
}

// A scanner reads a TZ string. After a fault its results mean nothing.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) require(ok bool) { s.failed = s.failed || !ok }

func (s *scanner) accept(prefix string) (ok bool) {
	s.rest, ok = strings.CutPrefix(s.rest, prefix)
	return ok
}

// run takes the longest prefix of characters from a set, which must not be empty.
func (s *scanner) run(set string) string {
	text := s.rest
	s.rest = strings.TrimLeft(text, set)
	s.require(len(s.rest) < len(text))
	return text[:len(text)-len(s.rest)]
}

const (
	digits  = "0123456789"
	letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)

// name = letters | "<" (letters | digits | "+" | "-")... ">"
func (s *scanner) name() string {
	if !s.accept("<") {
		return s.run(letters)
	}
	name := s.run(letters + digits + "+-")
	s.require(s.accept(">"))
	return name
}

func (s *scanner) number(least, most int) int {
	n, err := strconv.Atoi(s.run(digits))
	s.require(err == nil && least <= n && n <= most)
	return n
}

// clock = ["+" | "-"] hours [":" minutes [":" seconds]]
func (s *scanner) clock(maxHours int) int {
	negative := !s.accept("+") && s.accept("-")
	total := s.number(0, maxHours) * hour
	for unit := minute; unit > 0 && s.accept(":"); unit /= 60 {
		before := len(s.rest)
		total += s.number(0, 99) * unit
		s.require(before-len(s.rest) == 2)
	}
	if negative {
		return -total
	}
	return total
}

// offset is a clock, which counts westwards.
func (s *scanner) offset() int32 { return -int32(s.clock(24)) }

// anniversary = "," ("M" month "." week "." weekday | "J" day | day) ["/" clock]
func (s *scanner) anniversary() (a anniversary) {
	s.require(s.accept(","))
	switch {
	case s.accept("M"):
		a.form, a.month = 'M', s.number(1, 12)
		s.require(s.accept("."))
		a.week = s.number(1, 5)
		s.require(s.accept("."))
		a.day = s.number(0, 6)
	case s.accept("J"):
		a.form, a.day = 'J', s.number(1, 365)
	default:
		a.day = s.number(0, 365)
	}
	if a.clock = 2 * hour; s.accept("/") {
		a.clock = s.clock(167)
	}
	return a
}

// rule = name offset [name [offset] anniversary anniversary]
func parseRule(t *object.Thread, text string) (r rule, err error) {
	s := scanner{rest: text}
	name, standard := s.name(), s.offset()
	r.standard = newPeriod(t, standard, 0, t.Text(name))
	if r.hasSummer = s.rest != ""; r.hasSummer {
		name, summer := s.name(), standard+hour
		if !strings.HasPrefix(s.rest, ",") {
			summer = s.offset()
		}
		r.summer = newPeriod(t, summer, summer-standard, t.Text(name))
		r.start, r.end = s.anniversary(), s.anniversary()
	}
	if s.failed || s.rest != "" {
		return r, t.ValueErrorf("Invalid TZ string: %s", t.NewBytes(text).Value())
	}
	return r, nil
}

package time

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
)

// maxWidth bounds the padding of one directive.
const maxWidth = 1024

//py:function strftime(format, tuple=?, /)
//py:doc Format a time tuple, by default now, by the % directives in format.
func strftime(t *object.Thread, format string, v object.Value) (*object.Str, error) {
	c, err := parseForText(t, v, "strftime")
	if err != nil {
		return nil, err
	}
	var out []byte
	for format != "" && err == nil {
		var piece string
		piece, format = c.expandFirst(LocalZone(t), format)
		if out, err = t.AppendText(out, piece); err == nil {
			err = t.Poll()
		}
	}
	return t.BuiltStr(out), err
}

// expandFirst returns the text of the first literal or directive of format, as the GNU C library
// gives it in the C locale, and the rest of format.
func (c calendarTime) expandFirst(zone *time.Location, format string) (text, rest string) {
	if format[0] != '%' {
		literal, _, _ := strings.Cut(format, "%")
		return literal, format[len(literal):]
	}
	afterFlags := strings.TrimLeft(format[1:], "-_0^#")
	afterWidth := strings.TrimLeft(afterFlags, "0123456789")
	letter := strings.TrimLeft(afterWidth, "EO")
	if letter == "" {
		return format, ""
	}
	flags := format[1 : len(format)-len(afterFlags)]
	width, _ := strconv.Atoi(cmp.Or(afterFlags[:len(afterFlags)-len(afterWidth)], "0")) // too many digits give the largest int
	padding := " "
	if n, digits, pad, ok := c.number(letter[0], zone); ok {
		text, padding = strconv.Itoa(n), pad
		if !strings.Contains(flags, "-") {
			width = max(width, digits)
		}
	} else if text, ok = c.word(letter[0], zone); !ok {
		return format[:len(format)-len(letter)], letter
	}
	for _, flag := range flags {
		switch flag {
		case '_', '-':
			padding = " "
		case '0':
			padding = "0"
		default:
			text = strings.ToUpper(text)
		}
	}
	return strings.Repeat(padding, max(min(width, maxWidth)-len(text), 0)) + text, letter[1:]
}

// number returns the value of a numeric directive, and its usual width and padding.
func (c calendarTime) number(letter byte, zone *time.Location) (n, width int, padding string, ok bool) {
	sunday := (c.weekday + 1) % 7
	isoYear, isoWeek := c.isoWeek()
	switch letter {
	case 'Y':
		return c.year, 1, "0", true
	case 'G':
		return isoYear, 1, "0", true
	case 'C':
		return (c.year - modulo(c.year, 100)) / 100, 1, "0", true
	case 'y':
		n = modulo(c.year, 100)
	case 'g':
		n = modulo(isoYear, 100)
	case 'm':
		n = c.month
	case 'd', 'e':
		n = c.day
	case 'H', 'k':
		n = c.hour
	case 'I', 'l':
		n = (c.hour+11)%12 + 1
	case 'M':
		n = c.minute
	case 'S':
		n = c.second
	case 'U':
		n = (c.yearDay + 6 - sunday) / 7
	case 'W':
		n = (c.yearDay + 6 - c.weekday) / 7
	case 'V':
		n = isoWeek
	case 'j':
		return c.yearDay, 3, "0", true
	case 'u':
		return c.weekday + 1, 1, "0", true
	case 'w':
		return sunday, 1, "0", true
	case 's':
		return int(time.Date(c.year, time.Month(c.month), c.day, c.hour, c.minute, c.second, 0, zone).Unix()), 1, " ", true
	default:
		return 0, 0, "", false
	}
	if letter == 'e' || letter == 'k' || letter == 'l' {
		return n, 2, " ", true
	}
	return n, 2, "0", true
}

func modulo(a, b int) int { return (a%b + b) % b }

// isoWeek goes by the weekday and the day of the year, as given.
func (c calendarTime) isoWeek() (year, week int) {
	thursday := time.Date(c.year, time.January, c.yearDay-c.weekday+3, 0, 0, 0, 0, time.UTC)
	return thursday.Year(), (thursday.YearDay()-1)/7 + 1
}

func (c calendarTime) weekdayName() string { return time.Weekday((c.weekday + 1) % 7).String() }

var compounds = map[byte]string{
	'c': "%a %b %e %H:%M:%S %Y", 'D': "%m/%d/%y", 'x': "%m/%d/%y", 'F': "%Y-%m-%d",
	'R': "%H:%M", 'T': "%H:%M:%S", 'X': "%H:%M:%S", 'r': "%I:%M:%S %p", 'n': "\n", 't': "\t",
}

func (c calendarTime) word(letter byte, zone *time.Location) (text string, ok bool) {
	switch letter {
	case 'a':
		return c.weekdayName()[:3], true
	case 'A':
		return c.weekdayName(), true
	case 'b', 'h':
		return time.Month(c.month).String()[:3], true
	case 'B':
		return time.Month(c.month).String(), true
	case 'p':
		return [...]string{"AM", "PM"}[c.hour/12], true
	case 'P':
		return [...]string{"am", "pm"}[c.hour/12], true
	case '%':
		return "%", true
	case 'z', 'Z':
		return c.zoneText(letter, zone), true
	}
	format, ok := compounds[letter]
	for format != "" {
		var piece string
		piece, format = c.expandFirst(zone, format)
		text += piece
	}
	return text, ok
}

func (c calendarTime) zoneText(letter byte, zone *time.Location) string {
	switch {
	case letter == 'Z' && c.zone != "":
		return c.zone
	case c.dst < 0:
		return ""
	case letter == 'z' && c.hasOffset:
		return time.Unix(0, 0).In(time.FixedZone("", c.offset)).Format("-0700")
	case letter == 'z':
		return "+0000"
	}
	season, summer := seasons(zone, time.Now().Year())
	if c.dst > 0 {
		season = summer
	}
	return zoneName(season)
}

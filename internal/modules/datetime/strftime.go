package datetime

import (
	"bytes"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:method strftime(format)
//py:doc Format by the % directives in format.
func (d *date) strftime(t *object.Thread, format string) (object.Value, error) {
	s := subject{self: d.Value(), on: d.civil}
	if full, ok := asDatetime(s.self); ok {
		s.at = full.clock
	}
	s.isSubclass = d.Type() != dateType && d.Type() != datetimeType
	return s.format(t, format)
}

//py:method strftime(format)
//py:doc Format by the % directives in format.
func (d *timeOfDay) strftime(t *object.Thread, format string) (object.Value, error) {
	s := subject{self: d.Value(), on: civil{1900, 1, 1}, at: d.clock}
	return s.format(t, format)
}

// A subject is what strftime formats.
type subject struct {
	self       object.Value
	on         civil
	at         clock
	isSubclass bool // so that timetuple may give other fields
}

// format expands the commonest directives and those that a time tuple has no field for. It leaves any others to time.strftime.
func (s *subject) format(t *object.Thread, format string) (_ object.Value, err error) {
	out := make([]byte, 0, len(format)+16)
	for format != "" && err == nil {
		length := strings.IndexByte(format, '%')
		switch {
		case length < 0 || format == "%":
			length = len(format)
		case strings.HasPrefix(format, "%:z"):
			length = 3
		case length == 0:
			length = 2
		}
		if out, err = s.expand(t, out, format[:length]); err == nil {
			format, err = format[length:], t.Poll()
		}
	}
	if err != nil {
		return object.Null, err
	}
	text := t.BuiltStr(out).Value()
	if !bytes.Contains(out, []byte("%")) {
		return text, nil
	}
	var fields object.Value
	if s.self.IsA(dateType) {
		fields, err = t.CallMethod(s.self, names.timetuple)
	} else {
		fields, err = s.on.timeTuple(t, s.at, -1)
	}
	if err != nil {
		return object.Null, err
	}
	return t.CallImported("time", names.strftime, text, fields)
}

// expand appends the text of a directive, or else piece itself.
func (s *subject) expand(t *object.Thread, out []byte, piece string) ([]byte, error) {
	switch piece {
	case "%z", "%:z":
		offset, err := utcOffset(t, s.self)
		if err != nil {
			return nil, err
		}
		return appendOffset(out, offset, piece[1:len(piece)-1]), nil
	case "%Z":
		return s.appendZoneName(t, out)
	case "%f":
		return appendDigits(out, int(s.at.microsecond), 6), nil
	}
	if !s.isSubclass || s.on.year <= 1000 { // time.strftime does not pad early years
		switch piece {
		case "%Y":
			return appendDigits(out, int(s.on.year), 4), nil
		case "%G":
			year, _ := s.on.midnight().ISOWeek()
			return appendDigits(out, year, 4), nil
		case "%C":
			return appendDigits(out, int(s.on.year/100), 2), nil
		case "%F":
			return s.on.appendISO(out), nil
		}
	}
	if len(piece) == 2 && piece[0] == '%' && !s.isSubclass {
		if i := strings.IndexByte("mdHMS", piece[1]); i >= 0 {
			return appendDigits(out, int([...]uint8{s.on.month, s.on.day, s.at.hour, s.at.minute, s.at.second}[i]), 2), nil
		}
	}
	return t.AppendText(out, piece)
}

func (s *subject) appendZoneName(t *object.Thread, out []byte) ([]byte, error) {
	name, err := zoneName(t, s.self)
	if err != nil || name.IsNone() {
		return out, err
	}
	if name, err = t.CallMethod(name, names.replace, t.Text("%"), t.Text("%%")); err != nil {
		return nil, err
	}
	escaped, ok := object.AsStr(name)
	if !ok {
		return nil, t.TypeErrorf("tzname.replace() did not return a string")
	}
	return t.AppendText(out, escaped.Text())
}

package csv

import (
	"errors"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// A cellKind is as much of a value's type as quoting depends on.
type cellKind uint8

const (
	stringCell cellKind = iota
	numberCell
	noneCell
	otherCell
)

// A record is one line of output in the making.
type record struct {
	*syntax
	text   []byte
	fields int
}

func (r *record) alwaysQuotes(kind cellKind) bool {
	switch r.quoting {
	case quoteNonNumeric:
		return kind != numberCell
	case quoteStrings:
		return kind == stringCell
	case quoteNotNull:
		return kind != noneCell
	}
	return r.quoting == quoteAll
}

func (r *record) isSpecial(c rune) bool {
	return c == r.delimiter || c == r.escape || c == r.quote || isBreak(c) ||
		r.lineTerminator != "\r\n" && strings.Contains(r.lineTerminator, wtf8.FromRunes(c))
}

func (r *record) add(text string, kind cellKind, m *pace.Meter) error {
	quoted := r.alwaysQuotes(kind)
	if text == "" && r.delimiter == ' ' && r.skipInitialSpace {
		if r.quoting == quoteNone || kind == noneCell && r.emptyIsNone() {
			return errors.New("empty field must be quoted if delimiter is a space and skipinitialspace is true")
		}
		quoted = true
	}
	if r.fields++; r.fields > 1 {
		r.text = wtf8.AppendRune(r.text, r.delimiter)
	}
	start := len(r.text)
	if r.lineTerminator == "\r\n" || r.lineTerminator == "\n" {
		plain := r.plainPrefix(text)
		r.text, text = append(r.text, text[:plain]...), text[plain:]
	}
	for _, c := range wtf8.Runes(text) {
		switch {
		case !m.Spend(1):
			return m.Err
		case !r.isSpecial(c):
		case r.quoting == quoteNone || c == r.escape || c == r.quote && !r.doubleQuote:
			if r.escape == unset {
				return errors.New("need to escape, but no escapechar set")
			}
			r.text = wtf8.AppendRune(r.text, r.escape)
		case c == r.quote:
			r.text, quoted = wtf8.AppendRune(r.text, c), true
		default:
			quoted = true
		}
		r.text = wtf8.AppendRune(r.text, c)
	}
	if quoted {
		r.quoteFrom(start)
	}
	return nil
}

func (r *record) quoteFrom(start int) {
	var buf [4]byte
	quote := wtf8.AppendRune(buf[:0], r.quote)
	r.text = append(slices.Insert(r.text, start, quote...), quote...)
}

func (r *record) finish() error {
	if r.fields > 0 && len(r.text) == 0 { // it would read back as a record without fields
		if r.quoting == quoteNone || r.emptyIsNone() {
			return errors.New("single empty field record must be quoted")
		}
		r.quoteFrom(0)
	}
	r.text = append(r.text, r.lineTerminator...)
	return nil
}

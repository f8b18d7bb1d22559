package csv

import (
	"errors"
	"fmt"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

type parseState uint8

const (
	betweenRecords parseState = iota
	fieldStart
	inBare
	inBareAfterBreak // like inBare, but an escaped line break carries the field on to the next line
	escapeInBare
	inQuotes
	escapeInQuotes
	afterQuote // a quote that either closes the field or is doubled
	afterRecord
)

// endOfLine is fed to the parser after each line, whether or not that ended in a line break.
const endOfLine rune = -2

// A field is one parsed field, whose text is parser.text up to end.
type field struct {
	end    int
	quoted bool
}

// A parser gathers one record from as many lines as it takes.
type parser struct {
	*syntax
	fieldLimit int

	state  parseState
	text   []byte
	fields []field
	length int // of the field in progress, in code points
	quoted bool
}

func (p *parser) reset() {
	p.state, p.text, p.fields, p.length, p.quoted = betweenRecords, p.text[:0], p.fields[:0], 0, false
}

// feed parses a line and reports whether that completed the record.
func (p *parser) feed(line string) (complete bool, err error) {
	for line != "" {
		c, size := wtf8.DecodeRune(line)
		if err := p.step(c); err != nil {
			return false, err
		}
		if line = line[size:]; p.state == inBare || p.state == inQuotes {
			run := line[:p.plainPrefix(line)]
			if p.length += wtf8.RuneCount(run); run != "" && p.length > p.fieldLimit {
				return false, p.tooLong()
			}
			p.text, line = append(p.text, run...), line[len(run):]
		}
	}
	err = p.step(endOfLine)
	return p.state == betweenRecords, err
}

// finish ends the input, and reports whether there is a last, unterminated record.
func (p *parser) finish() (bool, error) {
	if p.length == 0 && p.state != inQuotes {
		return false, nil
	}
	if p.strict {
		return false, errors.New("unexpected end of data")
	}
	p.endField(endOfLine)
	return true, nil
}

func isBreak(c rune) bool { return c == '\n' || c == '\r' }

func (p *parser) isQuote(c rune) bool { return c == p.quote && p.quoting != quoteNone }

func (p *parser) endsField(c rune) bool { return c == p.delimiter || c == endOfLine || isBreak(c) }

func (p *parser) step(c rune) error {
	switch p.state {
	case betweenRecords:
		if isBreak(c) {
			p.state = afterRecord
		} else if c != endOfLine {
			return p.startField(c)
		}
	case fieldStart:
		return p.startField(c)
	case inBare, inBareAfterBreak:
		return p.continueBare(c)
	case escapeInBare:
		if isBreak(c) {
			return p.add(c, inBareAfterBreak)
		}
		return p.add(c, inBare)
	case inQuotes:
		return p.continueQuoted(c)
	case escapeInQuotes:
		return p.add(c, inQuotes)
	case afterQuote:
		return p.followQuote(c)
	case afterRecord:
		if c == endOfLine {
			p.state = betweenRecords
		} else if !isBreak(c) {
			return errors.New("new-line character seen in unquoted field - do you need to open the file with newline=''?")
		}
	}
	return nil
}

func (p *parser) startField(c rune) error {
	switch {
	case p.isQuote(c):
		p.state, p.quoted = inQuotes, true
	case c == ' ' && p.skipInitialSpace:
		p.state = fieldStart
	default:
		p.state = inBare
		return p.continueBare(c)
	}
	return nil
}

func (p *parser) continueBare(c rune) error {
	switch {
	case c == endOfLine && p.state == inBareAfterBreak:
	case p.endsField(c):
		p.endField(c)
	case c == p.escape:
		p.state = escapeInBare
	default:
		return p.add(c, p.state)
	}
	return nil
}

func (p *parser) continueQuoted(c rune) error {
	switch {
	case c == endOfLine:
	case c == p.escape:
		p.state = escapeInQuotes
	case !p.isQuote(c):
		return p.add(c, inQuotes)
	case p.doubleQuote:
		p.state = afterQuote
	default:
		p.state = inBare
	}
	return nil
}

func (p *parser) followQuote(c rune) error {
	switch {
	case p.isQuote(c):
		return p.add(c, inQuotes)
	case p.endsField(c):
		p.endField(c)
		return nil
	case p.strict:
		return fmt.Errorf("'%s' expected after '%s'", wtf8.FromRunes(p.delimiter), wtf8.FromRunes(p.quote))
	}
	return p.add(c, inBare)
}

func (p *parser) tooLong() error {
	return fmt.Errorf("field larger than field limit (%d)", p.fieldLimit)
}

func (p *parser) add(c rune, next parseState) error {
	if p.length >= p.fieldLimit {
		return p.tooLong()
	}
	if c == endOfLine {
		c = '\n'
	}
	p.text, p.length, p.state = wtf8.AppendRune(p.text, c), p.length+1, next
	return nil
}

// endField closes the field at c, which is a delimiter, a line break or endOfLine.
func (p *parser) endField(c rune) {
	p.fields = append(p.fields, field{len(p.text), p.quoted})
	p.length, p.quoted = 0, false
	switch c {
	case p.delimiter:
		p.state = fieldStart
	case endOfLine:
		p.state = betweenRecords
	default:
		p.state = afterRecord
	}
}

package jsonparse

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

const (
	maxIntegerLength = 4300 // of the part before any point, with its sign
	maxSmallDigits   = 18   // always fit an int64
	maxExactDigits   = 15   // always fit a float64
)

func isDigit(c byte) bool { return c-'0' <= 9 }

// byteAt returns 0 at the end.
func (p *parser) byteAt(i int) byte {
	if i < len(p.text) {
		return p.text[i]
	}
	return 0
}

// digits reads one digit or more, and appends them to n, which may overflow.
func (p *parser) digits(at int, n int64) (end int, _ int64, _ error) {
	for end = at; end < len(p.text) && isDigit(p.text[end]); end++ {
		n = n*10 + int64(p.text[end]-'0')
	}
	if end == at {
		return at, 0, p.failOrEnd(invalidNumber, endInValue, at)
	}
	return end, n, nil
}

func (p *parser) number() (object.Value, error) {
	start, first, sign := p.at, p.at, int64(1)
	if p.text[start] == '-' {
		if first, sign = start+1, -1; p.AllowInfNaN && p.byteAt(first) == 'I' {
			p.at = first
			return p.nonFinite(start, "Infinity", math.Inf(-1))
		}
	}
	end, n, err := p.digits(first, 0)
	switch {
	case err != nil:
		return object.Null, err
	case p.text[first] == '0' && end > first+1:
		return object.Null, p.fail(invalidNumber, first+1)
	case end-start > maxIntegerLength:
		return object.Null, p.fail(numberTooLong, start+maxIntegerLength+1)
	}
	if c := p.byteAt(end); c == '.' || c|0x20 == 'e' {
		return p.float(first, end, n, float64(sign))
	}
	if p.at = end; end-first <= maxSmallDigits {
		return object.Int(sign * n), nil
	}
	large, _ := new(big.Int).SetString(p.text[start:end], 10)
	return p.t.BigInt(large), nil
}

// float reads the rest of a number whose whole part, from first to point, is n.
func (p *parser) float(first, point int, n int64, sign float64) (_ object.Value, err error) {
	end := point
	if p.text[point] == '.' {
		if end, n, err = p.digits(point+1, n); err != nil {
			return object.Null, err
		}
	}
	hasExponent := p.byteAt(end)|0x20 == 'e'
	if hasExponent {
		if end++; p.byteAt(end) == '+' || p.byteAt(end) == '-' {
			end++
		}
		if end, _, err = p.digits(end, 0); err != nil {
			return object.Null, err
		}
	}
	text := p.text[p.at:end]
	switch p.at = end; {
	case p.Float != nil:
		return p.customFloat(text)
	case !hasExponent && end-first-1 <= maxExactDigits: // both operands are exact, so the quotient is rounded once
		return object.Float(sign * (float64(n) / math.Pow10(end-point-1))), nil
	}
	f, _ := strconv.ParseFloat(text, 64) // out of range is an infinity
	return object.Float(f), nil
}

func (p *parser) nonFinite(start int, word string, f float64) (object.Value, error) {
	if err := p.word(word); err != nil {
		return object.Null, err
	}
	if p.Float != nil {
		return p.customFloat(p.text[start:p.at])
	}
	return object.Float(f), nil
}

// customFloat takes a number that Options.Float cannot represent for a fault in the document.
func (p *parser) customFloat(text string) (object.Value, error) {
	v, err := p.Float(p.t, text)
	if !object.Matches(err, object.ArithmeticError) {
		return v, err
	}
	exception := p.t.Exception(err).Value()
	defer p.t.Release(p.t.Hold(exception))
	message, err := p.t.StrText(exception)
	if err != nil {
		return object.Null, err
	}
	return object.Null, p.fail(reason("Internal error: "+Quote(exception.Type().QualName()+": "+message)), p.at)
}

// LoadFloat reads a document that is one number, and raises ValueError for anything else.
func LoadFloat(t *object.Thread, text string) (float64, error) {
	v, err := Load(t, text, Options{AllowInfNaN: true, Cache: CacheNone})
	if err != nil {
		return 0, err
	}
	if !v.Is(object.IntType) && !v.Is(object.FloatType) {
		return 0, t.ValueErrorf("expected a number, not %s", v.TypeName())
	}
	f, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return f, nil
}
